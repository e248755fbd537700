// What is open around a control. Which of it is the control's list or calendar, the runner decides.

import { closest, elementAt, holds, referenced, select, upFrom } from "../dom.js";
import { overlays } from "../inert.js";
import { roleOf } from "../roles.js";
import { isShown } from "../visibility.js";
import { isFloating } from "./frame.js";

const LISTS = "[role=listbox],[role=menu],[role=tree],[role=dialog],:popover-open";
/** The roles of controls that hold their options themselves. */
const OPEN_LISTS = ["listbox", "radiogroup", "tree", "menu"];
const OWNING = ["aria-controls", "aria-owns", "popovertarget"];
/** How many pixels above and below a frame the page is probed for what lies over it. */
const PROBE_DISTANCES = [8, 24, 60];

/**
 * The whole of what floats around an element, which may have a search field beside the list. It is never something
 * that holds the control, nor a backdrop over all of the page.
 * @type {(element: Element, control: Element) => Element | undefined}
 */
function layerOf(element, control) {
  let layer;
  for (const up of upFrom(element)) {
    if (holds(up, control)) break;
    const { width, height } = up.getBoundingClientRect();
    const isBackdrop = width >= innerWidth - 20 && height >= innerHeight - 20;
    if (isBackdrop) return layer ?? (up === element ? undefined : element);
    if (isFloating(up) && width > 0 && height > 0) layer = up;
  }
  return layer;
}

/** @type {(element: Element) => Element[]} */
const ownedBy = (element) => OWNING.flatMap((attribute) => referenced(element, attribute));

/** What lies over the page right above or below a frame. @type {(frame: Element) => Element[]} */
function probeAround(frame) {
  const { left, right, top, bottom } = frame.getBoundingClientRect();
  const hits = [];
  for (const x of [left + 12, (left + right) / 2, right - 12]) {
    for (const distance of PROBE_DISTANCES) hits.push(elementAt(x, bottom + distance), elementAt(x, top - distance));
  }
  return hits.filter((hit) => hit !== null);
}

/** The elements that follow a frame in the page, where a list may open without floating. @type {(frame: Element) => Element[]} */
function followersOf(frame) {
  const followers = [...upFrom(frame)].slice(0, 2).map((up) => up.nextElementSibling);
  const isList = (/** @type {Element} */ it) => it.matches("ul,ol") || it.childElementCount > 1;
  return followers.filter((it) => it !== null).filter((it) => isFloating(it) || (isList(it) && !hasField(it)));
}

/** @type {(element: Element) => boolean} */
const hasField = (element) => select(element, "input,select,textarea,button,[role=combobox]").length > 0;

/** Whether another control names an element, or a part of it, as its own. @type {(popup: Element, frame: Element) => boolean} */
function isAnothers(popup, frame) {
  const owners = select(document, "[aria-controls],[aria-owns]").filter((it) => !holds(frame, it) && !holds(it, frame));
  return owners.some((owner) => !holds(popup, owner) && ownedBy(owner).some((owned) => holds(popup, owned)));
}

/** @typedef {{ element: Element, named: boolean, floats: boolean }} Popup */

/** @type {(control: Element, frame: Element) => Popup[]} */
export function popupsOf(control, frame) {
  const isOpenList = OPEN_LISTS.includes(roleOf(control)) && !(control instanceof HTMLSelectElement);
  const holdsChoices = roleOf(control) === "group" && select(control, "[type=radio],[type=checkbox]").length > 0;
  /** @type {Map<Element, Popup>} */
  const popups = new Map();
  if (isOpenList || holdsChoices) popups.set(control, { element: control, named: true, floats: false });
  /** @type {(part: Element, named: boolean) => void} */
  const add = (part, named) => {
    const layer = layerOf(part, frame);
    const element = layer ?? part;
    if (popups.has(element) || holds(element, control) || !isShown(element)) return;
    if (named || !isAnothers(element, frame)) popups.set(element, { element, named, floats: layer !== undefined });
  };

  for (const part of [control, frame, ...select(frame, "[aria-controls],[aria-owns]")]) {
    for (const owned of ownedBy(part)) if (!isChosenPart(owned, frame)) add(owned, true);
  }
  for (const list of select(document, LISTS)) {
    if (!isChosenPart(list, frame)) add(list, holds(control, list));
  }
  for (const hit of probeAround(frame)) if (layerOf(hit, frame)) add(hit, false);
  for (const follower of followersOf(frame)) add(follower, false);

  const all = [...popups.values()];
  const isInner = (/** @type {Popup} */ popup) => all.some((it) => it !== popup && holds(it.element, popup.element));
  const outermost = all.filter((popup) => popup.named || !isInner(popup));
  for (const { element, floats } of outermost) if (floats && isOnTop(element)) overlays.add(element);
  return outermost;
}

/** Whether an element is where a control shows what is chosen, whatever role it claims. @type {(element: Element, frame: Element) => boolean} */
function isChosenPart(element, frame) {
  if (!holds(frame, element) || closest(element, (up) => up === frame || isFloating(up)) !== frame) return false;
  const firstLine = frame.getBoundingClientRect().top + 20;
  return element.getBoundingClientRect().top < firstLine;
}

/** @param {Element} element */
function isOnTop(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return holds(element, elementAt(left + width / 2, top + height / 2));
}
