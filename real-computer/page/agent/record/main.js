// Records a demonstration. It only listens: the page gets every event just as it would without it.
//
// These listeners run before the page's own, so an element is described as it was when the teacher chose it.
// `pointer.js`, `keys.js` and `fields.js` decide which events are a gesture, and `gestures.js` sends it to the runner.

import { clearCache, parentOf } from "../dom.js";
import { askHooks } from "../messages.js";
import { onBeforeInput, onChange, onFocusIn, onInput, onKeyUp } from "./fields.js";
import { flushRecording, notePageChange } from "./gestures.js";
import { noteRevealedControls, onPointerOver } from "./hover.js";
import { onKeyDown } from "./keys.js";
import { onClick, onDoubleClick, onDrop, onPointerDown, onPointerUp } from "./pointer.js";

/** Each gets the event, and the element that it began at. @type {Record<string, (event: any, node: Element) => void>} */
const LISTENERS = {
  pointerover: onPointerOver,
  pointerdown: onPointerDown,
  pointerup: onPointerUp,
  drop: onDrop,
  click: onClick,
  dblclick: onDoubleClick,
  keydown: onKeyDown,
  keyup: onKeyUp,
  focusin: onFocusIn,
  beforeinput: onBeforeInput,
  input: onInput,
  change: onChange,
};
/** The events that may begin a new gesture. */
const BEGINNINGS = ["pointerdown", "keydown", "change", "beforeinput"];

let isRecording = false;
/** How many events that the page's own script made are on their way. */
let scriptedEvents = 0;

export function startRecording() {
  askHooks("recording");
  addEventListener(`${CHANNEL}-scripted`, (event) => {
    const begins = /** @type {CustomEvent<boolean>} */ (event).detail;
    scriptedEvents += begins ? 1 : -1;
  });
  for (const type of Object.keys(LISTENERS)) addEventListener(type, onEvent, { capture: true, passive: true });
  isRecording = true;
  watchDocument();
  addEventListener("load", notePageChange);
  addEventListener("popstate", notePageChange);
}

/** Follows the changes of this window's present document, if it is being recorded. */
export function watchDocument() {
  if (!isRecording) return;
  const observer = new MutationObserver(() => {
    clearCache();
    noteRevealedControls();
    notePageChange();
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** @param {Event} event */
function onEvent(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Node) || !mayBeTeachers(event)) return;
  const node = first instanceof Element ? first : parentOf(first);
  if (!node) return;
  clearCache();
  if (BEGINNINGS.includes(event.type)) flushRecording();
  LISTENERS[event.type](event, node);
}

/** @param {Event} event */
function mayBeTeachers(event) {
  // A script's click on a file input is how a button opens the file chooser.
  if (event.isTrusted || event.type === "click") return true;
  // Automation tools choose options and dates by a `change` from a world of their own.
  return event.type === "change" && scriptedEvents === 0;
}
