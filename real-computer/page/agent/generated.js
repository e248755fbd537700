// The text that CSS puts before and after an element.

import { cached } from "./dom.js";

const TOKEN = /"((?:[^"\\]|\\.)*)"|([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|[^)"])*)\)|\//gs;

/** @type {(text: string) => string} */
const unescaped = (text) =>
  text.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));

/** The value of each counter at each pseudo-element that shows one. Nested counters of one name are not told apart.
 * @returns {Map<Element, Record<string, Record<string, number>>>}
 */
function countAll() {
  const at = new Map();
  /** @type {Record<string, number>} */
  const counters = {};
  /** @type {(element: Element, pseudo?: string) => void} */
  const apply = (element, pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (pseudo && style.content === "none") return;
    for (const property of /** @type {const} */ (["counterReset", "counterIncrement", "counterSet"])) {
      for (const [, name, number] of style[property].matchAll(/(\S+) (-?\d+)/g)) {
        counters[name] = Number(number) + (property === "counterIncrement" ? (counters[name] ?? 0) : 0);
      }
    }
    if (pseudo) at.set(element, { ...at.get(element), [pseudo]: { ...counters } });
  };
  /** @param {Element} element */
  const visit = (element) => {
    if (getComputedStyle(element).display === "none") return;
    apply(element);
    apply(element, "::before");
    for (const child of element.children) visit(child);
    apply(element, "::after");
  };
  visit(document.documentElement);
  return at;
}

/** @type {(element: Element, pseudo: "::before" | "::after") => string} */
export function generated(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (
    !content ||
    content === "none" ||
    content === "normal" ||
    style.display === "none" ||
    style.visibility === "hidden"
  )
    return "";
  let text = "";
  let alternative = false;
  for (const [token, string, call, argument] of content.matchAll(TOKEN)) {
    // What follows a slash is the text that stands for all before it.
    if (token === "/") {
      text = "";
      alternative = true;
    } else if (string !== undefined) text += unescaped(string);
    else if (call === "attr") text += element.getAttribute(argument.trim()) ?? "";
    else if (call.startsWith("counter"))
      text += cached("counters", countAll).get(element)?.[pseudo]?.[argument.split(",")[0]] ?? 0;
  }
  return text && (alternative || style.display !== "inline") ? ` ${text} ` : text;
}
