// Follows why the page's code is running, from an input event through timers, requests and messages, and keeps the
// list of work that is still to come.
//
// A click starts a timer, the timer a `fetch`, and its answer changes the page: all three have the click as their cause,
// so that change is the click's effect. A clock that ticks meanwhile has another cause, and its changes are not.

import { NativeChannel, NativeEvent, dispatch, now, post } from "./builtins.js";

/**
 * @typedef {object} Cause
 * @property {number} action The number of the action that led here, or 0.
 * @property {boolean} countsAsEffect Whether a change made for this cause shows that the action worked.
 * @property {boolean} repeats Whether this is work that the page goes on doing by itself.
 * @property {boolean} [pointing] Whether a move of the pointer led here.
 * @property {number} [owedUntil] If typing led here by timers alone: how long a timer that this sets is waited for.
 * @property {boolean} [answered] Whether the answer to a request or a message led here, with no pause since.
 * @property {() => void} [onChange] For the answer to a message: told when the page changes for this cause.
 * @property {unknown} [key] What kind of work led here, to recognise a loop.
 * @property {Function} [callback]
 * @property {Cause} [parent]
 *
 * @typedef {object} Work
 * @property {"request" | "timer" | "task" | "open" | "answer"} kind `open` may bring something at any time, like a
 *   socket. `answer` is what a message on one is owed.
 * @property {Cause} cause
 * @property {number} since
 * @property {number} [delay]
 * @property {Cause} [firstRound] For an interval that an action has set and that has not run yet: why it will.
 * @property {number} [until] When an answer is given up.
 * @property {boolean} [leaves] Whether its code looks as if it went to another page.
 */

const LONGEST_CHAIN = 24;
/** How long a timer that typing has set is waited for, or the answer to a message that an action has sent. */
export const OWED_FOR = 5000;
/** A shorter timer only puts work off until the page has time for it. */
const SHORTEST_PAUSE = 100;
const LONGEST_REMAINDER = 5;

/** @type {Cause} */
export const UNKNOWN = { action: 0, countsAsEffect: false, repeats: false };
/** What comes from outside at any time, such as a message on a socket. @type {Cause} */
export const BACKGROUND = { action: 0, countsAsEffect: false, repeats: true };

export const state = {
  cause: UNKNOWN,
  /** The number of the latest action on this document. */
  action: 0,
  /** How that action works: by `click`, `drag`, `hover`, `keys` or `text`. */
  actionKind: "",
  /** When a field of this document was last typed into. */
  typedAt: -Infinity,
  /** When the page last changed or got an answer, other than by work that repeats. */
  changedAt: 0,
  /** How many requests of actions have failed. */
  failures: 0,
  changed: false,
  requested: false,
  /** Set for good once the page uses something whose work cannot be followed, or if it ran ahead of the hooks. */
  hasUntrackedWork: document.documentElement !== null && document.URL !== "about:blank",
  /** Whether the loaded page has changed for no cause that is known, with no action to explain it. */
  changesByItself: false,
  /** Set once the page has a handler that runs with a rendered frame. */
  usesFrames: false,
  /** The same for an observer. */
  observesFrames: false,
  /** Whether the agent wants to hear of the next change. */
  watched: false,
};

/** @type {Record<string, Work>} */
export const pending = Object.create(null);
let serial = 0;

const afterTask = new NativeChannel();
let resetIsQueued = false;
afterTask.port1.onmessage = () => {
  resetIsQueued = false;
  state.cause = UNKNOWN;
};

/** Makes `cause` the reason for all that runs until the end of this task. @param {Cause} cause */
export function runFor(cause) {
  state.cause = cause;
  if (!resetIsQueued) post(afterTask.port2, 0);
  resetIsQueued = true;
}

/**
 * Why the page's code is running. After work that is not followed, such as a database's, that is the latest action if
 * the page has nothing else going on.
 * @returns {Cause}
 */
export function currentCause() {
  if (state.cause !== UNKNOWN || state.action === 0 || state.changesByItself) return state.cause;
  for (const id in pending) if (pending[id].cause.action !== state.action) return UNKNOWN;
  return { action: state.action, countsAsEffect: true, repeats: false };
}

/** The cause of work that begins now. The third round of the same work is a loop.
 * @param {unknown} key
 * @param {Function} [callback] That of a timer. Work without one ends in an answer.
 * @param {number} [delay] That of a timer.
 * @returns {Cause}
 */
export function causeOfNewWork(key, callback, delay = 0) {
  const parent = currentCause();
  if (parent.repeats) return parent;
  let rounds = 0;
  let length = 0;
  for (let /** @type {Cause | undefined} */ up = parent; up; up = up.parent) {
    if (up.key === key) rounds += callback && up.callback === callback ? 2 : 1;
    length += 1;
  }
  // A debounce that wakes a moment early sets itself again, for what is left of its time.
  const isRemainder = parent.owedUntil !== undefined && delay > 0 && delay < LONGEST_REMAINDER;
  return {
    action: parent.action,
    countsAsEffect: parent.countsAsEffect,
    pointing: parent.pointing,
    owedUntil: callback ? parent.owedUntil : undefined,
    answered: !callback || (parent.answered && delay < SHORTEST_PAUSE),
    onChange: parent.onChange,
    repeats: (rounds > 1 && !isRemainder) || length > LONGEST_CHAIN,
    key,
    callback,
    parent,
  };
}

/** Whether what happens now is the latest action's doing. */
export const isOfLatestAction = (cause = state.cause) => cause.countsAsEffect && cause.action === state.action;

/** In a demonstration: whether the page does by itself what it does now. Its loading counts as the first action. */
export const isRoutine = () => state.cause.repeats || (state.cause === UNKNOWN ? state : state.cause).action <= 1;

/** Wakes the runner, once after each look. */
export function reportChange() {
  if (!state.watched) return;
  state.watched = false;
  dispatch(window, new NativeEvent(`${CHANNEL}-changed`));
}

/** Notes work, and gives the function that notes its end.
 * @param {Work["kind"]} kind
 * @param {Cause} cause
 * @returns {() => void}
 */
export function beginWork(kind, cause) {
  const id = addWork({ kind, cause, since: now() });
  return () => endWork(id);
}

/** Notes work, and gives its id. @param {Work} work */
export function addWork(work) {
  serial += 1;
  pending[`work${serial}`] = work;
  return `work${serial}`;
}

/** @param {string} id */
export function endWork(id) {
  const work = pending[id];
  delete pending[id];
  if (!work || work.cause.repeats) return;
  if (work.kind === "request") state.changedAt = now();
  reportChange();
}

/** Notes that the page sends something, which is an effect of the latest action if that led here. */
export function noteRequest() {
  if (state.cause.pointing) dispatch(window, new NativeEvent(`${CHANNEL}-pointing-sends`));
  if (isOfLatestAction(currentCause())) state.requested = true;
}
