// Catches the paste by which the runner reads the clipboard. These listeners are the window's first, so the page
// sees nothing of it. They also note what the page copies, and keep out what somebody else has copied.

import { focused, fold } from "./dom.js";
import { send } from "./messages.js";

/** The one text that a paste may bring, where others have the same clipboard. @type {string | undefined} */
let ownText;
let isCatching = false;
/** @type {string | null} */
let caught = null;

export function catchPaste() {
  isCatching = true;
  caught = null;
}

export function takePaste() {
  isCatching = false;
  return caught;
}

/** @param {Event} event */
function onKeyOrPaste(event) {
  if (!isCatching || !event.isTrusted) return;
  event.stopImmediatePropagation();
  // The key keeps its default action, which is the paste.
  if (!(event instanceof ClipboardEvent)) return;
  event.preventDefault();
  caught = event.clipboardData?.getData("text/plain") ?? null;
}

/** @type {Runner.Calls["pasteOnly"]} */
export function pasteOnly({ text }) {
  ownText = text;
}

/** Puts the case's own text in the place of another's. @param {ClipboardEvent} event */
function onPaste(event) {
  if (ownText === undefined || !event.isTrusted) return;
  if (ownText && fold(event.clipboardData?.getData("text/plain") ?? "") === fold(ownText)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!ownText) return;
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", ownText);
  const own = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if ((focused() ?? document).dispatchEvent(own)) document.execCommand("insertText", false, ownText);
}

/** A password field gives nothing to the clipboard. */
function selectedText() {
  const field = focused();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isField && field.type === "password") return "";
  const inField = isField && field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
  return inField || `${getSelection()}`;
}

/** @param {string | undefined} text */
function noteCopiedText(text) {
  if (text) send({ copied_text: text.toWellFormed() });
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  send("copied");
  if (!event.isTrusted) return;
  const selected = selectedText();
  // The page's listeners may put other data in. Those that are added now run after them.
  /** @param {Event} seen */
  const afterThePage = (seen) => {
    const isLast = seen === event && (event.currentTarget === window || event.cancelBubble);
    if (isLast) noteCopiedText(event.defaultPrevented ? event.clipboardData?.getData("text/plain") : selected);
  };
  for (const target of event.composedPath()) target.addEventListener(event.type, afterThePage, { once: true });
}

/** The hooks tell of a script that writes to the clipboard: at once, and with the text when that is there.
 * @param {Event} event
 */
function onScriptCopy(event) {
  const text = /** @type {CustomEvent<string | undefined>} */ (event).detail;
  if (text) noteCopiedText(text);
  else send("copied");
}

export function listenForClipboard() {
  for (const type of ["keydown", "keyup", "paste"]) addEventListener(type, onKeyOrPaste, true);
  addEventListener("paste", onPaste, true);
  addEventListener("copy", onCopy, true);
  addEventListener("cut", onCopy, true);
  addEventListener(`${CHANNEL}-copied`, onScriptCopy, true);
}
