// Keeps snapshots of the document for a trace. They stay here until the document is left or the case turns out red, so
// most of a passing case's are never sent.

import { roots } from "../dom.js";
import { send } from "../messages.js";
import { stopWatching, takeChanges } from "./changes.js";
import { takeStates } from "./states.js";

/** @type {Pick<Runner.DocumentHistory, "frame" | "document" | "snapshots"> | undefined} */
let unsent;
let documentNumber = 0;

/** @param {Runner.Moment} moment */
export function takeSnapshot(moment) {
  try {
    // A page that comes back from the browser's history is a new document to the runner.
    if (moment.document !== documentNumber) forgetSnapshots();
    documentNumber = moment.document;
    if (!unsent) listenForLeaving();
    unsent ??= { frame: moment.frame, document: moment.document, snapshots: [] };
    const about = { moment: moment.number, url: location.href, base: document.baseURI };
    unsent.snapshots.push({ ...about, ...takeChanges(), states: takeStates(moment) });
  } catch {
    // The call that brought the moment matters more than its snapshot.
    stopWatching();
  }
}

/** What a tab's document sends as it is hidden may be lost, so it does not wait for that. */
function listenForLeaving() {
  window.navigation?.addEventListener("navigate", onNavigate);
  addEventListener("pagehide", sendSnapshots, true);
}

/** @param {NavigateEvent} event */
function onNavigate(event) {
  if (!event.destination.sameDocument) sendSnapshots();
}

export function sendSnapshots() {
  if (!unsent) return;
  send({ snapshots: { ...unsent, inserted_styles: insertedStyles(), adopted_styles: adoptedStyles() } });
  unsent = undefined;
}

/** The case has ended, and nobody has asked. */
export function forgetSnapshots() {
  unsent = undefined;
  stopWatching();
}

/** @type {(sheet: CSSStyleSheet | null) => string} */
const rulesOf = (sheet) =>
  Array.from(sheet?.cssRules ?? [], (rule) => rule.cssText)
    .join("\n")
    .toWellFormed();

function insertedStyles() {
  const empty = /** @type {NodeListOf<HTMLStyleElement>} */ (document.querySelectorAll("style:empty"));
  return Array.from(empty, (style) => rulesOf(style.sheet));
}

function adoptedStyles() {
  /** @type {Map<string, Runner.AdoptedStyles>} */
  const byTag = new Map();
  for (const root of roots()) {
    const tag = root instanceof ShadowRoot ? root.host.localName : "";
    if (byTag.has(tag) || root.adoptedStyleSheets.length === 0) continue;
    byTag.set(tag, { tag, css: root.adoptedStyleSheets.map(rulesOf).join("\n") });
  }
  return [...byTag.values()];
}

/** @type {Runner.Calls["readAsset"]} */
export async function readAsset({ url, may_fetch }) {
  try {
    const response = await fetch(
      url,
      may_fetch ? { cache: "force-cache" } : { cache: "only-if-cached", mode: "same-origin" },
    );
    if (!response.ok) return null;
    const reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    await new Promise((resolve) => (reader.onloadend = resolve));
    return `${reader.result}`.split(",").at(-1);
  } catch {
    return null;
  }
}
