// Draws the teacher's panel. It lies over the page and takes no pointer events, so nothing that asks the page what is
// at a point ever finds it; `main.js` tells a click on it by the place alone.

import { CONTROLS, roleOf } from "../../roles.js";
import { closest, elementAt } from "../../dom.js";
import { askHooks } from "../../messages.js";

/** @typedef {Runner.PanelTool | "undo" | "finish" | "toggle"} PanelButton */

/** @type {[PanelButton, string][]} */
const BUTTONS = [
  ["expect", "This must be shown"],
  ["remember", "Remember this value"],
  ["input", "This is an input"],
  ["undo", "Undo the last step"],
  ["finish", "Finish"],
];
const CORNERS = ["bottom right", "bottom left", "top right", "top left"];
const SHOWN_STEPS = 8;
const STYLE = `
  :host { all: initial }
  .panel, .mark { position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box }
  .panel { font: 13px/1.4 system-ui, sans-serif; color: #f4f4f5; background: #27272a; border: 1px solid #71717a;
    border-radius: 8px; box-shadow: 0 2px 8px #0005; overflow: hidden }
  .open { display: flex; flex-direction: column; width: 360px; max-width: calc(100vw - 16px) }
  .bottom { bottom: 8px } .top { top: 8px } .right { right: 8px } .left { left: 8px }
  [data-button=toggle] { padding: 3px 10px; white-space: nowrap }
  [data-button=toggle]::before { content: "●"; color: #f87171; margin-right: 6px }
  .bottom [data-button=toggle] { order: 1 }
  ol { margin: 0; padding: 6px 10px 6px 36px }
  li div { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
  .todo { color: #fbbf24 }
  .buttons { display: grid; grid-template-columns: 1fr 1fr; gap: 4px; padding: 0 6px 6px }
  .buttons div { padding: 5px 8px; border-radius: 5px; background: #3f3f46; text-align: center }
  .buttons [data-button=finish] { grid-column: span 2; background: #166534; font-weight: 600 }
  .buttons [data-button=finish].hovered { background: #15803d }
  .buttons .hovered { background: #52525b } .buttons .held { background: #2563eb }
  .mark { border: 2px solid #2563eb; background: #2563eb22; border-radius: 3px }
  .next { border: 0; background: none; outline: 3px solid #ea580c; outline-offset: 2px }`;

const host = document.createElement("teachreplay-panel");
/** @type {ShadowRoot | undefined} */
let root;
/** The modal dialog that was open when the panel was last put on top. @type {Element | null} */
let modalBelow = null;
let corner = CORNERS[0];

/** @param {Node} node */
export const isPanel = (node) => node === host;

/** @type {(tag: string, className: string, ...content: (Node | string)[]) => HTMLElement} */
function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

/** @type {(button: PanelButton, label: string, className?: string) => HTMLElement} */
function makeButton(button, label, className = "") {
  const element = make("div", className, label);
  element.dataset.button = button;
  return element;
}

/** Puts the panel's host in the top layer, outside the body, and keeps that from the page's hooks. */
function attach() {
  if (!root) {
    root = host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    Object.assign(host, { popover: "manual", ariaHidden: "true" });
  }
  // What is shown last lies on top, also of a modal dialog.
  const modal = document.querySelector("dialog:modal");
  if (host.parentNode !== document.documentElement || modal !== modalBelow) {
    modalBelow = modal;
    document.documentElement.append(host);
    host.showPopover();
    askHooks("discard");
  }
  return root;
}

/**
 * @typedef {object} PanelState
 * @property {string[]} steps
 * @property {boolean} isOpen
 * @property {Runner.PanelTool | null | undefined} tool
 * @property {PanelButton} [hovered]
 * @property {Element} [pointedAt]
 * @property {{ title: string, marked: Element[] }} [picker] Set where it serves the debugger, and records nothing.
 */

/** @type {(state: PanelState) => HTMLElement} */
function makePanel({ steps, isOpen, tool, hovered, picker }) {
  if (picker) {
    const use = tool ? "a click prints a target. Click here to use the page" : "click here to pick targets";
    return make("div", `panel ${corner}`, makeButton("toggle", `${picker.title}: ${use}`));
  }
  const count = `${steps.length} ${steps.length === 1 ? "step" : "steps"}`;
  const title = tool ? "Click what you mean, or press Escape" : isOpen ? `Recording: ${count}` : count;
  const panel = make("div", `panel ${corner} ${isOpen ? "open" : ""}`, makeButton("toggle", title));
  if (!isOpen) return panel;
  const items = steps
    .slice(-SHOWN_STEPS)
    .map((it) => make("li", it.startsWith("todo") ? "todo" : "", make("div", "", it)));
  const list = make("ol", "", ...items);
  list.setAttribute("start", String(steps.length - items.length + 1));
  const stateOf = (/** @type {PanelButton} */ it) => (it === tool ? "held" : it === hovered ? "hovered" : "");
  panel.append(list, make("div", "buttons", ...BUTTONS.map(([it, label]) => makeButton(it, label, stateOf(it)))));
  return panel;
}

/** @type {(element: Element, className?: string) => HTMLElement} */
function makeMark(element, className = "") {
  const { left, top, width, height } = element.getBoundingClientRect();
  const mark = make("div", `mark ${className}`);
  Object.assign(mark.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  return mark;
}

/** Whether something that can be clicked lies under an element. @param {Element} panel */
function coversAControl(panel) {
  const { left, right, top, bottom } = panel.getBoundingClientRect();
  const isControl = (/** @type {Element} */ it) =>
    CONTROLS.has(roleOf(it)) || getComputedStyle(it).cursor === "pointer";
  for (let x = left; x <= right; x += 12) {
    for (const y of [top, (top + bottom) / 2, bottom]) if (closest(elementAt(x, y), isControl)) return true;
  }
  return false;
}

/** A frame draws only the mark. The closed panel takes a corner where it is in no control's way. @param {PanelState} state */
export function drawPanel(state) {
  const mark = (state.picker?.marked ?? []).map((element) => makeMark(element, "next"));
  if (state.pointedAt) mark.push(makeMark(state.pointedAt));
  if (window !== top && mark.length === 0 && !root) return;
  const shadow = attach();
  shadow.replaceChildren(...mark);
  if (window !== top) return;
  for (const place of [corner, ...CORNERS]) {
    corner = place;
    const panel = makePanel(state);
    shadow.replaceChildren(...mark, panel);
    if (state.isOpen || (state.tool && !state.picker) || !coversAControl(panel)) return;
  }
}

export function removePanel() {
  if (!host.isConnected) return;
  root?.replaceChildren();
  host.remove();
  askHooks("discard");
}

/** What the panel has at a point: a button, only itself, or nothing. @type {(x: number, y: number) => PanelButton | "panel" | undefined} */
export function panelAt(x, y) {
  const isThere = (/** @type {Element} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom;
  };
  if (![...(root?.querySelectorAll(".panel") ?? [])].some(isThere)) return undefined;
  const button = [...(root?.querySelectorAll("[data-button]") ?? [])].find(isThere);
  return /** @type {PanelButton | undefined} */ (button?.getAttribute("data-button")) ?? "panel";
}
