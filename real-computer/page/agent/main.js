// The agent's entry: the calls that the runner makes in each frame's isolated world.
// `src/browser/agent/calls.rs` says what each one is for.

import { markStart } from "./act/action.js";
import { cancelDrag, prepareDrop, reachDrop } from "./act/drop.js";
import {
  blur,
  insertText,
  paste,
  prepareFill,
  prepareKeys,
  prepareSelect,
  prepareUpload,
  reach,
  setPicked,
  undoSelect,
} from "./act/fields.js";
import { checkFileDrag, endFileDrop, listenForFiles, prepareChooser, prepareFileDrop } from "./act/files.js";
import { endGuard, isDragging, isStopped, listenForGuard, stopInput } from "./act/guard.js";
import { catchPaste, listenForClipboard, pasteOnly, takePaste } from "./clipboard.js";
import { listPossibleHosts, openRoot } from "./closed-roots.js";
import { pointThroughFrame, preparePointer, stopIfSlipped } from "./act/pointer.js";
import { clearCache } from "./dom.js";
import { injectDrift } from "./drift.js";
import { followGuest } from "./guest.js";
import { findHidden } from "./hidden.js";
import { getHints } from "./hints.js";
import { takeLook } from "./look.js";
import { askHooks, send } from "./messages.js";
import { endScreenshot, listTexts, prepareScreenshot } from "./picture.js";
import { getUploadedFile } from "./record/files.js";
import { flushRecording } from "./record/gesture.js";
import { startRecording, watchDocument } from "./record/main.js";
import { holdTool, showPicker, updatePanel } from "./record/panel/main.js";
import { readPage } from "./record/screen.js";
import { findBySelector } from "./record/selector.js";
import { getSaid } from "./said.js";
import { reveal, scrollLists } from "./scroll.js";
import { frameIds } from "./search.js";
import {
  clearClipboard,
  emptyIfIdle,
  emptyStorage,
  hasStores,
  leavePage,
  restoreStorage,
  saveStorage,
} from "./storage.js";
import { takeSurvey } from "./survey.js";
import { getTraits } from "./traits.js";
import { forgetSnapshots, readAsset, sendSnapshots, takeSnapshot } from "./trace/main.js";

/** @type {Runner.Calls} */
const CALLS = {
  takeLook,
  getHints,
  takeSurvey,
  getTraits,
  findHidden,
  getSaid,
  scrollLists,
  reveal,
  nameFrame({ frame }, element) {
    if (element) frameIds.set(element, frame);
  },
  renewDocument,
  injectDrift,
  followGuest,
  listPossibleHosts,
  openRoot,
  listTexts,
  prepareScreenshot,
  endScreenshot,

  holdMessages: (held) => askHooks("holdMessages", held),
  deliver: (message) => void dispatchEvent(new CustomEvent(`${CHANNEL}-deliver`, { detail: JSON.stringify(message) })),
  beginAction: ({ kind }) => markStart(kind),
  preparePointer,
  reachDrop,
  prepareDrop,
  cancelDrag,
  prepareFill,
  finishSlider: (call) => setPicked({ ...call, unless_held: true }),
  insertText,
  paste,
  prepareKeys,
  prepareSelect,
  undoSelect,
  prepareUpload,
  blur,
  reach,
  pointThroughFrame,
  stopIfSlipped,
  stopInput,
  isStopped,
  isDragging,
  endGuard,

  prepareChooser,
  prepareFileDrop,
  checkFileDrag,
  endFileDrop,
  getTitle: () => document.title,
  catchPaste,
  takePaste,
  pasteOnly,

  sendSnapshots,
  readAsset,

  emptyStorage: ({ origin }) => emptyStorage(origin),
  emptyIfIdle(call) {
    forgetSnapshots();
    return emptyIfIdle(call);
  },
  leavePage() {
    forgetSnapshots();
    leavePage();
  },
  hasStores,
  clearClipboard,
  saveStorage,
  restoreStorage,

  startRecording,
  flushRecording,
  readPage,
  getUploadedFile,
  updatePanel,
  showPicker,
  holdTool,
  findBySelector,
};

let knownDocument = document;

/** A popup or frame keeps the window of its first, blank document for the next one, and no script is run anew. */
function renewDocument() {
  if (knownDocument === document) return;
  knownDocument = document;
  // The browser skips the capturing phase in a document that has seen no listener for it.
  document.addEventListener(CHANNEL, () => {}, true);
  askHooks("renew");
  watchDocument();
}

const onChanged = () => send("changed");
const onOutlivesPage = () => send("outlives_page");
const onStartedWorker = () => send("started_worker");
/** @param {any} event */
const onSocketMessage = (event) => send({ on_socket: JSON.parse(event.detail) });
/** @param {any} event */
const onStandIn = (event) => send({ stand_in: JSON.parse(event.detail) });
/** @param {any} event */
const onRoutine = (event) => send({ routine: event.detail });
/** @param {any} event */
const onLongPoll = (event) => event.detail && send({ long_poll: event.detail });

/** Opening a document anew removes every listener of its window. Adding one that is there already does nothing. */
function keepListening() {
  listenForClipboard();
  listenForFiles();
  listenForGuard();
  addEventListener(`${CHANNEL}-changed`, onChanged);
  addEventListener(`${CHANNEL}-outlives-page`, onOutlivesPage);
  addEventListener(`${CHANNEL}-started-worker`, onStartedWorker);
  addEventListener(`${CHANNEL}-on-socket`, onSocketMessage);
  addEventListener(`${CHANNEL}-stand-in`, onStandIn);
  addEventListener(`${CHANNEL}-routine`, onRoutine);
  addEventListener(`${CHANNEL}-long-poll`, onLongPoll);
}

keepListening();
Object.assign(globalThis, {
  /** @type {(name: keyof Runner.Calls, call: any, element?: Element, moment?: Runner.Moment) => unknown} */
  teachreplay(name, call, element, moment) {
    clearCache();
    keepListening();
    renewDocument();
    if (moment) takeSnapshot(moment);
    return CALLS[name](call, element);
  },
});
