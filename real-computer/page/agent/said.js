// What the page tells its user: alerts, complaints about fields, and text that is new since the last click or key.

import { nameOf } from "./accname.js";
import { handleOf, handles } from "./describe.js";
import { childrenOf, closest, fold, holds, parentOf, roots, select } from "./dom.js";
import { textsThatWent } from "./glimpses.js";
import { send } from "./messages.js";
import { stoppedField } from "./validation.js";
import { isPerceivable } from "./visibility.js";
import { isReadable, textOf } from "./visible-text.js";

const MAX_TEXT = 200;
/** The most messages of each kind. */
const MAX_OF_A_KIND = 4;
/** Reading only the shown text of a larger page would slow each click down. */
const MAX_LAID_OUT = 3000;
/** The most characters that are handed on to the next page. */
const MAX_HANDED_ON = 200_000;
/** What is in these is a part of the page's frame, or something to work. */
const NO_MESSAGE = "nav,[role=navigation],button,select,[role=menu],[role=listbox],script,style";

/** @typedef {Runner.Said & { element?: Element }} Message */

/** The document's text as the last click or key began. @type {string | undefined} */
let textBefore;

/** @param {Runner.ActionKind} kind */
export function noteTextBefore(kind) {
  if (kind !== "click" && kind !== "keys" && textBefore !== undefined) return;
  const isSmall = document.getElementsByTagName("*").length <= MAX_LAID_OUT;
  const own = isSmall ? document.body?.innerText : document.body?.textContent;
  textBefore = [own, ...roots().map((root) => (root instanceof ShadowRoot ? root.textContent : ""))].join(" ");
  // What a tab's document sends as it is hidden may be lost, so it does not wait for that.
  if (window.navigation) window.navigation.addEventListener("navigate", onNavigate);
  else addEventListener("pagehide", handOn, true);
}

/** @param {NavigateEvent} event */
function onNavigate(event) {
  if (!event.destination.sameDocument) handOn();
}

function handOn() {
  if (textBefore !== undefined) send({ left_text: textBefore.slice(0, MAX_HANDED_ON).toWellFormed() });
}

/** A style may change the case of letters, and layout their spacing. @param {string} text */
const squeezed = (text) => text.replace(/\s+/g, "").toLowerCase();

/** @returns {Message[]} */
function alerts() {
  const all = select(document, "[role=alert],[role=alertdialog],[aria-live=assertive]").filter(isPerceivable);
  return all.map((element) => ({ kind: /** @type {const} */ ("alert"), text: textOf(element, MAX_TEXT), element }));
}

/** What a field points to as its error, or else as its description. @param {Element} field */
function messageOf(field) {
  const ids = field.getAttribute("aria-errormessage") ?? field.getAttribute("aria-describedby") ?? "";
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const parts = ids.split(" ").flatMap((id) => root.getElementById(id) ?? []);
  return fold(
    parts
      .filter(isPerceivable)
      .map((part) => textOf(part, MAX_TEXT))
      .join(" "),
  );
}

/** @returns {Message[]} */
function complaints() {
  const stopped = stoppedField();
  const marked = select(document, "[aria-invalid=true]").filter((field) => field !== stopped && isPerceivable(field));
  /** @type {(element: Element, text: string) => Message} */
  const about = (element, text) => ({ kind: "invalid", text, field: nameOf(element).name, element });
  return [
    ...(stopped ? [about(stopped, stopped.validationMessage)] : []),
    ...marked.map((it) => about(it, messageOf(it))),
  ];
}

/** The line that a text is a part of. @type {(text: Text) => Message} */
function lineOf(text) {
  const parent = /** @type {Element} */ (parentOf(text));
  const block = closest(parent, (up) => !["inline", "contents"].includes(getComputedStyle(up).display)) ?? parent;
  const hasOneLine = [...block.children].every((child) => getComputedStyle(child).display.startsWith("inline"));
  if (hasOneLine) return { kind: "new", text: textOf(block, MAX_TEXT), element: block };
  return { kind: "new", text: textOf(parent, MAX_TEXT, (other) => other === text), element: parent };
}

/** The first lines with a text that `before` lacks, other than those that are `told`.
 * @type {(before: string, told: Message[]) => Message[]}
 */
function newLines(before, told) {
  /** @type {Message[]} */
  const lines = [];
  let cursor = 0;
  /** Most of a page stands in its old order, so the search goes on from the last find. @param {string} words */
  const wasThere = (words) => {
    const at = before.indexOf(words, cursor);
    if (at >= 0) cursor = at;
    return at >= 0 || before.includes(words);
  };
  /** @param {Element} element */
  const visit = (element) => {
    if (element.matches(NO_MESSAGE) || told.some((it) => it.element && holds(it.element, element))) return;
    for (const child of childrenOf(element)) {
      if (lines.length >= MAX_OF_A_KIND) return;
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || wasThere(squeezed(child.data)) || !isReadable(child)) continue;
      const line = lineOf(child);
      if (line.text && ![...told, ...lines].some((it) => it.text.includes(line.text))) lines.push(line);
    }
  };
  if (document.body) visit(document.body);
  return lines;
}

/** @type {(before: string) => Message[]} */
function briefTexts(before) {
  const now = squeezed(document.body?.textContent ?? "");
  const wasBrief = (/** @type {string} */ text) => !before.includes(squeezed(text)) && !now.includes(squeezed(text));
  const texts = [...new Set(textsThatWent())].filter(wasBrief).slice(-MAX_OF_A_KIND);
  return texts.map((text) => ({ kind: "brief", text }));
}

/** @type {Runner.Calls["getSaid"]} */
export function getSaid({ base, left_text }) {
  handles.base = base;
  const marked = [alerts().filter(({ text }) => text), complaints()].flatMap((all) => all.slice(0, MAX_OF_A_KIND));
  const known = textBefore ?? left_text;
  const before = squeezed(known ?? "");
  const news = known === null || known === undefined ? [] : [...newLines(before, marked), ...briefTexts(before)];
  return [...marked, ...news].map(({ element, kind, text, field }) => [
    { kind, text: text.toWellFormed(), field: field?.toWellFormed() },
    element ? handleOf(element) : null,
  ]);
}
