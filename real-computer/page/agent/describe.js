// An element as the runner knows it: a handle, a role, a name and a state.

import { nameOf } from "./accname.js";
import { ariaOf } from "./aria.js";
import { closest, fold, labelsOf, select } from "./dom.js";
import { areaOf, areaText, editorText } from "./editors.js";
import { askHooks } from "./messages.js";
import { isEditor, roleOf } from "./roles.js";
import { textOf } from "./visible-text.js";
import { standInFor } from "./widget/frame.js";

const CHECKABLE = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const NOT_TEXT = "[type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file]";
export const BADGE = "[class*=badge i],[class*=count i],[class*=pill i],[class*=unread i]";
/** What the browser itself does something with on a click. */
const ACTIVE =
  "a[href]:not([href='#'],[href='']),input:not([type=button]),select,textarea,summary,label,option,[contenteditable],[popovertarget],[commandfor],[draggable=true]";
const CLICKS = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "focus", "focusin"];

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, Element>} */
const elements = new Map();
/** The runner's number for this document, in the upper bits of every handle. */
export const handles = { base: 0 };

/** @type {(element: Element) => number} */
export function handleOf(element) {
  if (!numbers.has(element)) {
    numbers.set(element, elements.size + 1);
    elements.set(elements.size + 1, element);
  }
  return handles.base + (numbers.get(element) ?? 0);
}

/** @type {(handle: number) => Element | undefined} */
export const elementOf = (handle) => elements.get(handle - handles.base);

/** For each element, the drifts on it, each with the test of whether it is still in force.
 * @type {WeakMap<Element, Map<number, () => boolean>>}
 */
export const drifted = new WeakMap();

/** @type {(element: Element) => element is HTMLInputElement | HTMLTextAreaElement} */
export const isField = (element) => element.matches(`textarea,input:not(${NOT_TEXT})`);

/** The field that takes the text of an element, which may be a wrapper with the role. @type {(element: Element) => Element} */
export function fieldOf(element) {
  if (!element.matches("[role=combobox],[role=textbox],[role=searchbox],[role=spinbutton]") || isEditor(element))
    return element;
  return select(element, "input:not([type=hidden],[aria-hidden=true]),textarea").find(isField) ?? element;
}

/** @type {(element: Element) => boolean} */
export const isDisabled = (element) =>
  element.matches(":disabled") || closest(element, (up) => ariaOf(up, "aria-disabled") === "true") !== undefined;

/** @type {(element: Element, role: string) => boolean | undefined} */
export function checkedOf(element, role) {
  if (element instanceof HTMLInputElement && element.matches("[type=checkbox],[type=radio]"))
    return element.indeterminate ? undefined : element.checked;
  if (element instanceof HTMLOptionElement) return element.selected;
  const stated = ariaOf(element, "aria-checked") ?? ariaOf(element, "aria-selected") ?? ariaOf(element, "aria-pressed");
  if (stated === "mixed") return undefined;
  return stated === null && !CHECKABLE.has(role) ? undefined : stated === "true";
}

/** @type {(field: Element) => Runner.Element} */
function textIn(field) {
  const area = areaOf(field);
  if (area) return { kind: "editor", value: areaText(area) };
  return isField(field) ? { kind: "field", value: field.value } : { kind: "editor", value: editorText(field) };
}

/** @type {(element: Element) => Runner.Element} */
function contentOf(element) {
  if (element instanceof HTMLSelectElement) {
    const options = [...element.options].map((option) => ({
      label: option.label,
      value: option.value,
      selected: option.selected,
      disabled: option.matches(":disabled") || option.hidden,
    }));
    return {
      // A list that the page hides is worked through what it shows instead.
      kind: standInFor(element) ? "other" : "select",
      options,
      multiple: element.multiple,
      value: [...element.selectedOptions].map((option) => option.label).join(", "),
    };
  }
  if (element instanceof HTMLInputElement && element.type === "file") {
    return { kind: "file", multiple: element.multiple, files: [...(element.files ?? [])].map((file) => file.name) };
  }
  const field = fieldOf(element);
  if (!isField(field) && !isEditor(field)) return {};
  return {
    ...textIn(field),
    password: field.matches("[type=password]"),
    read_only: field.matches("input[readonly],textarea[readonly],[aria-readonly=true]"),
    hears_blur: askHooks("hearsLeaving", undefined, field) ?? true,
  };
}

/** Whether a click would reach neither the browser's own behaviour nor a script. @type {(element: Element) => boolean} */
function isUnwired(element) {
  const submits = element instanceof HTMLButtonElement && element.form !== null && element.type !== "button";
  return !submits && !closest(element, (up) => up.matches(ACTIVE)) && askHooks("hears", CLICKS, element) === false;
}

/** @type {(element: Element, name: string) => string | undefined} */
function withoutBadge(element, name) {
  if (!/\d/.test(name)) return undefined;
  const badge = [element, ...labelsOf(element)]
    .flatMap((part) => select(part, BADGE))
    .find((part) => /^\d{1,4}\+?$/.test(fold(part.textContent ?? "")));
  return badge && nameOf(element, { without: badge }).name;
}

/** @type {(element: Element, textLimit?: number) => Runner.Element & { name: string }} */
export function describe(element, textLimit) {
  const role = roleOf(element);
  const { name, transformed } = nameOf(element);
  return {
    handle: handleOf(element),
    role,
    name,
    unstyled_name: transformed ? nameOf(element, { styled: false }).name : undefined,
    unbadged_name: withoutBadge(element, name),
    text: textLimit || role === "combobox" ? textOf(element, textLimit) : undefined,
    ...contentOf(element),
    checked: checkedOf(element, role),
    disabled: isDisabled(element),
    gone: !element.isConnected,
    unwired: (role === "button" || role === "link") && isUnwired(element),
    drifts: [...(drifted.get(element) ?? [])].filter(([, inForce]) => inForce()).map(([number]) => number),
  };
}
