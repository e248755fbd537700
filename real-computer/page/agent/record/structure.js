// The part that an element plays in a list or a table. The engine tells records from these facts.

import { cached, closest, parentOf, select } from "../dom.js";
import { RECORDS, roleOf } from "../roles.js";
import { runsIn } from "./runs.js";
import { classSelectors } from "../selectors.js";
import { textOf } from "../visible-text.js";
import { isFloating } from "../widget/frame.js";

const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const TABLES = ["table", "grid", "treegrid"];

/** The most others of a list whose words are read. */
const MAX_PEERS = 16;

/** @param {Element} element */
const tagsIn = (element) => [...element.children].map((child) => child.localName).join();

/** A few of its siblings that are built as it is and have words, the nearest first. @type {(element: Element) => Element[]} */
function peersOf(element) {
  const [kind] = classSelectors(element);
  const role = roleOf(element);
  const isBuiltAlike = (/** @type {Element} */ other) => {
    if (RECORDS.has(role)) return roleOf(other) === role && !isHeader(other);
    if (kind) return classSelectors(other)[0] === kind && other.childElementCount > 0;
    return (
      element.childElementCount > 1 &&
      other.classList.length === element.classList.length &&
      tagsIn(other) === tagsIn(element)
    );
  };
  const peers = [];
  let [before, after] = [element.previousElementSibling, element.nextElementSibling];
  while ((before || after) && peers.length < MAX_PEERS) {
    for (const other of [after, before]) {
      if (other?.localName === element.localName && isBuiltAlike(other) && textOf(other, 40) !== "") peers.push(other);
    }
    [before, after] = [before?.previousElementSibling ?? null, after?.nextElementSibling ?? null];
  }
  return peers;
}

/** Whether an element has a sibling that is built as it is, and has words. @param {Element} element */
export const isRepeated = (element) => !element.matches(CELLS) && peersOf(element).length > 0;

/** The last heading ahead of the list that an element is in. @param {Element} record */
function headingAbove(record) {
  const list = parentOf(record) ?? record;
  const isAhead = (/** @type {Element} */ it) => list.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_PRECEDING;
  const heading = select(document, "h1,h2,h3,h4,[role=heading]").findLast((it) => isAhead(it) && it.checkVisibility());
  return heading && textOf(heading, 60);
}

/** What its list tells of an element that may be a record. @type {(record: Element) => Runner.Structure} */
export const listAround = (record) => ({
  peers: peersOf(record).map((peer) => runsIn(peer).map(({ text }) => text)),
  heading: headingAbove(record),
});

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
