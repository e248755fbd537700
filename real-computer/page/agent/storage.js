// An origin's storage: emptied between cases, and carried from a login into each case.

import { FRAME_EVENTS } from "../hooks/frame-events.js";
import { roots } from "./dom.js";
import { askHooks } from "./messages.js";

/** Leaves for a blank page, which keeps this one's origin and process. */
export function leavePage() {
  location.replace("about:blank");
}

/** Empties what belongs to the tab rather than to the origin. Says whether this page has the origin to do that.
 * @type {(origin: string) => boolean}
 */
export function emptyStorage(origin) {
  window.name = "";
  if (self.origin !== origin) return false;
  sessionStorage.clear();
  localStorage.clear();
  return true;
}

/** @type {Runner.Calls["hasStores"]} */
export async function hasStores() {
  // A page that is no secure context has only the first of these.
  const { storage, storageBuckets } = /** @type {any} */ (navigator);
  const filesIn = (/** @type {any} */ folder) => Array.fromAsync(folder.keys());
  const lists = [
    indexedDB.databases(),
    window.caches?.keys(),
    storage?.getDirectory().then(filesIn),
    storageBuckets?.keys(),
  ];
  try {
    return (await Promise.all(lists)).some((list) => list?.length > 0);
  } catch {
    return true;
  }
}

/** Replaces what a case has copied, which belongs to the whole browser. It needs a user's gesture. */
export function clearClipboard() {
  /** @param {ClipboardEvent} event */
  const copyNothing = (event) => {
    event.clipboardData?.setData("text/plain", "");
    event.preventDefault();
  };
  addEventListener("copy", copyNothing, { once: true });
  return document.execCommand("copy");
}

/** From this many milliseconds on, a time of the hooks means "never". */
const NEVER = 1e11;
/** What a page could still hear of while it waits to be replaced. */
const PAGE_EVENTS = ["beforeunload", "unload", "pagehide", "visibilitychange", "freeze", "storage"];
/** The same for its elements. An event on its way to an element passes the window, where it can be stopped. */
const ELEMENT_EVENTS = [
  ...["blur", "focusout", "change", "selectionchange"],
  ...["pointerout", "pointerleave", "pointermove", "mouseout", "mouseleave", "mousemove"],
  ...FRAME_EVENTS,
];

/** Whether the page's code can run again only for an event that can be kept from it. */
function isIdle() {
  if (document.readyState !== "complete" || askHooks("routes") !== false || askHooks("observes") !== false)
    return false;
  if (askHooks("hears", PAGE_EVENTS, document) !== false || askHooks("hears", ELEMENT_EVENTS) !== false) return false;
  // An event may begin and end inside a shadow root.
  return roots().length === 1 && askHooks("status").quietFor > NEVER && document.getAnimations().length === 0;
}

function keepEventsFromPage() {
  for (const type of ELEMENT_EVENTS) addEventListener(type, (event) => event.stopImmediatePropagation(), true);
}

/** @type {Runner.Calls["emptyIfIdle"]} */
export function emptyIfIdle({ origin, blank_path }) {
  if (!isIdle() || !emptyStorage(origin)) return false;
  keepEventsFromPage();
  // Going to the address that the tab has already would keep the state of its history entry.
  const address = new URL(location.href);
  address.pathname = blank_path;
  history.replaceState(null, "", address);
  return true;
}

/** @type {(request: IDBRequest) => Promise<any>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} Index
 * @typedef {{ name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: Index[], keys: IDBValidKey[], values: unknown[] }} Store
 * @typedef {{ local: string[][], session: string[][], databases: { name: string, version: number, stores: Store[] }[] }} Stored
 */

/** @type {(store: IDBObjectStore) => Promise<Store>} */
async function saveStore(store) {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
  const [keys, values] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values };
}

/** All of this origin's storage that JSON can hold, or null if it has none. @returns {Promise<Stored | null>} */
export async function saveStorage() {
  /** @type {Stored} */
  const stored = { local: Object.entries(localStorage), session: Object.entries(sessionStorage), databases: [] };
  for (const { name = "", version = 1 } of await indexedDB.databases()) {
    /** @type {IDBDatabase} */
    const database = await answerTo(indexedDB.open(name));
    const stores = await Promise.all(
      [...database.objectStoreNames].map((store) => saveStore(database.transaction(store).objectStore(store))),
    );
    stored.databases.push({ name, version, stores });
    database.close();
  }
  return Object.values(stored).some((list) => list.length > 0) ? stored : null;
}

/** @type {Runner.Calls["restoreStorage"]} */
export async function restoreStorage({ stored }) {
  const { local, session, databases } = /** @type {Stored} */ (stored);
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        values.forEach((value, at) => store.put(value, keyPath === null ? keys[at] : undefined));
      }
    };
    (await answerTo(opening)).close();
  }
  return databases.length > 0;
}
