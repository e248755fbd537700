// Gets an element ready for the input that the runner is about to send.

import { nameOf } from "./accname.js";
import { aimAt, aimThrough, otherControl } from "./aim.js";
import { elementOf, fieldOf, isDisabled, isField } from "./describe.js";
import { ask, focused, holds } from "./dom.js";
import { isDead } from "./drift.js";
import { arm, release, stopUnless } from "./guard.js";
import { isEditor } from "./roles.js";
import { isSame, isSameRecord } from "./identity.js";
import { frameElements, frameIds } from "./search.js";
import { isPerceivable, textOf } from "./visibility.js";

const STALE = { stale: true };
const SENT = { sent: true };
/** Inputs whose value cannot be typed the same way in every locale. */
const PICKED = "[type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color],[type=range]";
const TYPING = ["keydown", "keypress", "keyup", "beforeinput", "input", "textInput"];

/** @type {{ manner: string, focus: Element | null, caret: string, scroll: number } | undefined} */
let before;

function caret() {
  const field = /** @type {HTMLInputElement | null} */ (focused());
  return `${field?.selectionStart}-${field?.selectionEnd}-${getSelection()?.toString().length}-${getSelection()?.focusOffset}`;
}

/** Marks the start of an action, which its effects are measured from. @type {(manner: string, element?: Element) => void} */
export function begin(manner, element) {
  release();
  ask("begin", manner, element);
  before = { manner, focus: focused(), caret: caret(), scroll: scrollY };
}

/** Whether the latest action moved the focus into a field, or, if it was a key, moved the focus, caret or view. */
export function actionEffects() {
  const focus = focused();
  if (before?.manner === "keys") return focus !== before.focus || caret() !== before.caret || scrollY !== before.scroll;
  if (before?.manner !== "click" || !focus || !(isField(focus) || isEditor(focus) || focus.matches("select")))
    return false;
  // A click into the field that had the focus already does all that it should.
  return focus !== before.focus || (aimed !== undefined && holds(aimed, focus) && !isDead(aimed));
}

/** @type {Element | undefined} */
let aimed;

/** The element of a handle, if it still is what the runner chose. @type {(handle: number) => Element | undefined} */
function current(handle) {
  aimed = elementOf(handle);
  return aimed?.isConnected && isSame(aimed) && isPerceivable(aimed) ? aimed : undefined;
}

/** Guards keys that are meant for `element`, and reach it through `field`. @type {(element: Element, field: Element) => void} */
function guardKeys(element, field) {
  const { name } = nameOf(element);
  // A label may count the characters that are typed, or give way to them.
  const words = (/** @type {string} */ text) => text.replace(/\d/g, "");
  const keepsName = (/** @type {Element} */ other) => {
    const [then, now] = [words(name), words(nameOf(other).name)];
    return now.includes(then) || then.includes(now);
  };
  const place = placeOf(element);
  /** A page may build a field anew after each key. @param {EventTarget} other */
  const succeeds = (other) =>
    other instanceof Element &&
    isField(other) &&
    name !== "" &&
    nameOf(other).name === name &&
    placeOf(other) === place;
  /** @type {(path: EventTarget[], first: boolean) => boolean} */
  const allows = (path, first) => {
    if (first) return path.includes(field) && isSame(element) && !isDisabled(element);
    if (!element.isConnected) return succeeds(path[0]);
    return path.includes(field) && isSameRecord(element) && keepsName(element);
  };
  arm({ manner: "keys", allows });
}

/** The words of the row or item that an element is in, which a re-render keeps. @type {(element: Element) => string} */
function placeOf(element) {
  const record = element.closest("tr,li,[role=row],[role=listitem]");
  return record ? textOf(record, 200).split(" ")[0] : "";
}

/**
 * Guards pointer input that is meant for `element`, and reaches it through `surface`.
 * @type {(element: Element, surface: Element, manner: Manner, pressed: boolean) => void}
 */
function guardPointer(element, surface, manner, pressed) {
  const describe = (/** @type {Element} */ it) =>
    `${it.localName} ${nameOf(it).name} ${textOf(it, 200)} ${placeOf(it)}`;
  // The first click of two may select a row, and so have it built anew.
  const built = manner === "double" ? describe(surface) : undefined;
  const succeeds = (/** @type {EventTarget} */ other) => other instanceof Element && describe(other) === built;
  /** @type {(path: EventTarget[], first: boolean) => boolean} */
  const allows = (path, first) => {
    if (!first && !element.isConnected) return built !== undefined && path.slice(0, 6).some(succeeds);
    if (!path.includes(surface) || !isSame(element)) return false;
    if (manner === "hover") return true;
    // The pointer's arrival may have brought up another control right under it.
    return !first || (!isDisabled(element) && !otherControl(element, surface, /** @type {Element} */ (path[0])));
  };
  arm({ manner: manner === "double" ? "click" : manner, allows, pressed });
}

/** @typedef {"click" | "double" | "grab" | "hover"} Manner */

/**
 * Begins an action of the pointer, and gives the point for it. With `pressed`, it goes on with a click whose element
 * moved away while the button was down.
 * @type {(handle: number, manner: Manner, pressed: boolean) => object}
 */
export function point(handle, manner, pressed) {
  const element = current(handle);
  if (!element) return STALE;
  const aim = aimAt(element, { dropped: manner === "hover" });
  if (!("point" in aim)) return aim;
  if (!pressed) begin(manner === "hover" ? "hover" : "click", element);
  pressedAt = aim;
  guardPointer(element, aim.surface, manner, pressed);
  return { point: aim.point };
}

/** Whether the element that was pressed for a drag has slipped from under the pointer. The drag is then stopped.
 * @type {(handle: number) => boolean}
 */
export function hasSlipped(handle) {
  const element = elementOf(handle);
  // A library may put a copy in the place of what it drags.
  if (!element?.isConnected || !pressedAt) return stopUnless(true);
  const { left, right, top, bottom } = pressedAt.surface.getBoundingClientRect();
  const { x, y } = pressedAt.point;
  return stopUnless(isSame(element) && x >= left && x <= right && y >= top && y <= bottom);
}

/** @type {{ point: { x: number, y: number }, surface: Element } | undefined} */
let pressedAt;

/** The point at which to drop on an element. A drop that would land on another is stopped.
 * @type {(handle: number, dragged: number) => object}
 */
export function dropPoint(handle, dragged) {
  const goal = current(handle);
  if (!goal) return STALE;
  const aim = aimAt(goal, { dropped: true });
  if (!("point" in aim)) return aim;
  const source = elementOf(dragged);
  /** A sortable list has moved the dragged item, or a gap, under the pointer by then. @param {EventTarget[]} path */
  const allows = (path) =>
    isSame(goal) &&
    (path.includes(goal) || (source !== undefined && path.includes(source)) || path[0] === goal.parentElement);
  arm({ manner: "drop", allows });
  return { point: aim.point };
}

/** Carries a point out of a frame. Input that lands in this document instead is stopped.
 * @type {(id: string, inner: { x: number, y: number }, manner: Manner | null) => object}
 */
export function through(id, inner, manner) {
  const frame = frameElements().find((element) => frameIds.get(element) === id);
  if (!frame) return STALE;
  const aim = aimThrough(frame, inner);
  if (manner && manner !== "hover" && "point" in aim) arm({ manner: "click", allows: () => false });
  return aim;
}

/** Checks that a person could reach an element, before it is worked without the pointer. @type {(handle: number) => object} */
export function reach(handle) {
  const element = current(handle);
  if (!element) return STALE;
  const aim = aimAt(element, { typed: true });
  return "point" in aim ? { point: aim.point } : aim;
}

/** @type {(handle: number, manner: string, work: (element: HTMLElement) => object) => object} */
function withFocus(handle, manner, work) {
  const reached = reach(handle);
  if (!aimed || !("point" in reached)) return reached;
  const element = /** @type {HTMLElement} */ (fieldOf(aimed));
  begin(manner, element);
  element.focus({ preventScroll: true });
  if (!holds(element, focused())) return element.isConnected ? { blocked: "does not take the focus" } : STALE;
  if (manner === "keys") begin(manner, element);
  return work(element);
}

/** @param {Element} element */
function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  return SENT;
}

/** Focuses a field with all its text selected, and says how the new text has to come. @type {(handle: number, value: string) => object} */
export const text = (handle, value) =>
  withFocus(handle, "text", (field) => {
    if (field instanceof HTMLInputElement && field.matches(PICKED)) {
      if (isDead(field)) return SENT;
      field.value = value;
      return announce(field);
    }
    if (isField(field)) field.select();
    else getSelection()?.selectAllChildren(field);
    const filled = isField(field) ? field.value !== "" || field.validity.badInput : field.innerText.trim() !== "";
    if (!filled && value === "") return SENT;
    guardKeys(aimed ?? field, field);
    return { filled, byKeys: (isField(field) || !value.includes("\n")) && (ask("hears", TYPING, field) ?? true) };
  });

/** @type {(handle: number) => object} */
export const keys = (handle) =>
  withFocus(handle, "keys", (element) => {
    guardKeys(aimed ?? element, element);
    return {};
  });

/**
 * Chooses options. Where it can, it stops on the option beside the wanted one and leaves the last move to an arrow
 * key, so that the page gets one change, and a trusted one.
 * @type {(handle: number, indexes: number[], byKey: boolean) => object}
 */
export const choose = (handle, indexes, byKey) =>
  withFocus(handle, "text", (element) => {
    const list = /** @type {HTMLSelectElement} */ (element);
    const options = [...list.options];
    if (isDead(list) || options.every((option, at) => option.selected === indexes.includes(at))) return SENT;
    const plain =
      !list.multiple &&
      list.size < 2 &&
      getComputedStyle(list).appearance !== "base-select" &&
      !navigator.platform.startsWith("Mac");
    const from = [indexes[0] - 1, indexes[0] + 1].find((at) => options[at] && !options[at].matches(":disabled"));
    if (byKey && plain && from !== undefined && getComputedStyle(options[indexes[0]]).display !== "none") {
      const was = list.selectedIndex;
      list.selectedIndex = from;
      guardKeys(list, list);
      undo = () => list.selectedIndex === from && ((list.selectedIndex = was), true);
      return { key: from < indexes[0] ? "ArrowDown" : "ArrowUp" };
    }
    options.forEach((option, at) => (option.selected = indexes.includes(at)));
    return announce(list);
  });

let undo = () => false;

/** Puts a list back as it was if the arrow key did not move it, and says so. */
export const undoChoice = () => undo();

/** The file input itself, for the runner to give files to. @type {(handle: number) => Element | undefined} */
export function fileInput(handle) {
  const input = current(handle);
  if (input) begin("text", input);
  return input;
}

/** @type {(handle: number) => object} */
export function blur(handle) {
  const element = elementOf(handle);
  const focus = focused();
  if (element && focus instanceof HTMLElement && holds(element, focus)) {
    begin("text", focus);
    focus.blur();
  }
  return SENT;
}
