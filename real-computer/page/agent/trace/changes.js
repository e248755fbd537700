// What has changed in the document since the last snapshot. The browser writes the HTML, which is many times quicker
// than a walk through the document.

import { roots } from "../dom.js";
import { isBefore, pathOf } from "./path.js";

/** With more changed elements than this, it is quicker to write all of the document. */
const MAX_CHANGED = 50;
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

/** The nodes whose children have changed. @type {Set<Node>} */
const withNewContent = new Set();
/** @type {Set<Node>} */
const withNewAttributes = new Set();
/** The document and the shadow roots in which changes are noted. @type {Set<Node>} */
const watched = new Set();
/** @type {MutationObserver | undefined} */
let observer;

/** Notes no more changes, so the next snapshot has to write all of the document. */
export function stopWatching() {
  observer?.disconnect();
  watched.clear();
}

/** @param {MutationRecord[]} records */
function note(records) {
  for (const { type, target } of records) {
    if (type === "attributes") withNewAttributes.add(target);
    else withNewContent.add(type === "childList" ? target : (target.parentNode ?? target));
    if (withNewContent.size + withNewAttributes.size > MAX_CHANGED) return stopWatching();
  }
}

/** @type {() => Pick<Runner.DocumentSnapshot, "html" | "changes">} */
export function takeChanges() {
  observer ??= new MutationObserver(note);
  note(observer.takeRecords());
  const isWhole =
    !watched.has(document) || withNewContent.has(document) || withNewContent.has(document.documentElement);
  for (const root of roots()) {
    if (watched.has(root)) continue;
    watched.add(root);
    withNewContent.add(root);
    observer.observe(root, EVERYTHING);
  }
  const taken = isWhole ? wholeDocument() : { changes: changedParts() };
  withNewContent.clear();
  withNewAttributes.clear();
  return taken;
}

function wholeDocument() {
  const top = document.documentElement;
  const doctype = document.compatMode === "BackCompat" ? "" : "<!doctype html>";
  return { html: doctype + contentOf(top), changes: [{ path: pathOf(top), attributes: attributesOf(top) }] };
}

/** In the order of the document, and outer roots first. So the way to each leads through what is up to date already. */
function changedParts() {
  const changed = [...new Set([...withNewContent, ...withNewAttributes])];
  const outermost = changed.filter((node) => node.isConnected && !isInNewContent(node));
  const byRoot = Map.groupBy(outermost, (node) => node.getRootNode());
  /** @type {Runner.ElementChange[]} */
  const changes = [];
  for (const root of roots()) {
    for (const node of byRoot.get(root)?.sort((one, other) => (isBefore(one, other) ? -1 : 1)) ?? []) {
      if (node instanceof ShadowRoot) changes.push({ path: pathOf(node.host), shadow_html: contentOf(node) });
      if (!(node instanceof Element) || node.localName === "script") continue;
      changes.push({
        path: pathOf(node),
        html: withNewContent.has(node) ? contentOf(node) : null,
        attributes: withNewAttributes.has(node) ? attributesOf(node) : null,
      });
    }
  }
  return changes;
}

/** @type {(node: Node) => boolean} */
function isInNewContent(node) {
  const parent = (node instanceof ShadowRoot ? node.host : node).parentNode;
  return parent !== null && (withNewContent.has(parent) || isInNewContent(parent));
}

/** Its children, with the shadow roots among them. A script may have cut a text in the middle of an emoji, and the
 * runner reads only whole characters.
 * @param {Element | ShadowRoot} node
 */
function contentOf(node) {
  const shadowRoots = roots().filter((root) => root instanceof ShadowRoot);
  return node.getHTML({ shadowRoots: shadowRoots.filter((root) => root.host !== node) }).toWellFormed();
}

/** @type {(element: Element) => Runner.Attribute[]} */
const attributesOf = (element) =>
  element.getAttributeNames().map((name) => ({ name, value: element.getAttribute(name)?.toWellFormed() ?? "" }));
