// The parts of a widget that a person can tell apart: its options, signs, fields and runs of text.

import { ariaOf } from "../aria.js";
import { describe, fieldOf, handleOf, isField } from "../describe.js";
import { childrenOf, focused, fold, holds, labelsOf, select, upFrom } from "../dom.js";
import { identities } from "../identity.js";
import { CONTROLS, isEditor, roleOf } from "../roles.js";
import { isPerceivable, isRendered, isShown } from "../visibility.js";
import { textOf } from "../visible-text.js";
import { hasOwnText, isPainted, isSpeck } from "./frame.js";

const MAX_PARTS = 3000;
const MAX_TEXT = 300;
/** The texts with which a chip's button says "remove". */
const CROSS = /^[×✕✖✗⨯x]$/iu;

/** @type {(text: string | null) => number | undefined} */
const numberIn = (text) => (text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined);

/** The number that is shown next to the rail of a slider which does not tell its value. @param {Element} element */
function numberBeside(element) {
  if (roleOf(element) !== "slider" || element instanceof HTMLInputElement) return undefined;
  const rail = element.parentElement;
  for (const beside of [rail?.nextElementSibling, rail?.previousElementSibling]) {
    const shown = beside instanceof HTMLInputElement ? beside.value : beside && textOf(beside, MAX_TEXT);
    const number = numberIn(shown ?? null);
    if (number !== undefined) return number;
  }
  return undefined;
}

/** @type {(element: Element) => Runner.WidgetPart} */
export function describePart(element) {
  const input = element instanceof HTMLInputElement ? element : undefined;
  const told = numberIn(ariaOf(element, "aria-valuenow") ?? (input?.role === "spinbutton" ? input.value : null));
  const lines = element instanceof HTMLElement ? element.innerText.split("\n").filter((line) => line.trim()) : [];
  return {
    element: describe(element, MAX_TEXT),
    first_line: lines.length > 1 ? fold(lines[0]) : undefined,
    input_type: input?.type ?? "",
    placeholder: element.getAttribute("placeholder") ?? ariaOf(element, "aria-placeholder") ?? "",
    max_length: input && input.maxLength > 0 ? input.maxLength : undefined,
    number: told ?? numberBeside(element),
    tells_number: told !== undefined,
    expanded: ariaOf(element, "aria-expanded") === "true",
    focused: holds(element, focused()),
  };
}

/**
 * A control may have its list inside it. Neither the options there nor what is typed into the list's search field tell
 * what the control holds.
 * @type {(control: Element, popups: Element[]) => Runner.WidgetPart}
 */
export function describeWithoutPopups(control, popups) {
  const element = describe(control, MAX_TEXT);
  const inner = popups.filter((popup) => popup !== control && holds(control, popup));
  const isInPopup = (/** @type {Element | null} */ part) => inner.some((popup) => holds(popup, part));
  if (inner.length > 0) element.text = textOf(control, MAX_TEXT, (text) => !isInPopup(text.parentElement));
  const field = fieldOf(control);
  if (field !== control && (isInPopup(field) || !isRendered(field))) element.value = undefined;
  return { ...describePart(control), element };
}

/** @type {(element: Element) => Element[]} */
const childElements = (element) => [...childrenOf(element)].filter((child) => child instanceof Element);

/** Whether all of an element's text flows as one run, with some letters marked perhaps. @param {Element} element */
function isRunOfText(element) {
  if (select(element, "input,select,button,a[href],[role]").length > 0) return false;
  const children = childElements(element).filter((child) => textOf(child, MAX_TEXT) !== "");
  if (hasOwnText(element)) return true;
  return children.length > 1 && children.every((child) => getComputedStyle(child).display === "inline");
}

/** Whether an element without words invites a click, as the arrow of a calendar does. @param {Element} element */
const isSign = (element) => getComputedStyle(element).cursor === "pointer" && textOf(element, MAX_TEXT) === "";

/** @type {(popup: Element) => Runner.WidgetPart[]} */
export function partsOf(popup) {
  /** @type {Element[]} */
  const parts = [];
  /** @param {Element} element */
  const visit = (element) => {
    if (parts.length >= MAX_PARTS) return;
    const role = roleOf(element);
    const isControl = CONTROLS.has(role) && (role !== "listbox" || element instanceof HTMLSelectElement);
    if (isControl && element !== popup) {
      if (isPerceivable(element)) parts.push(element);
      // An item of a tree holds the items below it.
      for (const group of childElements(element).filter((it) => roleOf(it) === "group")) visit(group);
    } else if (isRendered(element)) {
      const isLeaf = isRunOfText(element) || isSign(element);
      if ((isLeaf || hasOwnText(element)) && isPerceivable(element)) parts.push(element);
      if (!isLeaf) childElements(element).forEach(visit);
    }
  };
  visit(popup);
  return parts.map((element) => {
    const text = textOf(element, MAX_TEXT);
    // A list that draws as it scrolls gives the same element to one option after another.
    if (!isField(element))
      identities.set(element, { own: () => textOf(element, MAX_TEXT) === text, record: () => true });
    return describePart(element);
  });
}

/** The fields and the segments inside a control. @type {(frame: Element, control: Element) => Runner.WidgetPart[]} */
export function fieldsIn(frame, control) {
  const all = select(frame, "input,textarea,[role=spinbutton],[contenteditable]");
  const takesKeys = (/** @type {Element} */ it) => isField(it) || isEditor(it) || roleOf(it) === "spinbutton";
  return all.filter((it) => it !== control && takesKeys(it) && isPerceivable(it)).map(describePart);
}

/** The button that takes away the chip around a text. @type {(run: Element, frame: Element) => Element | undefined} */
function removerOf(run, frame) {
  const around = [...upFrom(run)].slice(0, 3);
  const inFrame = around.filter((up) => up !== frame && holds(frame, up) && select(up, "input,textarea").length === 0);
  const chip = inFrame.find(isPainted);
  const isRemover = (/** @type {Element} */ it) => {
    const text = textOf(it, MAX_TEXT);
    return !holds(it, run) && (CROSS.test(text) || text === "" || it.matches("button")) && isShown(it);
  };
  // A picture in front of the text is no button.
  const remover = chip && select(chip, "*").findLast(isRemover);
  return remover && ([...upFrom(remover)].find((up) => up !== chip && holds(chip, up) && isButton(up)) ?? remover);
}

/** @type {(element: Element) => boolean} */
const isButton = (element) => roleOf(element) === "button";

/** The texts in a control's frame, but for its label and its popups.
 * @type {(frame: Element, control: Element, popups: Element[]) => Runner.Shown[]}
 */
export function shownIn(frame, control, popups) {
  const apart = [...popups, ...labelsOf(control)];
  /** @type {Runner.Shown[]} */
  const shown = [];
  /** @param {Element} element */
  const visit = (element) => {
    if (apart.includes(element) || element.matches("select,textarea,legend,[aria-live]") || !isRendered(element))
      return;
    if (!hasOwnText(element)) {
      childElements(element).forEach(visit);
      return;
    }
    if (isSpeck(element) || !isShown(element)) return;
    const isOwn = (/** @type {Text} */ text) => {
      const inButton = [...upFrom(text.parentElement)].some(
        (up) => up !== element && holds(element, up) && isButton(up),
      );
      return !inButton && !CROSS.test(text.data.trim()) && !apart.some((it) => holds(it, text.parentElement));
    };
    const text = textOf(element, MAX_TEXT, isOwn);
    const remover = removerOf(element, frame);
    if (text) shown.push({ text, remover: remover && handleOf(remover) });
  };
  visit(frame);
  return shown;
}
