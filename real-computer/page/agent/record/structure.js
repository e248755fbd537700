// The part that an element plays in a list or a table. The engine tells records from these facts.

import { cached, childrenOf, closest, parentOf, select } from "../dom.js";
import { roleOf } from "../roles.js";
import { classSelectors } from "../selectors.js";
import { textOf } from "../visible-text.js";
import { isFloating } from "../widget/frame.js";

const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const TABLES = ["table", "grid", "treegrid"];

/** Whether an element has a sibling that is built as it is, and has words. @param {Element} element */
export function isRepeated(element) {
  const [kind] = classSelectors(element);
  const parent = parentOf(element);
  if (!kind || !parent) return false;
  const isPeer = (/** @type {Node} */ other) =>
    other instanceof Element &&
    other !== element &&
    other.localName === element.localName &&
    classSelectors(other)[0] === kind &&
    other.childElementCount > 0 &&
    textOf(other, 40) !== "";
  return [...childrenOf(parent)].some(isPeer);
}

/** @type {(table: Element) => Element[]} */
const headersOf = (table) =>
  cached(table, () => select(table, "th,[role=columnheader]").filter((it) => roleOf(it) === "columnheader"));

/** The heading of a cell's column, where the table has one for each cell. @param {Element} cell */
function columnOf(cell) {
  const row = closest(cell, (up) => roleOf(up) === "row");
  const table = closest(cell, (up) => TABLES.includes(roleOf(up)));
  if (!row || !table) return undefined;
  const cells = select(row, CELLS);
  const header = headersOf(table).length === cells.length ? headersOf(table)[cells.indexOf(cell)] : undefined;
  return (header && textOf(header, 40)) || undefined;
}

/** @param {Element} element */
const isHeader = (element) =>
  roleOf(element) === "row" &&
  (element.closest("thead") !== null || element.querySelector("th[scope=col],[role=columnheader]") !== null);

/** @type {(element: Element) => Runner.Structure} */
export const structureOf = (element) => ({
  is_repeated: isRepeated(element),
  is_menu: isFloating(element) && select(element, "a,button").length > 1,
  is_header: isHeader(element),
  column: element.matches(CELLS) ? columnOf(element) : undefined,
});
