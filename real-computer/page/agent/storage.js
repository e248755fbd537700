// An origin's storage: emptied between cases, and carried from a login into each case.

import { ask } from "./dom.js";

/** Leaves for a blank page, which keeps this one's origin and process. */
export function leave() {
  location.replace("about:blank");
}

/** Empties what belongs to the tab rather than to the origin. Says whether this page has the origin to do that.
 * @type {(origin: string) => boolean}
 */
export function empty(origin) {
  window.name = "";
  if (self.origin !== origin) return false;
  sessionStorage.clear();
  localStorage.clear();
  return true;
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

/** What a page could still hear of while it waits to be replaced. */
const PARTING =
  "beforeunload unload pagehide visibilitychange freeze storage blur pointerout pointerleave pointermove mouseout mouseleave mousemove";

/** Like `empty`, but only if none of the page's code can run again. The page is left at the path `blank`.
 * @type {(origin: string, blank: string) => boolean}
 */
export function emptyIfStill(origin, blank) {
  const hovered = [...document.querySelectorAll(":hover")].at(-1) ?? document;
  const deaf =
    ask("routes") === false &&
    [hovered, document.activeElement ?? document].every((target) => ask("hears", PARTING.split(" "), target) === false);
  const still = deaf && ask("status")?.quietFor > 1e11 && !ask("framed") && document.getAnimations().length === 0;
  if (!still || !empty(origin)) return false;
  // Going to the address that the tab has already would keep the state of its history entry.
  const address = new URL(location.href);
  address.pathname = blank;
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

/** @type {(stored: Stored) => Promise<boolean>} */
export async function restoreStorage({ local, session, databases }) {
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
  return true;
}
