// Keeps each custom element's `ElementInternals`, whose role, name and states no attribute shows.

import { hookMethod, weakGet, weakSet } from "./builtins.js";
import { watchSetters } from "./effects.js";

/** The property that stands for each attribute. @type {Record<string, string>} */
const PROPERTIES = {
  role: "role",
  "aria-checked": "ariaChecked",
  "aria-disabled": "ariaDisabled",
  "aria-expanded": "ariaExpanded",
  "aria-haspopup": "ariaHasPopup",
  "aria-label": "ariaLabel",
  "aria-multiselectable": "ariaMultiSelectable",
  "aria-placeholder": "ariaPlaceholder",
  "aria-pressed": "ariaPressed",
  "aria-readonly": "ariaReadOnly",
  "aria-selected": "ariaSelected",
  "aria-valuemax": "ariaValueMax",
  "aria-valuemin": "ariaValueMin",
  "aria-valuenow": "ariaValueNow",
  "aria-valuetext": "ariaValueText",
};
const ATTRIBUTES = Object.keys(PROPERTIES);

const internals = new WeakMap();
/** The tag names of the elements that have internals, as keys. @type {Record<string, boolean>} */
export const tagsWithInternals = Object.create(null);

export function hookInternals() {
  hookMethod(HTMLElement.prototype, "attachInternals", (call, self) => {
    const attached = call();
    weakSet(internals, self, attached);
    tagsWithInternals[self.localName] = true;
    return attached;
  });
  watchSetters(ElementInternals.prototype, Object.values(PROPERTIES));
}

/** What an element's internals say, by the names of the attributes that would say the same. @param {Element} element */
export function ariaOfInternals(element) {
  const attached = weakGet(internals, element);
  const stated = Object.create(null);
  for (let at = 0; attached && at < ATTRIBUTES.length; at += 1) {
    stated[ATTRIBUTES[at]] = attached[PROPERTIES[ATTRIBUTES[at]]];
  }
  return stated;
}
