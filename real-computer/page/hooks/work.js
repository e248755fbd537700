// Hooks every way in which a page can make its code run later.

import {
  NativeEvent,
  dispatch,
  hookClass,
  hookMethod,
  hookProperty,
  invoke,
  listen,
  matches,
  now,
  page,
  sourceOf,
  then,
  weakGet,
  weakSet,
} from "./builtins.js";
import { FOREIGN, begin, currentCause, descend, end, enter, isOwn, pending, state } from "./causes.js";

const LEAVES = /\blocation\b|[sS]ubmit\(|\b(navigate|redirect|pushState)|\brouter\b|\.close\(/;

/** @type {(start: string, stop: string, group: string, repeats?: boolean) => void} */
function hookTimer(start, stop, group, repeats = false) {
  hookMethod(page, start, (call, _, args) => {
    const callback = args[0];
    if (typeof callback !== "function") {
      state.opaque = true;
      return call();
    }
    const delay = group === "timer" ? +args[1] || 0 : 0;
    const source = state.cause.repeats ? "" : sourceOf(callback);
    const cause = repeats ? { ...state.cause, repeats } : descend(delay + source, callback);
    let id = "";
    args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
      if (!repeats) end(id);
      else if (pending[id]) pending[id].since = now();
      enter(cause);
      return invoke(callback, this, given);
    };
    const number = call();
    id = group + number;
    pending[id] = { kind: "timer", cause, since: now(), delay, leaves: delay > 0 && matches(LEAVES, source) !== null };
    return number;
  });
  hookMethod(page, stop, (call, _, args) => {
    end(group + args[0]);
    return call();
  });
}
hookTimer("setTimeout", "clearTimeout", "timer");
hookTimer("setInterval", "clearInterval", "timer", true);
hookTimer("requestAnimationFrame", "cancelAnimationFrame", "frame");
hookTimer("requestIdleCallback", "cancelIdleCallback", "idle");

function noteRequest() {
  if (isOwn(currentCause())) state.requested = true;
}

/** @type {(promise: unknown, cause: import("./causes.js").Cause) => unknown} */
function follow(promise, cause) {
  const done = begin("request", cause);
  const resume = () => {
    done();
    enter(cause);
  };
  return then(
    promise,
    (/** @type {unknown} */ value) => (resume(), value),
    (/** @type {unknown} */ error) => {
      resume();
      throw error;
    },
  );
}

/** A request's kind is its address without the query. @param {any} address */
const route = (address) => matches(/^[^?]*/, `${address?.url ?? address}`)[0];

hookMethod(page, "fetch", (call, _, args) => {
  noteRequest();
  return follow(call(), descend(route(args[0])));
});
for (const [owner, names] of [
  [Response.prototype, "json text blob arrayBuffer bytes formData"],
  [Blob.prototype, "text arrayBuffer bytes"],
  [HTMLImageElement.prototype, "decode"],
  [page, "createImageBitmap"],
]) {
  for (const name of `${names}`.split(" ")) hookMethod(owner, name, (call) => follow(call(), state.cause));
}
hookMethod(ReadableStreamDefaultReader.prototype, "read", (call) => follow(call(), descend("read")));
hookMethod(Navigator.prototype, "sendBeacon", (call) => (noteRequest(), call()));

/** The cause for which an object that sends events is working. */
const causes = new WeakMap();
const routes = new WeakMap();
let opening = false;

/** Makes the events of an object run for its cause. Ours are its first listeners.
 * @type {(target: EventTarget, types: string[]) => void}
 */
function relay(target, types) {
  // `open()` sends an event at once, which is a part of whatever called it.
  const resume = () => opening || enter(weakGet(causes, target) ?? FOREIGN);
  for (let at = 0; at < types.length; at += 1) listen(target, types[at], resume);
}

/** @type {(target: EventTarget, cause: import("./causes.js").Cause, call: () => unknown) => unknown} */
function untilLoaded(target, cause, call) {
  weakSet(causes, target, cause);
  const done = begin("request", cause);
  listen(target, "loadend", done, { once: true });
  try {
    return call();
  } catch (error) {
    done();
    throw error;
  }
}

const LOADING = ["readystatechange", "progress", "load", "error", "timeout", "loadend"];
hookClass("XMLHttpRequest", (request) => relay(request, LOADING));
hookMethod(XMLHttpRequest.prototype, "open", (call, self, args) => {
  weakSet(routes, self, route(args[1]));
  opening = true;
  try {
    return call();
  } finally {
    opening = false;
  }
});
for (const owner of [HTMLImageElement, HTMLMediaElement, HTMLScriptElement, HTMLIFrameElement]) {
  hookProperty(owner.prototype, "src", "set", (call) => (noteRequest(), call()));
}
hookMethod(FontFace.prototype, "load", (call) => (noteRequest(), follow(call(), state.cause)));
hookClass("SharedWorker", noteRequest);
hookMethod(XMLHttpRequest.prototype, "send", (call, self) => {
  noteRequest();
  return untilLoaded(self, descend(weakGet(routes, self)), call);
});
hookClass("FileReader", (reader) => {
  relay(reader, LOADING);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer", "readAsBinaryString"]) {
    hookMethod(reader, name, (call) => untilLoaded(reader, state.cause, call));
  }
});

/** Hooks a class that can bring a message at any time, until `stop` is called. Sending on it counts as a request.
 * @type {(name: string, send: string, stop: string) => void}
 */
function hookLine(name, send, stop) {
  hookClass(name, (line) => {
    const done = begin("open", FOREIGN);
    noteRequest();
    relay(line, ["open", "message", "close", "error"]);
    listen(line, "close", done);
    hookMethod(line, stop, (call) => (name === "WebSocket" || done(), call()));
  });
  hookMethod(page[name]?.prototype, send, (call) => (noteRequest(), call()));
}
hookLine("WebSocket", "send", "close");
hookLine("EventSource", "", "close");
hookLine("Worker", "postMessage", "terminate");
hookLine("BroadcastChannel", "postMessage", "close");

// Schedulers such as React's put off their work by a message to themselves.
const inboxes = new WeakMap();
hookClass("MessageChannel", ({ port1, port2 }) => {
  for (const [from, to] of [
    [port1, port2],
    [port2, port1],
  ]) {
    /** @type {{ sent: number, got: number, letters: Record<number, () => void> }} */
    const inbox = { sent: 0, got: 0, letters: {} };
    weakSet(inboxes, from, inbox);
    listen(to, "message", () => {
      inbox.letters[(inbox.got += 1)]?.();
      delete inbox.letters[inbox.got];
    });
  }
});
hookMethod(MessagePort.prototype, "postMessage", (call, self) => {
  const [inbox, cause] = [weakGet(inboxes, self), state.cause];
  const done = begin("task", cause);
  if (inbox) inbox.letters[(inbox.sent += 1)] = () => (done(), enter(cause));
  return call();
});

/** @type {(call: () => unknown) => unknown} */
const opaque = (call) => ((state.opaque = true), call());
for (const [owner, names] of [
  [page, "indexedDB caches scheduler cookieStore speechSynthesis"],
  [Navigator.prototype, "serviceWorker locks storage geolocation permissions credentials mediaDevices clipboard gpu"],
  [Crypto.prototype, "subtle"],
]) {
  for (const name of `${names}`.split(" ")) hookProperty(/** @type {object} */ (owner), name, "get", opaque);
}
for (const [owner, names] of [
  [page.WebAssembly, "compile instantiate compileStreaming instantiateStreaming"],
  [ReadableStream.prototype, "pipeTo pipeThrough values"],
  [HTMLCanvasElement.prototype, "toBlob"],
  [Document.prototype, "startViewTransition"],
  [AbortSignal, "timeout"],
  [Atomics, "waitAsync"],
]) {
  for (const name of `${names}`.split(" ")) hookMethod(owner, name, opaque);
}
for (const name of ["SharedWorker", "RTCPeerConnection", "WebTransport", "AudioContext"]) {
  hookClass(name, () => (state.opaque = true));
}
/** Tells the runner that something may outlive this page. */
const noteSurvivor = () => dispatch(window, new NativeEvent(`${CHANNEL}-survivor`));
hookClass("SharedWorker", noteSurvivor);
// A worker has storage of its own to use, where these hooks do not reach.
hookClass("Worker", noteSurvivor);
for (const [owner, name] of [
  [page.ServiceWorkerContainer?.prototype, "register"],
  [page.IDBFactory?.prototype, "open"],
  [page.CacheStorage?.prototype, "open"],
  [page.StorageManager?.prototype, "getDirectory"],
  [page.StorageBucketManager?.prototype, "open"],
  [page, "webkitRequestFileSystem"],
]) {
  hookMethod(owner, name, (call) => (noteSurvivor(), call()));
}
// XMLHttpRequest is the one way in which a script can give a password that the browser then remembers.
hookMethod(XMLHttpRequest.prototype, "open", (call, _, args) => {
  if (args[3] || matches(/^[^?#]*\/\/[^/]*@/, `${args[1]}`)) noteSurvivor();
  return call();
});
for (const name of ["write", "writeText"]) {
  hookMethod(page.Clipboard?.prototype, name, (call) => {
    dispatch(window, new NativeEvent(`${CHANNEL}-copied`));
    return call();
  });
}
for (const name of ["IntersectionObserver", "ResizeObserver", "PerformanceObserver"]) {
  hookClass(name, () => (state.framed = true));
}

const GUARDED = ["setTimeout", "setInterval", "requestAnimationFrame", "fetch", "XMLHttpRequest", "WebSocket"];
const installed = GUARDED.map((name) => page[name]);

/** Whether the page still uses the hooks, so that no work can pass them by. */
export function intact() {
  for (let at = 0; at < GUARDED.length; at += 1) if (page[GUARDED[at]] !== installed[at]) return false;
  return true;
}
