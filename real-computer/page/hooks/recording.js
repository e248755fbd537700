// What the recorder needs to know of the page's own script.

import { NativeEvent, beforeCalls, dispatch, hookMethod, page, wholeAddress } from "./builtins.js";
import { currentCause, isOfLatestAction, isRoutine, runFor, state } from "./causes.js";
import { beginAction } from "./effects.js";

const NativeInput = HTMLInputElement;
const NativeMouseEvent = MouseEvent;

/** @param {string} what */
const tell = (what) => dispatch(window, new NativeEvent(`${CHANNEL}-${what}`));

/** A file input that is made on the fly is in no document, so the recorder is handed it. @param {unknown} element */
function tellOfChooser(element) {
  if (!(element instanceof NativeInput) || element.type !== "file") return;
  dispatch(window, new NativeMouseEvent(`${CHANNEL}-chooser`, { relatedTarget: element }));
}

/** Announces a request that the page is about to make by itself. @param {any} address */
function tellIfRoutine(address) {
  const url = isRoutine() && wholeAddress(`${address?.url ?? address}`);
  if (url) dispatch(window, new NativeEvent(`${CHANNEL}-routine`, { detail: url }));
}

export function hookForRecorder() {
  beginAction("click", [window]);
  hookMethod(page, "fetch", (call, _, args) => {
    tellIfRoutine(args[0]);
    return call();
  });
  hookMethod(XMLHttpRequest.prototype, "open", (call, _, args) => {
    tellIfRoutine(args[1]);
    return call();
  });
  // Tells which events are the page's own making, in whichever frame they land.
  hookMethod(EventTarget.prototype, "dispatchEvent", (call, self, [event]) => {
    const view = self?.ownerDocument?.defaultView ?? window;
    if (event?.type === "click") tellOfChooser(self);
    dispatch(view, new NativeEvent(`${CHANNEL}-scripted`, { detail: true }));
    try {
      return call();
    } finally {
      dispatch(view, new NativeEvent(`${CHANNEL}-scripted`, { detail: false }));
    }
  });
  for (const [owner, name] of /** @type {const} */ ([
    [HTMLElement.prototype, "click"],
    [HTMLInputElement.prototype, "showPicker"],
  ])) {
    hookMethod(owner, name, (call, self) => {
      tellOfChooser(self);
      return call();
    });
  }
  if (page.showOpenFilePicker) beforeCalls(window, ["showOpenFilePicker", "showSaveFilePicker"], () => tell("picker"));
  // The browser reports these as it does the teacher's own Back button, or the closing of a tab.
  beforeCalls(History.prototype, ["back", "forward", "go"], () => tell("leaves"));
  beforeCalls(page.Navigation?.prototype, ["back", "forward", "traverseTo"], () => tell("leaves"));
  beforeCalls(window, ["close"], () => tell("leaves"));
}

/** Begins an action for an event of the teacher's that is on its way to the page. @type {typeof beginAction} */
export function beginGesture(actionKind, path) {
  beginAction(actionKind, path);
  runFor({ action: state.action, countsAsEffect: true, repeats: false });
}

/** Whether the latest gesture has led to what the page does now. A new page is all the doing of what led to it. */
export const isPrompted = () => (state.action <= 1 && !state.cause.repeats) || isOfLatestAction(currentCause());
