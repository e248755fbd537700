// Tells the changes that an action caused from those that the page makes anyway.

import { hookMethod, hookProperty, listen, observe, pathOf, takeRecords } from "./builtins.js";
import { UNKNOWN, currentCause, enter, isOwn, pending, state, wake } from "./causes.js";

const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
  attributeOldValue: true,
  characterDataOldValue: true,
};
const PRESSES =
  "pointerdown mousedown pointerup mouseup click dblclick keydown keypress keyup beforeinput dragstart dragenter dragover drop dragend";
const EDITS = "input change reset toggle";
const MOVES =
  "pointerover pointerout pointerenter pointerleave pointermove mouseover mouseout mouseenter mouseleave mousemove";
const FOCUS = "focus blur focusin focusout";
const MOST_ATTRIBUTES = 200;

/** The element that is being typed into: what happens inside it is no reaction of the page's. @type {Node | null} */
let field = null;
/** Attributes as they were before the action. One that is set and unset again, as on a press, is no change.
 * @type {{ element: Element, name: string, old: string | null }[]}
 */
let attributes = [];
/** The element of the latest action. @type {Node | null} */
let actedOn = null;
/** Whether that action has changed more than its element, which may merely show that it is pressed. */
let changedElsewhere = false;

function proves() {
  if (state.cause === UNKNOWN && state.action === 0) state.restless ||= document.readyState === "complete";
  return isOwn(currentCause());
}

function noteChange() {
  if (proves()) state.changed = true;
  wake();
}

let version = 0;

/** @param {MutationRecord[]} records */
function noteGrowth(records) {
  for (let at = 0; at < records.length; at += 1) {
    const added = records[at].addedNodes;
    if (added.length > 1 || added[0]?.nodeType === 1) return void (version += 1);
  }
}

/** A number that changes whenever the document gains an element or a shadow root. */
export function currentVersion() {
  noteMutations(takeRecords(observer));
  return version;
}

/** Whether a text was only replaced by itself. @param {MutationRecord} record */
function isSameText({ addedNodes: added, removedNodes: removed }) {
  return (
    added.length === 1 && removed.length === 1 && added[0].nodeType === 3 && added[0].nodeValue === removed[0].nodeValue
  );
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (records.length === 0) return;
  noteGrowth(records);
  const counts = proves();
  for (let at = 0; counts && !changedElsewhere && at < records.length; at += 1) {
    const { target, attributeName } = records[at];
    changedElsewhere = !actedOn?.contains(target) && attributeName !== "class";
  }
  for (let at = 0; counts && !state.changed && at < records.length; at += 1) {
    const { type, target, attributeName: name, oldValue: old } = records[at];
    if (field?.contains(target) && name !== "aria-expanded") continue;
    if (name && attributes.length < MOST_ATTRIBUTES) {
      let known = false;
      for (let i = 0; i < attributes.length; i += 1)
        known ||= attributes[i].element === target && attributes[i].name === name;
      if (!known) attributes[attributes.length] = { element: /** @type {Element} */ (target), name, old };
    } else if (type === "characterData" ? old !== target.nodeValue : !isSameText(records[at])) state.changed = true;
  }
  wake();
}

const observer = new MutationObserver(noteMutations);
export function observeDocument() {
  version += 1;
  observe(observer, document, WATCHED);
}
observeDocument();
hookMethod(Element.prototype, "attachShadow", (call) => {
  const root = call();
  version += 1;
  observe(observer, root, WATCHED);
  return root;
});

// These change what a person sees without changing the document.
for (const [owner, names] of [
  [HTMLInputElement.prototype, "value checked"],
  [HTMLTextAreaElement.prototype, "value"],
  [HTMLSelectElement.prototype, "value selectedIndex"],
]) {
  for (const name of `${names}`.split(" ")) {
    hookProperty(/** @type {object} */ (owner), name, "set", (call, self) => {
      const old = self[name];
      call();
      if (self[name] !== old && self !== field) noteChange();
    });
  }
}
for (const [owner, names] of [
  [CanvasRenderingContext2D.prototype, "clearRect fillRect drawImage stroke"],
  [HTMLMediaElement.prototype, "play pause"],
  [Element.prototype, "scrollIntoView scrollTo scrollBy requestFullscreen"],
  [window, "scrollTo scrollBy print"],
]) {
  for (const name of `${names}`.split(" ")) hookMethod(owner, name, (call) => (noteChange(), call()));
}

/** Set while a script moves the focus, which is then a part of whatever that script is doing. */
let scripted = 0;
/** @type {unknown} */
let goingDown;
for (const name of ["focus", "blur"]) {
  hookMethod(HTMLElement.prototype, name, (call) => {
    scripted += 1;
    try {
      return call();
    } finally {
      scripted -= 1;
    }
  });
}

/** @param {Event} event */
function onInput(event) {
  // Only the focus that a button's going down moves is the browser's own; a script moves it by removing an element too.
  if (scripted > 0 || (kinds[event.type] === FOCUS && isOwn() && state.cause !== goingDown)) return;
  if (state.action === 0 || !(event.isTrusted || state.cause === UNKNOWN)) return;
  // What the pointer or the focus does on the way to a click is not what the click did.
  const incidental =
    kinds[event.type] === MOVES ? state.manner !== "hover" : kinds[event.type] === FOCUS && state.manner === "click";
  if (state.cause !== UNKNOWN && state.cause.action !== state.action && kinds[event.type] !== PRESSES && !incidental)
    return;
  enter({ action: state.action, proves: !incidental, repeats: false, pointing: kinds[event.type] === MOVES });
  if (event.type === "mousedown") goingDown = state.cause;
  if (kinds[event.type] === EDITS && pathOf(event)[0] !== field) noteChange();
}

/** @type {Record<string, string>} */
const kinds = Object.create(null);
for (const group of [PRESSES, EDITS, MOVES, FOCUS]) for (const type of group.split(" ")) kinds[type] = group;

export function listenForInput() {
  for (const type in kinds) listen(window, type, onInput, { capture: true, passive: true });
}

/** Begins an action on the element at the start of `path`. @param {string} manner @param {any[]} path */
export function beginAction(manner, path) {
  noteMutations(takeRecords(observer));
  // A shadow root that came with the page's HTML was never attached by a script.
  for (let at = 0; at < path.length; at += 1) if (path[at].nodeType === 11) observe(observer, path[at], WATCHED);
  state.action += 1;
  state.manner = manner;
  state.changed = state.requested = false;
  state.cause = UNKNOWN;
  field = manner === "text" && path[0].nodeType === 1 ? path[0] : null;
  attributes = [];
  actedOn = path[0].nodeType === 1 ? path[0] : null;
  changedElsewhere = false;
}

/** Whether the page has made something of the latest action, so that doing it again might do that twice. */
export function hasReacted() {
  noteMutations(takeRecords(observer));
  for (const id in pending) {
    const { kind, cause } = pending[id];
    if (kind !== "task" && cause.proves && cause.action === state.action) return true;
  }
  return changedElsewhere || state.requested;
}

/** Forgets the mutations that the agent has just made. */
export function discardMutations() {
  noteGrowth(takeRecords(observer));
}

/** Whether the latest action has changed the page. */
export function hasChanged() {
  noteMutations(takeRecords(observer));
  for (let at = 0; at < attributes.length; at += 1) {
    const { element, name, old } = attributes[at];
    const value = element.getAttribute(name);
    if (name === "class" || name === "style" ? (value ?? "") !== (old ?? "") : value !== old) return true;
  }
  return state.changed;
}
