// Follows the answers to what an action sends on a socket or to a worker, or asks of an event stream.
//
// Nothing ties such an answer to its message. The next message is taken for it, unless its like has come unasked again
// and again, as a heartbeat does. A second may follow if the page makes nothing of the first, which may be a mere
// receipt, or if the connection has been bringing news of its own.

import { keysOf, listen, matches, now, weakGet, weakSet } from "./builtins.js";
import { BACKGROUND, OWED_FOR, addWork, causeOfNewWork, endWork, pending, runFor, state } from "./causes.js";
import { hasChanged } from "./effects.js";

/** How long an answer is waited for where it is less likely to come. */
const FOLLOW_UP = 1000;
/** A message is the connection's own business once this many like it have come unasked. */
const HABIT = 2;
/** A connection brings news once this many kinds of message have changed the page unasked. The first draws it. */
const NEWS = 2;
const MOST_SHAPES = 100;
const SHAPE_LENGTH = 400;

/**
 * @typedef {object} Talk
 * @property {boolean} isSocket
 * @property {boolean} hasSpoken Whether any message has come.
 * @property {string[]} owed The ids of the answers to come.
 * @property {Record<string, number>} unasked How often each shape of message has come unasked.
 * @property {Record<string, true>} news Those shapes that have changed the page.
 * @property {Record<string, number>} unanswered For each shape that was sent since the last answer, when that was given up.
 */

/** @type {WeakMap<object, Talk>} */
const talks = new WeakMap();

/** What stays the same from one heartbeat to the next: its start without the digits, or else its keys. @param {any} data */
export function shapeOf(data) {
  if (typeof data !== "string") return `${data?.byteLength ?? data?.size ?? keysOf(data ?? {})} ${data?.type}`;
  let shape = "";
  for (let at = 0; at < data.length && at < SHAPE_LENGTH; at += 1) {
    if (!matches(/\d/, data[at])) shape += data[at];
  }
  return shape;
}

/** The id of the oldest answer that is still waited for. @param {Talk} talk */
function oldestOwed({ owed }) {
  for (let at = 0; at < owed.length; at += 1) if ((pending[owed[at]]?.until ?? 0) > now()) return owed[at];
  owed.length = 0;
  return undefined;
}

/** Notes that `connection` owes an answer to `data`, if an action has led here.
 * @type {(connection: object, data?: unknown) => void}
 */
export function expectAnswer(connection, data) {
  const talk = weakGet(talks, connection);
  const cause = causeOfNewWork(connection);
  if (!talk || cause.action === 0 || cause.repeats || cause.pointing) return;
  const shape = shapeOf(data);
  if (talk.unanswered[shape] < now()) return;
  const isLikely = !cause.onChange && (talk.isSocket || talk.hasSpoken);
  const until = now() + (isLikely ? OWED_FOR : FOLLOW_UP);
  talk.unanswered[shape] = until;
  talk.owed[talk.owed.length] = addWork({ kind: "answer", cause, since: now(), until });
}

/** @type {(talk: Talk, data: unknown) => void} */
function onMessage(talk, data) {
  const id = oldestOwed(talk);
  const shape = shapeOf(data);
  const count = talk.unasked[shape] ?? 0;
  talk.hasSpoken = true;
  if (count >= HABIT) return;
  talk.unanswered = Object.create(null);
  if (id === undefined) {
    if (count > 0 || keysOf(talk.unasked).length < MOST_SHAPES) talk.unasked[shape] = count + 1;
    if (keysOf(talk.news).length < NEWS) runFor({ ...BACKGROUND, onChange: () => (talk.news[shape] = true) });
    return;
  }
  const work = pending[id];
  const soon = now() + FOLLOW_UP;
  const waitBriefly = () => {
    if (soon < (work.until ?? 0)) work.until = soon;
  };
  const mayBeNews = keysOf(talk.news).length >= NEWS;
  // A click that has shown nothing so far has its result still to come.
  const hasShownNothing = state.actionKind === "click" && !hasChanged();
  runFor({ ...work.cause, onChange: mayBeNews ? waitBriefly : () => endWork(id) });
  // Where more was sent since, the next message belongs to that.
  const mayBeReceipt = talk.isSocket && id === talk.owed[talk.owed.length - 1];
  if (!mayBeReceipt) return endWork(id);
  if (!hasShownNothing) waitBriefly();
}

/** What is sent now was put off only until the socket was open. @param {Talk} talk */
function onOpen(talk) {
  const id = oldestOwed(talk);
  if (id === undefined) return;
  runFor({ ...pending[id].cause, key: undefined });
  endWork(id);
}

/** Follows a new connection. Its listeners have to come after those that make its events background work.
 * @type {(connection: EventTarget, kind: string) => void} `kind` is the name of its class.
 */
export function followAnswers(connection, kind) {
  const isSocket = kind === "WebSocket";
  const table = () => Object.create(null);
  /** @type {Talk} */
  const talk = { isSocket, hasSpoken: false, owed: [], unasked: table(), news: table(), unanswered: table() };
  weakSet(talks, connection, talk);
  listen(connection, "message", (/** @type {MessageEvent} */ event) => onMessage(talk, event.data));
  if (isSocket) listen(connection, "open", () => onOpen(talk));
  const giveUp = () => {
    for (let at = 0; at < talk.owed.length; at += 1) endWork(talk.owed[at]);
  };
  listen(connection, "close", giveUp);
  listen(connection, "error", giveUp);
  if (kind !== "Worker") expectAnswer(connection);
}
