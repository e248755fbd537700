// Follows the input of another program that works the page, so that what it sets going is waited for.

import { pathOf } from "./closed-roots.js";
import { askHooks, send } from "./messages.js";

/** The events with which an action begins. @type {[string, Runner.ActionKind][]} */
const BEGINNINGS = [
  ["pointerdown", "click"],
  ["keydown", "keys"],
  ["beforeinput", "text"],
];

/** @type {Runner.Calls["followGuest"]} */
export function followGuest() {
  for (const [type, kind] of BEGINNINGS) {
    const begin = (/** @type {Event} */ event) => {
      const [element] = pathOf(event);
      if (!event.isTrusted || !(element instanceof Element)) return;
      askHooks("begin", kind, element);
      send("guest_acted");
    };
    addEventListener(type, begin, true);
  }
}
