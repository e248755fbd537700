// Follows a control that is made of several elements, such as a list that opens, a slider or a row of boxes, so that
// the runner can make one step of all that is done to it.

import { elementOf, handleOf, isField } from "../describe.js";
import { holds, select, upFrom } from "../dom.js";
import { isEditor, roleOf, selectorFor } from "../roles.js";
import { isPerceivable } from "../visibility.js";
import { textOf } from "../visible-text.js";
import { frameOf, standInFor } from "../widget/frame.js";
import { describeWidget } from "../widget/main.js";
import { popupsOf } from "../widget/popups.js";
import { introduce } from "./introduce.js";
import { controlAt, isIconSized } from "./element.js";

/** How many elements above a node its control's frame may be. */
const MAX_DEPTH = 5;
/** A slider with its rail is at most this many pixels high, or wide if it stands upright. */
const MAX_RAIL = 64;
/** A box for a part of a code or a date is at most this many pixels wide. */
const MAX_BOX = 80;
const BOXES = "input:not([type=hidden]),[role=spinbutton]";

/** The control that the latest gesture worked, with what was open around it before that.
 * @type {{ element: Element, openBefore: Set<Element> } | undefined}
 */
let active;

/** @type {(element: Element) => Element[]} */
const around = (element) => [...upFrom(element)].slice(0, MAX_DEPTH).filter((up) => !up.matches("html,body,form"));

/** @type {(element: Element, point: Runner.Point) => number} */
function distanceTo(element, { x, y }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return Math.hypot(left + width / 2 - x, top + height / 2 - y);
}

/** The slider whose thumb or rail a node is. @type {(node: Element, point?: Runner.Point) => Element | undefined} */
function sliderAt(node, point) {
  if (roleOf(node) === "slider") return node;
  if (!point || controlAt(node)) return undefined;
  for (const up of around(node)) {
    const { width, height } = up.getBoundingClientRect();
    if (Math.min(width, height) > MAX_RAIL) break;
    const sliders = select(up, selectorFor(["slider"])).filter((it) => roleOf(it) === "slider");
    if (sliders.length > 0) return sliders.sort((a, b) => distanceTo(a, point) - distanceTo(b, point))[0];
  }
  return undefined;
}

/** The spin button whose arrow a node is. Such an arrow is kept from keys and readers, since the field has keys of its own.
 * @type {(node: Element) => Element | undefined}
 */
function spinButtonAt(node) {
  const arrow = around(node).find((up) => up.matches("[tabindex='-1'],[aria-hidden=true]") && isIconSized(up));
  const beside = arrow?.parentElement ? select(arrow.parentElement, BOXES) : [];
  return beside.length === 1 && roleOf(beside[0]) === "spinbutton" ? beside[0] : undefined;
}

/** The element around the small fields in one line that a node is among. @type {(node: Element) => Element | undefined} */
function boxesAt(node) {
  let group;
  for (const up of around(node)) {
    const boxes = select(up, BOXES).filter((it) => it.ariaHidden !== "true" && isPerceivable(it));
    if (boxes.length < 2) continue;
    const rectangles = boxes.map((it) => it.getBoundingClientRect());
    const isBox = (/** @type {Element} */ it) => isField(it) || roleOf(it) === "spinbutton";
    const inLine = rectangles.every(({ top }) => Math.abs(top - rectangles[0].top) < rectangles[0].height / 2);
    const isSmall = rectangles.every(({ width }) => width <= MAX_BOX) || boxes.every(takesOneCharacter);
    if (!boxes.every(isBox) || !inLine || !isSmall) break;
    if (roleOf(up) === "group") return up;
    if (!group || select(group, BOXES).length < boxes.length) group = up;
  }
  return group;
}

/** @param {Element} box */
const takesOneCharacter = (box) => box.matches("[maxlength='1'],[size='1']");

/** The list whose frame a node is in. @type {(node: Element) => Element | undefined} */
function listAt(node) {
  const own = controlAt(node);
  const isOwnList = (/** @type {Element} */ list) => {
    const frame = list instanceof HTMLSelectElement ? standInFor(list) : frameOf(list);
    return frame !== undefined && holds(frame, node);
  };
  for (const up of [...upFrom(node)].slice(0, MAX_DEPTH + 2)) {
    // A list that the page hides has the label, and what stands in for it has none.
    const hidden = select(up, "select").slice(0, 10).find(isOwnList);
    if (hidden) return hidden;
  }
  if (own && roleOf(own) === "combobox") return own;
  if (own && roleOf(own) !== "button") return undefined;
  const lists = around(node).flatMap((up) => select(up, "[role=combobox]").slice(0, 2));
  return lists.find(isOwnList);
}

/** @param {Element} element */
const opensList = (element) =>
  isField(element) || element.matches("select,[role=combobox],[aria-haspopup]:not([aria-haspopup=dialog])");

/** Whether a node is in something that the active control has opened. @param {Element} node */
function isInPopup(node) {
  if (!active?.element.isConnected) return false;
  const { element, openBefore } = active;
  const popup = popupsOf(element, frameOf(element)).find((it) => holds(it.element, node));
  if (!popup || popup.element === element || (!popup.named && openBefore.has(popup.element))) return false;
  // The fields of a dialog that a button has opened are controls of their own.
  const own = controlAt(node);
  return !own || opensList(element) || !(isField(own) || isEditor(own) || roleOf(own) === "combobox");
}

/** The option, day or button of a popup that a node is a part of. @type {(widget: Runner.Widget, node: Element) => Element | undefined} */
function partAt(widget, node) {
  const handles = (widget.popups ?? []).flatMap((popup) => popup.parts).map((part) => part.element?.handle ?? 0);
  const parts = handles.flatMap((handle) => elementOf(handle) ?? []);
  const inside = parts.filter((part) => holds(node, part) && textOf(part, 40) !== "");
  return parts.findLast((part) => holds(part, node)) ?? (inside.length === 1 ? inside[0] : undefined);
}

/**
 * Where a gesture lands.
 * @typedef {object} Landing
 * @property {Element} control The control that it works, which may be its element itself.
 * @property {boolean} isOnFrame Whether it is on the frame of a list, which stands for that list.
 * @property {Runner.Widget} [open] The control with all that it has open, if the gesture may choose from that.
 * @property {Element} [part] The part of that which it is on.
 */

/** Finds the control that a gesture on a node works. It is the active one from then on.
 * @type {(node: Element, element: Element, point?: Runner.Point) => Landing}
 */
export function enterControl(node, element, point) {
  if (active && isInPopup(node)) {
    const open = describeWidget({ control: handleOf(active.element) });
    return { control: active.element, isOnFrame: false, open, part: open && partAt(open, node) };
  }
  const list = listAt(node);
  const control = sliderAt(node, point) ?? list ?? boxesAt(node) ?? spinButtonAt(node) ?? element;
  if (active?.element !== control) {
    const open = popupsOf(control, frameOf(control)).filter((popup) => textOf(popup.element, 40) !== "");
    active = { element: control, openBefore: new Set(open.map((popup) => popup.element)) };
    if (control !== element) introduce(control);
  }
  const own = controlAt(node);
  return { control, isOnFrame: control === list && (!own || roleOf(own) !== "button") };
}

/** A control with all that it has open. @type {(control: Element) => Runner.Widget | undefined} */
export const withAllOpen = (control) => describeWidget({ control: handleOf(control) });

/** What a control shows, without what it has open. @type {(control: Element) => Runner.Widget | undefined} */
export const stateOf = (control) => describeWidget({ control: handleOf(control), other: handleOf(control) });
