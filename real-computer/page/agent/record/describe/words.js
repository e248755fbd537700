// Descriptions of an element by what a person sees of it: its role, name, text and label.

import { nameOf } from "../../accname.js";
import { describe, isField } from "../../describe.js";
import { childrenOf, fold } from "../../dom.js";
import { nearText } from "../../near.js";
import { CONTROLS, isEditor, roleOf } from "../../roles.js";
import { isReadable, textOf } from "../../visible-text.js";

/** A longer text is no name that a person would use. */
const MAX_WORDS_LENGTH = 80;
/** The most texts of one element that are looked at. */
const MAX_HOLDERS = 12;
/** The roles whose name is all their text, which says more than is needed to tell them apart. */
const NAMED_BY_ALL = ["row", "listitem", "article"];

/** @param {Element} element */
export const hasNoRole = (element) => ["generic", "none"].includes(roleOf(element));

/** @param {string} text */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** A text, or as many of its first words as make a name. @param {string} text */
function shortened(text) {
  if (text.length <= MAX_WORDS_LENGTH) return text;
  const end = text.lastIndexOf(" ", MAX_WORDS_LENGTH / 2);
  return end > 0 ? text.slice(0, end) : "";
}

/** The runs of words that an element shows, in page order, each with the element that holds it.
 * @type {(element: Element) => { holder: Element, text: string }[]}
 */
export function textsIn(element) {
  /** @type {{ holder: Element, text: string }[]} */
  const texts = [];
  /** @param {Element} holder */
  const visit = (holder) => {
    if (holder.matches("script,style,select,textarea") || isEditor(holder)) return;
    for (const child of childrenOf(holder)) {
      if (texts.length >= MAX_HOLDERS) return;
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || !hasWords(child.data) || !isReadable(child)) continue;
      // A framework may split one run of words into several nodes.
      const text = shortened(holder.childElementCount === 0 ? textOf(holder, 200) : fold(child.data));
      if (text && texts.at(-1)?.text !== text) texts.push({ holder, text });
    }
  };
  visit(element);
  return texts;
}

/** The text of a control that ends in a count of its own, as a tab with `Issues` and `2` does. @param {Element} element */
function withoutCount(element) {
  const texts = textsIn(element).map(({ text }) => text);
  return texts.length === 2 && /^\d{1,4}\+?$/.test(texts[1]) && !/\d/.test(texts[0]) ? texts[0] : undefined;
}

/** By the label beside it. @type {(element: Element) => Runner.Description[]} */
export function byLabel(element) {
  const near = hasNoRole(element) ? undefined : nearText(element);
  return near && near.length <= MAX_WORDS_LENGTH ? [{ role: roleOf(element), near }] : [];
}

/** By its name, if it has one that a person would use. @type {(element: Element) => Runner.Description[]} */
export function byName(element) {
  const role = roleOf(element);
  if (hasNoRole(element) || NAMED_BY_ALL.includes(role)) return [];
  const described = describe(element);
  const name = fold(described.unbadged_name ?? described.unstyled_name ?? described.name);
  if (!name || name.length > MAX_WORDS_LENGTH) return [];
  const text = described.unbadged_name ? undefined : withoutCount(element);
  const names = text
    ? [
        { role, text },
        { role, name },
      ]
    : [{ role, name }];
  // The count of a badge will change, so it is a part of the name only where nothing else tells two apart.
  return described.unbadged_name ? [...names, { role, name: fold(described.name) }] : names;
}

/** The descriptions of an element by its words, best first. @type {(element: Element) => Runner.Description[]} */
export function byWords(element) {
  const role = hasNoRole(element) ? undefined : roleOf(element);
  const names = byName(element);
  // What such a control shows is its value, which the task changes.
  const showsValue = isField(element) || isEditor(element) || role === "combobox" || role === "listbox";
  const takesLabel = CONTROLS.has(role ?? "") || role === "group";
  if (names.length > 0) {
    const isTwinByLabel = showsValue || (takesLabel && !textOf(element, 20));
    return isTwinByLabel ? [...names, ...byLabel(element).map(({ near }) => ({ ...names[0], near }))] : names;
  }
  const all = [];
  if (!showsValue) {
    const texts = textsIn(element).filter(({ holder }) => role !== undefined || holder === element);
    all.push(...texts.slice(0, 3).map(({ text }) => ({ role, text })));
  }
  const isIconButton = (role === "button" || role === "link") && !element.matches("input");
  if (takesLabel && !isIconButton && !nameOf(element).name) all.unshift(...byLabel(element));
  return all;
}
