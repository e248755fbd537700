// Shows a snapshot in a frame, and those of its own frames in theirs.

import { FOCUSED, HOVERED, takeOffline } from "./offline.js";
import { rebuild, rootsOf, unlessRefused } from "./rebuild.js";

/**
 * @typedef {object} Shown
 * @property {string} url
 * @property {(Document | ShadowRoot)[]} roots Of all frames.
 * @property {{ element: Element, label: string, kind: "target" | "near-miss" }[]} marks
 */

const MAX_FRAME_DEPTH = 8;
/** A style sheet that the browser ignores never says that it has loaded. */
const IMPORT_TIMEOUT_MS = 1000;

/** Gives `undefined` if the trace has no such snapshot. `frame` must be in a document.
 * @type {(frame: HTMLIFrameElement, trace: Results.Trace, moment: Results.Moment, depth?: number) => Promise<Shown | undefined>}
 */
export async function showIn(frame, trace, moment, depth = 0) {
  const rebuilt = rebuild(trace, moment);
  if (!rebuilt || depth > MAX_FRAME_DEPTH) return undefined;
  takeOffline(trace, rebuilt);
  const page = await emptyPageIn(frame, rebuilt.page.compatMode === "BackCompat");
  if (!page) return undefined;
  const importing = [...rebuilt.page.querySelectorAll("style")].filter((style) =>
    style.textContent.includes("@import"),
  );
  const imports = importing.map((style) => new Promise((resolve) => style.addEventListener("load", resolve)));
  page.documentElement.replaceWith(page.adoptNode(rebuilt.page.documentElement));
  await Promise.race([Promise.all(imports), new Promise((resolve) => setTimeout(resolve, IMPORT_TIMEOUT_MS))]);

  /** @type {Shown} */
  const shown = { url: rebuilt.snapshot.url, roots: rootsOf(page), marks: [] };
  for (const { element, state } of rebuilt.states) {
    unlessRefused(() => restore(element, state));
    // A failure that names no candidates is about its target itself, as when that is disabled.
    const isTarget = state.is_target || (state.near_miss && !trace.case.failure?.candidates.length);
    if (!moment.has_target) continue;
    if (isTarget) shown.marks.push({ element, label: "target", kind: "target" });
    else if (state.near_miss) shown.marks.push({ element, label: `${state.near_miss}`, kind: "near-miss" });
  }
  for (const { element, state } of rebuilt.states) {
    if (!state.frame || element.localName !== "iframe") continue;
    const inner = { ...moment, frame: state.frame };
    const inside = await showIn(/** @type {HTMLIFrameElement} */ (element), trace, inner, depth + 1);
    shown.roots.push(...(inside?.roots ?? []));
    shown.marks.push(...(inside?.marks ?? []));
  }
  // Pictures and fonts change how far there is to scroll.
  await Promise.allSettled([page.fonts.ready, ...Array.from(page.images, decoded)]);
  for (const { element, state } of rebuilt.states) {
    if (state.scroll) element.scrollTo(state.scroll[0], state.scroll[1]);
  }
  return shown;
}

/** @param {HTMLImageElement} image */
function decoded(image) {
  image.loading = "eager";
  return image.decode();
}

/** The viewer may reach into it, but no script runs there.
 * @type {(frame: HTMLIFrameElement, inQuirksMode: boolean) => Promise<Document | null>}
 */
async function emptyPageIn(frame, inQuirksMode) {
  frame.setAttribute("sandbox", "allow-same-origin");
  frame.removeAttribute("loading");
  await new Promise((resolve) => {
    frame.addEventListener("load", resolve, { once: true });
    frame.srcdoc = "";
  });
  // A `srcdoc` is never in quirks mode.
  const page = frame.contentDocument;
  page?.open();
  page?.write(inQuirksMode ? "<html>" : "<!doctype html><html>");
  page?.close();
  return page;
}

/** @type {(element: Element, state: Runner.ElementState) => void} */
function restore(element, { value, checked, selected, is_focused, is_hovered, is_on_top }) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (typeof value === "string" && field.type === "file") {
    const chosen = new DataTransfer();
    for (const name of value.split("\n")) chosen.items.add(new File([], name));
    field.files = chosen.files;
  } else if (typeof value === "string") {
    field.value = value;
  }
  if (typeof checked === "boolean") field.checked = checked;
  if (selected) {
    for (const option of /** @type {HTMLSelectElement} */ (element).options) {
      option.selected = selected.includes(option.index);
    }
  }
  if (is_focused) element.setAttribute(FOCUSED, "");
  if (is_hovered) for (const up of upFrom(element)) up.setAttribute(HOVERED, "");
  if (is_on_top && element.localName === "dialog" && element.hasAttribute("open")) {
    element.removeAttribute("open");
    /** @type {HTMLDialogElement} */ (element).showModal();
  } else if (is_on_top) {
    field.showPopover();
  }
}

/** An element, then each one around it in its document. @type {(element: Element) => Element[]} */
export function upFrom(element) {
  const parent = element.parentElement ?? /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  return parent ? [element, ...upFrom(parent)] : [element];
}
