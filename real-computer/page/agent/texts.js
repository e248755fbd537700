// Where the page shows a text, with the characters on both sides. The runner judges whether such a place counts.

import { boxOf, cached, closest, fold, parentOf, shownMarkup } from "./dom.js";
import { isOffScreen } from "./offscreen.js";
import { validationMessage } from "./validation.js";
import { isReadable, textOf } from "./visible-text.js";

/** How many characters on each side of a text are reported. */
const CONTEXT = 2;
const MAX_PLACES = 100;
/** Two runs of text that are further apart than this many pixels are two words, with or without a space. */
const WORD_GAP = 2;

/** @typedef {Runner.Occurrence} Occurrence */

/** @type {(text: string) => string} */
const plain = (text) => text.normalize("NFC").replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, "");

/** Whether an element is shrunk to a dot, so that only a screen reader tells its text. @type {(element: Element) => boolean} */
function isDot(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width > 1 || height > 1) return false;
  const { overflow, display } = getComputedStyle(element);
  return overflow !== "visible" && display !== "contents" && !element.matches("html,body");
}

/** @type {(text: Text) => boolean} */
function isOnScreen(text) {
  const parent = parentOf(text);
  return !parent || !text.data.trim() || !(isOffScreen(parent, boxOf(text), true) || closest(parent, isDot));
}

/** @type {(shown: string, wanted: string) => Occurrence[]} */
function placesIn(shown, wanted) {
  const places = new Map();
  for (let at = shown.indexOf(wanted); at >= 0 && places.size < MAX_PLACES; at = shown.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const place = { before: shown.slice(Math.max(at - CONTEXT, 0), at), after: shown.slice(end, end + CONTEXT) };
    places.set(`${place.before} ${place.after}`, place);
  }
  return [...places.values()];
}

/** The text that runs on from a text node without a gap, as `Un` does from `paid` in `<b>Un</b>paid`.
 * @type {(text: Text, direction: "previousNode" | "nextNode") => string}
 */
function runningOn(text, direction) {
  const rectsOf = (/** @type {Node} */ node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  walker.currentNode = text;
  const backwards = direction === "previousNode";
  let found = "";
  let own = rectsOf(text).at(backwards ? 0 : -1);
  for (let tries = 0; own && found.length < CONTEXT && tries < 20 && walker[direction](); tries += 1) {
    const other = /** @type {Text} */ (walker.currentNode);
    const box = rectsOf(other).at(backwards ? -1 : 0);
    if (!box) continue;
    const inLine = box.bottom > own.top + own.height / 2 && box.top < own.top + own.height / 2;
    const gap = Math.max(box.left - own.right, own.left - box.right);
    if (!inLine || Math.abs(gap) > WORD_GAP || !isReadable(other)) break;
    found = backwards ? other.data + found : found + other.data;
    own = box;
  }
  return found;
}

/** Whether a place is no part of a longer word or number, by any rule. @type {(place: Occurrence) => boolean} */
const standsAlone = ({ before, after }) => !/\S$/.test(before) && /^(\s|[.!:,]?$|[.!:,]\s)/.test(after);

/** The places where the page shows `wanted`, as it is written or as a style shows it. @type {(wanted: string) => Occurrence[]} */
export function occurrencesOf(wanted) {
  if (!document.body || !wanted) return [];
  return [...placesIn(validationMessage(), wanted), ...occurrencesInBody(wanted)];
}

/** @type {(wanted: string) => Occurrence[]} */
function occurrencesInBody(wanted) {
  const { body } = document;
  const [longest] = wanted
    .toLowerCase()
    .split(" ")
    .sort((a, b) => b.length - a.length);
  const mentions = (/** @type {string} */ text) => plain(text).toLowerCase().includes(longest);
  const buttons = [...body.querySelectorAll("input:is([type=button],[type=submit],[type=reset])")];
  const all = cached("text", () =>
    plain(shownMarkup(body) + buttons.map((button) => button.getAttribute("value")).join()).toLowerCase(),
  );
  if (!all.includes(longest)) return [];

  /** @type {Occurrence[]} */
  const places = [];
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (places.length < MAX_PLACES && walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (!text.data.includes(wanted) || !isReadable(text) || !isOnScreen(text)) continue;
    const before = runningOn(text, "previousNode").slice(-CONTEXT);
    places.push(...placesIn(before + text.data + runningOn(text, "nextNode").slice(0, CONTEXT), wanted));
    // Reading all of a long page is slow, and no other place could say more than this one.
    if (places.some(standsAlone)) return places;
  }

  // The text may run over several elements. Only a node that could be a part of it has to be located.
  const mayBePart = (/** @type {string} */ data) =>
    mentions(data) || wanted.toLowerCase().includes(fold(data).toLowerCase());
  const shown = fold(plain(textOf(body, Infinity, (text) => !mayBePart(text.data) || isOnScreen(text))));
  places.push(...placesIn(shown, wanted));
  if (places.length > 0 || !shown.toLowerCase().includes(wanted.toLowerCase())) return places;
  return placesIn(fold(plain(body.innerText)), wanted);
}
