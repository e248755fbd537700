// The agent's entry: the calls that the runner makes in each frame's isolated world.

import { begin, blur, choose, fileInput, keys, point, reach, text, through, undoChoice } from "./act.js";
import { forget } from "./dom.js";
import { inject } from "./drift.js";
import { isDragging, keepListening, release } from "./guard.js";
import { look } from "./look.js";
import { pose, unpose } from "./picture.js";
import { flushRecording, record } from "./record.js";
import { bySelector, screen } from "./sight.js";
import { frameIds } from "./search.js";
import { empty, leave, restoreStorage, saveStorage } from "./storage.js";

/** @type {(id: string, frame: Element) => void} */
const nameFrame = (id, frame) => void frameIds.set(frame, id);

/** @type {Record<string, Function>} */
const CALLS = {
  begin,
  blur,
  choose,
  fileInput,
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
  leave,
  restoreStorage,
  saveStorage,
  record,
  flushRecording,
  screen,
  bySelector,
};

keepListening();
Object.assign(globalThis, {
  /** @type {(name: string, ...args: unknown[]) => unknown} */
  teachreplay(name, ...args) {
    forget();
    keepListening();
    return CALLS[name](...args);
  },
});
