// The way to an element from the top of its page. A rehearsal builds the page as it was, and finds the element by it.

/** A frame's place among those of the page, as in "/0/2" for the third frame in the first. @type {(frame: Window) => string} */
export function placeOfFrame(frame) {
  if (frame === frame.parent) return "";
  const siblings = Array.from({ length: frame.parent.length }, (_, place) => frame.parent[place]);
  return `${placeOfFrame(frame.parent)}/${siblings.indexOf(frame)}`;
}

/** @type {(parent: ParentNode | null, tag: string) => Element[]} */
const childrenWithTag = (parent, tag) => [...(parent?.children ?? [])].filter((child) => child.localName === tag);

/** As in `html`, `child/body/0`, `shadow/div/2`. @type {(element: Element) => string[]} */
export function pathTo(element) {
  const { parentNode, localName } = element;
  const parent = parentNode instanceof ShadowRoot ? parentNode.host : element.parentElement;
  if (!parent) return [window === top ? "html" : `frame${placeOfFrame(window)}`];
  const way = parentNode === parent ? "child" : "shadow";
  return [...pathTo(parent), `${way}/${localName}/${childrenWithTag(parentNode, localName).indexOf(element)}`];
}

/** The element that one part of a path leads to, if it is such a part. @type {(parent: Element, part: string) => Element | undefined} */
export function childAt(parent, part) {
  const [way, tag, place] = part.split("/");
  if (way !== "child" && way !== "shadow") return undefined;
  return childrenWithTag(way === "child" ? parent : parent.shadowRoot, tag)[Number(place)];
}
