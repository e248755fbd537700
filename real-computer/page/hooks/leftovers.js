// Notices what a page leaves behind that a wipe of its tab would miss, so that the next case gets a new context.

import { NativeEvent, beforeCalls, dispatch, hookClass, hookMethod, matches, page, then } from "./builtins.js";
import { state } from "./causes.js";
import { followPromise } from "./requests.js";

function noteOutlivesPage() {
  dispatch(window, new NativeEvent(`${CHANNEL}-outlives-page`));
}

function noteWorker() {
  dispatch(window, new NativeEvent(`${CHANNEL}-started-worker`));
}

/** @param {string} [text] */
function noteCopied(text) {
  dispatch(window, new NativeEvent(`${CHANNEL}-copied`, { detail: text }));
}

/** The text of what a script gives to the clipboard. @type {(given: any) => Promise<string | undefined>} */
async function textIn(given) {
  if (!given?.[0]?.types) return `${given}`;
  return given[0].types.includes("text/plain") ? (await given[0].getType("text/plain")).text() : undefined;
}

/** @type {(call: () => unknown, self: unknown, args: unknown[]) => unknown} */
function followCopy(call, _, args) {
  noteCopied();
  const noteText = async () => noteCopied(await textIn(args[0]));
  return followPromise(then(call(), noteText), state.cause);
}

export function hookLeftovers() {
  hookClass("SharedWorker", noteWorker);
  hookClass("Worker", noteWorker);
  beforeCalls(page.ServiceWorkerContainer?.prototype, ["register"], noteOutlivesPage);
  beforeCalls(page.IDBFactory?.prototype, ["open"], noteOutlivesPage);
  beforeCalls(page.CacheStorage?.prototype, ["open"], noteOutlivesPage);
  beforeCalls(page.StorageManager?.prototype, ["getDirectory"], noteOutlivesPage);
  beforeCalls(page.StorageBucketManager?.prototype, ["open"], noteOutlivesPage);
  beforeCalls(page, ["webkitRequestFileSystem"], noteOutlivesPage);
  // XMLHttpRequest is the one way in which a script can give a password that the browser then remembers.
  hookMethod(XMLHttpRequest.prototype, "open", (call, _, args) => {
    const address = `${args[1]}`;
    const user = args[3];
    if (user || matches(/^[^?#]*\/\/[^/]*@/, address)) noteOutlivesPage();
    return call();
  });
  for (const name of ["write", "writeText"]) hookMethod(page.Clipboard?.prototype, name, followCopy);
}
