// Records the files that the teacher gives to the page, and what the teacher copies from it.

import { isField } from "../describe.js";
import { closest, fold } from "../dom.js";
import { isSecretField } from "./secrets.js";
import { textOf } from "../visible-text.js";
import { introduce } from "./introduce.js";
import { elementMeantBy } from "./element.js";
import { endEdit, textFieldAt } from "./fields.js";
import { endGesture, latestElement, measureEffects, recordGesture, recordUnsupported } from "./gesture.js";

/** The files of the latest upload. @type {File[]} */
let files = [];
/** The file input that a script has opened the chooser of, and what the teacher pressed for that.
 * @type {{ input: Element, opener: Element } | undefined}
 */
let chooser;

/** @type {Runner.Calls["getUploadedFile"]} */
export const getUploadedFile = ({ name }) => /** @type {any} */ (files.find((file) => file.name === name));

/** @type {(given: FileList, element: Element) => void} */
function recordUpload(given, element) {
  const isRepeated = given.length === files.length && [...given].every((file, at) => file === files[at]);
  if (given.length === 0 || isRepeated) return;
  files = [...given];
  if (latestElement() !== element) {
    endGesture();
    introduce(element);
  }
  measureEffects("click", element);
  recordGesture({ kind: { upload: files.map((file) => file.name) } }, { element });
}

/** A script opens the chooser of this input, which may be in no document. @param {Element} input */
export function noteChooser(input) {
  const opener = latestElement();
  if (opener) chooser = { input, opener };
  if (input.isConnected && input.getRootNode() === document) return;
  input.addEventListener("input", () => onFilesChosen(input), true);
}

/** @param {Element} input */
export function onFilesChosen(input) {
  if (!(input instanceof HTMLInputElement) || !input.files) return;
  recordUpload(input.files, chooser?.input === input ? chooser.opener : input);
}

/** @type {(event: DragEvent, node: Element) => void} */
export function onFilesDropped({ dataTransfer }, node) {
  const zone = closest(
    node,
    (up) => up.matches("[aria-label],[aria-labelledby]") && textOf(up, 200) === textOf(node, 200),
  );
  if (dataTransfer) recordUpload(dataTransfer.files, zone ?? elementMeantBy(node));
}

/** @type {(event: ClipboardEvent, node: Element) => boolean} */
export function recordPastedFiles({ clipboardData }, node) {
  if (!clipboardData?.files.length) return false;
  const element = textFieldAt(node) ?? node;
  endGesture();
  introduce(element);
  recordUnsupported("pasted_file", element);
  return true;
}

/** The element whose whole text is selected, with that text. @type {(node: Element) => [Element, string] | []} */
function whollySelected(node) {
  if (isField(node)) {
    const isWhole = node.selectionStart === 0 && node.selectionEnd === node.value.length;
    return isWhole && !isSecretField(node) ? [node, node.value] : [];
  }
  const selection = getSelection();
  const text = selection?.toString().trim();
  const holder = selection?.anchorNode?.parentElement;
  return text && holder && !textFieldAt(holder) && textOf(holder) === fold(text) ? [holder, text] : [];
}

/** The whole text of an element or a field that is copied is a value that a replay has to read anew.
 * @type {(event: Event, node: Element) => void}
 */
export function onCopy(_, node) {
  const [holder, text] = whollySelected(node);
  // A script that copies does so from a field of its own, within a click.
  if (!holder || !text?.trim() || (isField(holder) && latestElement() !== holder)) return;
  endGesture();
  endEdit();
  introduce(holder, { isRead: true });
  recordGesture({ kind: { copy: text } }, { element: holder });
}
