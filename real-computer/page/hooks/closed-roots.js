// Makes each closed shadow root open, so that the agent sees into it. To the page's own scripts it still looks closed.

import { getterOf, hookMethod, hookProperty, rootOf, weakGet, weakSet } from "./builtins.js";

const hostOf = getterOf(ShadowRoot.prototype, "host");
const currentTargetOf = getterOf(Event.prototype, "currentTarget");
const NativeShadowRoot = ShadowRoot;
const NativeNode = Node;

/** The roots that the page has asked to be closed. */
const closed = new WeakMap();
let hasClosedRoots = false;

/** Whether a node is in a shadow root, or in another one inside it. @type {(node: unknown, root: ShadowRoot) => boolean} */
function isInside(node, root) {
  if (!(node instanceof NativeNode)) return false;
  const own = rootOf(node);
  return own === root || (own instanceof NativeShadowRoot && isInside(hostOf(own), root));
}

/** Whether a closed root keeps `node` from a script that has `viewer`. @type {(node: unknown, viewer: unknown) => boolean} */
function isHiddenFrom(node, viewer) {
  if (!(node instanceof NativeNode)) return false;
  const root = rootOf(node);
  if (!(root instanceof NativeShadowRoot) || isInside(viewer, root)) return false;
  return weakGet(closed, root) === true || isHiddenFrom(hostOf(root), viewer);
}

function hideClosedRoots() {
  hookProperty(Element.prototype, "shadowRoot", "get", (call) => {
    const root = call();
    return hasClosedRoots && weakGet(closed, root) ? null : root;
  });
  hookProperty(ShadowRoot.prototype, "mode", "get", (call, self) => (weakGet(closed, self) ? "closed" : call()));
  for (const owner of [Element.prototype, Text.prototype]) {
    hookProperty(owner, "assignedSlot", "get", (call) => {
      const slot = call();
      return slot && weakGet(closed, rootOf(slot)) ? null : slot;
    });
  }
  hookMethod(Event.prototype, "composedPath", (call, self) => {
    const path = call();
    if (!hasClosedRoots) return path;
    const shown = [];
    for (let at = 0; at < path.length; at += 1) {
      if (!isHiddenFrom(path[at], currentTargetOf(self))) shown[shown.length] = path[at];
    }
    return shown;
  });
}

export function hookClosedRoots() {
  hideClosedRoots();
  hookMethod(Element.prototype, "attachShadow", (call, _, args) => {
    const options = args[0];
    if (options?.mode !== "closed") return call();
    args[0] = { __proto__: options, mode: "open" };
    try {
      const root = call();
      weakSet(closed, root, true);
      hasClosedRoots = true;
      return root;
    } catch {
      // A closed root that came with the page's HTML is handed over only to a call that says "closed".
      args[0] = options;
      return call();
    }
  });
}
