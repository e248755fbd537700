// Follows files that come through a chooser or a drop, to tell whether the page takes them.

import { clearCache, holds } from "../dom.js";
import { isSame } from "../identity.js";
import { askHooks } from "../messages.js";
import { elementToActOn, markStart, noteFileInput } from "./action.js";
import { aimAt } from "./aim.js";
import { setGuard } from "./guard.js";

/**
 * @typedef {object} FileDrag
 * @property {(path: EventTarget[]) => boolean} isOnZone
 * @property {{ event: Event, path: EventTarget[] }} [over] The latest `dragenter` or `dragover`.
 * @property {number} [readsBefore] How often the page had asked a drag for its files when the drop came.
 */

/** How far across a zone a bare point is looked for. */
const SHARES = [0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98];

/** @type {FileDrag | undefined} */
let drag;
let awaitsChooser = false;

/** @type {(target: EventTarget | undefined) => target is HTMLInputElement} */
const isFileInput = (target) => target instanceof HTMLInputElement && target.type === "file" && !target.disabled;

export function prepareChooser() {
  awaitsChooser = true;
}

/** @type {Runner.Calls["prepareFileDrop"]} */
export function prepareFileDrop({ handle }) {
  const zone = elementToActOn(handle);
  if (!zone) return "stale";
  const aim = aimAt(zone, { anyPart: true });
  if ("blocked" in aim) return aim;
  markStart("click", zone);
  // A zone may change its words while files are over it, so only its first event has to find it the same.
  let hasArrived = false;
  /** @param {EventTarget[]} path */
  const isOnZone = (path) => {
    // While files are over a zone, what is in it may take no pointer events.
    if (!path.includes(aim.surface)) return hasArrived && path[0] instanceof Element && holds(path[0], aim.surface);
    hasArrived ||= isSame(zone);
    return hasArrived;
  };
  drag = { isOnZone };
  setGuard({ kind: "drop", allows: isOnZone });
  return { ready: aim.point };
}

/** A point of `zone` that none of its children has, if there is one. @param {Element} zone */
function barePointOf(zone) {
  const { left, top, width, height } = zone.getBoundingClientRect();
  const children = [...zone.children].map((child) => child.getBoundingClientRect());
  const points = SHARES.map((share) => ({ x: left + width * share, y: top + height / 2 }));
  return points.find(
    ({ x, y }) => !children.some((it) => x >= it.left && x <= it.right && y >= it.top && y <= it.bottom),
  );
}

/** @type {Runner.Calls["checkFileDrag"]} */
export function checkFileDrag({ is_last }) {
  const over = drag?.over;
  const isOnZone = over !== undefined && drag?.isOnZone(over.path);
  // A zone that takes over from its child is left by that child, and may lose the files again with each move.
  const hasTakenOver = isOnZone && over.event.type === "dragenter" && over.path[0] instanceof Element;
  const barePoint = hasTakenOver && !is_last ? barePointOf(/** @type {Element} */ (over.path[0])) : undefined;
  if (barePoint) return { ready: barePoint };
  if (isOnZone && (over.event.defaultPrevented || isFileInput(over.path[0]))) return { ready: null };
  if (is_last) drag = undefined;
  return isOnZone ? { blocked: "ignores_files" } : "stale";
}

/** @type {Runner.Calls["endFileDrop"]} */
export function endFileDrop() {
  const { over, readsBefore } = drag ?? {};
  drag = undefined;
  if (readsBefore === undefined) return false;
  return isFileInput(over?.path[0]) || askHooks("fileReads") !== readsBefore;
}

/** The browser opens files whose drop nothing has cancelled. This cancels it behind the page's last listener.
 * @param {Event} drop
 */
function cancelAtEnd(drop) {
  /** @param {Event} event */
  const cancel = (event) => {
    if (event === drop && (event.cancelBubble || event.currentTarget === window)) event.preventDefault();
  };
  for (const target of drop.composedPath()) target.addEventListener("drop", cancel, { once: true });
}

/** @param {Event} event */
function onDrag(event) {
  if (!drag || !event.isTrusted) return;
  const path = event.composedPath();
  clearCache();
  drag.isOnZone(path);
  if (event.type !== "drop") drag.over = { event, path };
  if (event.type !== "drop") return;
  drag.readsBefore = askHooks("fileReads");
  if (!isFileInput(path[0])) cancelAtEnd(event);
}

/** An input that the page made on the fly sends no event here. Only what the page then does can show that it took them.
 * @param {Event} event
 */
function onInput(event) {
  const [input] = event.composedPath();
  if (!awaitsChooser || !event.isTrusted) return;
  awaitsChooser = false;
  if (!isFileInput(input)) return;
  markStart("text", input);
  noteFileInput(input);
}

export function listenForFiles() {
  for (const type of ["dragenter", "dragover", "drop"]) addEventListener(type, onDrag, true);
  addEventListener("input", onInput, true);
}
