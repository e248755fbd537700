// Answers the agent's questions. It asks by a DOM event, which crosses from its isolated world at once.

import {
  NativeEvent,
  beforeAccess,
  dispatch,
  hookMethod,
  listen,
  now,
  page,
  parse,
  pathOf,
  stringify,
} from "./builtins.js";
import { pending, state } from "./causes.js";
import { holdMessages, hookChannels } from "./channels.js";
import { hookClosedRoots } from "./closed-roots.js";
import {
  beginAction,
  currentVersion,
  discardMutations,
  hasChanged,
  hasReacted,
  listenForInput,
  observeDocument,
  wasAttached,
} from "./effects.js";
import { hookFrames, usesFrames } from "./frames.js";
import { ariaOfInternals, hookInternals, tagsWithInternals } from "./internals.js";
import { hookLeftovers } from "./leftovers.js";
import { hears, hearsLeaving, hookListeners, needsKeys } from "./listeners.js";
import { beginGesture, hookForRecorder, isPrompted } from "./recording.js";
import { isOwed, mayWriteLate } from "./owed.js";
import { hookRequests } from "./requests.js";
import { hookTimers } from "./timers.js";
import { areHooksInPlace, hookUntracked } from "./untracked.js";

/** A page that has only longer timers of its own, as for polling, counts as settled. */
const LONG_TIMER = 5000;
/** Timers from this length are taken for the page's own business, such as hiding a notice, and are not waited for to act. */
const SHORT_TIMER = 1000;
/** A message that has not arrived by then went to a worker or another frame. */
const LOST_MESSAGE = 250;
const NEVER = 1e12;

hookTimers();
hookRequests();
hookChannels();
hookLeftovers();
hookClosedRoots();
hookInternals();
hookFrames();
hookUntracked();

/** How often the page has asked a drag for its files. */
let fileReads = 0;
beforeAccess(DataTransfer.prototype, ["files", "items"], "get", () => (fileReads += 1));

hookListeners();

let lastMessage = -NEVER;

/** What the page is still doing. The fields are those of `Status` in `src/browser/agent/types.rs`. */
function activity() {
  const time = now();
  const times = {
    request: NEVER,
    ownRequest: NEVER,
    ownTimer: NEVER,
    nextTimer: NEVER,
    nextFreshTimer: NEVER,
    quietFor: NEVER,
  };
  const report = { ...times, owesReaction: false, shortTimer: false, stillFor: time - state.changedAt };
  /** @type {(key: keyof typeof times, value: number) => void} */
  const lower = (key, value) => {
    if (value < report[key]) report[key] = value < 0 ? 0 : value;
  };
  // A message from the window itself or from a frame is not announced, so a page that has had one may get another.
  if (state.hasUntrackedWork || !areHooksInPlace() || time - lastMessage < LOST_MESSAGE) report.quietFor = 0;
  for (const id in pending) {
    const { kind, cause, since, delay = 0, leaves, until = NEVER } = pending[id];
    if (time > until) {
      delete pending[id];
      continue;
    }
    const age = time - since;
    report.owesReaction ||= isOwed(pending[id], time);
    if (mayWriteLate(pending[id], time)) lower("ownTimer", delay - age);
    lower("quietFor", kind === "timer" ? delay - age : 0);
    if (cause.repeats) continue;
    if (kind === "request") lower("request", age);
    if (kind === "timer" && (delay <= LONG_TIMER || cause.action > 0)) {
      lower("nextTimer", delay - age);
      if (delay <= LONG_TIMER || cause.action === state.action) lower("nextFreshTimer", delay - age);
    }
    if (cause.action > 0 && (kind === "request" || (leaves && cause.action === state.action))) lower("ownRequest", age);
    report.shortTimer ||= kind === "timer" ? delay < SHORT_TIMER : kind === "task" && age < LOST_MESSAGE;
  }
  return report;
}

/** Lets a framework go on removing and inserting beside an element that drift has put into new containers. */
function tolerateWrapping() {
  /** @type {(parent: Node, child: any) => Node} */
  const outermost = (parent, child) => {
    let node = child;
    while (node?.parentNode !== parent && node?.parentNode?.dataset?.teachreplayWrap === "") node = node.parentNode;
    return node;
  };
  hookMethod(Node.prototype, "removeChild", (call, self, args) => {
    args[0] = outermost(self, args[0]);
    return call();
  });
  for (const name of ["insertBefore", "replaceChild"]) {
    hookMethod(Node.prototype, name, (call, self, args) => {
      args[1] = outermost(self, args[1]);
      return call();
    });
  }
}

/** @typedef {keyof typeof ANSWERS} Question */

/** Each gets the question's argument, and the path of the element that it is about.
 * @satisfies {Record<string, (argument: any, path: any[]) => unknown>}
 */
const ANSWERS = {
  begin: beginAction,
  recording: hookForRecorder,
  beginGesture,
  prompted: isPrompted,
  reacted: hasReacted,
  version: currentVersion,
  wasAttached: (_, path) => wasAttached(path[0]),
  renew: observeDocument,
  pointing: () => state.cause.pointing === true,
  answered: () => state.cause.answered === true,
  failures: () => state.failures,
  holdMessages,
  untracked: () => (state.hasUntrackedWork = true),
  discard: discardMutations,
  tolerateWrapping,
  fileReads: () => fileReads,
  tagsWithInternals: () => tagsWithInternals,
  internals: (_, path) => ariaOfInternals(path[0]),
  hears: (types, path) => hears(path, types),
  hearsLeaving: (_, path) => hearsLeaving(path),
  observes: () => state.observesFrames,
  needsKeys: (_, path) => needsKeys(path),
  routes: () => hears([page.navigation], ["navigate", "navigatesuccess", "currententrychange"]),
  usesFrames,
  hasActed: () => state.action > 0,
  status() {
    const changed = hasChanged();
    state.watched = true;
    return { ...activity(), changed, requested: state.requested, __proto__: null };
  },
};

/** @param {CustomEvent<string>} event */
function answer(event) {
  /** @type {{ question: Question, argument: any }} */
  const { question, argument } = parse(event.detail);
  const reply = ANSWERS[question](argument, pathOf(event));
  dispatch(window, new NativeEvent(`${CHANNEL}-reply`, { detail: stringify(reply ?? null) }));
}

function listenAll() {
  listen(window, CHANNEL, answer, true);
  listen(window, "message", () => (lastMessage = now()));
  listenForInput();
}
listenAll();
// Opening a document anew removes every listener of its window.
for (const name of ["open", "write", "writeln"]) {
  hookMethod(Document.prototype, name, (call) => {
    const result = call();
    listenAll();
    return result;
  });
}
