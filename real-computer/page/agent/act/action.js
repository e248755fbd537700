// The latest action in this document: its element, and how things stood as it began.

import { elementOf, isField } from "../describe.js";
import { focused, holds } from "../dom.js";
import { isDead } from "../drift.js";
import { watchForGlimpses } from "../glimpses.js";
import { isSame } from "../identity.js";
import { askHooks } from "../messages.js";
import { isEditor } from "../roles.js";
import { noteTextBefore } from "../said.js";
import { watchForValidation } from "../validation.js";
import { isPerceivable } from "../visibility.js";
import { textOf } from "../visible-text.js";
import { endGuard, hasFocusedField } from "./guard.js";
import { forgetDrag, noteBeforeDrag } from "./net-effect.js";

/** @type {{ kind: Runner.ActionKind, focus: Element | null, place: string } | undefined} */
let before;
/** The element that was last looked up for an action. @type {Element | undefined} */
let latestElement;

/** The input that a chooser has given files to, if that was the latest action. @type {HTMLInputElement | undefined} */
let fileInput;

/** @param {HTMLInputElement} input */
export function noteFileInput(input) {
  fileInput = input;
}

/** Whether the page keeps the files of the latest action in its input, as a form does until it is sent. */
export const keepsFiles = () => Boolean(fileInput?.isConnected && fileInput.files?.length);

/** Where the caret, the selection and the view are, as a text that changes when they do. Asking lays the page out. */
function place() {
  const field = /** @type {HTMLInputElement | null} */ (focused());
  const selection = getSelection();
  const caret = [field?.selectionStart, field?.selectionEnd, selection?.toString().length, selection?.focusOffset];
  return [...caret, scrollY].join();
}

/** Marks the start of an action, which its effects are measured from.
 * @type {(kind: Runner.ActionKind, element?: Element) => void}
 */
export function markStart(kind, element) {
  endGuard();
  fileInput = undefined;
  askHooks("begin", kind, element);
  watchForValidation(kind);
  watchForGlimpses();
  noteTextBefore(kind);
  if (kind === "drag") noteBeforeDrag(element);
  else forgetDrag();
  before = { kind, focus: focused(), place: kind === "keys" ? place() : "" };
}

/** Whether the latest action moved the focus into a field, or, if it was a key, moved the focus, caret or view. */
export function hasMovedFocus() {
  const focus = focused();
  if (before?.kind === "keys") return focus !== before.focus || place() !== before.place;
  if (before?.kind !== "click") return false;
  if (hasFocusedField()) return true;
  if (!focus) return false;
  if (!isField(focus) && !isEditor(focus) && !focus.matches("select")) return false;
  if (focus !== before.focus) return true;
  // A click into the field that had the focus already does all that it should.
  return latestElement !== undefined && holds(latestElement, focus) && !isDead(latestElement);
}

/** The element of a handle, if it still is what the runner chose. @type {(handle: number) => Element | undefined} */
export function elementToActOn(handle) {
  const element = elementOf(handle);
  latestElement = element;
  return element?.isConnected && isSame(element) && isPerceivable(element) ? element : undefined;
}

/** The first word of the row or item that an element is in, which a re-render keeps. @type {(element: Element) => string} */
export function rowWordOf(element) {
  const row = element.closest("tr,li,[role=row],[role=listitem]");
  return row ? textOf(row, 200).split(" ")[0] : "";
}
