// Describes a control that is made of several elements.

import { willEnd } from "../animations.js";
import { elementOf, handleOf } from "../describe.js";
import { holds, select } from "../dom.js";
import { frameOf } from "./frame.js";
import { describePart, describeWithoutPopups, fieldsIn, partsOf, shownIn } from "./parts.js";
import { popupsOf } from "./popups.js";

const MONTHS = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 15));

/** @type {string[][] | undefined} */
let months;

/** For each month, its names in English and in the languages of the page. @returns {string[][]} */
function monthNames() {
  const page = document.documentElement.lang.match(/^[a-z]{2,3}\b/i)?.[0];
  const languages = new Set(["en", navigator.language, page ?? "en"]);
  const lengths = /** @type {const} */ (["long", "short"]);
  const formats = [...languages].flatMap((it) => lengths.map((month) => new Intl.DateTimeFormat(it, { month })));
  return MONTHS.map((month) => formats.map((format) => format.format(month).toLowerCase().replace(/\.$/, "")));
}

/** @param {Element} popup */
function isMoving(popup) {
  return popup.getAnimations({ subtree: true }).some((animation) => willEnd(animation));
}

/** @type {(question: Runner.WidgetQuestion) => Runner.Widget | undefined} */
export function describeWidget(question) {
  const control = elementOf(question.control);
  if (!control) return undefined;
  if (!control.isConnected) return { control: describePart(control) };
  const other = question.other ? (elementOf(question.other) ?? null) : null;
  const frame = frameOf(control);
  const open = popupsOf(control, frame);
  const popups = open.map(({ element, named, floats }) => ({
    handle: handleOf(element),
    named,
    floats,
    moving: isMoving(element),
    multiple: [element, ...select(element, "[role]")].some((it) => it.ariaMultiSelectable === "true"),
    holds_other: holds(element, other),
    // Whoever asks about another element wants to know no more than where that is.
    parts: question.other ? [] : partsOf(element),
  }));
  const opensList = control.matches("select,[role=combobox]");
  const popupElements = open.map((popup) => popup.element);
  return {
    control: describeWithoutPopups(control, popupElements),
    fields: fieldsIn(opensList ? frame : control, control),
    shown: shownIn(frame, control, popupElements),
    popups,
    month_names: question.other ? [] : (months ??= monthNames()),
  };
}
