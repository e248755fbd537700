// Draws the records, in new nodes or in those that are there.

import { create, identities, settings } from "./app.js";
import { controls } from "./controls.js";

/** @typedef {{ code: string, label: string, name: string | null }} Item */

/** Every record is as high as this, so that a shift puts a neighbour's control under the pointer. */
export const ROW_HEIGHT = 40;
const ROW = `height: ${ROW_HEIGHT}px; box-sizing: border-box`;
const FLEX_ROW = `${ROW}; display: flex; align-items: center`;

/** For each layout, the nodes of one record, and the element around all records.
 * @type {Record<string, { record: (label: Node, slot: Node) => Node[], around: (nodes: Node[]) => Node }>}
 */
const layouts = {
  table: {
    record: (label, slot) => [create("tr", { style: ROW }, create("td", {}, label), create("td", {}, slot))],
    around: (nodes) => create("table", { style: "border-spacing: 0" }, create("tbody", {}, ...nodes)),
  },
  list: {
    record: (label, slot) => [create("li", { style: FLEX_ROW }, label, slot)],
    around: (nodes) => create("ul", { style: "margin: 0" }, ...nodes),
  },
  cards: {
    record: (label, slot) => [create("div", { className: "card", style: FLEX_ROW }, create("div", {}, label), slot)],
    around: (nodes) => create("div", {}, ...nodes),
  },
  grid: {
    record: (label, slot) => [label, slot],
    around: (nodes) => create("div", { style: `display: grid; grid: auto-flow ${ROW_HEIGHT}px / 240px 1fr` }, ...nodes),
  },
};
const layout = layouts[settings.layout];

/** The nodes for one record, and a function that makes them show any record. */
function createView() {
  const label = create("div", { style: "width: 240px" });
  const slot = create("div");
  const { element, show: showState } = controls[settings.control]();
  element.classList.add("control");

  /** @param {Item} record */
  function show(record) {
    label.textContent = record.label;
    identities.set(element, record.code);
    if (record.name === null) {
      element.remove();
      return;
    }
    if (element instanceof HTMLButtonElement) element.textContent = record.name;
    else element.ariaLabel = record.name;
    showState?.(record.code);
    if (!slot.contains(element)) slot.append(element);
  }
  return { nodes: layout.record(label, slot), show };
}

export const list = create("div", { style: "white-space: nowrap" });
/** @type {Item[]} */
export const records = settings.records;
/** @type {ReturnType<typeof createView>[]} */
let views = [];

export function drawInSameNodes() {
  views.forEach((view, index) => view.show(records[index]));
}

export function drawInNewNodes() {
  views = records.map(createView);
  drawInSameNodes();
  list.replaceChildren(layout.around(views.flatMap((view) => view.nodes)));
}
