// Records clicks, double clicks and drags.
//
// A click is recorded from the button's going down and coming up, not from the `click` event: by then the page may
// have changed or removed the element. `onPointerDown` describes the element. `onPointerUp` tells a click from a drag,
// and `recordClick` decides which gesture a click is.

import { checkedOf, isDisabled, isField } from "../describe.js";
import { closest, holds } from "../dom.js";
import { isEditor, roleOf } from "../roles.js";
import { textOf } from "../visible-text.js";
import { CHECK_INPUTS, beginEditing, isChosenByBrowser, leaveField, noteFieldClick } from "./fields.js";
import { afterPageReacts, cancelPostponed, countPageChanges, recordGesture } from "./gestures.js";
import { hoversFor } from "./hover.js";
import { controlAt, describeTarget } from "./target.js";

/** A press that ends further away than this many pixels is a drag. */
const DRAG_DISTANCE = 12;
const DRAGGABLE = "[draggable=true],li,tr,[role=listitem],[role=option]";
const DROP_ZONES = "[aria-label],[aria-labelledby],[role],section,ul,ol,li,td,[ondrop]";
const CHECKABLE_ROLES = ["checkbox", "switch", "radio", "menuitemcheckbox"];

/**
 * How things stood as the button went down.
 * @typedef {object} Press
 * @property {Element} element The control under the pointer, or else the nearest element with a text.
 * @property {Runner.RecordedTarget} target Its description.
 * @property {boolean} isControl
 * @property {boolean | undefined} wasChecked
 * @property {Runner.RecordedTarget[]} hovers What had to be hovered for it to show.
 * @property {Element} draggable What is dragged, if this becomes a drag.
 * @property {Runner.RecordedTarget} draggableTarget
 * @property {Runner.Point} point
 */

/** @type {Press | undefined} */
let press;
/** The last element that was pressed, for a double click or a file chooser. @type {Runner.RecordedTarget | undefined} */
let lastPressed;
let lastClickWasTrusted = false;

/** Whether the last click was the teacher's, and not a script's. */
export const wasLastClickTrusted = () => lastClickWasTrusted;

/** @type {(event: PointerEvent, node: Element) => void} */
export function onPointerDown(event, node) {
  if (event.button !== 0) return;
  const control = controlAt(node);
  const element = control ?? closest(node, (up) => textOf(up, 40) !== "" || roleOf(up) === "img") ?? node;
  const draggable = closest(node, (up) => up.matches(DRAGGABLE)) ?? element;
  const target = describeTarget(element);
  leaveField(control);
  press = {
    element,
    target,
    isControl: control !== undefined,
    wasChecked: checkedOf(element, roleOf(element)),
    hovers: hoversFor(element).map((hovered) => describeTarget(controlAt(hovered) ?? hovered)),
    draggable,
    draggableTarget: draggable === element ? target : describeTarget(draggable),
    point: { x: event.clientX, y: event.clientY },
  };
  lastPressed = target;
}

/** @type {(event: PointerEvent, node: Element) => void} */
export function onPointerUp(event, node) {
  if (!press || event.button !== 0) return;
  const { element, isControl, point } = press;
  const isNear = Math.hypot(event.clientX - point.x, event.clientY - point.y) < DRAG_DISTANCE;
  const isOnSameControl = isControl && element === controlAt(node) && !element.matches("[role=option]");
  if (isNear || isOnSameControl) {
    recordClick(press);
  } else {
    const selectedText = isField(element) || isEditor(element) || getSelection()?.isCollapsed === false;
    if (!selectedText) recordDrag(press, event);
  }
  press = undefined;
}

/** @param {Press} press */
function recordClick({ element, target, isControl, wasChecked, hovers }) {
  if (isDisabled(element)) return;
  for (const hovered of hovers) recordGesture("hover", hovered);
  const role = roleOf(element);
  if (isChosenByBrowser(element)) {
    // The `change` that follows says what was chosen.
    beginEditing(element, target);
  } else if (isField(element) || isEditor(element)) {
    noteFieldClick(target);
  } else if (CHECKABLE_ROLES.includes(role)) {
    recordGesture({ check: role === "radio" || !wasChecked }, target);
  } else if (isControl || looksClickable(element)) {
    recordGesture("click", target);
  } else {
    // A click on plain text is a step only if the page makes something of it.
    const changesBefore = countPageChanges();
    afterPageReacts(() => {
      if (countPageChanges() > changesBefore && !element.matches("html,body")) recordGesture("click", target);
    });
  }
}

/** @param {Element} element */
const looksClickable = (element) =>
  getComputedStyle(element).cursor === "pointer" || closest(element, (up) => up.hasAttribute("onclick")) !== undefined;

/** A native drag ends with this event, and with no `pointerup`. @param {DragEvent} event */
export function onDrop(event) {
  if (press) recordDrag(press, event);
  press = undefined;
}

/** @type {(press: Press, end: MouseEvent) => void} */
function recordDrag({ draggable, draggableTarget }, end) {
  // What is fixed there is the picture of the dragged element that follows the pointer.
  const under = document
    .elementsFromPoint(end.clientX, end.clientY)
    .find((each) => !holds(draggable, each) && getComputedStyle(each).position !== "fixed");
  if (!under) return;
  const zone = closest(under, (up) => up.matches(DROP_ZONES)) ?? under;
  if (!zone.matches("html,body")) recordGesture({ drag: describeTarget(zone) }, draggableTarget);
}

/** Its two clicks are recorded already, and the `teach` crate makes one step of the three. @type {(event: Event, node: Element) => void} */
export function onDoubleClick(_, node) {
  cancelPostponed();
  if (lastPressed && !isField(node) && !node.matches(CHECK_INPUTS)) recordGesture("double_click", lastPressed);
}

/** Notices a script that opens the file chooser because of the teacher's click. @type {(event: Event, node: Element) => void} */
export function onClick(event, node) {
  lastClickWasTrusted = event.isTrusted;
  const opensChooser = !event.isTrusted && node.matches("input[type=file]") && navigator.userActivation.isActive;
  if (opensChooser && lastPressed) recordGesture("chooser", lastPressed);
}
