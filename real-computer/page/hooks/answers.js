// Follows the answers to what an action sends on a socket or to a worker.
//
// Nothing ties such an answer to its message. The next message is taken for it, unless its like has come unasked again
// and again, as a heartbeat does. If the page makes nothing of it, it may be a mere receipt, and a second may follow.

import { keysOf, listen, matches, now, weakGet, weakSet } from "./builtins.js";
import { OWED_FOR, addWork, causeOfNewWork, endWork, pending, runFor } from "./causes.js";

/** How long an answer is waited for after a receipt, or to a message that another answer has led to. */
const FOLLOW_UP = 1000;
/** A message is the connection's own business once this many like it have come unasked. */
const HABIT = 2;
const MOST_SHAPES = 100;
const SHAPE_LENGTH = 48;

/** @typedef {{ owed: string[], unasked: Record<string, number> }} Talk `owed` has the ids of the answers to come. */

/** @type {WeakMap<object, Talk>} */
const talks = new WeakMap();

/** What stays the same from one heartbeat to the next: its start without the digits, or else its keys. @param {any} data */
function shapeOf(data) {
  if (typeof data !== "string") return `${data?.byteLength ?? data?.size ?? keysOf(data ?? {})} ${data?.type}`;
  let shape = "";
  for (let at = 0; at < data.length && shape.length < SHAPE_LENGTH; at += 1) {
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

/** Notes that `connection` owes an answer, if an action has led here. @param {object} connection */
export function expectAnswer(connection) {
  const talk = weakGet(talks, connection);
  const cause = causeOfNewWork(connection);
  if (!talk || cause.action === 0 || cause.repeats || cause.pointing) return;
  const until = now() + (cause.onChange ? FOLLOW_UP : OWED_FOR);
  talk.owed[talk.owed.length] = addWork({ kind: "answer", cause, since: now(), until });
}

/** @type {(talk: Talk, data: unknown, sendsReceipts: boolean) => void} */
function onMessage(talk, data, sendsReceipts) {
  const id = oldestOwed(talk);
  const shape = shapeOf(data);
  const count = talk.unasked[shape] ?? 0;
  if (count >= HABIT) return;
  if (id === undefined) {
    if (count > 0 || keysOf(talk.unasked).length < MOST_SHAPES) talk.unasked[shape] = count + 1;
    return;
  }
  runFor({ ...pending[id].cause, onChange: () => endWork(id) });
  // Where more was sent since, the next message belongs to that.
  const mayBeReceipt = sendsReceipts && id === talk.owed[talk.owed.length - 1];
  if (!mayBeReceipt) return endWork(id);
  const until = now() + FOLLOW_UP;
  if (until < (pending[id].until ?? 0)) pending[id].until = until;
}

/** What is sent now was put off only until the socket was open. @param {Talk} talk */
function onOpen(talk) {
  const id = oldestOwed(talk);
  if (id === undefined) return;
  runFor({ ...pending[id].cause, key: undefined });
  endWork(id);
}

/** Follows a new socket or worker. Its listeners have to come after those that make its events background work.
 * @type {(connection: EventTarget, isSocket: boolean) => void}
 */
export function followAnswers(connection, isSocket) {
  /** @type {Talk} */
  const talk = { owed: [], unasked: Object.create(null) };
  weakSet(talks, connection, talk);
  listen(connection, "message", (/** @type {MessageEvent} */ event) => onMessage(talk, event.data, isSocket));
  listen(connection, "open", () => onOpen(talk));
  const giveUp = () => {
    for (let at = 0; at < talk.owed.length; at += 1) endWork(talk.owed[at]);
  };
  listen(connection, "close", giveUp);
  listen(connection, "error", giveUp);
  if (isSocket) expectAnswer(connection);
}
