// Knows which events the page listens for, and where.

import { getOwnPropertyDescriptor, hookMethod, keysOf, matches, weakGet, weakSet } from "./builtins.js";

const TYPING_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "input", "textInput"];
const LEAVING_EVENTS = ["blur", "focusout", "change"];
/** An element that listens for more types of event than this hands them on, as the root of a framework does. */
const MANY_TYPES = 50;

/** The types of event that each target has had a listener for. */
const heard = new WeakMap();
/** Those of all targets together. @type {Record<string, boolean>} */
const heardAnywhere = Object.create(null);

export function hookListeners() {
  hookMethod(EventTarget.prototype, "addEventListener", (call, self, args) => {
    const result = call();
    const target = self ?? window;
    if (!weakGet(heard, target)) weakSet(heard, target, { __proto__: null });
    weakGet(heard, target)[args[0]] = true;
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

/** @param {EventTarget} target */
const handsEventsOn = (target) => keysOf(weakGet(heard, target) ?? {}).length > MANY_TYPES;

/** Whether an object that a script keeps on an element has a function whose name fits, such as `onChange`.
 * @type {(element: object, name: RegExp) => boolean}
 */
function keepsHandler(element, name) {
  const properties = keysOf(element);
  for (let at = 0; at < properties.length; at += 1) {
    const kept = getOwnPropertyDescriptor(element, properties[at])?.value;
    const keys = kept && typeof kept === "object" ? keysOf(kept) : [];
    for (let key = 0; key < keys.length; key += 1) {
      const isHandler = typeof getOwnPropertyDescriptor(kept, keys[key])?.value === "function";
      if (isHandler && matches(name, keys[key])) return true;
    }
  }
  return false;
}

/**
 * Whether code of the page's may depend on events of `types` at the field at the start of `path`.
 * A root that listens for every event proves nothing by that. It is believed to ignore them only where the field's
 * handlers can be seen, and neither it nor an element around it has one whose name fits `handler`.
 * @type {(path: any[], types: string[], handler: RegExp) => boolean}
 */
function dependsOn(path, types, handler) {
  for (let up = 0; up < path.length; up += 1) {
    if (!hears([path[up]], types)) continue;
    if (up === 0 || !handsEventsOn(path[up]) || !keepsHandler(path[0], /^on(change|input)$/i)) return true;
    for (let inner = 0; inner < up; inner += 1) {
      if (keepsHandler(path[inner], handler)) return true;
    }
  }
  return false;
}

/** Whether the page may depend on the single keys that are typed into a field. @param {any[]} path */
export const needsKeys = (path) => dependsOn(path, TYPING_EVENTS, /^on(key|beforeinput)/i);

/** Whether the page may do something when a field loses the focus. @param {any[]} path */
export const hearsLeaving = (path) => dependsOn(path, LEAVING_EVENTS, /^on(blur|focusout)/i);
