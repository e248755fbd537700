// Catches the paste by which the runner reads the clipboard. These listeners are the window's first, so the page
// sees nothing of it.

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

export function listenForPaste() {
  for (const type of ["keydown", "keyup", "paste"]) addEventListener(type, onKeyOrPaste, true);
}
