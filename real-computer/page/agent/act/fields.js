// Gets an element ready for keys, a text, an option or files.

import { nameOf } from "../accname.js";
import { elementOf, fieldOf, isDisabled, isField } from "../describe.js";
import { focused, holds, upFrom } from "../dom.js";
import { isDead } from "../drift.js";
import { areaOf } from "../editors.js";
import { nextFrame } from "../frames.js";
import { isSame, isSameRecord } from "../identity.js";
import { askHooks, send } from "../messages.js";
import { elementToActOn, markStart, rowWordOf } from "./action.js";
import { aimAt } from "./aim.js";
import { letsTextThrough, setGuard } from "./guard.js";

/** Inputs whose value cannot be typed the same way in every locale. */
export const PICKED_INPUTS =
  "input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color],[type=range])";
/** A field that takes no more characters than this may be one box of several. */
const MAX_BOX = 6;
/** A browser takes quadratic time to insert the lines of a text, so of a text with more, the first are set instead. */
const MAX_INSERTED_LINES = 20;
/** A field that offers suggestions. */
const SUGGESTING = "[role=combobox],[role=searchbox],[type=search],[aria-autocomplete]:not([aria-autocomplete=none])";
const TYPING_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "input", "textInput"];

/** @type {Runner.Calls["reach"]} */
export function reach({ handle }) {
  const element = elementToActOn(handle);
  if (!element) return "stale";
  const aim = aimAt(element, { forKeys: true });
  return "blocked" in aim ? aim : { ready: aim.point };
}

/**
 * Begins an action by moving the focus to an element, if a person could. `field` is what takes the keys for it.
 * @param {number} handle
 * @param {Runner.ActionKind} kind
 * @returns {{ element: Element, field: HTMLElement } | { failure: Runner.Prepared<never> }}
 */
function focusOn(handle, kind) {
  const element = elementToActOn(handle);
  if (!element) return { failure: "stale" };
  const aim = aimAt(element, { forKeys: true });
  if ("blocked" in aim) return { failure: aim };
  const field = /** @type {HTMLElement} */ (fieldOf(element));
  markStart(kind, field);
  field.focus({ preventScroll: true });
  if (holds(field, focused())) return { element, field };
  return { failure: field.isConnected ? { blocked: "ignores_focus" } : "stale" };
}

/** Sends the events that follow a person's change of a value. @param {Element} element */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Whether a field is the next box of the same value, to which typing moves by itself. @type {(field: Element, other: EventTarget) => boolean} */
const isNextBox = (field, other) =>
  [field, other].every((box) => box instanceof HTMLInputElement && box.maxLength > 0 && box.maxLength <= MAX_BOX) &&
  [...upFrom(field)].slice(1, 4).some((up) => holds(up, /** @type {Element} */ (other)));

/** Guards keys that are meant for `element`, and reach it through `field`. With `runsOn`, they may go on in the next box.
 * @type {(element: Element, field: Element, runsOn?: boolean) => void}
 */
function guardKeys(element, field, runsOn = false) {
  const { name } = nameOf(element);
  const rowWord = rowWordOf(element);
  const keepsName = () => {
    // A label may count the characters that are typed, or give way to them.
    const before = name.replace(/\d/g, "");
    const now = nameOf(element).name.replace(/\d/g, "");
    return now.includes(before) || before.includes(now);
  };
  /** A page may build a field anew after each key. @param {EventTarget} other */
  const isRebuilt = (other) =>
    other instanceof Element &&
    isField(other) &&
    name !== "" &&
    nameOf(other).name === name &&
    rowWordOf(other) === rowWord;
  /** @type {import("./guard.js").EventTest} */
  const allows = (path, isFirst) => {
    if (isFirst) return path.includes(field) && isSame(element) && !isDisabled(element);
    if (runsOn && !path.includes(field) && isNextBox(field, path[0])) return true;
    if (!element.isConnected) return isRebuilt(path[0]);
    return path.includes(field) && isSameRecord(element) && keepsName();
  };
  setGuard({ kind: "keys", allows });
}

/**
 * A slider may commit only when a key or the pointer lets go of it. So it is moved to one step beside `value`, and the
 * last step is left to a key, which this gives.
 * @type {(slider: HTMLInputElement, value: string) => string | undefined}
 */
function moveBeside(slider, value) {
  if (slider.type !== "range" || slider.step === "any" || !askHooks("hears", ["keydown", "keyup"], slider)) return;
  const was = slider.value;
  slider.value = value;
  const goal = slider.valueAsNumber;
  const goesUp = goal > Number(was);
  if (goal !== Number(value) || goal === Number(was)) return;
  slider.stepUp(goesUp ? -1 : 1);
  slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  return goesUp ? "ArrowUp" : "ArrowDown";
}

/** @type {(call: { handle: number, value: string, unless_held?: boolean }) => "done"} */
export function setPicked({ handle, value, unless_held }) {
  const element = elementOf(handle);
  const input = element && fieldOf(element);
  if (input instanceof HTMLInputElement && !(unless_held && input.valueAsNumber === Number(value))) {
    input.value = value;
    announceChange(input);
  }
  return "done";
}

/** @type {Runner.Calls["prepareFill"]} */
export function prepareFill({ handle, value }) {
  const focus = focusOn(handle, "text");
  if ("failure" in focus) return focus.failure;
  const { element, field } = focus;
  if (field instanceof HTMLInputElement && field.matches(PICKED_INPUTS)) {
    if (isDead(field)) return "done";
    const last_key = moveBeside(field, value);
    if (!last_key) return setPicked({ handle, value });
    guardKeys(element, field);
    return { ready: { filled: false, by_keys: true, hears_paste: false, last_key, lines_set: 0 } };
  }
  if (isField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
  const filled = isField(field) ? field.value !== "" || field.validity.badInput : field.innerText.trim() !== "";
  const isDrawn = areaOf(field) !== undefined;
  if (!filled && !isDrawn && value === "") return "done";
  guardKeys(element, field);
  const canBeTyped = isField(field) || !value.includes("\n");
  const hears = (/** @type {string[]} */ types) => askHooks("hears", types, field) ?? true;
  const isEditing = isDrawn || !isField(field);
  const by_keys = canBeTyped && hears(TYPING_EVENTS);
  if (isField(field) && !isDrawn && !isDead(field)) {
    const lines_set = setFirstLines(field, value);
    if (value !== "" && !(by_keys && wantsKeys(field, value))) {
      if (!letsTextThrough(field)) return "stale";
      lastInserted = value;
      if (by_keys) send("filled_at_once");
      if (document.execCommand("insertText", false, linesOf(value).slice(lines_set).join("\n"))) return "done";
    }
    if (lines_set > 0) return { ready: { filled: false, by_keys, hears_paste: false, lines_set } };
  }
  return { ready: { filled: filled || isDrawn, by_keys, hears_paste: isEditing && hears(["paste"]), lines_set: 0 } };
}

/** The latest text that was put into a field all at once. @type {string | undefined} */
let lastInserted;

/** A text that comes a second time did not hold the first, and so is typed. @type {(field: Element, value: string) => boolean} */
const wantsKeys = (field, value) =>
  value === lastInserted || field.matches(SUGGESTING) || askHooks("needsKeys", undefined, field) !== false;

/** Puts all but the last lines of a long text into a field, and gives their number. @type {(field: Element, value: string) => number} */
function setFirstLines(field, value) {
  const lines = linesOf(value);
  if (!(field instanceof HTMLTextAreaElement) || field.maxLength >= 0 || lines.length <= MAX_INSERTED_LINES) return 0;
  if (!letsTextThrough(field)) return 0;
  // The very last line may be empty, and something has to be left that makes an event.
  const first = lines.slice(0, lines.at(-1) === "" ? -2 : -1);
  field.value = `${first.join("\n")}\n`;
  return first.length;
}

/** @param {string} text */
const linesOf = (text) => text.split(/\r?\n/);

/** @type {Runner.Calls["insertText"]} */
export function insertText({ text }) {
  const field = focused();
  if (!field || !letsTextThrough(field) || isDead(field)) return;
  const about = { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true };
  if (field.dispatchEvent(new InputEvent("beforeinput", about))) document.execCommand("insertText", false, text);
}

/** A text as HTML, in which an editor keeps its empty lines. @param {string} text */
function asParagraphs(text) {
  const paragraphs = linesOf(text).map((line) => {
    const paragraph = document.createElement("p");
    paragraph.style.whiteSpace = "pre-wrap";
    paragraph.append(line || document.createElement("br"));
    return paragraph.outerHTML;
  });
  return paragraphs.join("");
}

/** The clipboard is not used, since other cases share it. @type {Runner.Calls["paste"]} */
export async function paste({ handle, text }) {
  // An editor learns of the deletion, and of where the caret is, a moment after the keys.
  await nextFrame();
  const editor = elementOf(handle);
  const field = focused();
  if (!editor || !field || !holds(editor, field) || isDead(editor)) return true;
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  // Firefox gives the event data of its own, so the text goes in afterwards.
  event.clipboardData?.setData("text/plain", text);
  if (text.includes("\n")) event.clipboardData?.setData("text/html", asParagraphs(text));
  return !field.dispatchEvent(event);
}

/** @param {Element} field */
function putCaretAtEnd(field) {
  if (isField(field) && field.selectionStart !== null) {
    field.setSelectionRange(field.value.length, field.value.length);
  } else if (isField(field) && field.matches("[type=email],[type=number]")) {
    // These have no selection that a script can move, but a new value leaves the caret behind it.
    const { value } = field;
    field.value = "";
    field.value = value;
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    getSelection()?.selectAllChildren(field);
    getSelection()?.collapseToEnd();
  }
}

/** @type {Runner.Calls["prepareKeys"]} */
export function prepareKeys({ handle, is_text }) {
  const hadFocus = focused();
  const focus = focusOn(handle, "keys");
  if ("failure" in focus) return focus.failure;
  if (is_text && hadFocus !== focus.field) putCaretAtEnd(focus.field);
  // The move of the focus is no effect of the keys.
  markStart("keys", focus.field);
  guardKeys(focus.element, focus.field, is_text);
  return { ready: null };
}

/** A list that waits for an arrow key. @type {{ list: HTMLSelectElement, was: number, beside: number } | undefined} */
let halfSelected;

/** Whether an arrow key changes a closed list, rather than open it. @param {HTMLSelectElement} list */
const takesArrowKeys = (list) =>
  !list.multiple &&
  list.size < 2 &&
  getComputedStyle(list).appearance !== "base-select" &&
  !navigator.platform.startsWith("Mac");

/** The last move is left to an arrow key where it can be, so that the page gets one change, and a trusted one.
 * @type {Runner.Calls["prepareSelect"]}
 */
export function prepareSelect({ handle, indexes, by_key }) {
  const focus = focusOn(handle, "text");
  if ("failure" in focus) return focus.failure;
  const list = /** @type {HTMLSelectElement} */ (focus.field);
  const options = [...list.options];
  if (isDead(list) || options.every((option, at) => option.selected === indexes.includes(at))) return "done";
  const [wanted] = indexes;
  const beside = [wanted - 1, wanted + 1].find((at) => options[at] && !options[at].matches(":disabled"));
  const isHeard = askHooks("hears", ["change", ...TYPING_EVENTS], list) !== false;
  if (
    by_key &&
    isHeard &&
    takesArrowKeys(list) &&
    beside !== undefined &&
    getComputedStyle(options[wanted]).display !== "none"
  ) {
    halfSelected = { list, was: list.selectedIndex, beside };
    list.selectedIndex = beside;
    guardKeys(list, list);
    return { ready: beside < wanted ? "ArrowDown" : "ArrowUp" };
  }
  for (const [at, option] of options.entries()) option.selected = indexes.includes(at);
  announceChange(list);
  return "done";
}

/** @type {Runner.Calls["undoSelect"]} */
export function undoSelect() {
  if (!halfSelected) return false;
  const { list, was, beside } = halfSelected;
  if (list.selectedIndex !== beside) return false;
  list.selectedIndex = was;
  return true;
}

/** @type {Runner.Calls["prepareUpload"]} */
export function prepareUpload({ handle }) {
  const input = elementToActOn(handle);
  if (input) markStart("text", input);
  return input;
}

/** A focus that a press would bring shows no ring, and no tooltip. @type {FocusOptions & { focusVisible: boolean }} */
const AS_BY_POINTER = { preventScroll: true, focusVisible: false };

/** @type {Runner.Calls["blur"]} */
export function blur({ handle, towards }) {
  const element = elementOf(handle);
  const focus = focused();
  if (element && focus instanceof HTMLElement && holds(element, focus)) {
    markStart("text", focus);
    const next = towards ? elementOf(towards) : undefined;
    if (next instanceof HTMLElement) next.focus(AS_BY_POINTER);
    if (focused() === focus) focus.blur();
  }
  return "done";
}
