// Sends the runner what the teacher did, and what the page shows in between.

import { clearCache } from "../dom.js";
import { send } from "../messages.js";
import { readScreen } from "./screen.js";

/** How long after a change the page's text is sent, in milliseconds. */
const SCREEN_DELAY = 40;

/** What waits for the page's own listeners to have run. @type {(() => void) | undefined} */
let postponed;
let pageChanges = 0;
let screenTimer = 0;
let screenIsStale = true;

/** Every gesture leaves the page here. @type {(gesture: Runner.Gesture, target?: Runner.RecordedTarget) => void} */
export function recordGesture(gesture, target) {
  send({ recorded: { gesture, target } });
}

/** Runs `decide` once the page has handled the present event, and at the latest before the next gesture.
 * @param {() => void} decide
 */
export function afterPageReacts(decide) {
  postponed = decide;
  setTimeout(() => {
    if (postponed !== decide) return;
    clearCache();
    flushRecording();
  });
}

export function cancelPostponed() {
  postponed = undefined;
}

/** Sends what was postponed, and what the page shows before the next gesture changes it. */
export function flushRecording() {
  const decide = postponed;
  postponed = undefined;
  decide?.();
  sendScreen();
}

/** A number that grows whenever the page changes. */
export const countPageChanges = () => pageChanges;

export function notePageChange() {
  pageChanges += 1;
  screenIsStale = true;
  if (screenTimer !== 0) return;
  screenTimer = setTimeout(() => {
    clearCache();
    sendScreen();
  }, SCREEN_DELAY);
}

function sendScreen() {
  clearTimeout(screenTimer);
  screenTimer = 0;
  if (screenIsStale) send({ screen: readScreen() });
  screenIsStale = false;
}
