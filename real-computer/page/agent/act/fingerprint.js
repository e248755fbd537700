// Recognises an element that a re-render has built in the place of another.

import { nameOf } from "../accname.js";
import { parentOf, select, upFrom } from "../dom.js";
import { textOf } from "../visible-text.js";

const SAMPLE = 200;

/** The text that tells an element from its look-alikes: that of the nearest element around it that has other text.
 * In a flat list, where that is the whole list, it is the text that stands before the element.
 * @type {(element: Element) => string}
 */
export function surroundingText(element) {
  const own = textOf(element, SAMPLE);
  let inner = element;
  for (const up of upFrom(parentOf(element))) {
    if (textOf(up, SAMPLE) !== own) {
      const twins = [...up.children].filter((it) => it.localName === inner.localName && textOf(it, SAMPLE) === own);
      if (twins.length > 1) return inner.previousElementSibling ? textOf(inner.previousElementSibling, SAMPLE) : "";
      return textOf(up, SAMPLE, (text) => !element.contains(text));
    }
    inner = up;
  }
  return "";
}

/** @param {Element} element */
const ownPrint = (element) => `${element.localName} ${nameOf(element).name} ${textOf(element, SAMPLE)}`;

/** Gives the test of whether another element has been built in the place of this one.
 * @type {(element: Element) => (other: Element) => boolean}
 */
export function rebuiltTest(element) {
  const { localName, textContent } = element;
  const print = ownPrint(element);
  const surroundings = surroundingText(element);
  const lookalikes = () => select(document, CSS.escape(localName)).filter((it) => it.textContent === textContent);
  const isUnique = lookalikes().length === 1;
  return (other) => {
    if (ownPrint(other) !== print) return false;
    if (isUnique || surroundingText(other) === surroundings) return true;
    // A record may gain words when it is selected.
    const words = surroundingText(other).split(" ");
    const keepsItsWords = surroundings.split(" ").every((word) => words.includes(word));
    return keepsItsWords && !lookalikes().some((it) => surroundingText(it) === surroundings);
  };
}
