// The message with which the browser itself stops a form, such as "Please fill out this field.". A person reads it in a
// bubble at the field, but it is in no element.

import { nameOf } from "./accname.js";
import { focused } from "./dom.js";

/** The `invalid` events since the latest action, if that was one which can send a form. @type {Event[] | undefined} */
let events;
/** @type {WeakSet<Event>} */
const logged = new WeakSet();

addEventListener("invalid", (event) => event.isTrusted && events?.push(event), true);

/** @param {Runner.ActionKind} kind */
export function watchForValidation(kind) {
  events = kind === "click" || kind === "keys" ? [] : undefined;
}

/** The browser shows its bubble at the field that it gives the focus, unless the page has a message of its own. */
function shownEvent() {
  return events?.find((event) => event.target === focused() && !event.defaultPrevented);
}

/** The message that the bubble shows, if one does. @returns {string} */
export function validationMessage() {
  const field = /** @type {HTMLInputElement | undefined} */ (shownEvent()?.target);
  return field?.validationMessage ?? "";
}

/** Puts that message among the console's errors, once, so that a red case tells of it. */
export function logValidation() {
  const event = shownEvent();
  if (!event || logged.has(event)) return;
  logged.add(event);
  const { name } = nameOf(/** @type {Element} */ (event.target));
  console.error(`the browser stopped the form at the field ${JSON.stringify(name)}: ${validationMessage()}`);
}
