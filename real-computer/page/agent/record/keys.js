// Records the keys that are commands, such as Enter or a shortcut. Keys that only type are a part of a `fill`.

import { isField } from "../describe.js";
import { roleOf } from "../roles.js";
import { continueEditing, endEditing, isChosenByBrowser, targetBeforeEditing, textFieldAt, textIn } from "./fields.js";
import { afterPageReacts, countPageChanges, recordGesture } from "./gestures.js";
import { controlAt } from "./target.js";

const NEVER_RECORDED = [
  "Shift",
  "Control",
  "Alt",
  "Meta",
  "Tab",
  "CapsLock",
  "Dead",
  "Process",
  "Unidentified",
  "AltGraph",
  "",
];
/** With Control or Meta these only edit a field's text, as in copying and pasting. */
const EDITING_KEYS = /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;

/** @type {(event: KeyboardEvent, node: Element) => void} */
export function onKeyDown(event, node) {
  if (event.isComposing || NEVER_RECORDED.includes(event.key)) return;
  const sendsForm = event.key === "Enter" && node.matches("input");
  if (isChosenByBrowser(node) && !sendsForm) {
    // The `change` that follows says what was chosen.
    continueEditing(node);
    return;
  }
  // In a field, Alt types special characters.
  const isShortcut = event.ctrlKey || event.metaKey || (event.altKey && !isField(node));
  const keys = spell(event, isShortcut);
  const field = textFieldAt(node);
  const control = field ?? controlAt(node);
  if (!control) {
    recordIfPageReacts(event, keys);
    return;
  }
  const target = targetBeforeEditing(control);
  if (field && event.key === "Enter" && !isShortcut && field.localName !== "input") {
    recordIfTextIsSent(field, keys, target);
  } else if (!field && clicks(keys, control)) {
    recordGesture("click", target);
  } else if (!field || isCommandIn(field, event, isShortcut)) {
    endEditing();
    recordGesture({ press: keys }, target);
  }
}

/** The keys as `press` spells them, as in `Control+k`. @type {(event: KeyboardEvent, isShortcut: boolean) => string} */
function spell({ key, ctrlKey, altKey, metaKey, shiftKey }, isShortcut) {
  const parts = [];
  if (ctrlKey) parts.push("Control");
  if (altKey) parts.push("Alt");
  if (metaKey) parts.push("Meta");
  // A character alone shows by itself that Shift is held.
  if (shiftKey && (isShortcut || key.length > 1)) parts.push("Shift");
  parts.push(key === " " ? "Space" : key);
  return parts.join("+");
}

/** Whether the keys do to a control what a click does. @type {(keys: string, control: Element) => boolean} */
function clicks(keys, control) {
  const role = roleOf(control);
  if (role === "button") return keys === "Enter" || keys === "Space";
  return role === "link" && keys === "Enter";
}

/** Whether a key does more than edit a field's text. @type {(field: Element, event: KeyboardEvent, isShortcut: boolean) => boolean} */
function isCommandIn(field, event, isShortcut) {
  const { key } = event;
  if (key === "Enter" || key === "Escape" || /^F\d+$/.test(key)) return true;
  if (roleOf(field) === "combobox" && (key === "ArrowUp" || key === "ArrowDown")) return true;
  return isShortcut && !EDITING_KEYS.test(key) && !event.getModifierState("AltGraph");
}

/** In a field of several lines, Enter is a new line, unless the page takes it to send the text and empties the field.
 * @type {(field: Element, keys: string, target: Runner.RecordedTarget) => void}
 */
function recordIfTextIsSent(field, keys, target) {
  const hadText = textIn(field) !== "";
  afterPageReacts(() => {
    if (!hadText || textIn(field).trim() !== "") return;
    endEditing();
    recordGesture({ press: keys }, target);
  });
}

/** With no control in focus, a key is a step only if the page makes something of it.
 * @type {(event: KeyboardEvent, keys: string) => void}
 */
function recordIfPageReacts(event, keys) {
  endEditing();
  const changesBefore = countPageChanges();
  afterPageReacts(() => {
    if (countPageChanges() > changesBefore || event.defaultPrevented) recordGesture({ press: keys });
  });
}
