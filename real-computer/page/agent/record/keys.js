// Records keys. One that only types or moves the caret is a part of an edit; any other is a gesture of its own.

import { handleOf, isField } from "../describe.js";
import { askHooks } from "../messages.js";
import { enterControl, withAllOpen } from "./control.js";
import { introduce } from "./introduce.js";
import { controlAt } from "./element.js";
import { editOf, endEdit, isChosenByBrowser, textFieldAt, textIn, watchSelection } from "./fields.js";
import { afterPageReacts, endGesture, measureEffects, recordGesture, reportResult } from "./gesture.js";

/** These do nothing by themselves. */
const SILENT = ["Shift", "Control", "Alt", "Meta", "AltGraph", "CapsLock", "NumLock", "ScrollLock", "Dead", "Process"];
/** With Control or Meta these only edit a field's text, as in copying and pasting. */
const EDITING_SHORTCUTS = /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;
const CARET_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End", "Insert"];
/** In a field of several lines, these move the caret too. */
const LINE_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"];
const DELETING_KEYS = ["Backspace", "Delete"];
/** The keys by which an option of an open list may be taken. */
const CHOOSING_KEYS = ["Enter", "Tab", " "];

/** @param {KeyboardEvent} event */
const isCharacter = ({ key }) => [...key].length === 1;

/** @type {(event: KeyboardEvent, node: Element) => boolean} */
function isShortcut(event, node) {
  // In a field, Alt types special characters.
  const isHeld = event.ctrlKey || event.metaKey || (event.altKey && !isField(node));
  return isHeld && !event.getModifierState("AltGraph");
}

/** The keys as `press` spells them, as in `Control+k`. @type {(event: KeyboardEvent, node: Element) => string} */
function spell(event, node) {
  const parts = [];
  if (event.ctrlKey) parts.push("Control");
  if (event.altKey) parts.push("Alt");
  if (event.metaKey) parts.push("Meta");
  // A character alone shows by itself that Shift is held.
  if (event.shiftKey && (isShortcut(event, node) || !isCharacter(event))) parts.push("Shift");
  parts.push(event.key === " " ? "Space" : event.key);
  return parts.join("+");
}

/** Whether a key does no more than edit a field's text, as far as can be told before the page has it.
 * @type {(event: KeyboardEvent, field: Element) => boolean}
 */
function edits(event, field) {
  const { key } = event;
  if (isShortcut(event, field)) return EDITING_SHORTCUTS.test(key);
  // With nothing to delete, it may remove the last of the choices beside the field.
  if (DELETING_KEYS.includes(key)) return textIn(field) !== "";
  if (isCharacter(event) || CARET_KEYS.includes(key)) return true;
  return !field.matches("input,[role=spinbutton]") && (key === "Enter" || LINE_KEYS.includes(key));
}

/** @type {(event: KeyboardEvent, node: Element) => void} */
export function onKeyDown(event, node) {
  if (event.isComposing || !event.key || event.key === "Unidentified" || SILENT.includes(event.key)) return;
  const leavesOrSends =
    event.key === "Tab" || event.key === "Escape" || (event.key === "Enter" && node.matches("input"));
  if (isChosenByBrowser(node) && !leavesOrSends && !isShortcut(event, node)) {
    // The `input` that follows says what was chosen. A script that works a slider itself sends none.
    if (isField(node)) editOf(node);
    else if (node.matches("input")) endGesture();
    return;
  }
  const field = textFieldAt(node);
  if (field && edits(event, field) && !field.matches("[readonly]")) {
    recordEditingKey(event, field);
  } else {
    recordKey(event, field ?? controlAt(node) ?? (node === document.documentElement ? document.body : node));
  }
}

/** @type {(event: KeyboardEvent, field: Element) => void} */
function recordEditingKey(event, field) {
  const edit = editOf(field);
  reportResult();
  const before = { value: textIn(field), typed: edit.typed };
  const character = event.key === "Enter" ? "\n" : event.key;
  const types = !isShortcut(event, field) && [...character].length === 1;
  edit.deletes = !types;
  if (isShortcut(event, field) && event.key === "a") Object.assign(edit, { typed: "", replaced: true });
  else if (edit.typed !== undefined && types) edit.typed += character;
  else if (edit.typed && event.key === "Backspace") edit.typed = [...edit.typed].slice(0, -1).join("");
  else if (edit.typed !== "" || before.value !== "") edit.typed = undefined;

  // A key after which the text is gone has sent it, as Enter does in a chat and a comma in a list of tags.
  const mayHaveSent = types && before.value.trim() !== "";
  afterPageReacts(() => {
    const gone = !field.isConnected || textIn(field).trim() === "";
    // So has an Enter that the page kept from a text area, where it would have begun a new line.
    const kept = character === "\n" && field.matches("textarea") && textIn(field) === before.value;
    if (!mayHaveSent || !(gone || (kept && event.defaultPrevented))) return reportResult();
    Object.assign(edit, before);
    reportResult();
    endEdit();
    return recordGesture({ kind: { key: spell(event, field) }, heard: true }, { element: field });
  });
}

/** @type {(event: KeyboardEvent, element: Element) => void} */
function recordKey(event, element) {
  endGesture();
  endEdit();
  const { control, open, part } = enterControl(element, element);
  introduce(element);
  const selection = watchSelection();
  /** @type {Runner.SeenGesture} */
  const gesture = {
    kind: { key: spell(event, element) },
    heard: askHooks("hears", ["keydown", "keypress", "keyup"], element) ?? true,
    open: CHOOSING_KEYS.includes(event.key) ? (open ?? withAllOpen(control)) : undefined,
    part: part && handleOf(part),
  };
  measureEffects("keys", element);
  const field = textFieldAt(element);
  const more = () => ({ taken: event.defaultPrevented, selection: selection(), value: field && textIn(field) });
  recordGesture(gesture, { element, control, more });
}
