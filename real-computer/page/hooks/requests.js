// Follows requests, and the other work that ends once, such as reading a file.

import { beforeAccess, beforeCalls, hookClass, hookMethod, listen, page, then, weakGet, weakSet } from "./builtins.js";
import { BACKGROUND, beginWork, causeOfNewWork, noteRequest, runFor, state } from "./causes.js";
import { beginRequest } from "./long-polls.js";

const LOADING_EVENTS = ["readystatechange", "progress", "load", "error", "timeout", "loadend"];

/** For each XMLHttpRequest or FileReader, the cause of its present load. */
const loadCauses = new WeakMap();
/** For each XMLHttpRequest, the method and the address that it was opened with. */
const opened = new WeakMap();
/** For each XMLHttpRequest, what to call when its present request is answered. */
const onAnswers = new WeakMap();
/** Set during `open()` of an XMLHttpRequest, whose event comes at once and is a part of whatever called it. */
let isOpening = false;

/** Takes in how a request was answered. That something is not found is an everyday answer, and no failure.
 * @type {(cause: import("./causes.js").Cause, status: number) => void}
 */
function noteStatus({ action, repeats }, status) {
  if (action > 0 && !repeats && status >= 400 && status !== 404) state.failures += 1;
}

/** Counts a promise as work, and has what waits for it run for `cause`.
 * @type {(promise: unknown, cause: import("./causes.js").Cause) => unknown}
 */
export function followPromise(promise, cause) {
  const done = beginWork("request", cause);
  /** @param {unknown} value */
  const onFulfilled = (value) => {
    done();
    runFor(cause);
    return value;
  };
  /** @param {unknown} error */
  const onRejected = (error) => {
    done();
    runFor(cause);
    throw error;
  };
  return then(promise, onFulfilled, onRejected);
}

/** Has the page's listeners on a new object run for the cause of its load, or else as background work.
 * @type {(target: EventTarget, types: string[]) => void}
 */
export function followEvents(target, types) {
  const onEvent = () => {
    if (!isOpening) runFor(weakGet(loadCauses, target) ?? BACKGROUND);
  };
  for (let at = 0; at < types.length; at += 1) listen(target, types[at], onEvent);
}

/** Counts the load that `call` starts as work, until its `loadend`.
 * @type {(target: EventTarget, cause: import("./causes.js").Cause, call: () => unknown) => unknown}
 */
function followLoad(target, cause, call) {
  weakSet(loadCauses, target, cause);
  const done = beginWork("request", cause);
  listen(target, "loadend", done, { once: true });
  try {
    return call();
  } catch (error) {
    done();
    throw error;
  }
}

/** Follows the promises of some methods, as a part of the work that calls them. @type {(owner: any, names: string[]) => void} */
function followMethods(owner, names) {
  for (const name of names) hookMethod(owner, name, (call) => followPromise(call(), state.cause));
}

function hookXmlHttpRequest() {
  hookClass("XMLHttpRequest", (request) => {
    followEvents(request, LOADING_EVENTS);
    listen(request, "readystatechange", () => {
      if (request.readyState !== request.DONE || request.status === 0) return;
      noteStatus(state.cause, request.status);
      weakGet(onAnswers, request)?.();
    });
  });
  hookMethod(XMLHttpRequest.prototype, "open", (call, self, args) => {
    weakSet(opened, self, { method: `${args[0]}`, address: `${args[1]}` });
    isOpening = true;
    try {
      return call();
    } finally {
      isOpening = false;
    }
  });
  hookMethod(XMLHttpRequest.prototype, "send", (call, self, args) => {
    noteRequest();
    const { method = "", address = "" } = weakGet(opened, self) ?? {};
    const { cause, onAnswer } = beginRequest(method, address, args[0]);
    weakSet(onAnswers, self, onAnswer);
    return followLoad(self, cause, call);
  });
}

export function hookRequests() {
  hookMethod(page, "fetch", (call, _, args) => {
    noteRequest();
    const address = `${args[0]?.url ?? args[0]}`;
    const method = args[1]?.method ?? args[0]?.method ?? "GET";
    const { cause, onAnswer } = beginRequest(method, address, args[1]?.body);
    const answer = call();
    /** @param {Response} response */
    const onResponse = ({ status }) => {
      noteStatus(cause, status);
      onAnswer();
    };
    then(answer, onResponse, () => {});
    return followPromise(answer, cause);
  });
  hookXmlHttpRequest();
  followMethods(Response.prototype, ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]);
  followMethods(Blob.prototype, ["text", "arrayBuffer", "bytes"]);
  followMethods(HTMLImageElement.prototype, ["decode"]);
  followMethods(page, ["createImageBitmap"]);
  followMethods(FontFace.prototype, ["load"]);
  hookMethod(ReadableStreamDefaultReader.prototype, "read", (call) => followPromise(call(), causeOfNewWork("read")));
  hookClass("FileReader", (reader) => {
    followEvents(reader, LOADING_EVENTS);
    for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer", "readAsBinaryString"]) {
      hookMethod(reader, name, (call) => followLoad(reader, state.cause, call));
    }
  });

  // Firefox answers a look while a dialog is open, and may tell of the dialog only afterwards.
  for (const name of ["alert", "confirm", "prompt"]) {
    hookMethod(page, name, (call) => {
      const { cause } = state;
      const done = beginWork("request", cause);
      try {
        return call();
      } finally {
        done();
        runFor(cause);
      }
    });
  }

  beforeCalls(FontFace.prototype, ["load"], noteRequest);
  beforeCalls(Navigator.prototype, ["sendBeacon"], noteRequest);
  for (const owner of [HTMLImageElement, HTMLMediaElement, HTMLScriptElement, HTMLIFrameElement]) {
    beforeAccess(owner.prototype, ["src"], "set", noteRequest);
  }
  hookClass("SharedWorker", noteRequest);
}
