// Follows why the page's code is running, from an input event through timers, requests and messages, and keeps the
// list of work that is still to come.

import { NativeChannel, NativeEvent, dispatch, now, post } from "./builtins.js";

/**
 * @typedef {object} Cause
 * @property {number} action The number of the action that led here, or 0.
 * @property {boolean} proves Whether a change made for this cause shows that the action worked.
 * @property {boolean} repeats Whether this is work that the page goes on doing by itself.
 * @property {boolean} [pointing] Whether a move of the pointer led here.
 * @property {unknown} [key] What kind of work led here, to recognise a loop.
 * @property {Function} [callback]
 * @property {Cause} [parent]
 *
 * @typedef {object} Work
 * @property {"request" | "timer" | "task" | "open"} kind `open` may bring something at any time, like a socket.
 * @property {Cause} cause
 * @property {number} since
 * @property {number} [delay]
 * @property {boolean} [leaves] Whether its code looks as if it went to another page.
 */

const LONGEST_CHAIN = 24;

/** @type {Cause} */
export const UNKNOWN = { action: 0, proves: false, repeats: false };
/** @type {Cause} */
export const FOREIGN = { action: 0, proves: false, repeats: true };

export const state = {
  cause: UNKNOWN,
  /** The number of the latest action on this document. */
  action: 0,
  /** How that action works: by `click`, `hover`, `keys` or `text`. */
  manner: "",
  changed: false,
  requested: false,
  /** Set for good once the page uses something whose work cannot be followed, or if it ran ahead of the hooks. */
  opaque: document.documentElement !== null && location.href !== "about:blank",
  /** Whether the loaded page has changed for no cause that is known, with no action to explain it. */
  restless: false,
  /** Set once the page has code that runs with the next rendered frame. */
  framed: false,
  /** Whether the agent wants to hear of the next change. */
  watched: false,
};

/** @type {Record<string, Work>} */
export const pending = Object.create(null);
let serial = 0;

const afterTask = new NativeChannel();
let leaving = false;
afterTask.port1.onmessage = () => {
  leaving = false;
  state.cause = UNKNOWN;
};

/** Makes `cause` the reason for all that runs until the end of this task. @param {Cause} cause */
export function enter(cause) {
  state.cause = cause;
  if (!leaving) post(afterTask.port2, 0);
  leaving = true;
}

/**
 * Why the page's code is running. After work that is not followed, such as a database's, that is the latest action if
 * the page has nothing else going on.
 * @returns {Cause}
 */
export function currentCause() {
  if (state.cause !== UNKNOWN || state.action === 0 || state.restless) return state.cause;
  for (const id in pending) if (pending[id].cause.action !== state.action) return UNKNOWN;
  return { action: state.action, proves: true, repeats: false };
}

/** The cause of work that begins now. The third round of the same work is a loop.
 * @param {unknown} key
 * @param {Function} [callback]
 * @returns {Cause}
 */
export function descend(key, callback) {
  const parent = currentCause();
  if (parent.repeats) return parent;
  let [rounds, length] = [0, 0];
  for (let /** @type {Cause | undefined} */ up = parent; up; up = up.parent) {
    if (up.key === key) rounds += callback && up.callback === callback ? 2 : 1;
    length += 1;
  }
  return {
    action: parent.action,
    proves: parent.proves,
    pointing: parent.pointing,
    repeats: rounds > 1 || length > LONGEST_CHAIN,
    key,
    callback,
    parent,
  };
}

/** Whether what happens now is the latest action's doing. */
export const isOwn = (cause = state.cause) => cause.proves && cause.action === state.action;

export function wake() {
  if (!state.watched) return;
  state.watched = false;
  dispatch(window, new NativeEvent(`${CHANNEL}-wake`));
}

/** Notes work, and gives the function that notes its end.
 * @param {Work["kind"]} kind
 * @param {Cause} cause
 * @returns {() => void}
 */
export function begin(kind, cause) {
  const id = `w${(serial += 1)}`;
  pending[id] = { kind, cause, since: now() };
  return () => end(id);
}

/** @param {string} id */
export function end(id) {
  const work = pending[id];
  delete pending[id];
  if (work && !work.cause.repeats) wake();
}
