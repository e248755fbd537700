// Follows sockets, workers and message channels.

import { expectAnswer, followAnswers } from "./answers.js";
import {
  NativeEvent,
  beforeCalls,
  dispatch,
  hookClass,
  hookMethod,
  listen,
  page,
  stringify,
  then,
  weakGet,
  weakSet,
} from "./builtins.js";
import { BACKGROUND, beginWork, currentCause, isRoutine, noteRequest, runFor, state } from "./causes.js";
import { followEvents } from "./requests.js";

const NativeUrl = URL;
const NativeBlob = Blob;
const readBlob = Blob.prototype.text;
const decoder = new TextDecoder();

/** Whether messages are held back on sockets to the page's own server, and on those to others. */
let held = { own: false, others: false };

/** @param {typeof held} which */
export function holdMessages(which) {
  held = which;
}

/** Tells the runner of a message, as far as that is text. @type {(socket: WebSocket, data: any, isHeld: boolean) => void} */
function tellOfMessage({ url }, data, isHeld) {
  const facts = { url, held_back: isHeld, is_routine: isRoutine() };
  const tell = (/** @type {string} */ text) =>
    dispatch(window, new NativeEvent(`${CHANNEL}-on-socket`, { detail: stringify({ ...facts, text }) }));
  if (data instanceof NativeBlob) then(readBlob.call(data), tell);
  else tell(data?.byteLength === undefined ? `${data}` : decoder.decode(data));
}

/** @type {(call: () => unknown, socket: WebSocket, args: unknown[]) => unknown} */
function sendUnlessHeld(call, socket, args) {
  // A heartbeat goes through, or the socket would close.
  const isHeld =
    held.others && !currentCause().repeats && (held.own || new NativeUrl(socket.url).host !== location.host);
  if (isHeld) noteRequest();
  const result = isHeld ? undefined : call();
  if (isHeld || socket.readyState === socket.OPEN) tellOfMessage(socket, args[0], isHeld);
  return result;
}

/** Hooks a class that can bring a message at any time, until its method `close` is called. Sending counts as a request.
 * @type {(name: string, methods: { send?: string, close?: string }) => void}
 */
function hookConnection(name, { send, close }) {
  hookClass(name, (connection) => {
    const done = beginWork("open", BACKGROUND);
    noteRequest();
    followEvents(connection, ["open", "message", "close", "error"]);
    if (name !== "BroadcastChannel") followAnswers(connection, name);
    listen(connection, "close", done);
    if (close) beforeCalls(connection, [close], done);
  });
  if (!send) return;
  hookMethod(page[name]?.prototype, send, (call, connection, args) => {
    noteRequest();
    const result = call();
    expectAnswer(connection, args[0]);
    return result;
  });
}

/** The messages that were posted on a port, and what to do as each one arrives.
 * @typedef {{ sent: number, arrived: number, onArrival: Record<number, () => void> }} Queue
 */

/** @type {WeakMap<MessagePort, Queue>} */
const queues = new WeakMap();

/** @param {MessagePort} port */
function addQueue(port) {
  /** @type {Queue} */
  const queue = { sent: 0, arrived: 0, onArrival: {} };
  weakSet(queues, port, queue);
  return queue;
}

/** @param {Queue} queue */
function noteArrival(queue) {
  queue.arrived += 1;
  queue.onArrival[queue.arrived]?.();
  delete queue.onArrival[queue.arrived];
}

/** @type {(from: MessagePort, to: MessagePort) => void} */
function followPort(from, to) {
  const queue = addQueue(from);
  listen(to, "message", () => noteArrival(queue));
}

/** A message to a shared worker counts as work until the worker says anything. @param {SharedWorker} worker */
function followSharedWorker({ port }) {
  const queue = addQueue(port);
  listen(port, "message", () => {
    while (queue.arrived < queue.sent) noteArrival(queue);
  });
}

export function hookChannels() {
  // A WebSocket may go on after `close()`, until its `close` event.
  hookConnection("WebSocket", { send: "send" });
  hookMethod(WebSocket.prototype, "send", sendUnlessHeld);
  hookConnection("EventSource", { close: "close" });
  hookConnection("Worker", { send: "postMessage", close: "terminate" });
  hookConnection("BroadcastChannel", { send: "postMessage", close: "close" });

  // Schedulers such as React's put off their work by a message to themselves.
  hookClass("MessageChannel", ({ port1, port2 }) => {
    followPort(port1, port2);
    followPort(port2, port1);
  });
  hookClass("SharedWorker", followSharedWorker);
  hookMethod(MessagePort.prototype, "postMessage", (call, self) => {
    const { cause } = state;
    const done = beginWork("task", cause);
    const queue = weakGet(queues, self);
    if (queue) {
      queue.sent += 1;
      queue.onArrival[queue.sent] = () => {
        done();
        runFor(cause);
      };
    }
    return call();
  });
}
