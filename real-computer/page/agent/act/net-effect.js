// Tells whether a drag has left the page other than it found it.
//
// A page shows a drag with copies, gaps and classes, and takes them back if nothing comes of it. So the page is noted
// before the drag, the hooks say which elements the drag has touched, and those are compared once it is over.

import { willEnd } from "../animations.js";
import { childrenOf, fold, holds, parentOf, roots, upFrom } from "../dom.js";
import { isShown } from "../visibility.js";

/** The attributes that say what an element shows, beside its text. */
const CONTENT = ["aria-valuenow", "aria-valuetext", "aria-checked", "src", "href", "d", "points", "fill"];
/** A box that has changed by fewer pixels has only got another border. */
const LEAST_MOVE = 3;
/** A page that has been left alone for so many milliseconds has finished putting things back. */
const STILLNESS = 100;
/** No page takes longer than this to put things back. */
const LONGEST_RETURN = 1500;

/**
 * An element at one moment.
 * @typedef {object} State
 * @property {Element} element
 * @property {string} attributes All of them, as one text.
 * @property {string} content Its kind, value and picture.
 * @property {string[]} marks Its classes, and whether it is selected.
 * @property {number[]} box Its place in its parent, and its size.
 * @property {boolean} takesRoom
 * @property {(State | string)[]} children Its texts and elements.
 */

/**
 * @typedef {object} Drag
 * @property {Element | undefined} source What is dragged, if that is in this document.
 * @property {Map<Element, State>} before
 * @property {Map<Element, string>} pixels Of each canvas that can be read.
 * @property {Set<Element>} touched
 * @property {number} lastTouch
 * @property {number} [ended] When it was first asked about.
 * @property {Element} [place]
 * @property {string} [view] How the place was scrolled, and what was selected in it, as the pointer set off.
 */

/** @type {Drag | undefined} */
let drag;

/** @param {Event} event */
function onTouched(event) {
  const node = /** @type {Node} */ (event.composedPath()[0]);
  const element = node instanceof ShadowRoot ? node.host : node instanceof Element ? node : parentOf(node);
  if (!drag || !element) return;
  drag.touched.add(element);
  drag.lastTouch = performance.now();
}

/** Notes the page as it is before a drag. @param {Element} [source] */
export function noteBeforeDrag(source) {
  drag = { source, before: new Map(), pixels: new Map(), touched: new Set(), lastTouch: 0 };
  stateOf(document.documentElement, drag.before);
  for (const { element, takesRoom } of drag.before.values()) {
    const pixels = takesRoom ? pixelsOf(element) : undefined;
    if (pixels !== undefined) drag.pixels.set(element, pixels);
  }
  addEventListener(`${CHANNEL}-touched`, onTouched, true);
}

export function forgetDrag() {
  drag = undefined;
}

/** Notes where the drag is going, once the runner's own scrolling is over. @param {Element} place */
export function notePlace(place) {
  if (!drag) return;
  drag.place = place;
  drag.view = viewOf(drag);
}

/** A drag within one element may do no more than scroll it, or select some of its text. @param {Drag} drag */
function viewOf({ source, place }) {
  if (!source || source !== place) return "";
  const scrolls = [...upFrom(source)].map((up) => `${up.scrollLeft} ${up.scrollTop}`);
  const isText = source.childElementCount === 0 || (source instanceof HTMLElement && source.isContentEditable);
  return `${scrolls} ${isText || source.matches("p") ? getSelection() : ""}`;
}

/** @param {Element} element */
function pixelsOf(element) {
  try {
    return element instanceof HTMLCanvasElement ? element.toDataURL() : undefined;
  } catch {
    // It shows a picture from another origin.
    return undefined;
  }
}

/** @param {Element} element */
function contentOf(element) {
  const { value, checked, style } = /** @type {HTMLInputElement} */ (element);
  const attributes = CONTENT.map((name) => element.getAttribute(name));
  return [element.localName, value, checked, style?.backgroundColor, ...attributes].join();
}

/** A box that stays the same when the page scrolls. @param {Element} element */
function boxInParent(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const parent = parentOf(element);
  if (!parent) return [0, 0, width, height];
  const isFixed =
    element instanceof HTMLElement && !element.offsetParent && getComputedStyle(element).position === "fixed";
  if (isFixed || width + height === 0) return [left, top, width, height];
  const outer = parent.getBoundingClientRect();
  const { scrollLeft, scrollTop } = parent === document.scrollingElement ? { scrollLeft: 0, scrollTop: 0 } : parent;
  return [left - outer.left + scrollLeft, top - outer.top + scrollTop, width, height];
}

/** @type {(element: Element, all?: Map<Element, State>) => State} */
function stateOf(element, all) {
  /** @type {State["children"]} */
  const children = [];
  for (const child of childrenOf(element)) {
    if (child instanceof Text && fold(child.data) !== "") children.push(fold(child.data));
    if (child instanceof Element) children.push(stateOf(child, all));
  }
  const box = boxInParent(element);
  const [, , width, height] = box;
  const state = {
    element,
    attributes: [...element.attributes].map(({ name, value }) => `${name}=${value}`).join(),
    content: contentOf(element),
    marks: [...element.classList, ...(element.ariaSelected === "true" ? ["is selected"] : [])],
    box,
    takesRoom:
      (width > 1 && height > 1) ||
      (element instanceof SVGElement && width + height > 1) ||
      children.some((it) => typeof it !== "string" && it.takesRoom),
    children,
  };
  all?.set(element, state);
  return state;
}

/** Whether an element is laid out but kept from sight, as what is said to a screen reader. @param {State | string} state */
function isOutOfSight(state) {
  if (typeof state === "string") return false;
  const [, , width, height] = state.box;
  return width > 0 && height > 0 && !isShown(state.element);
}

/** For each element among the children, whether it takes room. @param {State} state */
function roomOfChildren({ children }) {
  const elements = children.filter((child) => typeof child !== "string");
  return new Map(elements.map(({ element, takesRoom }) => [element, takesRoom]));
}

/** Whether two states look alike. Unless `inDepth`, an element that has kept its turn among the children is not looked into.
 * @type {(drag: Drag, old: State, now: State, inDepth: boolean) => boolean}
 */
function looksAlike(drag, old, now, inDepth) {
  if (old.content !== now.content) return false;
  if (inDepth && old.box.some((length, at) => Math.abs(length - now.box[at]) >= LEAST_MOVE)) return false;
  const isNew = (/** @type {State | string} */ it) => typeof it !== "string" && !drag.before.has(it.element);
  const [oldRoom, newRoom] = [old, now].map(roomOfChildren);
  /** A child that has only appeared or vanished is judged by itself, if the drag has touched it. @param {State | string} child */
  const counts = (child) => {
    if (typeof child === "string") return true;
    const isSteady = oldRoom.get(child.element) !== false && newRoom.get(child.element) !== false;
    return child.takesRoom && (inDepth || isSteady) && !(isNew(child) && isOutOfSight(child));
  };
  const oldChildren = old.children.filter(counts);
  const children = now.children.filter(counts);
  if (children.length !== oldChildren.length) return false;
  return children.every((child, at) => {
    const oldChild = oldChildren[at];
    if (typeof child === "string" || typeof oldChild === "string") return child === oldChild;
    if (child.element === oldChild.element) return !inDepth || looksAlike(drag, oldChild, child, true);
    return isNew(child) && looksAlike(drag, oldChild, child, true);
  });
}

/** What is dragged often stays selected or focused. A mark on another element is the drag's doing.
 * @type {(drag: Drag, old: State, now: State) => boolean}
 */
function hasGainedMark({ source, place }, old, { element, marks }) {
  if (element.matches("html,body")) return false;
  if (source && (holds(element, source) || (holds(source, element) && source !== place))) return false;
  return marks.some((mark) => !old.marks.includes(mark));
}

/** @type {(drag: Drag, element: Element) => boolean} */
function hasChanged(drag, element) {
  const old = drag.before.get(element);
  // An element that has come or gone shows among the children of another.
  if (!old || !element.isConnected) return false;
  const now = stateOf(element);
  if (old.takesRoom !== now.takesRoom) return !isOutOfSight(now);
  if (!now.takesRoom || isOutOfSight(now)) return false;
  if (element instanceof HTMLCanvasElement) {
    const pixels = pixelsOf(element);
    if (pixels === undefined || pixels !== drag.pixels.get(element)) return true;
  }
  const isRestyled = old.attributes !== now.attributes && !element.matches("html,body");
  return hasGainedMark(drag, old, now) || !looksAlike(drag, old, now, isRestyled);
}

/** Whether the page may still be putting things back. @type {(drag: Drag, status: Runner.Status) => boolean} */
function isReturning(drag, { shortTimer, quietFor }) {
  const now = performance.now();
  drag.ended ??= now;
  if (now - drag.ended > LONGEST_RETURN) return false;
  if (shortTimer || ((quietFor ?? Infinity) < STILLNESS && now - drag.lastTouch < STILLNESS)) return true;
  const animations = roots().flatMap((root) => root.getAnimations());
  return animations.some((animation) => willEnd(animation, LONGEST_RETURN));
}

/** If the latest action was a drag, has `status` say that it changed the page only if the change lasts. @param {Runner.Status} status */
export function keepNetEffect(status) {
  if (!drag) return;
  const latest = drag;
  if (isReturning(latest, status)) {
    status.changed = false;
    status.quietFor = 0;
    return;
  }
  const viewHasChanged = latest.view !== undefined && latest.view !== viewOf(latest);
  status.changed = viewHasChanged || [...latest.touched].some((element) => hasChanged(latest, element));
}
