// The message with which the browser itself stops a form, such as "Please fill out this field.". A person reads it in a
// bubble at the field, but it is in no element.

import { focused } from "./dom.js";

/** The `invalid` events since the latest action, if that was one which can send a form. @type {Event[] | undefined} */
let events;

addEventListener("invalid", (event) => event.isTrusted && events?.push(event), true);

/** @param {Runner.ActionKind} kind */
export function watchForValidation(kind) {
  events = kind === "click" || kind === "keys" ? [] : undefined;
}

/** The browser shows its bubble at the field that it gives the focus, unless the page has a message of its own. */
export function stoppedField() {
  const shown = events?.find((event) => event.target === focused() && !event.defaultPrevented);
  return /** @type {HTMLInputElement | undefined} */ (shown?.target);
}

/** The message that the bubble shows, if one does. */
export const validationMessage = () => stoppedField()?.validationMessage ?? "";
