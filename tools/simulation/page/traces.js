// A page that leaves a trace when its button is clicked, or looks for the trace of the case before.

import { create, identities, reportNow, say, senders, settings, sleep, store, write } from "./app.js";

/** @typedef {{ leave: () => unknown, find: () => unknown }} Trace */

const note = create("input", { ariaLabel: "Note" });

/** @type {(target: EventTarget, type: string) => Promise<Event>} */
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** @param {number} ms */
async function cookiesAfter(ms) {
  await sleep(ms);
  const response = await fetch("/cookies");
  return response.text();
}

async function countStores() {
  const cacheNames = await caches.keys();
  const databases = await indexedDB.databases();
  return cacheNames.length + databases.length;
}

/** @type {(sender: string) => Trace} */
const lateCookie = (sender) => ({
  leave: () => addEventListener("pagehide", () => senders[sender](`/set-cookie?ms=${settings.ms}`, "")),
  find: () => cookiesAfter(settings.ms),
});

/** The server notices a write that lands in another case. @type {(sender: string) => Trace} */
const lateWrite = (sender) => ({
  leave: () => addEventListener("pagehide", () => write(sender, settings.ms)),
  find: () => sleep(settings.ms),
});

/** The number of the deployment that the app's script is from. */
async function deploymentOfScript() {
  const script = create("script", { src: "/deployed.js" });
  document.body.append(script);
  await next(script, "load");
  return /** @type {any} */ (window).deployment;
}

/** Has a worker run a function, and gives what that comes to. @type {(work: () => unknown) => Promise<unknown>} */
async function inWorker(work) {
  const worker = new Worker(URL.createObjectURL(new Blob([`Promise.resolve((${work})()).then(postMessage)`])));
  return /** @type {MessageEvent} */ (await next(worker, "message")).data;
}

/** How many pages have connected to the shared worker, with this one. */
async function visitSharedWorker() {
  const { port } = new SharedWorker("/page/visits.js");
  port.start();
  return /** @type {MessageEvent} */ (await next(port, "message")).data;
}

/** @type {Record<string, Trace>} */
const traces = {
  cookie: { leave: () => fetch("/set-cookie"), find: () => cookiesAfter(0) },
  local_storage: { leave: () => localStorage.setItem("trace", "1"), find: () => localStorage.length },
  session_storage: { leave: () => sessionStorage.setItem("trace", "1"), find: () => sessionStorage.length },
  storage_at_pagehide: {
    leave: () => addEventListener("pagehide", () => localStorage.setItem("trace", "1")),
    find: () => localStorage.length,
  },
  window_name: { leave: () => (window.name = "trace"), find: () => window.name },
  indexed_db: {
    leave: () => next(indexedDB.open("trace"), "success"),
    async find() {
      const request = indexedDB.open("trace");
      let existed = true;
      request.onupgradeneeded = () => (existed = false);
      await next(request, "success");
      return existed;
    },
  },
  cache_storage: { leave: () => caches.open("trace"), find: () => caches.has("trace") },
  several_stores: {
    async leave() {
      await countStores();
      await caches.open("trace");
      await next(indexedDB.open("trace"), "success");
    },
    find: countStores,
  },
  http_cache: {
    leave: () => fetch("/cached").then((response) => response.text()),
    find: () => fetch("/cached", { cache: "only-if-cached", mode: "same-origin" }).catch(() => false),
  },
  stale_script: {
    leave: () => deploymentOfScript().then(() => fetch("/deploy")),
    find: async () => (await deploymentOfScript()) !== (await (await fetch("/deployment")).json()),
  },
  store_of_worker: {
    leave: () => inWorker(() => caches.open("trace").then(Boolean)),
    find: () => inWorker(() => caches.has("trace")),
  },
  memory_of_shared_worker: { leave: visitSharedWorker, find: async () => (await visitSharedWorker()) > 1 },
  cookie_by_beacon: lateCookie("beacon"),
  cookie_by_keepalive: lateCookie("keepalive"),
  write_by_beacon: lateWrite("beacon"),
  write_by_keepalive: lateWrite("keepalive"),
  credentials: {
    leave() {
      const request = new XMLHttpRequest();
      request.open("GET", "/private", true, "qa", "pw");
      request.send();
      return next(request, "load");
    },
    find: () => fetch("/private").then((response) => response.ok),
  },
  clipboard: {
    leave() {
      note.value = "trace";
      note.select();
      document.execCommand("copy");
    },
    async find() {
      await next(note, "keyup");
      return note.value;
    },
  },
  pointer: {
    // The click itself leaves the pointer on the button.
    leave() {},
    async find() {
      let hovered = false;
      addEventListener("mouseover", () => (hovered = true));
      // A browser looks for what is under a resting pointer when the layout has changed.
      await new Promise(requestAnimationFrame);
      document.body.append(create("div", { style: "position: fixed; inset: 0" }));
      await sleep(settings.ms);
      return hovered;
    },
  },
};
const trace = traces[settings.trace];

async function leave() {
  await trace.leave();
  await store("trace", "left");
}

const button = create("button", { onclick: leave }, "Leave");
identities.set(button, "leave");
identities.set(note, "note");
document.body.append(button, note);

async function look() {
  if (await trace.find()) reportNow({ leaks: [`found the ${settings.trace} of an earlier case`] });
  say("Done");
}
if (settings.looking) look();
