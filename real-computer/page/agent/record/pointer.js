// Records clicks. `onPointerDown` describes what is under the pointer, before the page can change it, and
// `onPointerUp` tells a click from a drag.

import { handleOf, isDisabled } from "../describe.js";
import { closest, holds } from "../dom.js";
import { askHooks } from "../messages.js";
import { CONTROLS, roleOf } from "../roles.js";
import { enterControl } from "./control.js";
import { introduce } from "./introduce.js";
import { beginDrag, describeDrop, isCurved } from "./drag.js";
import { elementMeantBy, isSurface, positionIn } from "./element.js";
import { endEdit, textFieldAt, watchSelection } from "./fields.js";
import { endGesture, measureEffects, modifiersOf, recordGesture, recordUnsupported, setPressing } from "./gesture.js";
import { hoversFor } from "./hover.js";
import { introduceScrolledPast, wasDrawnByScrolling } from "./scrolling.js";

/** A press that ends further away than this many pixels is a drag. */
const DRAG_DISTANCE = 12;
/** What the page does this many milliseconds into a press, it does because the button is held. */
const HELD = 250;
/** A press of this many milliseconds is longer than a click takes. */
const LONG_PRESS = 400;
const BUTTONS = /** @type {const} */ (["left", "middle", "right"]);
const PRESSES = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];

/**
 * How things stood as the button went down.
 * @typedef {object} Press
 * @property {Element} node What was under the pointer.
 * @property {Element} element What that is a part of.
 * @property {Element} control
 * @property {Runner.SeenGesture} gesture All but its kind.
 * @property {Runner.Mouse} mouse
 * @property {Runner.Point} point
 * @property {number} since
 * @property {boolean} reactedToHold
 * @property {() => Runner.Selection | undefined} selection
 * @property {import("./drag.js").Drag} [drag] Set once the pointer has moved away.
 */

/** @type {Press | undefined} */
let press;

/** @type {(event: MouseEvent) => Runner.Point} */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(event: PointerEvent, node: Element) => boolean} */
function isOnScrollbar(event, node) {
  if (!(node instanceof HTMLElement) || node.clientWidth === 0 || event.target !== node) return false;
  const isBeside = node.scrollHeight > node.clientHeight && event.offsetX >= node.clientWidth;
  return isBeside || (node.scrollWidth > node.clientWidth && event.offsetY >= node.clientHeight);
}

/** Whether the page has made an element for clicking, so that a click may do something that does not show.
 * @param {Element} element
 */
function invitesClick(element) {
  const isDrawnSo = getComputedStyle(element).cursor === "pointer" || element.matches("canvas");
  const looksSo = CONTROLS.has(roleOf(element)) || isDrawnSo || closest(element, (up) => up.hasAttribute("onclick"));
  const submits = element.matches("a[href],form button,form [type=submit]");
  return submits || (Boolean(looksSo) && (askHooks("hears", PRESSES, element) ?? true));
}

/** What has to be hovered for an element to show. @param {Element} element */
function introduceHovers(element) {
  const hovered = new Set(hoversFor(element).map(elementMeantBy));
  return [...hovered].map((it) => (it === element ? handleOf(it) : introduce(it)));
}

/** @type {(event: PointerEvent, node: Element) => void} */
export function onPointerDown(event, node) {
  endPress();
  if (event.button >= BUTTONS.length || isOnScrollbar(event, node)) return;
  endGesture();
  endEdit();
  const point = pointOf(event);
  const meant = elementMeantBy(node);
  const { control, isOnFrame, open, part } = enterControl(node, meant, point);
  const element = isOnFrame ? control : part && holds(meant, part) ? part : meant;
  const hovers = introduceHovers(element);
  const scrolledPast = introduceScrolledPast();
  introduce(element);
  press = {
    node,
    element,
    control,
    gesture: {
      heard: invitesClick(element),
      hovers,
      scrolled_to: wasDrawnByScrolling(element),
      scrolled_past: scrolledPast,
      open,
      part: part && handleOf(part),
    },
    mouse: {
      button: BUTTONS[event.button],
      modifiers: modifiersOf(event),
      at: isSurface(element) ? positionIn(element.getBoundingClientRect(), point) : undefined,
    },
    point,
    since: event.timeStamp,
    reactedToHold: false,
    selection: watchSelection(),
  };
  setPressing(true);
  measureEffects("click", element);
}

/** Called when the page has changed because of the latest gesture. */
export function notePromptedChange() {
  if (press && !press.drag && performance.now() - press.since > HELD) press.reactedToHold = true;
}

/** @type {(press: Press, event: Event) => number | undefined} */
function timeHeld({ reactedToHold, since }, event) {
  // On a busy machine the page may be late for a press that was brief.
  const time = Math.round(event.timeStamp - since);
  return reactedToHold && time >= HELD ? time : undefined;
}

/** Also takes the start of a native drag, after which the pointer's moves are not reported. @param {MouseEvent} event */
export function onPointerMove(event) {
  if (!press) return;
  const point = pointOf(event);
  const distance = Math.hypot(point.x - press.point.x, point.y - press.point.y);
  if (!press.drag && (distance >= DRAG_DISTANCE / 3 || event.type === "dragstart")) {
    press.mouse.hold = timeHeld(press, event);
    press.drag = beginDrag(press.node, press.element, press.point);
  }
  press.drag?.path.push(point);
}

/** @type {(event: MouseEvent, node: Element) => void} */
export function onPointerUp(event, node) {
  if (!press) return;
  const point = pointOf(event);
  const isNear = Math.hypot(point.x - press.point.x, point.y - press.point.y) < DRAG_DISTANCE;
  const { element } = press;
  const isOnSameControl = element.matches("button,a[href],input") && element === elementMeantBy(node);
  if (isNear || isOnSameControl || !press.drag) {
    press.mouse.hold = timeHeld(press, event);
    const time = Math.round(event.timeStamp - press.since);
    if (time >= LONG_PRESS) press.mouse.down_for = time;
    endPress();
  } else {
    endDrag(press, point, { isNative: false });
  }
}

/** A native drag ends with this event, and with no `pointerup`. @param {DragEvent} event */
export function onDragEnd(event) {
  if (press?.drag) endDrag(press, pointOf(event), { isNative: true });
}

/** @param {Element} element */
export const isPressed = (element) => press?.element === element;

/** Records the press that is going on as a click. A dialog, a menu or a new page may keep its release from this one. */
export function endPress() {
  if (!press) return;
  const { element, control, gesture, mouse, selection } = press;
  press = undefined;
  setPressing(false);
  if (isDisabled(element)) return;
  recordGesture({ ...gesture, kind: { click: mouse } }, { element, control, more: () => ({ selection: selection() }) });
}

/** @type {(press: Press, point: Runner.Point, how: { isNative: boolean }) => void} */
function endDrag({ node, element, control, gesture, mouse, drag }, point, { isNative }) {
  press = undefined;
  setPressing(false);
  const isSlider = roleOf(control) === "slider";
  const selectsText = !isNative && getSelection()?.isCollapsed === false && !drag?.hasMoved() && !isSurface(element);
  if (!drag || ((textFieldAt(node) || selectsText) && !isSlider)) return;
  if (element.matches("canvas") && isCurved(drag.path)) {
    recordUnsupported("drawing", element);
    return;
  }
  const drop = describeDrop(drag, point);
  const kind = {
    drag: { mouse: { ...mouse, at: drop.heldAt }, to: introduce(drop.place), to_at: drop.at },
  };
  recordGesture({ ...gesture, kind }, { element: drag.element, control });
}

/** Its two clicks are recorded already, and the `teach` crate makes one step of the three.
 * @type {(event: Event, node: Element) => void}
 */
export function onDoubleClick(_, node) {
  recordGesture({ kind: "double_click" }, { element: node });
}
