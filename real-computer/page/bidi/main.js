// Runs in the agent's world ahead of the agent, and makes up for what WebDriver BiDi lacks. `Notice` in
// `src/browser/bidi/pages.rs` has the messages.

/** What a page hears as it is closed. */
const LEAVING_EVENTS = ["beforeunload", "pagehide", "unload", "visibilitychange", "blur"];

/** @param {unknown} notice */
const tell = (notice) => toDriver(JSON.stringify(notice));

/** @param {Event} event */
function keepFromPage(event) {
  if (isSilenced) event.stopImmediatePropagation();
}

let isSilenced = false;
for (const type of LEAVING_EVENTS) addEventListener(type, keepFromPage, true);

// The browser's own event may come only after the reply to the click that caused it.
window.navigation?.addEventListener("navigate", ({ destination, downloadRequest, userInitiated }) => {
  if (destination.sameDocument || downloadRequest !== null) return;
  tell({ navigating: { url: destination.url, by_script: !userInitiated } });
});

Object.assign(globalThis, {
  /** @param {string} message */
  teachreplaySend: (message) => tell({ from_agent: message }),
  /** Keeps the page from hearing that it is left, when it might send a beacon or save a draft. @param {boolean} silenced */
  teachreplaySilence(silenced) {
    isSilenced = silenced;
  },
});

// The first, blank document of a window has no address yet.
tell({ started: { url: location.href || "about:blank", is_error_page: /^about:\w+error/.test(document.documentURI) } });
