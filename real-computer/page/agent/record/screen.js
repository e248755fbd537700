// The page's text, from which the engine learns what a step brought about.

import { childrenOf, closest, fold } from "../dom.js";
import { roleOf } from "../roles.js";
import { isReadable } from "../visible-text.js";

const MAX_BLOCKS = 600;
const MAX_LINE = 300;
/** What is typed or chosen, and the labels of controls, are no result of a step. */
const LEFT_OUT = "script,style,select,textarea,[contenteditable],button,[role=option]";
const MESSAGE =
  "[role=status],[role=alert],output,[aria-live],[class*=success i],[class*=toast i],[class*=flash i],[class*=notice i],[class*=message i]";

/** @returns {Runner.Screen} */
export function readScreen() {
  /** @type {Runner.Line[]} */
  const lines = [];
  for (const [block, blockText] of textByBlock()) {
    for (const text of blockText.split("\n").map(fold)) {
      if (text && text.length <= MAX_LINE) lines.push({ text, weight: weightOf(block) });
    }
  }
  return { url: location.href, lines };
}

/** 2 for a message, 1 for a heading, else 0. @param {Element} block */
function weightOf(block) {
  if (closest(block, (up) => up.matches(MESSAGE) && !up.matches("body"))) return 2;
  if (block.querySelector(":scope > :is(output,[role=status],[role=alert])")) return 2;
  return roleOf(block) === "heading" ? 1 : 0;
}

/** The readable text of each block, with a line break wherever something else interrupts it. */
function textByBlock() {
  /** @type {Map<Element, string>} */
  const texts = new Map();
  /** @param {Element} block */
  const endLine = (block) => {
    if (texts.has(block)) texts.set(block, `${texts.get(block)}\n`);
  };
  /** @type {(node: Element, outerBlock: Element) => void} */
  const visit = (node, outerBlock) => {
    if (texts.size > MAX_BLOCKS || node.matches(LEFT_OUT)) return;
    const { display } = getComputedStyle(node);
    if (display === "none") return;
    const block = display === "inline" || display === "contents" ? outerBlock : node;
    for (const child of childrenOf(node)) {
      if (child instanceof Element) {
        if (child.matches("br,button,select,input")) endLine(block);
        visit(child, block);
      } else if (child instanceof Text && (!child.data.trim() || isReadable(child))) {
        texts.set(block, (texts.get(block) ?? "") + child.data.replace(/\s/g, " "));
      }
    }
    if (block !== outerBlock) endLine(outerBlock);
  };
  if (document.body) visit(document.body, document.body);
  return texts;
}
