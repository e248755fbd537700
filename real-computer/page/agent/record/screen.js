// The page's text, from which the runner learns what a step brought about.

import { childrenOf, closest, fold, select } from "../dom.js";
import { isOffScreen } from "../offscreen.js";
import { roleOf } from "../roles.js";
import { isReadable } from "../visible-text.js";

const MAX_BLOCKS = 600;
const MAX_LINE = 300;
/** What is typed or chosen is no result of a step. */
const LEFT_OUT = "script,style,select,textarea,[contenteditable],[role=option]";
const CONTROLS = "button,[role=button],[role=tab],[role=menuitem]";
const MESSAGE_WORDS = ["success", "toast", "flash", "notice", "notification", "snackbar"];
const MESSAGES = `[role=status],[role=alert],output,[aria-live],.message,.messages,${MESSAGE_WORDS.map((word) => `[class*=${word} i]`)}`;
/** An element that is this many pixels high is a part of the page's layout, whatever its class says. */
const MAX_MESSAGE_HEIGHT = 240;

/** For each node that the page has added or rewritten, whether the latest gesture caused that. @type {WeakMap<Node, boolean>} */
const prompted = new WeakMap();

/** @type {(records: MutationRecord[], isPrompted: boolean) => void} */
export function noteOrigin(records, isPrompted) {
  if (document.readyState !== "complete") return;
  for (const { type, target, addedNodes } of records) {
    const isMessage = target instanceof Element && target.matches(MESSAGES);
    if (type === "characterData" || (type === "attributes" && isMessage)) prompted.set(target, isPrompted);
    for (const node of addedNodes) prompted.set(node, isPrompted);
  }
}

/** Whether the page put a text there by itself, as it does with the message of an autosave. @param {Text} text */
function isUnprompted(text) {
  const changed = prompted.has(text) ? text : closest(text.parentElement, (up) => prompted.has(up));
  return changed !== undefined && !prompted.get(changed);
}

/** @type {Runner.Calls["readPage"] & (() => Runner.SeenPage)} */
export function readPage() {
  /** @type {Runner.SeenLine[]} */
  const lines = [];
  for (const [block, { text: blockText, unprompted }] of textByBlock()) {
    const box = block.getBoundingClientRect();
    const isForReadersOnly = (box.width <= 2 && box.height <= 2) || isOffScreen(block, box);
    for (const text of blockText.split("\n").map(fold)) {
      if (text && text.length <= MAX_LINE && !isForReadersOnly) lines.push({ text, kind: kindOf(block), unprompted });
    }
  }
  const viewport = /** @type {[number, number]} */ ([innerWidth, innerHeight]);
  return { url: location.href, title: document.title, lines, viewport };
}

/** @type {(block: Element) => Runner.LineKind} */
function kindOf(block) {
  if (closest(block, (up) => up.matches(CONTROLS))) return "control";
  const message = closest(block, (up) => up.matches(MESSAGES));
  if (message && block.matches("a[href]")) return "control";
  if (message && message.getBoundingClientRect().height <= MAX_MESSAGE_HEIGHT && !message.matches("body"))
    return "message";
  if (block.querySelector(":scope > :is(output,[role=status],[role=alert])")) return "message";
  return roleOf(block) === "heading" ? "heading" : "text";
}

/** The readable text of each block, with a line break wherever something else interrupts it. */
function textByBlock() {
  /** @type {Map<Element, { text: string, unprompted: boolean }>} */
  const blocks = new Map();
  let limit = MAX_BLOCKS;
  /** @param {Element} block */
  const endLine = (block) => {
    const read = blocks.get(block);
    if (read) read.text += "\n";
  };
  /** @type {(node: Element, outerBlock: Element) => void} */
  const visit = (node, outerBlock) => {
    if (blocks.size > limit || node.matches(LEFT_OUT)) return;
    const { display } = getComputedStyle(node);
    if (display === "none") return;
    const flows = (display === "inline" || display === "contents") && !node.matches(CONTROLS);
    const block = flows ? outerBlock : node;
    for (const child of childrenOf(node)) {
      if (child instanceof Element) {
        if (child.matches("br,select,input")) endLine(block);
        visit(child, block);
      } else if (child instanceof Text && (!child.data.trim() || isReadable(child))) {
        const read = blocks.get(block) ?? { text: "", unprompted: false };
        read.text += child.data.replace(/\s/g, " ");
        read.unprompted ||= child.data.trim() !== "" && isUnprompted(child);
        if (read.text.trim()) blocks.set(block, read);
      }
    }
    if (block !== outerBlock) endLine(outerBlock);
  };
  if (document.body) visit(document.body, document.body);
  if (blocks.size > limit) {
    // A message often stands at the very end of a long page.
    limit += MAX_BLOCKS / 10;
    for (const message of select(document, MESSAGES).reverse()) if (!blocks.has(message)) visit(message, message);
  }
  return blocks;
}
