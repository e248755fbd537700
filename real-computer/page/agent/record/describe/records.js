// The record that an element stands in: one row, item or card among others of its kind.

import { nameOf } from "../../accname.js";
import { childrenOf, closest, holds, parentOf, select, upFrom } from "../../dom.js";
import { CONTROLS, roleOf } from "../../roles.js";
import { textOf } from "../../visible-text.js";
import { isFloating } from "../../widget/frame.js";
import { byId, classSelectors } from "./markup.js";
import { hasNoRole, textsIn } from "./words.js";

const RECORD_ROLES = ["row", "listitem", "article", "treeitem"];
/** The items of these are commands and places to go, and no data. */
const COMMAND_ROLES = ["navigation", "menu", "menubar", "tablist", "toolbar", "banner", "contentinfo"];
const COMMAND_CLASSES = /(^|[\s_-])(nav(bar|igation)?|menu|tabs|toolbar|breadcrumbs?|pagination)($|[\s_-])/i;
/** A record ends at the latest at one of these. */
const BOUNDS = "html,body,main,dialog,[role=dialog],[role=main]";
const MAX_CARD_DEPTH = 7;
const MAX_KEYS = 5;

/** Whether an element has a sibling that is built as it is, and has words. @param {Element} element */
function hasPeer(element) {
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

/** @param {Element} element */
const isAmongCommands = (element) =>
  [...upFrom(element)].some(
    (up, depth) =>
      COMMAND_ROLES.includes(roleOf(up)) || (depth < 3 && COMMAND_CLASSES.test(up.getAttribute("class") ?? "")),
  );

/** Whether an element is a list of commands that has opened over a record. @param {Element} element */
const isMenu = (element) => isFloating(element) && select(element, "a,button").length > 1;

/** The texts that may tell a record from the others, most telling first. Its buttons and menus tell nothing.
 * @type {(record: Element) => { holder: Element, text: string }[]}
 */
export function keysOf(record) {
  const isInButton = (/** @type {Element} */ holder) => {
    const control = closest(holder, (up) => up === record || CONTROLS.has(roleOf(up)));
    return control !== record && control !== undefined && roleOf(control) !== "link";
  };
  const isInMenu = (/** @type {Element} */ holder) => closest(holder, (up) => up === record || isMenu(up)) !== record;
  const keys = textsIn(record).filter(({ holder }) => !isInButton(holder) && !isInMenu(holder));
  const hasLetters = (/** @type {{ text: string }} */ key) => Number(/\p{L}{2}/u.test(key.text));
  return keys.sort((a, b) => hasLetters(b) - hasLetters(a)).slice(0, MAX_KEYS);
}

/** The row or item that an element is, or stands in. @type {(element: Element) => Element | undefined} */
export function recordAround(element) {
  const bound = closest(element, (up) => up.matches(BOUNDS));
  const around = [...upFrom(element)].filter((up) => RECORD_ROLES.includes(roleOf(up)) && !holds(up, bound ?? null));
  const menu = closest(element, (up) => up === around.at(-1) || isMenu(up));
  const records = menu === around.at(-1) ? around : around.filter((up) => holds(up, menu ?? null));
  // An item that holds nothing but buttons is a part of the record around it.
  const record = records.find((up) => keysOf(up).length > 0) ?? records[0];
  if (!record || isAmongCommands(record)) return undefined;
  return record.querySelector("th[scope=col],[role=columnheader]") || record.closest("thead") ? undefined : record;
}

/** Like `recordAround`, for records that only look alike. @type {(element: Element) => Element | undefined} */
export function cardAround(element) {
  const around = [...upFrom(element)].slice(1, MAX_CARD_DEPTH);
  const card = around.find((up) => up.matches(BOUNDS) || (hasPeer(up) && textsIn(up).length > 1));
  return card && !card.matches(BOUNDS) && !isAmongCommands(card) ? card : undefined;
}

/** The descriptions of a record by each of its keys. @type {(record: Element) => Runner.Description[]} */
export function byKeys(record) {
  const kind = hasNoRole(record) ? byId(record).find((it) => it.test_id) : { role: roleOf(record) };
  const [css] = classSelectors(record);
  return keysOf(record).map(({ text }) => ({ ...(kind ?? { css }), text }));
}

/** What a person would call the choice of a record by one of its parts: the column, or else the list.
 * @type {(record: Element, part: Element) => string}
 */
export function labelOfChoice(record, part) {
  const list = closest(parentOf(record), (up) => ["table", "grid", "treegrid", "list", "tree"].includes(roleOf(up)));
  const cells = select(record, "td,th,[role=cell],[role=gridcell],[role=rowheader]");
  const column = cells.findIndex((cell) => holds(cell, part));
  const headers = list ? select(list, "th,[role=columnheader]").filter((it) => roleOf(it) === "columnheader") : [];
  const header = headers.length === cells.length ? headers[column] : undefined;
  return (header && textOf(header, 40)) || (list && nameOf(list).name) || (roleOf(record) === "row" ? "row" : "item");
}

/** The label of the group that a radio button is one of. @type {(radio: Element) => string} */
export function labelOfGroup(radio) {
  const group = closest(radio, (up) => ["radiogroup", "group"].includes(roleOf(up)));
  return (group && nameOf(group).name) || radio.getAttribute("name") || "choice";
}
