// Knows which events the page listens for, and where.

import { getOwnPropertyDescriptor, hookMethod, keysOf, matches, weakGet, weakSet } from "./builtins.js";

const TYPING_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "input", "textInput"];
const LEAVING_EVENTS = ["blur", "focusout", "change"];
/** An element that listens for more types of event than this hands them on, as the root of a framework does. */
const MANY_TYPES = 50;
/** Such a root has a listener for each phase. Any further one is other code's. */
const LISTENERS_OF_A_ROOT = 2;

/** For each target, how many listeners it has had for each type of event. */
const heard = new WeakMap();
/** Those of all targets together. @type {Record<string, boolean>} */
const heardAnywhere = Object.create(null);

export function hookListeners() {
  hookMethod(EventTarget.prototype, "addEventListener", (call, self, args) => {
    const result = call();
    const target = self ?? window;
    if (!weakGet(heard, target)) weakSet(heard, target, { __proto__: null });
    const counts = weakGet(heard, target);
    counts[args[0]] = (counts[args[0]] ?? 0) + 1;
    heardAnywhere[args[0]] = true;
    return result;
  });
}

/** Whether a listener has been added for one of `types`, on any target. @param {string[]} types */
export function isHeardAnywhere(types) {
  for (let at = 0; at < types.length; at += 1) {
    if (heardAnywhere[types[at]]) return true;
  }
  return false;
}

/** Whether anything on an event's path listens for one of `types`. @type {(path: any[], types: string[]) => boolean} */
export function hears(path, types) {
  for (let up = 0; up < path.length; up += 1) {
    for (let at = 0; at < types.length; at += 1) {
      if (weakGet(heard, path[up])?.[types[at]] || path[up][`on${types[at]}`]) return true;
    }
  }
  return false;
}

/** Whether the listeners that a target has for `types` do nothing but hand events on. @type {(target: any, types: string[]) => boolean} */
function handsEventsOn(target, types) {
  const counts = weakGet(heard, target) ?? {};
  for (let at = 0; at < types.length; at += 1) {
    if (counts[types[at]] > LISTENERS_OF_A_ROOT || target[`on${types[at]}`]) return false;
  }
  return keysOf(counts).length > MANY_TYPES;
}

/** Whether an object that a script keeps on an element has a property that passes `test`.
 * @type {(element: object, test: (key: string, value: unknown) => unknown) => boolean}
 */
function keeps(element, test) {
  const properties = keysOf(element);
  for (let at = 0; at < properties.length; at += 1) {
    const kept = getOwnPropertyDescriptor(element, properties[at])?.value;
    const keys = kept && typeof kept === "object" ? keysOf(kept) : [];
    for (let key = 0; key < keys.length; key += 1) {
      if (test(keys[key], getOwnPropertyDescriptor(kept, keys[key])?.value)) return true;
    }
  }
  return false;
}

/** Whether it has a function whose name fits, such as `onChange`. @type {(element: object, name: RegExp) => boolean} */
const keepsHandler = (element, name) =>
  keeps(element, (key, value) => typeof value === "function" && matches(name, key));

/** Whether the page's script has taken a field's text already. @param {HTMLInputElement} field */
const keepsValue = (field) => keeps(field, (key, value) => key === "value" && value === field.value);

/**
 * Whether code of the page's may depend on events of `types` at the field at the start of `path`.
 * A root that listens for every event proves nothing by that. It is believed to ignore them only where the field's
 * handlers can be seen, and neither it nor an element around it has one whose name fits `handler`.
 * @type {(path: any[], types: string[], handler: RegExp) => boolean}
 */
function dependsOn(path, types, handler) {
  for (let up = 0; up < path.length; up += 1) {
    if (!hears([path[up]], types)) continue;
    if (up === 0 || !handsEventsOn(path[up], types) || !keepsHandler(path[0], /^on(change|input)$/i)) return true;
    for (let inner = 0; inner < up; inner += 1) {
      if (keepsHandler(path[inner], handler)) return true;
    }
  }
  return false;
}

/** Whether the page may depend on the single keys that are typed into a field. @param {any[]} path */
export const needsKeys = (path) => dependsOn(path, TYPING_EVENTS, /^on(key|beforeinput)/i);

/** Whether the page may do something when a field loses the focus. @param {any[]} path */
export function hearsLeaving(path) {
  // A handler for `change` that has not had the text yet may be waiting for just that.
  if (!keepsValue(path[0])) return hears(path, LEAVING_EVENTS);
  return dependsOn(path, LEAVING_EVENTS, /^on(blur|focusout)/i);
}
