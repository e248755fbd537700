// Tells the changes that an action caused from those that the page makes anyway.

import {
  NativeEvent,
  beforeCalls,
  dispatch,
  hookMethod,
  hookProperty,
  listen,
  now,
  observe,
  pathOf,
  takeRecords,
  weakGet,
  weakSet,
} from "./builtins.js";
import { OWED_FOR, UNKNOWN, currentCause, isOfLatestAction, pending, reportChange, runFor, state } from "./causes.js";

const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
  attributeOldValue: true,
  characterDataOldValue: true,
};
const PRESSES = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "dragstart",
  "dragenter",
  "dragover",
  "drop",
  "dragend",
];
const EDITS = ["input", "change", "reset", "toggle"];
const MOVES = [
  "pointerover",
  "pointerout",
  "pointerenter",
  "pointerleave",
  "pointermove",
  "mouseover",
  "mouseout",
  "mouseenter",
  "mouseleave",
  "mousemove",
];
const FOCUS = ["focus", "blur", "focusin", "focusout"];
const DRAWING = ["clearRect", "fillRect", "strokeRect", "drawImage", "putImageData", "stroke", "fill", "fillText"];
/** The tag of the panel that a teacher sees, which is no part of the page. */
const PANEL = "teachreplay-panel";
/** How long a timer is waited for that Enter has set in a field. A longer one is more likely that of a toast. */
const OWED_FOR_ENTER = 1500;
/** How much later than the typing its timer may have been set, as by a framework that renders first. */
const TYPING_SLACK = 250;
const MOST_ATTRIBUTES = 200;
const BUTTONS = "a, button, [role=button], input[type=button], input[type=submit]";
const { ELEMENT_NODE, TEXT_NODE, DOCUMENT_FRAGMENT_NODE: SHADOW_ROOT_NODE } = Node;

/** The element that is being typed into: what happens inside it is no reaction of the page's. @type {Node | null} */
let field = null;
/** The element that was typed into last. @type {Node | null} */
let lastField = null;
/** Whether the latest action is a click on a button or a link. */
let isButtonClicked = false;
/** Attributes as they were before the action. One that is set and unset again, as on a press, is no change.
 * @type {{ element: Element, name: string, old: string | null }[]}
 */
let attributes = [];
/** The element of the latest action. @type {Node | null} */
let actedOn = null;
/** Whether that action has changed more than its element, which may merely show that it is pressed. */
let changedElsewhere = false;

/** Whether a change that is made now is an effect of the latest action. */
function isActionsDoing() {
  if (state.cause === UNKNOWN && state.action === 0) state.changesByItself ||= document.readyState === "complete";
  return isOfLatestAction(currentCause());
}

/** Tells the agent of a node that a drag has changed. It judges later whether the change has lasted. @param {unknown} node */
function reportTouch(node) {
  if (state.actionKind === "drag" && node) dispatch(node, new NativeEvent(`${CHANNEL}-touched`, { composed: true }));
}

/** @param {unknown} [node] What has changed, if that is known. */
function noteChange(node) {
  if (!state.cause.repeats) state.changedAt = now();
  state.cause.onChange?.();
  if (isActionsDoing()) {
    state.changed = true;
    reportTouch(node);
  }
  reportChange();
}

let version = 0;

/** @param {MutationRecord[]} records */
function noteGrowth(records) {
  for (let at = 0; at < records.length; at += 1) {
    const added = records[at].addedNodes;
    if (added.length > 1 || added[0]?.nodeType === ELEMENT_NODE) {
      version += 1;
      return;
    }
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
    added.length === 1 &&
    removed.length === 1 &&
    added[0].nodeType === TEXT_NODE &&
    added[0].nodeValue === removed[0].nodeValue
  );
}

/** Keeps the value that an attribute had before the action. @type {(element: Element, name: string, old: string | null) => void} */
function rememberAttribute(element, name, old) {
  for (let at = 0; at < attributes.length; at += 1) {
    if (attributes[at].element === element && attributes[at].name === name) return;
  }
  attributes[attributes.length] = { element, name, old };
}

/** Takes in a mutation that the latest action caused. @param {MutationRecord} record */
function noteEffect(record) {
  const { type, target, attributeName, oldValue } = record;
  changedElsewhere ||= !actedOn?.contains(target) && attributeName !== "class";
  if (state.changed || (field?.contains(target) && attributeName !== "aria-expanded")) return;
  if (attributeName && attributes.length < MOST_ATTRIBUTES) {
    rememberAttribute(/** @type {Element} */ (target), attributeName, oldValue);
  } else {
    state.changed = type === "characterData" ? oldValue !== target.nodeValue : !isSameText(record);
  }
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (records.length === 0) return;
  noteGrowth(records);
  if (!state.cause.repeats) state.changedAt = now();
  state.cause.onChange?.();
  if (isActionsDoing()) {
    for (let at = 0; at < records.length; at += 1) {
      if (state.changed && changedElsewhere && state.actionKind !== "drag") break;
      reportTouch(records[at].target);
      noteEffect(records[at]);
    }
  }
  reportChange();
}

const observer = new MutationObserver(noteMutations);
export function observeDocument() {
  version += 1;
  observe(observer, document, WATCHED);
}
observeDocument();

/** The shadow roots that scripts have made, which are observed from the start. */
const attached = new WeakMap();
/** @param {ShadowRoot} root */
export const wasAttached = (root) => weakGet(attached, root) === true;

hookMethod(Element.prototype, "attachShadow", (call) => {
  const root = call();
  version += 1;
  observe(observer, root, WATCHED);
  weakSet(attached, root, true);
  return root;
});

/** @type {(owner: object, names: string[]) => void} */
export function watchSetters(owner, names) {
  for (const name of names) {
    hookProperty(owner, name, "set", (call, self) => {
      const old = self[name];
      call();
      if (self[name] !== old && self !== field) noteChange(self);
    });
  }
}

// These change what a person sees without changing the document.
watchSetters(HTMLInputElement.prototype, ["value", "checked"]);
watchSetters(HTMLTextAreaElement.prototype, ["value"]);
watchSetters(HTMLSelectElement.prototype, ["value", "selectedIndex"]);
for (const name of DRAWING) {
  hookMethod(CanvasRenderingContext2D.prototype, name, (call, self) => {
    noteChange(self?.canvas);
    return call();
  });
}
beforeCalls(HTMLMediaElement.prototype, ["play", "pause"], noteChange);
beforeCalls(Element.prototype, ["scrollIntoView", "scrollTo", "scrollBy", "requestFullscreen"], noteChange);
beforeCalls(window, ["scrollTo", "scrollBy", "print"], noteChange);

/** Set while a script moves the focus, which is then a part of whatever that script is doing. */
let scripted = 0;
/** @type {unknown} */
let mouseDownCause;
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

/** For each type of input event, the list that it is in. @type {Record<string, string[]>} */
const groups = Object.create(null);
for (const group of [PRESSES, EDITS, MOVES, FOCUS]) {
  for (const type of group) groups[type] = group;
}

/** What the pointer, the focus or a held key does on the way to a click or a drop is not what that did. @param {any} event */
function isOnTheWay({ type, buttons }) {
  const { actionKind } = state;
  const isPull = actionKind === "drag" && buttons !== 0 && (type === "pointermove" || type === "mousemove");
  if (groups[type] === MOVES) return actionKind !== "hover" && !isPull;
  const isKey = type === "keydown" || type === "keyup";
  return (groups[type] === FOCUS || isKey) && (actionKind === "click" || actionKind === "drag");
}

/** Whether an event is a part of giving a field its value. Enter and shortcuts are commands. @param {any} event */
function isTyping({ type, key, ctrlKey, metaKey }) {
  if (state.actionKind !== "text" && state.actionKind !== "keys") return false;
  if (key === undefined) return type === "input" || type === "beforeinput" || type === "change";
  return key === "Backspace" || key === "Delete" || (key.length === 1 && !ctrlKey && !metaKey);
}

/** Until when the timers are waited for that an event sets, if they are. @param {any} event */
function owedUntil(event) {
  if (isTyping(event)) return now() + OWED_FOR + TYPING_SLACK;
  const isEnterInField = event.key === "Enter" && pathOf(event)[0] instanceof NativeInput;
  return isEnterInField ? now() + OWED_FOR_ENTER + TYPING_SLACK : undefined;
}

/** Makes the latest action the cause of the page's listeners for an input event. @param {Event} event */
function onInput(event) {
  if (state.action === 0 || scripted > 0 || /** @type {Element} */ (event.target).localName === PANEL) return;
  const group = groups[event.type];
  const hasCause = state.cause !== UNKNOWN;
  // Only the focus that a button's going down moves is the browser's own; a script moves it by removing an element too.
  if (group === FOCUS && isOfLatestAction() && state.cause !== mouseDownCause) return;
  // An event that a script sends is a part of that script's work.
  if (hasCause && !event.isTrusted) return;
  const onTheWay = isOnTheWay(event);
  const isOtherWork = hasCause && state.cause.action !== state.action;
  const bringsFiles = group === EDITS && pathOf(event)[0].type === "file";
  if (isOtherWork && group !== PRESSES && !onTheWay && !bringsFiles) return;
  if (isTyping(event)) state.typedAt = now();
  const pointing = group === MOVES;
  runFor({ action: state.action, countsAsEffect: !onTheWay, repeats: false, pointing, owedUntil: owedUntil(event) });
  if (event.type === "mousedown") mouseDownCause = state.cause;
  if (group === EDITS && pathOf(event)[0] !== field && !isLeftForButton(event)) noteChange(pathOf(event)[0]);
}

/** A field that was typed into tells of that once more when it is left. That is no answer of a button. @param {Event} event */
function isLeftForButton(event) {
  return event.type === "change" && isButtonClicked && pathOf(event)[0] === lastField;
}

/** Makes the latest action the cause of what the page does with the files of a chooser. */
function onFilesChosen() {
  if (state.action > 0) runFor({ action: state.action, countsAsEffect: true, repeats: false });
}

// The events of a file input that is made on the fly, and is in no document, never reach the window.
const NativeInput = HTMLInputElement;
/** @type {(call: () => unknown, self: unknown) => unknown} */
function followChooser(call, self) {
  if (self instanceof NativeInput && !self.isConnected) {
    listen(self, "input", onFilesChosen, true);
    listen(self, "change", onFilesChosen, true);
  }
  return call();
}
hookMethod(HTMLElement.prototype, "click", followChooser);
hookMethod(HTMLInputElement.prototype, "showPicker", followChooser);

export function listenForInput() {
  for (const type in groups) listen(window, type, onInput, { capture: true, passive: true });
}

/** @param {ShadowRoot} root */
function watchShadowRoot(root) {
  // One that came with the page's HTML was never attached by a script.
  observe(observer, root, WATCHED);
  // When the focus or the pointer moves within a shadow root, the window hears nothing of it.
  for (const type in groups) {
    if (groups[type] === FOCUS || groups[type] === MOVES) listen(root, type, onInput, { capture: true, passive: true });
  }
}

/** Begins an action on the element at the start of `path`. @param {string} actionKind @param {any[]} path */
export function beginAction(actionKind, path) {
  noteMutations(takeRecords(observer));
  for (let at = 0; at < path.length; at += 1) if (path[at].nodeType === SHADOW_ROOT_NODE) watchShadowRoot(path[at]);
  state.action += 1;
  state.actionKind = actionKind;
  state.changed = false;
  state.requested = false;
  state.cause = UNKNOWN;
  field = actionKind === "text" && path[0].nodeType === ELEMENT_NODE ? path[0] : null;
  lastField = field ?? lastField;
  isButtonClicked = actionKind === "click" && path[0] !== lastField && !!path[0].closest?.(BUTTONS);
  attributes = [];
  actedOn = path[0].nodeType === ELEMENT_NODE ? path[0] : null;
  changedElsewhere = false;
}

/** Whether the page has made something of the latest action, so that doing it again might do that twice. */
export function hasReacted() {
  noteMutations(takeRecords(observer));
  for (const id in pending) {
    const { kind, cause } = pending[id];
    if (kind !== "task" && cause.countsAsEffect && cause.action === state.action) return true;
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
