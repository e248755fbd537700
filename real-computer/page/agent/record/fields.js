// Records what is typed, chosen, checked and uploaded. A gesture says what the field holds, not how it got there.

import { PICKED_INPUTS } from "../act/fields.js";
import { isField } from "../describe.js";
import { closest, holds } from "../dom.js";
import { isEditor } from "../roles.js";
import { afterPageReacts, recordGesture } from "./gestures.js";
import { renderedControls } from "./hover.js";
import { wasLastClickTrusted } from "./pointer.js";
import { describeTarget, noteIfSecret } from "./target.js";

export const CHECK_INPUTS = "input[type=checkbox],input[type=radio]";

/** The field that is being changed, described before its first change, with the value that was last recorded.
 * @type {{ element: Element, target: Runner.RecordedTarget, value?: string } | undefined}
 */
let editing;
/** The field that has had a `beforeinput`, and no `input` yet. @type {Element | undefined} */
let typedInto;
/** A click into a field, with the controls that were there before it.
 * @type {{ target: Runner.RecordedTarget, controls: Set<Element> } | undefined}
 */
let fieldClick;

/** Whether the browser shows a list or a picker for it. @param {Element} element */
const hasPicker = (element) => element.matches(`select,input[type=file],${PICKED_INPUTS}`);

/** Whether the browser works it, and reports the result by a `change`. @param {Element} element */
export const isChosenByBrowser = (element) => element.matches(CHECK_INPUTS) || hasPicker(element);

/** The field or editor that takes the keys of a node. @param {Element} node */
export const textFieldAt = (node) => (isField(node) ? node : closest(node, isEditor));

/** @type {(field: Element) => string} */
export const textIn = (field) =>
  isField(field) ? field.value : /** @type {HTMLElement} */ (field).innerText.replace(/\n+$/, "");

/** A control's description, from before its first change if it is being changed. @param {Element} control */
export const targetBeforeEditing = (control) =>
  editing?.element === control ? editing.target : describeTarget(control);

/** @type {(element: Element, target: Runner.RecordedTarget) => void} */
export function beginEditing(element, target) {
  editing = { element, target };
}

/** @param {Element} element */
export function continueEditing(element) {
  if (editing?.element !== element) editing = { element, target: describeTarget(element) };
  fieldClick = undefined;
  return editing;
}

export function endEditing() {
  editing = undefined;
}

/** A click into a field is a step only if it opens what is clicked next, such as a calendar.
 * @param {Runner.RecordedTarget} target
 */
export function noteFieldClick(target) {
  fieldClick = { target, controls: renderedControls() };
}

/** The teacher presses something else: this control, if it is one. @param {Element | undefined} control */
export function leaveField(control) {
  if (fieldClick && control && !fieldClick.controls.has(control)) recordGesture("click", fieldClick.target);
  fieldClick = undefined;
  editing = undefined;
}

/** @param {Element} field */
function recordFill(field) {
  const edit = continueEditing(field);
  const recordIfNew = () => {
    const value = textIn(field);
    if (value === edit.value) return;
    edit.value = value;
    recordGesture({ fill: value }, edit.target);
  };
  recordIfNew();
  // A mask rewrites the value after this event. A field that empties itself has taken it.
  afterPageReacts(() => {
    if (field.isConnected && textIn(field) !== "") recordIfNew();
  });
}

/** @type {(event: Event, node: Element) => void} */
export function onFocusIn(_, node) {
  if (isField(node)) noteIfSecret(node);
}

/** @type {(event: Event, node: Element) => void} */
export function onBeforeInput(_, node) {
  if (textFieldAt(node)) typedInto = continueEditing(closest(node, isEditor) ?? node).element;
}

/** @type {(event: Event, node: Element) => void} */
export function onInput(_, node) {
  const field = textFieldAt(node);
  // A script can make a trusted `input` event, but not the `beforeinput` ahead of it.
  if (field && !hasPicker(field) && (typedInto === field || field.matches(":autofill"))) recordFill(field);
  typedInto = undefined;
}

/** An editor that handles typing itself sends no `input`. @type {(event: Event, node: Element) => void} */
export function onKeyUp(_, node) {
  if (typedInto && isEditor(typedInto) && holds(typedInto, node)) recordFill(typedInto);
}

/** @type {(event: Event, node: Element) => void} */
export function onChange(event, node) {
  if (node instanceof HTMLSelectElement) {
    recordGesture({ select: [...node.selectedOptions].map((option) => option.label) }, continueEditing(node).target);
  }
  if (!(node instanceof HTMLInputElement)) return;
  if (node.type === "file") {
    recordGesture({ upload: [...(node.files ?? [])].map((file) => file.name) }, continueEditing(node).target);
  } else if (hasPicker(node)) {
    recordFill(node);
  } else if (node.matches(CHECK_INPUTS) && event.isTrusted && wasLastClickTrusted()) {
    recordGesture({ check: node.checked }, continueEditing(node).target);
  }
}
