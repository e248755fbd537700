// What a snapshot needs beside HTML: what fields hold, what is scrolled, and which elements to mark.

import { elementOf } from "../describe.js";
import { focused, roots } from "../dom.js";
import { frameIds } from "../search.js";
import { pathOf } from "./path.js";

const STATEFUL = "input,textarea,select,iframe,frame,dialog[open],:popover-open";
/** Of a longer list of these, only the start and those that steps have worked on are read. */
const MAX_STATEFUL = 300;
/** The types of input whose value is not what they show. */
const WITHOUT_TEXT = ["hidden", "button", "submit", "reset", "image"];
/** It stands for any password, so that not even its length is told. */
const PASSWORD = "********";

/** The elements that have scrolled, or that steps have worked on. @type {Set<Element>} */
const touched = new Set();
/** @type {WeakSet<Node>} */
const heard = new WeakSet();
/** @type {Element | undefined} */
let lastTarget;

/** @param {Event} event */
function onScroll({ target }) {
  if (target instanceof Element) touched.add(target);
}

/** @type {(moment: Runner.Moment) => Runner.ElementState[]} */
export function takeStates({ target: handle, near_misses }) {
  /** @type {Runner.ElementState[]} */
  const states = [];
  /** @type {(element: Element | null | undefined, state: Runner.ElementState | undefined) => void} */
  const add = (element, state) => {
    if (state && element?.isConnected) states.push({ path: pathOf(element), ...state });
  };
  const target = handle ? elementOf(handle) : undefined;
  if (target) touched.add(target);
  for (const element of statefulElements()) add(element, stateOf(element));
  for (const element of [document.scrollingElement, ...touched]) {
    if (element?.scrollLeft || element?.scrollTop) add(element, { scroll: [element.scrollLeft, element.scrollTop] });
  }
  const focus = focused();
  if (focus !== document.body) add(focus, { is_focused: true });
  if (lastTarget?.matches(":hover")) add(lastTarget, { is_hovered: true });
  add(target, { is_target: true });
  for (const [at, miss] of near_misses.entries()) add(elementOf(miss), { near_miss: at + 1 });
  lastTarget = target ?? lastTarget;
  return states;
}

function statefulElements() {
  /** @type {Set<Element>} */
  const elements = new Set();
  for (const root of roots()) {
    if (!heard.has(root)) root.addEventListener("scroll", onScroll, { capture: true, passive: true });
    heard.add(root);
    for (const element of root.querySelectorAll(STATEFUL)) {
      if (elements.size >= MAX_STATEFUL) break;
      elements.add(element);
    }
  }
  for (const element of touched) elements.add(element);
  return elements;
}

/** @type {(element: Element) => Runner.ElementState | undefined} */
function stateOf(element) {
  if (element instanceof HTMLInputElement) return stateOfInput(element);
  if (element instanceof HTMLTextAreaElement) return { value: element.value.toWellFormed() };
  if (element instanceof HTMLSelectElement) return { selected: Array.from(element.selectedOptions, (it) => it.index) };
  if (frameIds.has(element)) return { frame: frameIds.get(element) };
  return element.matches(":modal,:popover-open") ? { is_on_top: true } : undefined;
}

/** @type {(input: HTMLInputElement) => Runner.ElementState | undefined} */
function stateOfInput({ type, value, checked, defaultChecked, files }) {
  if (type === "checkbox" || type === "radio") return checked === defaultChecked ? undefined : { checked };
  if (value === "" || WITHOUT_TEXT.includes(type)) return undefined;
  if (files) return { value: Array.from(files, (file) => file.name).join("\n") };
  return { value: type === "password" ? PASSWORD : value.toWellFormed() };
}
