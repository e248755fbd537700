// Notices what a page leaves behind that a wipe of its tab would miss, so that the next case gets a new context.

import { NativeEvent, beforeCalls, dispatch, hookClass, hookMethod, matches, page } from "./builtins.js";

function noteOutlivesPage() {
  dispatch(window, new NativeEvent(`${CHANNEL}-outlives-page`));
}

function noteWorker() {
  dispatch(window, new NativeEvent(`${CHANNEL}-started-worker`));
}

function noteCopied() {
  dispatch(window, new NativeEvent(`${CHANNEL}-copied`));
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
  // Such a request takes any answer that the browser has stored, also one that an earlier case got.
  hookMethod(page, "fetch", (call, _, args) => {
    const mode = args[1]?.cache ?? args[0]?.cache;
    if (mode === "force-cache" || mode === "only-if-cached") noteOutlivesPage();
    return call();
  });
  beforeCalls(page.Clipboard?.prototype, ["write", "writeText"], noteCopied);
}
