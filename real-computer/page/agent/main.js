// The agent's entry: the calls that the runner makes in each frame's isolated world.

import {
  begin,
  blur,
  choose,
  dropPoint,
  fileInput,
  hasSlipped,
  keys,
  point,
  reach,
  text,
  through,
  undoChoice,
} from "./act.js";
import { ask, forget } from "./dom.js";
import { inject } from "./drift.js";
import { isDragging, keepListening, release, stopUnless } from "./guard.js";
import { hints } from "./hints.js";
import { look } from "./look.js";
import { pose, unpose } from "./picture.js";
import { flushRecording, record, watchDocument } from "./record.js";
import { bySelector, screen } from "./sight.js";
import { frameIds } from "./search.js";
import { clearClipboard, empty, emptyIfStill, leave, restoreStorage, saveStorage } from "./storage.js";

/** @type {(id: string, frame: Element) => void} */
const nameFrame = (id, frame) => void frameIds.set(frame, id);

/** @type {Record<string, Function>} */
const CALLS = {
  begin,
  blur,
  choose,
  clearClipboard,
  dropPoint,
  fileInput,
  hasSlipped,
  hints,
  stopUnless,
  inject,
  keys,
  look,
  nameFrame,
  point,
  pose,
  reach,
  release,
  text,
  through,
  undoChoice,
  unpose,
  isDragging,
  empty,
  emptyIfStill,
  leave,
  restoreStorage,
  saveStorage,
  record,
  flushRecording,
  screen,
  bySelector,
  renew,
};

let adopted = document;

/** A popup or frame keeps the window of its first, blank document for the next one, and no script is run anew. */
function renew() {
  if (adopted === document) return;
  adopted = document;
  // The browser skips the capturing phase in a document that has seen no listener for it.
  document.addEventListener(CHANNEL, () => {}, true);
  ask("renew");
  watchDocument();
}

keepListening();
Object.assign(globalThis, {
  /** @type {(name: string, ...args: unknown[]) => unknown} */
  teachreplay(name, ...args) {
    forget();
    keepListening();
    renew();
    return CALLS[name](...args);
  },
});
