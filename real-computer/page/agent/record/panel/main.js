// The panel in which the teacher sees the steps so far, takes the last back, and says what an element means by
// pointing at it. What is done with it reaches neither the page nor the recording.

import { elementOf } from "../../describe.js";
import { clearCache, parentOf } from "../../dom.js";
import { send, tell } from "../../messages.js";
import { introduce, seenElement } from "../introduce.js";
import { elementMeantBy } from "../element.js";
import { endGesture } from "../gesture.js";
import { drawPanel, isPanel, panelAt, removePanel } from "./view.js";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
];

/** Absent until the runner asks for a panel. @type {import("./view.js").PanelState | undefined} */
let state;
/** Whether the press that is going on began as the panel's, so that all its events are. */
let ownsPress = false;

/** @type {Runner.Calls["updatePanel"]} */
export function updatePanel({ steps }) {
  state = { isOpen: false, tool: undefined, ...state, steps };
  redrawPanel();
}

/** The tool that the picker holds. What it would do in a demonstration does not matter. */
const PICK = "expect";

/** @type {Runner.Calls["showPicker"]} */
export function showPicker({ title, marked }) {
  if (!title) {
    state = undefined;
    ownsPress = false;
    return removePanel();
  }
  listenForPanel();
  const elements = marked.flatMap((handle) => elementOf(handle) ?? []);
  if (!state) elements[0]?.scrollIntoView({ block: "nearest", behavior: "instant" });
  state = { steps: [], isOpen: false, tool: PICK, ...state, picker: { title, marked: elements } };
  redrawPanel();
}

/** @type {Runner.Calls["holdTool"]} */
export function holdTool({ tool }) {
  if (state) Object.assign(state, { tool, pointedAt: undefined });
  redrawPanel();
}

export function redrawPanel() {
  // A framework may be comparing the document with its own idea of it until then.
  if (state && document.readyState === "complete") drawPanel(state);
}

/** @param {Runner.PanelTool | null} tool */
function takeUp(tool) {
  holdTool({ tool });
  tell({ tool });
}

/** @param {Event} event */
function elementUnder(event) {
  const [first] = event.composedPath();
  const node = first instanceof Element ? first : parentOf(/** @type {Node} */ (first));
  return node ? elementMeantBy(node) : undefined;
}

/** @type {(tool: Runner.PanelTool, element: Element) => void} */
function useTool(tool, element) {
  if (state?.picker) return send({ picked: seenElement(element) });
  endGesture();
  tell({ asked: { point: { tool, element: introduce(element, { isRead: tool === "remember" }) } } });
  takeUp(null);
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (!state) return;
  const button = panelAt(event.clientX, event.clientY);
  const element = elementUnder(event);
  ownsPress = button !== undefined || Boolean(state.tool);
  if (button === "toggle" && state.picker) {
    takeUp(state.tool ? null : PICK);
  } else if (button === "toggle") {
    state.isOpen = !state.isOpen;
  } else if (button === "undo" || button === "finish") {
    endGesture();
    tell({ asked: button });
  } else if (button && button !== "panel") {
    takeUp(button === state.tool ? null : button);
    // Out of the way of what is to be pointed at.
    state.isOpen = false;
  } else if (!button && state.tool && element) {
    useTool(state.tool, element);
  } else if (!button && state.isOpen) {
    state.isOpen = false;
  } else {
    return;
  }
  redrawPanel();
}

/** @param {PointerEvent} event */
function onMove(event) {
  if (!state || !(state.isOpen || state.tool)) return;
  const button = panelAt(event.clientX, event.clientY);
  const hovered = button === "panel" ? undefined : button;
  const pointedAt = state.tool && !button ? elementUnder(event) : undefined;
  if (hovered === state.hovered && pointedAt === state.pointedAt) return;
  Object.assign(state, { hovered, pointedAt });
  redrawPanel();
}

/** @param {Event} event */
function onEvent(event) {
  if (!state || !event.isTrusted) return;
  clearCache();
  let isOwn = ownsPress && event instanceof MouseEvent && (event.detail > 0 || event.type !== "click");
  if (event instanceof KeyboardEvent) {
    isOwn = Boolean(state.tool) && event.key === "Escape";
    if (isOwn) takeUp(null);
  } else if (event.type === "pointerdown") {
    onPress(/** @type {PointerEvent} */ (event));
    isOwn = ownsPress;
  } else if (event.type === "pointermove") {
    onMove(/** @type {PointerEvent} */ (event));
    isOwn = false;
  }
  if (!isOwn) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
function keepFromPage(event) {
  if (event.target instanceof Node && isPanel(event.target)) event.stopImmediatePropagation();
}

/** These listeners have to come before the recorder's own. */
export function listenForPanel() {
  for (const type of [...PRESS_EVENTS, "pointermove", "keydown"]) addEventListener(type, onEvent, true);
  for (const type of ["beforetoggle", "toggle"]) addEventListener(type, keepFromPage, true);
  addEventListener("load", redrawPanel);
}
