// What the runner needs to know of the page to write a step: an element among its look-alikes, and the text.

import { nameOf } from "./accname.js";
import { describe, handleOf } from "./describe.js";
import { childrenOf, closest, fold, holds, parentOf, select, upFrom } from "./dom.js";
import { nearText } from "./near.js";
import { CONTROLS, roleOf, words } from "./roles.js";
import { search } from "./search.js";
import { isReadable, textOf } from "./visibility.js";

const SCOPES = words(
  "row listitem article form group region dialog alertdialog navigation tabpanel table list menu toolbar radiogroup banner main complementary contentinfo search",
);
const SIGHT_TEXT = 400;
const MAX_ALIKE = 2000;
const MAX_SHOWN = 600;
const MESSAGE =
  "[role=status],[role=alert],output,[aria-live],[class*=success i],[class*=toast i],[class*=flash i],[class*=notice i],[class*=message i]";

/** @type {WeakSet<Element>} */
const passwords = new WeakSet();

/** Whether a field takes a secret, or did before it was switched to showing it. @type {(element: Element) => boolean} */
export function isSecret(element) {
  const hinted = element.matches(
    "[type=password],[autocomplete*=password],[autocomplete=cc-number],[autocomplete=cc-csc],[autocomplete=one-time-code]",
  );
  if (
    hinted ||
    (element.matches("input") && /\b(pass(word|phrase)|secret|token|api[ _-]?key)\b/i.test(nameOf(element).name))
  )
    passwords.add(element);
  return passwords.has(element);
}

/** An element, with all that it could be taken for and all that could tell it from those. @param {Element} element */
export function sight(element) {
  const role = roleOf(element);
  const { name } = nameOf(element);
  const plain = role === "generic" || role === "none";
  const alike = (/** @type {import("./search.js").Filter} */ filter) =>
    search([{ ...filter, limit: MAX_ALIKE }], [])[0];
  const rivals = alike(plain ? { roles: [], text: textOf(element, 40) || "\u0001none" } : { roles: [role], name });
  const all = new Set([element, ...rivals]);
  const exact = rivals.filter((rival) => nameOf(rival).name === name);
  if (exact.length > 1 || !name || SCOPES.has(role)) {
    const scopes = [...upFrom(element)].filter((up) => SCOPES.has(roleOf(up))).slice(0, 4);
    for (const scope of new Set(scopes.map(roleOf))) for (const other of alike({ roles: [scope] })) all.add(other);
    // A card is often a plain container: the largest around an element that holds none of the others.
    const cardOf = (/** @type {Element} */ own) =>
      closest(own, (up) => exact.some((other) => other !== own && holds(parentOf(up) ?? up, other)));
    const cards = exact.length > 1 && exact.length < 200 && !plain ? exact.flatMap((rival) => cardOf(rival) ?? []) : [];
    for (const card of cards) all.add(card);
    const record =
      scopes.find((scope) => ["row", "listitem", "article"].includes(roleOf(scope))) ??
      cards.find((card) => holds(card, element));
    for (const part of record ? select(record, "td,th,h1,h2,h3,h4,h5,h6,a,strong,p,[role]").slice(0, 20) : [])
      if (!holds(part, element) || part === element) all.add(part);
  }
  const page = [...all]
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))
    .map((each) => ({
      ...describe(each, SIGHT_TEXT),
      role: roleOf(each) === "none" ? "generic" : roleOf(each),
      password: each === element && isSecret(element),
      near:
        CONTROLS.has(role) && exact.length < 200 && (each === element || exact.includes(each))
          ? nearText(each)
          : undefined,
      ancestors: [...upFrom(parentOf(each))].filter((up) => all.has(up)).map(handleOf),
    }));
  return { element: page.find((each) => /** @type {{ handle?: number }} */ (each).handle === handleOf(element)), page };
}

/** The page's text, line by line, leaving out what was typed into it. */
export function screen() {
  /** @type {Map<Element, string>} */
  const blocks = new Map();
  /** @type {(node: Element, block: Element) => void} */
  const visit = (node, block) => {
    if (blocks.size > MAX_SHOWN || node.matches("script,style,select,textarea,[contenteditable],button,[role=option]"))
      return;
    const { display } = getComputedStyle(node);
    if (display === "none") return;
    const own = display === "inline" || display === "contents" ? block : node;
    for (const child of childrenOf(node)) {
      if (child instanceof Element) {
        // What stands between two texts may be hidden or a control, so that they are not one run of words.
        if (child.matches("br,button,select,input") && blocks.has(own)) blocks.set(own, `${blocks.get(own)}\n`);
        visit(child, own);
      } else if (child instanceof Text && (!child.data.trim() || isReadable(child)))
        blocks.set(own, (blocks.get(own) ?? "") + child.data.replace(/\s/g, " "));
    }
    if (own === node && node !== block && blocks.has(block)) blocks.set(block, `${blocks.get(block)}\n`);
  };
  if (document.body) visit(document.body, document.body);
  const weight = (/** @type {Element} */ block) =>
    closest(block, (up) => up.matches(MESSAGE) && !up.matches("body")) ||
    block.querySelector(":scope > :is(output,[role=status],[role=alert])")
      ? 2
      : Number(roleOf(block) === "heading");
  const lines = [...blocks].flatMap(([block, text]) =>
    text
      .split("\n")
      .map(fold)
      .filter(Boolean)
      .map((line) => ({ text: line, weight: weight(block) })),
  );
  return { url: location.href, lines: lines.filter((line) => line.text.length <= 300) };
}

/** The element that another recorder's selector finds, if it is one and can be seen. @param {string[]} parts */
export function bySelector(parts) {
  /** @type {Element | undefined} */
  let found;
  try {
    for (const part of parts) {
      const scope = found?.shadowRoot ?? found ?? document;
      const node = part.startsWith("xpath/")
        ? document.evaluate(part.slice(6), scope, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue
        : part.startsWith("pierce/")
          ? select(document, part.slice(7))[0]
          : scope.querySelector(part);
      if (!(node instanceof Element)) return null;
      found = node;
    }
  } catch {
    // It is no valid selector, and so finds nothing.
    return null;
  }
  return found ? sight(controlAt(found) ?? found) : null;
}

/** The control that a click on a node works. @type {(node: Element) => Element | undefined} */
export function controlAt(node) {
  const up = closest(
    node,
    (each) => CONTROLS.has(roleOf(each)) || (each instanceof HTMLLabelElement && each.control !== null),
  );
  if (up instanceof HTMLOptionElement) return up.closest("select") ?? up;
  return up instanceof HTMLLabelElement && !CONTROLS.has(roleOf(up)) ? (up.control ?? undefined) : up;
}
