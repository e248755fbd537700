// Records what is typed and chosen in the browser's own fields. An edit says what the field holds, not how it got there.

import { PICKED_INPUTS } from "../act/fields.js";
import { isGuarding } from "../act/guard.js";
import { describe, handleOf, isField } from "../describe.js";
import { closest, focused, select } from "../dom.js";
import { tell } from "../messages.js";
import { isEditor } from "../roles.js";
import { enterControl } from "./control.js";
import { introduce } from "./introduce.js";
import { endGesture, latestElement, measureEffects, recordGesture, reportResult, reportSoon } from "./gesture.js";

const CHECK_INPUTS = "input[type=checkbox],input[type=radio]";
/** What an editor may hold besides lines of text. */
const FORMATS =
  "b,strong,i,em,u,s,code,h1,h2,h3,h4,h5,h6,li,blockquote,a,hr,table,img[alt]:not([alt='']),[data-mention]";

/**
 * The changes to one field since the last other gesture.
 * @typedef {object} Edit
 * @property {Element} field
 * @property {string} value What it holds.
 * @property {string} [typed] The keys as a text, unless the caret was moved or something was pasted.
 * @property {string} inserted All text that was put in.
 * @property {boolean} [isSetFromOutside]
 * @property {string} [pasted]
 * @property {boolean} deletes Whether the last key takes text away.
 * @property {boolean} replaced Whether all was selected before those keys.
 */

/** @type {Edit | undefined} */
let edit;
/** The field that was edited last, until the gesture after that has let go. @type {Element | undefined} */
let beingLeft;

/** Whether the browser shows a list or a picker for it. @param {Element} element */
const hasPicker = (element) => element.matches(`select,input[type=file],${PICKED_INPUTS}`);

/** Whether the browser works it by keys, and reports the result by an event. @param {Element} element */
export const isChosenByBrowser = (element) => element.matches(CHECK_INPUTS) || hasPicker(element);

/** The field or editor that takes the keys of a node. @param {Element} node */
export const textFieldAt = (node) => (isField(node) ? node : closest(node, isEditor));

/** @type {(field: Element) => string} */
export const textIn = (field) => describe(field).value ?? "";

/** @param {Element} field */
const countFormats = (field) => (isEditor(field) ? select(field, FORMATS).length : 0);

/** @type {(edit: Edit) => Runner.GestureResult} */
function resultOf(edit) {
  const { field, typed, inserted, replaced, pasted } = edit;
  const now = field.isConnected ? textIn(field) : edit.value;
  // A field that empties itself has taken its value.
  if (now !== "" || edit.deletes) edit.value = now;
  const formatted = countFormats(field) > 0;
  return {
    value: edit.value,
    typed,
    inserted,
    replaced,
    pasted,
    formatted,
    is_set_from_outside: edit.isSetFromOutside,
  };
}

/** The edit that the present event is a part of. It begins one if there is none. @type {(field: Element) => Edit} */
export function editOf(field) {
  if (edit?.field === field && latestElement() === field) return edit;
  endGesture();
  const { control } = enterControl(field, field);
  introduce(field);
  measureEffects("text", field);
  const begun = { field, value: textIn(field), typed: "", inserted: "", deletes: false, replaced: false };
  recordGesture({ kind: "edit" }, { element: field, control, more: () => resultOf(begun) });
  edit = begun;
  beingLeft = field;
  return begun;
}

export function endEdit() {
  edit = undefined;
}

/** Tells what the last edited field holds now that it is left, as a number that was too large may have been cut. */
export function reportFieldLeft() {
  if (!beingLeft || beingLeft === focused()) return;
  if (beingLeft.isConnected) tell({ left: { handle: handleOf(beingLeft), value: textIn(beingLeft) } });
  beingLeft = undefined;
}

/** @type {(event: InputEvent, node: Element) => void} */
export function onBeforeInput(event, node) {
  const field = textFieldAt(node);
  // A shortcut that formats, and the Enter that sends a form, are recorded as their keys.
  const isEnter = event.inputType === "insertLineBreak" && node.matches("input");
  if (!field || isEnter || event.inputType.startsWith("format")) return;
  const current = editOf(field);
  current.deletes = event.inputType.startsWith("delete") || event.inputType.startsWith("history");
  if (event.inputType === "deleteContentBackward") current.inserted = [...current.inserted].slice(0, -1).join("");
  else current.inserted += /^insert(LineBreak|Paragraph)$/.test(event.inputType) ? "\n" : (event.data ?? "");
  reportSoon();
}

/** @type {(event: ClipboardEvent, node: Element) => void} */
export function onPaste(event, node) {
  const field = textFieldAt(node);
  if (!field) return;
  const current = editOf(field);
  current.pasted = event.clipboardData?.getData("text/plain");
  current.typed = undefined;
  reportSoon();
}

/** @type {(control: Element, kind: Runner.GestureKind) => void} */
function recordChoice(control, kind) {
  if (latestElement() !== control) {
    endGesture();
    introduce(control);
  }
  recordGesture({ kind }, { element: control });
}

/** Takes both `input` and `change`, since only the first leaves a shadow root, and a tool may send only the second.
 * @type {(event: Event, node: Element) => void}
 */
export function onChanged(event, node) {
  if (node instanceof HTMLSelectElement) {
    recordChoice(node, { select: [...node.selectedOptions].map((option) => option.label) });
  } else if (node instanceof HTMLInputElement && node.matches(CHECK_INPUTS)) {
    const isByKey = event.type === "input" && event.isTrusted && node === focused() && latestElement() !== node;
    if (isByKey) recordChoice(node, { check: node.checked });
  } else if (node.matches(PICKED_INPUTS) || (isField(node) && node.matches(":autofill,[type=number],[list]"))) {
    // These change with no `beforeinput`: by a picker, a suggestion or the browser's own arrows.
    if (event.type === "input" || hasPicker(node)) editOf(node).deletes = true;
  }
  if (!event.isTrusted && isField(node) && !isGuarding()) {
    Object.assign(editOf(node), { isSetFromOutside: true, deletes: true });
    reportResult();
  }
  if (event.type === "input" || hasPicker(node)) reportResult();
}

/** Gives what tells whether the gesture that begins now changes an editor by way of what is selected in it.
 * @returns {() => Runner.Selection | undefined}
 */
export function watchSelection() {
  const active = focused();
  const field = active && textFieldAt(active);
  if (!field || field.matches("input")) return () => undefined;
  const content = () => (isField(field) ? field.value : `${textIn(field)} ${countFormats(field)}`);
  const selected = isField(field)
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)
    : (getSelection()?.toString() ?? "");
  if (selected === "") return () => undefined;
  const letters = (/** @type {string} */ text) => text.replace(/\s/g, "");
  const extent = letters(selected) === letters(textIn(field)) ? "all" : "part";
  const before = content();
  // A field that is emptied or taken away has been sent.
  return () => (field.isConnected && textIn(field) !== "" && content() !== before ? extent : undefined);
}
