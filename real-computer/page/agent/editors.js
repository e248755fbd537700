// The lines that an editor shows.

import { boxOf, childrenOf, closest, parentOf, upFrom } from "./dom.js";
import { isReadable } from "./visible-text.js";
import { isSpeck } from "./widget/frame.js";

/** How many elements above a hidden field the area that draws its text may be. */
const MAX_DEPTH = 3;
/** An area is at least this many pixels wide, and a fifth of that high. */
const MIN_AREA = 100;

/** Editors keep the caret alive with characters that have no width. @type {(text: string) => string} */
const withoutFillers = (text) => text.replace(/[\u200b\u2060\ufeff]/g, "");

/** Whether an element in an editor is no part of its text, as a placeholder is. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const isOrnament = (element, style) =>
  style.display === "none" ||
  (element.getAttribute("contenteditable") === "false" &&
    (element.ariaHidden === "true" || style.pointerEvents === "none"));

/** The text of an editable element, with one line for each block or break. @type {(editor: Element) => string} */
export function editorText(editor) {
  /** @type {string[]} */
  const lines = [];
  /** The line that is being read, unless a block has just begun or ended. @type {string | undefined} */
  let line;
  const endBlock = () => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  /** @param {Element} element */
  const visit = (element) => {
    const style = getComputedStyle(element);
    if (isOrnament(element, style)) return;
    if (element.localName === "br") {
      lines.push(line ?? "");
      line = undefined;
      return;
    }
    const isBlock = !style.display.startsWith("inline") && style.display !== "contents";
    if (isBlock) endBlock();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text)) continue;
      const keepsSpaces = style.whiteSpaceCollapse !== "collapse";
      const text = keepsSpaces ? child.data : child.data.replace(/[ \t\n\r]+/g, " ");
      if (line !== undefined || keepsSpaces) line = (line ?? "") + text;
      else if (text !== " ") line = text.replace(/^ /, "");
    }
    if (isBlock) endBlock();
  };
  visit(editor);
  endBlock();
  return withoutFillers(lines.join("\n")).replace(/\n$/, "");
}

/** @type {(element: Element) => boolean} */
const hasCodeFont = (element) => /mono|courier|consol|menlo/i.test(getComputedStyle(element).fontFamily);

/** The area that draws the text of a code editor whose field is a mere caret. @type {(field: Element) => Element | undefined} */
export function areaOf(field) {
  if (!(field instanceof HTMLTextAreaElement)) return undefined;
  if (!isSpeck(field) && parentOf(field)?.getBoundingClientRect().height !== 0) return undefined;
  const isArea = (/** @type {Element} */ up) => {
    const { width, height } = up.getBoundingClientRect();
    return width >= MIN_AREA && height >= MIN_AREA / 5;
  };
  const area = [...upFrom(parentOf(field))].slice(0, MAX_DEPTH).find(isArea);
  // An editor may set its font on the field and on each line, and leave the area in that of the page.
  const isCode = area && (hasCodeFont(area) || (hasCodeFont(field) && field.ariaMultiLine === "true"));
  return isCode && field.checkVisibility() ? area : undefined;
}

/** The text that an area draws, read by where it stands, and without the numbers of its lines. @type {(area: Element) => string} */
export function areaText(area) {
  /** @type {{ text: Text, box: DOMRect }[]} */
  const runs = [];
  const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    const box = boxOf(text);
    const isAnnouncement = closest(parentOf(text), (up) => up === area || up.matches("[aria-live]")) !== area;
    if (box.height > 0 && isReadable(text) && !isAnnouncement) runs.push({ text, box });
  }
  if (runs.length === 0) return "";
  const top = Math.min(...runs.map((run) => run.box.top));
  const lineHeight = parseFloat(getComputedStyle(parentOf(runs[0].text) ?? area).lineHeight) || runs[0].box.height;
  /** @type {string[][]} */
  const lines = [];
  for (const { text, box } of runs.sort((a, b) => a.box.left - b.box.left)) {
    (lines[Math.round((box.top - top) / lineHeight)] ??= []).push(text.data);
  }
  const filled = Array.from(lines, (line) => line ?? []);
  const isNumbered = filled.every(([first], at) => Number(first) === Number(filled[0][0]) + at);
  return withoutFillers(filled.map((line) => line.slice(isNumbered ? 1 : 0).join("")).join("\n"));
}
