// Notices what the hooks cannot follow. A page that uses any of it is never sure to be quiet.

import { beforeAccess, beforeCalls, hookClass, page } from "./builtins.js";
import { state } from "./causes.js";

const WINDOW_SERVICES = ["indexedDB", "caches", "scheduler", "cookieStore", "speechSynthesis"];
const NAVIGATOR_SERVICES = [
  "serviceWorker",
  "locks",
  "storage",
  "geolocation",
  "permissions",
  "credentials",
  "mediaDevices",
  "clipboard",
  "gpu",
];
const CLASSES = ["SharedWorker", "RTCPeerConnection", "WebTransport", "AudioContext"];
/** If a page replaces one of these, its work may pass the hooks by. */
const ESSENTIAL = ["setTimeout", "setInterval", "requestAnimationFrame", "fetch", "XMLHttpRequest", "WebSocket"];

/** @type {unknown[]} */
let installed = [];

function noteUntracked() {
  state.hasUntrackedWork = true;
}

/** It has to run after all other hooks are in place. */
export function hookUntracked() {
  beforeAccess(page, WINDOW_SERVICES, "get", noteUntracked);
  beforeAccess(Navigator.prototype, NAVIGATOR_SERVICES, "get", noteUntracked);
  beforeAccess(Crypto.prototype, ["subtle"], "get", noteUntracked);
  // A player fetches and decodes on threads of its own.
  beforeAccess(HTMLMediaElement.prototype, ["src"], "set", noteUntracked);
  beforeCalls(page.WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"], noteUntracked);
  beforeCalls(ReadableStream.prototype, ["pipeTo", "pipeThrough", "values"], noteUntracked);
  beforeCalls(HTMLCanvasElement.prototype, ["toBlob"], noteUntracked);
  beforeCalls(Document.prototype, ["startViewTransition"], noteUntracked);
  beforeCalls(AbortSignal, ["timeout"], noteUntracked);
  beforeCalls(Atomics, ["waitAsync"], noteUntracked);
  for (const name of CLASSES) hookClass(name, noteUntracked);
  installed = ESSENTIAL.map((name) => page[name]);
}

export function areHooksInPlace() {
  for (let at = 0; at < ESSENTIAL.length; at += 1) {
    if (page[ESSENTIAL[at]] !== installed[at]) return false;
  }
  return true;
}
