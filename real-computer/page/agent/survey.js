// Describes a whole document, for `evolve` to guess what has become of a target. It reports facts, and ranks nothing.

import { describe, handleOf, handles } from "./describe.js";
import { childrenOf, closest, fold, labelsOf, parentOf, rawText, select, upFrom } from "./dom.js";
import { isInMuteIcon } from "./inert.js";
import { nearText } from "./near.js";
import { CONTROLS, roleOf } from "./roles.js";
import { traitsOf } from "./traits.js";
import { isPerceivable, isRendered } from "./visibility.js";
import { isReadable, textOf } from "./visible-text.js";

const MAX_SHOWN = 1500;
const MAX_HIDDEN = 400;
const MAX_LINES = 1000;
/** How much of an element's text is reported. A container without a role is reported only if it has no more. */
const MAX_TEXT = 300;
/** The roles that say nothing of what an element is for. */
const PLAIN = ["generic", "none"];

/** Whether a page gives an element that is no control the looks or the handler of one. @type {(element: Element) => boolean} */
function looksClickable(element) {
  const hasHand = (/** @type {Element | null} */ it) => it !== null && getComputedStyle(it).cursor === "pointer";
  const saysSo = element.matches("a,[onclick],[aria-haspopup],[aria-expanded]");
  if (element.matches("html,body,label") || !(saysSo || (hasHand(element) && !hasHand(parentOf(element)))))
    return false;
  if (closest(parentOf(element), (up) => up.matches("a[href],button"))) return false;
  // Where it holds nothing but a control, as a custom element holds its button, that is what is worked.
  const controls = select(element, "*").filter((part) => CONTROLS.has(roleOf(part)));
  return controls.length !== 1 || fold(rawText(controls[0])) !== fold(rawText(element));
}

/** Whether an element without a role may be one record of a list, such as a card. @type {(element: Element) => boolean} */
function mayBeRecord(element) {
  if (element.childElementCount < 2 || element.matches("html,body")) return false;
  const text = rawText(element);
  return text.length < 20 * MAX_TEXT && fold(text).length <= 3 * MAX_TEXT;
}

/** Whether an element without a role is a short text of its own, such as a name in a list. @type {(element: Element) => boolean} */
function isShortText(element) {
  if (element.childElementCount > 0 || element.matches("script,style,label")) return false;
  const text = fold(rawText(element));
  const saysTheSame = (/** @type {Element} */ up) => !PLAIN.includes(roleOf(up)) && fold(rawText(up)) === text;
  return text !== "" && text.length <= MAX_TEXT / 3 && ![...upFrom(parentOf(element))].slice(0, 3).some(saysTheSame);
}

/** The visible text, a line for each block. @returns {string[]} */
function visibleLines() {
  /** @type {string[]} */
  const lines = [];
  let line = "";
  const endLine = () => {
    if (fold(line)) lines.push(fold(line));
    line = "";
  };
  /** @type {(element: Element) => void} */
  const visit = (element) => {
    if (lines.length >= MAX_LINES || element.matches("script,style,select,textarea")) return;
    const { display } = getComputedStyle(element);
    if (display === "none") return;
    const isBlock = (display !== "inline" && display !== "contents") || element.localName === "br";
    if (isBlock) endLine();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && (!child.data.trim() || isReadable(child))) line += child.data;
    }
    if (isBlock) endLine();
  };
  if (document.body) visit(document.body);
  return lines;
}

/** A hidden element has no accessible name, so this is what its name would be made of. @type {(element: Element) => string} */
function hiddenName(element) {
  const labels = labelsOf(element).map(rawText).join(" ");
  const words = [element.getAttribute("aria-label"), labels, element.matches("select") ? "" : rawText(element)];
  return fold(words.find((it) => it?.trim()) ?? element.getAttribute("title") ?? "").slice(0, MAX_TEXT);
}

/** @typedef {{ hidden: boolean, isControl: boolean }} Entry */

/** The elements to report, in page order. @returns {Map<Element, Entry>} */
function chooseElements() {
  const all = select(document.body ?? document, "*");
  /** @type {Map<Element, Entry>} */
  const chosen = new Map();
  const counts = { shown: 0, hidden: 0 };
  for (const element of all) {
    if (element instanceof SVGElement && element.ownerSVGElement && element.localName !== "a") continue;
    const role = roleOf(element);
    const isControl = CONTROLS.has(role) || (isRendered(element) && looksClickable(element));
    if (!isControl && PLAIN.includes(role) && !isShortText(element)) continue;
    const hidden = !isPerceivable(element);
    if (hidden ? !isControl || element.matches("option") : !isControl && isInMuteIcon(element)) continue;
    const count = hidden ? (counts.hidden += 1) : (counts.shown += 1);
    if (count <= (hidden ? MAX_HIDDEN : MAX_SHOWN)) chosen.set(element, { hidden, isControl });
  }
  const visited = new Set();
  for (const [control] of [...chosen].filter(([, entry]) => entry.isControl)) {
    for (const up of upFrom(parentOf(control))) {
      if (visited.has(up)) break;
      visited.add(up);
      if (!chosen.has(up) && mayBeRecord(up) && isPerceivable(up)) chosen.set(up, { hidden: false, isControl: false });
    }
  }
  /** @type {Map<Element, Entry>} */
  const inOrder = new Map();
  for (const element of all) {
    const entry = chosen.get(element);
    if (entry) inOrder.set(element, entry);
  }
  return inOrder;
}

/** @type {Runner.Calls["takeSurvey"]} */
export function takeSurvey({ base, test_id_attribute }) {
  handles.base = base;
  const chosen = chooseElements();
  const elements = [...chosen].map(([element, { hidden, isControl }]) => {
    const described = describe(element);
    const ancestors = [...upFrom(parentOf(element))].filter((up) => chosen.has(up)).map(handleOf);
    const name = hidden ? hiddenName(element) : described.name.slice(0, MAX_TEXT);
    const takesValue = described.kind !== undefined || described.checked !== undefined;
    const near = !hidden && isControl && (takesValue || !name) ? nearText(element) : undefined;
    const text = hidden ? name : textOf(element, MAX_TEXT);
    const hasTraits = isControl || (element.childElementCount === 0 && element.matches("[id],[class],[data-testid]"));
    const traits = hasTraits ? { ...traitsOf(element, test_id_attribute), clickable: isControl } : {};
    return { element: { ...described, name, text, near, ancestors }, traits, structure: {}, hidden };
  });
  return { url: location.href, lines: visibleLines(), elements };
}
