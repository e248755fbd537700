// The runs of words that an element shows: words that stand together, with no element between them.

import { childrenOf, fold } from "../dom.js";
import { isEditor } from "../roles.js";
import { isReadable, textOf } from "../visible-text.js";

/** A longer run is cut to its first words. */
const MAX_LENGTH = 80;
/** The most runs that are read from one element. */
const MAX_RUNS = 12;

/** @param {string} text */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** @param {string} text */
function shortened(text) {
  if (text.length <= MAX_LENGTH) return text;
  const end = text.lastIndexOf(" ", MAX_LENGTH / 2);
  return end > 0 ? text.slice(0, end) : "";
}

/** In page order, each with the element that holds it. @type {(element: Element) => { holder: Element, text: string }[]} */
export function runsIn(element) {
  /** @type {{ holder: Element, text: string }[]} */
  const runs = [];
  /** @param {Element} holder */
  const visit = (holder) => {
    if (holder.matches("script,style,select,textarea") || isEditor(holder)) return;
    for (const child of childrenOf(holder)) {
      if (runs.length >= MAX_RUNS) return;
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || !hasWords(child.data) || !isReadable(child)) continue;
      // A framework may split one run of words into several nodes.
      const text = shortened(holder.childElementCount === 0 ? textOf(holder, 200) : fold(child.data));
      if (text && runs.at(-1)?.text !== text) runs.push({ holder, text });
    }
  };
  visit(element);
  return runs;
}
