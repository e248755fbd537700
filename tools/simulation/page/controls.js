// The controls that a record can have. Each stores what is done to it under the code of the record that it shows then.

import { create, data, identities, settings, store } from "./app.js";
import { checked } from "./gestures.js";

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(code: string) => void} [show] Makes it show the state of this record.
 */

/** @type {(element: EventTarget) => string} */
const codeOf = (element) => identities.get(element) ?? "";

/** @type {Record<string, number>} */
const counts = {};

/** Stores how often the event came, so that an action that was sent twice shows.
 * @type {(element: HTMLElement, type: string, what: string) => Control}
 */
function counting(element, type, what) {
  element.addEventListener(type, (event) => {
    if (type === "contextmenu") event.preventDefault();
    if (type === "auxclick" && /** @type {MouseEvent} */ (event).button !== 1) return;
    const code = codeOf(element);
    counts[code] = (counts[code] ?? 0) + 1;
    const value = `${what}: ${counts[code]}`;
    store(code, event instanceof MouseEvent ? checked(event, value) : value);
  });
  return { element };
}

/** @type {(element: HTMLInputElement | HTMLSelectElement, initial: string) => Control} */
function holding(element, initial) {
  element.oninput = () => store(codeOf(element), element.value);
  return { element, show: (code) => (element.value = data[code] ?? initial) };
}

const BOX = "display: inline-block; width: 90px; height: 24px; border: 1px solid";
let dragged = "";

/** @param {string} role */
function draggable(role) {
  const element = create("span", { role, draggable: settings.native_drag, style: `${BOX}; user-select: none` });
  element.addEventListener(settings.native_drag ? "dragstart" : "pointerdown", () => (dragged = codeOf(element)));
  return element;
}
for (const type of ["pointerup", "dragend"]) addEventListener(type, () => (dragged = ""));
if (!settings.native_drag) addEventListener("pointercancel", () => (dragged = ""));

/** @param {(code: string, event: MouseEvent) => void} dropped */
function dropZone(dropped) {
  const element = create("span", { role: "group", style: BOX });
  element.ondragover = (event) => event.preventDefault();
  element.addEventListener(settings.native_drag ? "drop" : "pointerup", (event) => {
    if (dragged) dropped(codeOf(element), event);
  });
  return element;
}

/** The other ends of a drag. They stand outside the records. */
export function dragEnds() {
  const parcel = draggable("img");
  parcel.ariaLabel = "Parcel";
  identities.set(parcel, "parcel");
  const tray = dropZone((_, event) => store(dragged, checked(event, "moved")));
  tray.ariaLabel = "Tray";
  identities.set(tray, "tray");
  return [parcel, tray];
}

/** @type {Record<string, () => Control>} */
export const controls = {
  button: () => counting(create("button", { style: BOX }), "click", "clicks"),
  opener: () => counting(create("button", { style: BOX }), "dblclick", "double clicks"),
  menu: () => counting(create("button", { style: BOX }), "contextmenu", "menus"),
  closer: () => counting(create("button", { style: BOX }), "auxclick", "middle clicks"),
  command: () => counting(create("input"), "keydown", "keys"),
  field: () => holding(create("input"), ""),
  list: () => holding(create("select", {}, new Option("Low"), new Option("High")), "Low"),
  handle: () => ({ element: draggable("button") }),
  slot: () => ({ element: dropZone((code, event) => store(code, checked(event, "filled"))) }),
  checkbox() {
    const element = create("input", { type: "checkbox" });
    element.oninput = () => store(codeOf(element), element.checked ? "checked" : "unchecked");
    return { element, show: (code) => (element.checked = data[code] === "checked") };
  },
  hint() {
    const element = create("button", { style: BOX });
    // Only the first counts, since the page may later move another record under the resting pointer.
    element.onpointerover = () => {
      if (Object.keys(data).length === 0) store(codeOf(element), "hovered first");
    };
    return { element };
  },
  code() {
    const element = create("span", { role: "note" });
    return { element, show: (code) => (element.textContent = code) };
  },
};
