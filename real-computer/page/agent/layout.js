// Describes the surroundings of a text, from which the runner tells which record shows it.

import { handleOf } from "./describe.js";
import { boxOf, childrenOf, fold, holds, keyOf, parentOf, rawText, select, upFrom } from "./dom.js";
import { CONTROLS, roleOf } from "./roles.js";
import { isReadable, textOf } from "./visible-text.js";

/** What is never a mere part of something larger, so that the surroundings of a text end there. */
const BOUNDS = "tr,li,article,section,form,fieldset,dialog,[role=row],[role=listitem]";
/** How many siblings on each side of a part are described with it. */
const SIBLINGS = 12;
/** Surroundings with more wanted elements than this are described without them. */
const MAX_WANTED = 500;

/** The elements and texts that show all the words of `text` themselves, not merely through a child.
 * @type {(elements: Element[], text: string) => (Element | Text)[]}
 */
export function holdersOf(elements, text) {
  const words = text.split(" ").map(keyOf);
  const hasWords = (/** @type {string} */ shown) => words.every((word) => keyOf(shown).includes(word));
  const wrappers = new Set();
  const holders = [];
  for (const element of elements.toReversed()) {
    if (!wrappers.has(element) && !hasWords(textOf(element))) continue;
    const own = [...childrenOf(element)].filter((child) => child instanceof Text && hasWords(child.data));
    const alone = !wrappers.has(element) && (own.length === 0 || !element.querySelector("br,hr"));
    holders.push(...(alone ? [element] : /** @type {Text[]} */ (own).reverse()));
    for (const up of upFrom(parentOf(element))) wrappers.add(up);
  }
  return holders.reverse();
}

/** For each holder, the smallest element around it that holds a wanted element too, or that bounds it.
 * @type {(holders: (Element | Text)[], wanted: Element[]) => Map<Element, (Element | Text)[]>}
 */
export function surroundingsOf(holders, wanted) {
  const aroundWanted = new Set(wanted.flatMap((element) => [...upFrom(parentOf(element))]));
  return Map.groupBy(holders, (holder) => {
    const own = /** @type {Element} */ (holder instanceof Text ? parentOf(holder) : holder);
    return [...upFrom(own)].find((up) => aroundWanted.has(up) || up.matches(BOUNDS)) ?? own;
  });
}

/** Whether a node shows words other than those of controls. @type {(node: Node, wanted: Set<Node>) => boolean} */
function hasOwnWords(node, wanted) {
  if (node instanceof Text) return /[\p{L}\p{N}]/u.test(node.data) && isReadable(node);
  if (!(node instanceof Element) || wanted.has(node) || node.matches("script,style,label")) return false;
  // A record's name is often a link.
  if (roleOf(node) !== "link" && CONTROLS.has(roleOf(node))) return false;
  if (roleOf(node) === "link" && node.matches("[class*=btn],[class*=button]")) return false;
  return [...childrenOf(node)].some((child) => hasOwnWords(child, wanted));
}

/** @type {(node: Node) => Node[]} */
const partsOf = (node) =>
  [...childrenOf(node)].filter((child) => child instanceof Element || (child instanceof Text && child.data.trim()));

/** @type {(node: Node, wanted: Set<Node>) => Runner.Part} */
function shapeOf(node, wanted) {
  const has_words = hasOwnWords(node, wanted);
  if (!(node instanceof Element)) return { tag: "#text", has_words, rect: boxOf(/** @type {Text} */ (node)).toJSON() };
  const first = node.firstElementChild;
  return {
    tag: node.localName,
    role: roleOf(node),
    class: node.classList[0],
    first_child: first && `${first.localName} ${first.getAttribute("class")}`,
    child_count: node.childElementCount,
    rect: node.getBoundingClientRect().toJSON(),
    has_words,
  };
}

/**
 * The tree under `root`, with only the holders, the wanted elements, the headings and the siblings of those.
 * @type {(root: Element, holders: (Element | Text)[], candidates: Element[]) => Runner.Layout}
 */
export function layoutOf(root, holders, candidates) {
  const inside = candidates.filter((element) => holds(root, parentOf(element)));
  const wanted = new Set(/** @type {Node[]} */ (inside.length > MAX_WANTED ? [] : inside));
  const marked = [...holders, ...wanted, ...select(root, "h1,h2,h3,h4,h5,h6,dt").slice(0, MAX_WANTED)];
  /** @type {Set<Node>} */
  const onTheWay = new Set(marked.flatMap((node) => [node, ...upFrom(parentOf(node))]));
  /** @type {(parent: Node, kept: (part: Node) => boolean) => Node[]} */
  const partsNear = (parent, kept) => {
    const parts = partsOf(parent);
    const keeps = parts.map(kept);
    return parts.filter((_, at) => keeps.slice(Math.max(at - SIBLINGS, 0), at + SIBLINGS + 1).includes(true));
  };
  /** @type {(node: Node) => Runner.Part} */
  const describe = (node) => {
    const holder = holders.find((each) => each === node);
    return {
      ...shapeOf(node, wanted),
      handle: node instanceof Element && (node === root || wanted.has(node) || holder) ? handleOf(node) : undefined,
      wanted: wanted.has(node),
      shows: holder && (holder instanceof Text ? fold(rawText(holder)) : textOf(holder)),
      parts: onTheWay.has(node) ? partsNear(node, (part) => onTheWay.has(part)).map(describe) : [],
    };
  };
  const parent = parentOf(root);
  const beside = parent ? [root.previousElementSibling, root.nextElementSibling] : [];
  return { root: describe(root), beside: beside.flatMap((node) => (node ? shapeOf(node, wanted) : [])) };
}

/** Gives the test of whether `element` still stands where it does now, as seen from `holder`.
 * @type {(root: Element, holder: Node, element: Element) => () => boolean}
 */
export function keepsDistance(root, holder, element) {
  const placeIn = (/** @type {Node} */ node) => {
    const part = [node, ...upFrom(parentOf(node))].find((up) => parentOf(up) === root);
    return part ? partsOf(root).indexOf(part) : -1;
  };
  const distance = () => placeIn(element) - placeIn(holder);
  const before = root.matches(BOUNDS) ? undefined : distance();
  return () => holder.isConnected && (before === undefined || distance() === before);
}
