// Watches a demonstration. It only listens: the page gets every event just as it would without it.
//
// Only trusted events count, and these listeners run before the page's own, so an element is described as it was
// when the teacher chose it.

import { checkedOf, isDisabled, isField } from "./describe.js";
import { ask, closest, forget, holds, parentOf, tell } from "./dom.js";
import { entered, hoversFor, mutated, renderedControls } from "./reveal.js";
import { isEditor, roleOf } from "./roles.js";
import { controlAt, isSecret, screen, sight } from "./sight.js";
import { textOf } from "./visibility.js";

/** A press that ends further away than this many pixels is a drag. */
const DRAG_DISTANCE = 12;
/** How long after a change the page's text is sent. */
const SCREEN_DELAY = 40;
const TICKS = "input[type=checkbox],input[type=radio]";
const PICKERS =
  "select,input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color],[type=range],[type=file])";
const DROP_ZONES = "[aria-label],[aria-labelledby],[role],section,ul,ol,li,td,[ondrop]";

/** @typedef {ReturnType<typeof sight>} Sighting */

/** @type {{ element: Element, control: boolean, sighting: Sighting, hovers: Sighting[], x: number, y: number, checked?: boolean, source: Element, sourceSighting: Sighting } | undefined} */
let press;
/** The last element that was pressed, for the double click that may follow. @type {Sighting | undefined} */
let lastPressed;
/** A click into a field, which is a step only if it opens what is clicked next. @type {{ sighting: Sighting, controls: Set<Element> } | undefined} */
let fieldClick;
/** The field or list that is being changed. @type {{ element: Element, sighting: Sighting, value?: string } | undefined} */
let editing;
/** What is told once the page has had its say, and at the latest before the next step. @type {(() => void) | undefined} */
let deferred;
let changes = 0;
let screenTimer = 0;
let screenIsStale = true;
/** How many events that the page's own script made are on their way. */
let forged = 0;
let lastClickTrusted = false;

function sendScreen() {
  clearTimeout(screenTimer);
  screenTimer = 0;
  if (screenIsStale) tell("shown", screen());
  screenIsStale = false;
}

/** @type {(gesture: unknown, sighting?: Sighting) => void} */
const did = (gesture, sighting) => tell("did", { gesture, sighting });

/** Tells what was held back, and what the page shows before the next step changes it. */
export function flushRecording() {
  const held = deferred;
  deferred = undefined;
  held?.();
  sendScreen();
}

/** @param {() => void} action */
function defer(action) {
  deferred = action;
  setTimeout(() => deferred === action && (forget(), flushRecording()));
}

/** @type {(element: Element) => string} */
const valueOf = (element) =>
  isField(element) ? element.value : /** @type {HTMLElement} */ (element).innerText.replace(/\n+$/, "");

/** @param {Element} element */
function edit(element) {
  if (editing?.element !== element) editing = { element, sighting: sight(element) };
  fieldClick = undefined;
  return editing;
}

/** @param {Element} field */
function filled(field) {
  const current = edit(field);
  const send = () => {
    if (current.value !== valueOf(field)) did({ fill: (current.value = valueOf(field)) }, current.sighting);
  };
  send();
  // A mask rewrites the value after this event. A field that empties itself has taken it.
  defer(() => field.isConnected && valueOf(field) !== "" && send());
}

/** @type {(event: PointerEvent, node: Element) => void} */
function onPress(event, node) {
  if (event.button !== 0) return;
  const control = controlAt(node);
  const element = control ?? closest(node, (up) => textOf(up, 40) !== "" || roleOf(up) === "img") ?? node;
  const source = closest(node, (up) => up.matches("[draggable=true],li,tr,[role=listitem],[role=option]")) ?? element;
  const sighting = sight(element);
  if (fieldClick && control && !fieldClick.controls.has(control)) did("click", fieldClick.sighting);
  const hovers = hoversFor(element).map((hovered) => sight(controlAt(hovered) ?? hovered));
  const checked = checkedOf(element, roleOf(element));
  press = {
    element,
    control: Boolean(control),
    sighting,
    hovers,
    x: event.clientX,
    y: event.clientY,
    checked,
    source,
    sourceSighting: source === element ? sighting : sight(source),
  };
  [fieldClick, editing, lastPressed] = [undefined, undefined, sighting];
}

/** @type {(event: MouseEvent) => void} */
function onDrop(event) {
  if (!press) return;
  const { source, sourceSighting } = press;
  const under = document
    .elementsFromPoint(event.clientX, event.clientY)
    .find((each) => !holds(source, each) && getComputedStyle(each).position !== "fixed");
  const zone = under && (closest(under, (up) => up.matches(DROP_ZONES)) ?? under);
  press = undefined;
  if (zone && !zone.matches("html,body")) did({ drag: sight(zone) }, sourceSighting);
}

/** @param {PointerEvent} event */
function onRelease(event) {
  if (!press || event.button !== 0) return;
  const { element, control, sighting, hovers, checked, x, y } = press;
  const typedInto = isField(element) || isEditor(element);
  const stayed =
    Math.hypot(event.clientX - x, event.clientY - y) < DRAG_DISTANCE ||
    (control &&
      element === controlAt(/** @type {Element} */ (event.composedPath()[0])) &&
      !element.matches("[role=option]"));
  if (!stayed && !typedInto && getSelection()?.isCollapsed !== false) return onDrop(event);
  press = undefined;
  if (!stayed || isDisabled(element)) return;
  for (const hover of hovers) did("hover", hover);
  const role = roleOf(element);
  if (element.matches(`${TICKS},${PICKERS}`)) editing = { element, sighting };
  else if (typedInto) fieldClick = { sighting, controls: renderedControls() };
  else if (["checkbox", "switch", "radio", "menuitemcheckbox"].includes(role))
    did({ check: role === "radio" || !checked }, sighting);
  else if (
    control ||
    getComputedStyle(element).cursor === "pointer" ||
    closest(element, (up) => up.hasAttribute("onclick"))
  )
    did("click", sighting);
  else {
    // A click on plain text is a step only if the page makes something of it.
    const before = changes;
    defer(() => changes > before && !element.matches("html,body") && did("click", sighting));
  }
}

/** @type {(event: KeyboardEvent, node: Element) => void} */
function onKey(event, node) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (
    event.isComposing ||
    ["Shift", "Control", "Alt", "Meta", "Tab", "CapsLock", "Dead", "Process", "Unidentified", "AltGraph", ""].includes(
      key,
    )
  )
    return;
  const chord = ctrlKey || metaKey || (altKey && !isField(node));
  const held = [
    ctrlKey && "Control",
    altKey && "Alt",
    metaKey && "Meta",
    shiftKey && (chord || key.length > 1) && "Shift",
  ];
  const keys = [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
  const field = isField(node) ? node : closest(node, isEditor);
  const control = field ?? controlAt(node);
  const sighting = control && (editing?.element === control ? editing.sighting : sight(control));
  if (node.matches(`${TICKS},${PICKERS}`) && !(key === "Enter" && node.matches("input"))) return void edit(node);
  if (field) {
    const lists = roleOf(field) === "combobox" && /^Arrow(Up|Down)$/.test(key);
    const edits =
      /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i.test(key) || event.getModifierState("AltGraph");
    if (key === "Enter" && !chord && field.localName !== "input") {
      // It is a new line, unless the page takes it to send the text.
      const before = valueOf(field);
      return defer(
        () => before !== "" && valueOf(field).trim() === "" && ((editing = undefined), did({ press: keys }, sighting)),
      );
    }
    if (!(key === "Enter" || key === "Escape" || /^F\d+$/.test(key) || lists || (chord && !edits))) return;
  } else if (
    control &&
    ["button", "link"].includes(roleOf(control)) &&
    (keys === "Enter" || (keys === "Space" && roleOf(control) === "button"))
  ) {
    return did("click", sighting);
  }
  editing = undefined;
  if (field || control) return did({ press: keys }, sighting);
  // With nothing in focus, a key is a step only if the page makes something of it.
  const before = changes;
  defer(() => (changes > before || event.defaultPrevented) && did({ press: keys }));
}

/** @type {(event: Event, node: Element) => void} */
function onChange(event, node) {
  if (node instanceof HTMLSelectElement)
    did({ select: [...node.selectedOptions].map((option) => option.label) }, edit(node).sighting);
  else if (!(node instanceof HTMLInputElement)) return;
  else if (node.type === "file") did({ upload: [...(node.files ?? [])].map((file) => file.name) }, edit(node).sighting);
  else if (node.matches(PICKERS)) filled(node);
  else if (node.matches(TICKS) && event.isTrusted && lastClickTrusted)
    did({ check: node.checked }, edit(node).sighting);
}

/** @type {Record<string, (event: any, node: Element) => void>} */
const LISTENERS = {
  pointerover: (_, node) => entered(node),
  pointerdown: onPress,
  pointerup: onRelease,
  drop: onDrop,
  keydown: onKey,
  change: onChange,
  focusin: (_, node) => void (isField(node) && isSecret(node)),
  dblclick: (_, node) =>
    void (lastPressed && !isField(node) && !node.matches(TICKS) && did("double_click", lastPressed)),
  beforeinput: (_, node) =>
    void ((isField(node) || closest(node, isEditor)) && (typing = edit(closest(node, isEditor) ?? node).element)),
  input(_, node) {
    const field = isField(node) ? node : closest(node, isEditor);
    // A script can make a trusted `input` event, but not the `beforeinput` ahead of it.
    if (field && !field.matches(PICKERS) && (typing === field || field.matches(":autofill"))) filled(field);
    typing = undefined;
  },
  // An editor that handles typing itself sends no `input`.
  keyup: (_, node) => void (typing && isEditor(typing) && holds(typing, node) && filled(typing)),
  click(event, node) {
    lastClickTrusted = event.isTrusted;
    if (!event.isTrusted && node.matches("input[type=file]") && lastPressed && navigator.userActivation.isActive)
      did("chooser", lastPressed);
  },
};
/** @type {Element | undefined} */
let typing;

/** Begins to record this document. */
export function record() {
  ask("recording");
  addEventListener(
    `${CHANNEL}-forged`,
    (event) => (forged += /** @type {CustomEvent<boolean>} */ (event).detail ? 1 : -1),
  );
  for (const [type, listener] of Object.entries(LISTENERS)) {
    const hear = (/** @type {Event} */ event) => {
      const [first] = event.composedPath();
      const node = first instanceof Element ? first : first instanceof Node ? parentOf(first) : null;
      // Automation tools choose options and dates by a `change` from a world of their own.
      if (!node || !(event.isTrusted || type === "click" || (type === "change" && !forged))) return;
      forget();
      if (["pointerdown", "keydown", "change", "beforeinput"].includes(type)) flushRecording();
      if (type === "dblclick") deferred = undefined;
      listener(event, node);
    };
    addEventListener(type, hear, { capture: true, passive: true });
  }
  recording = true;
  watchDocument();
  addEventListener("load", changed);
  addEventListener("popstate", changed);
}

let recording = false;

function changed() {
  changes += 1;
  screenIsStale = true;
  screenTimer ||= setTimeout(() => (forget(), sendScreen()), SCREEN_DELAY);
}

/** Follows the changes of this window's present document, if it is being recorded. */
export function watchDocument() {
  const all = { subtree: true, childList: true, attributes: true, characterData: true };
  if (recording) new MutationObserver(() => (forget(), mutated(), changed())).observe(document, all);
}
