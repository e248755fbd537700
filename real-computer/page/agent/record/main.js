// Records a demonstration. It only listens: the page gets every event just as it would without it.
//
// These listeners run before the page's own, so an element is described as it was when the teacher chose it.
// `pointer.js`, `keys.js`, `fields.js` and `files.js` tell gestures apart, and `gesture.js` sends each to the runner
// with what came of it. The `teach` crate decides which steps they make.

import { isField } from "../describe.js";
import { clearCache, parentOf } from "../dom.js";
import { askHooks, tell } from "../messages.js";
import { introduce } from "./introduce.js";
import { noteAddedNodes } from "./drag.js";
import { elementMeantBy } from "./element.js";
import { onBeforeInput, onChanged, onPaste, reportFieldLeft } from "./fields.js";
import { noteChooser, onCopy, onFilesChosen, onFilesDropped, recordPastedFiles } from "./files.js";
import { flushRecording, latestElement, notePageChange, recordUnsupported, reportSoon } from "./gesture.js";
import { hoveredElement, noteOtherCause, noteRevealedControls, onPointerOver } from "./hover.js";
import { onKeyDown } from "./keys.js";
import {
  endPress,
  isPressed,
  notePromptedChange,
  onDoubleClick,
  onDragEnd,
  onPointerDown,
  onPointerMove,
  onPointerUp,
} from "./pointer.js";
import { listenForPanel, redrawPanel } from "./panel/main.js";
import { isPanel } from "./panel/view.js";
import { noteOrigin } from "./screen.js";
import { noteDrawnNodes, onScroll, onWheel } from "./scrolling.js";
import { isSecretField, noteSecretFields } from "./secrets.js";

/** @type {(event: Event, node: Element) => void} */
function onValueChanged(event, node) {
  // A field that is left tells of its change in the middle of the press that leaves it.
  if (isPressed(node)) endPress();
  if (node.matches("input[type=file]")) onFilesChosen(node);
  else onChanged(event, node);
}

/** Each gets the event, and the element that it began at. @type {Record<string, (event: any, node: Element) => void>} */
const LISTENERS = {
  pointerover: onPointerOver,
  pointerdown: onPointerDown,
  pointermove: onPointerMove,
  dragstart: onPointerMove,
  pointerup(event, node) {
    reportFieldLeft();
    onPointerUp(event, node);
  },
  contextmenu: endPress,
  dblclick: onDoubleClick,
  drop(event, node) {
    onDragEnd(event);
    onFilesDropped(event, node);
  },
  dragend: onDragEnd,
  wheel: onWheel,
  keydown: onKeyDown,
  keyup() {
    reportFieldLeft();
    reportSoon();
  },
  focusin: (_, node) => isField(node) && isSecretField(node),
  beforeinput: onBeforeInput,
  paste: (event, node) => recordPastedFiles(event, node) || onPaste(event, node),
  copy: onCopy,
  input: onValueChanged,
  change: onValueChanged,
};

/** A move of the pointer starts a request. It is a step if that turns out to write. */
function onPointingSends() {
  const hovered = hoveredElement();
  clearCache();
  if (hovered) tell({ pointed_at: introduce(elementMeantBy(hovered)) });
}

/** What the hooks tell of the page's own script. @type {Record<string, (event: any) => void>} */
const HOOK_LISTENERS = {
  scripted: (event) => (scriptedEvents += event.detail ? 1 : -1),
  chooser: (event) => noteChooser(event.relatedTarget),
  picker: () => recordUnsupported("file_picker", latestElement() ?? document.body),
  "pointing-sends": onPointingSends,
  leaves: () => tell("leaves_by_script"),
};

/** How long after the page has changed the panel looks whether it is in the way, in milliseconds. */
const PANEL_DELAY = 150;

let panelTimer = 0;
let isRecording = false;
/** How many events that the page's own script made are on their way. */
let scriptedEvents = 0;

export function startRecording() {
  askHooks("recording");
  isRecording = true;
  watchDocument();
}

function beforeGesture() {
  clearCache();
  noteSecretFields();
}

/** Another size may show other controls, which no hover has revealed. */
function onResize() {
  noteOtherCause();
  notePageChange();
}

function onLeaving() {
  clearCache();
  endPress();
  flushRecording();
}

/** Follows this window's present document, if it is being recorded. */
export function watchDocument() {
  if (!isRecording) return;
  listen();
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Adding a listener that is there already does nothing. */
function listen() {
  listenForPanel();
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, beforeGesture, { capture: true, passive: true });
  for (const type in HOOK_LISTENERS) addEventListener(`${CHANNEL}-${type}`, HOOK_LISTENERS[type]);
  for (const type in LISTENERS) addEventListener(type, onEvent, { capture: true, passive: true });
  for (const type of ["load", "pageshow", "popstate", "transitionend", "animationend"]) {
    addEventListener(type, notePageChange, true);
  }
  addEventListener("scroll", onScroll, { capture: true, passive: true });
  addEventListener("resize", onResize);
  addEventListener("pagehide", onLeaving);
  addEventListener("blur", onLeaving);
}

const observer = new MutationObserver((all) => {
  const records = all.filter((record) => !isPanel(record.target) && !isPanel(record.addedNodes[0]));
  if (records.length === 0) return;
  // A script that writes a document anew, as editors do in a frame, removes every listener of its window.
  if (records.some((record) => record.target === document)) listen();
  clearCache();
  const isPrompted = askHooks("prompted") ?? true;
  noteOrigin(records, isPrompted);
  noteAddedNodes(records);
  noteDrawnNodes(records);
  noteRevealedControls();
  if (isPrompted) notePromptedChange();
  notePageChange();
  clearTimeout(panelTimer);
  panelTimer = setTimeout(redrawPanel, PANEL_DELAY);
});

/** @param {Event} event */
function onEvent(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Node) || !mayBeTeachers(event)) return;
  const node = first instanceof Element ? first : parentOf(first);
  if (!node) return;
  clearCache();
  if (!event.type.endsWith("move") && !event.type.endsWith("over")) noteOtherCause();
  LISTENERS[event.type](event, node);
}

/** @param {Event} event */
function mayBeTeachers(event) {
  // Extensions and automation tools set a field from a world of their own, and then tell the page.
  const [target] = event.composedPath();
  const tellsOfValue =
    event.type === "change" || (event.type === "input" && target instanceof Element && isField(target));
  return event.isTrusted || (tellsOfValue && scriptedEvents === 0);
}
