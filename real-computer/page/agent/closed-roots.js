// Lets the agent see into the closed shadow roots that came with the page's HTML. The hooks open those of scripts.

import { forgetRoots, roots, upFrom } from "./dom.js";
import { askHooks } from "./messages.js";

/** Beside custom elements, only these can have a shadow root. */
const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

let hasOpenedRoot = false;

/** @param {Element} element */
const mayHideRoot = (element) =>
  !element.shadowRoot && (HOSTS.has(element.localName) || element.localName.includes("-"));

export const listPossibleHosts = () => roots().flatMap((root) => [...root.querySelectorAll("*")].filter(mayHideRoot));

/** What is defined here shows in the agent's world alone. @type {(call: unknown, root?: unknown) => void} */
export function openRoot(_, root) {
  if (!(root instanceof ShadowRoot)) return;
  Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
  for (const slot of root.querySelectorAll("slot")) {
    for (const node of slot.assignedNodes()) {
      const get = () => (slot.assignedNodes().includes(node) ? slot : null);
      Object.defineProperty(node, "assignedSlot", { get, configurable: true });
    }
  }
  hasOpenedRoot = true;
  forgetRoots();
  askHooks("untracked");
}

/** The element in the shadow root of `host` that an event is for. @type {(host: Element, event: Event) => Element | null} */
function innerTarget({ shadowRoot }, event) {
  if (!shadowRoot) return null;
  const isAtPointer = event instanceof MouseEvent && (event.type !== "click" || event.detail > 0);
  const inner = isAtPointer ? shadowRoot.elementFromPoint(event.clientX, event.clientY) : shadowRoot.activeElement;
  return inner?.getRootNode() === shadowRoot ? inner : null;
}

/** The path of an event from its target up, with the part that a closed root keeps from a listener on the window.
 * @type {(event: Event) => EventTarget[]}
 */
export function pathOf(event) {
  const path = event.composedPath();
  const [first] = path;
  if (!hasOpenedRoot || !(first instanceof Element)) return path;
  let target = first;
  for (let inner = innerTarget(target, event); inner; inner = innerTarget(target, event)) target = inner;
  return [...upFrom(target), document, window];
}
