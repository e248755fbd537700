// Follows sockets, workers and message channels.

import { beforeCalls, hookClass, hookMethod, listen, page, weakGet, weakSet } from "./builtins.js";
import { BACKGROUND, beginWork, noteRequest, runFor, state } from "./causes.js";
import { followEvents } from "./requests.js";

/** Hooks a class that can bring a message at any time, until its method `close` is called. Sending counts as a request.
 * @type {(name: string, methods: { send?: string, close?: string }) => void}
 */
function hookConnection(name, { send, close }) {
  hookClass(name, (connection) => {
    const done = beginWork("open", BACKGROUND);
    noteRequest();
    followEvents(connection, ["open", "message", "close", "error"]);
    listen(connection, "close", done);
    if (close) beforeCalls(connection, [close], done);
  });
  if (send) beforeCalls(page[name]?.prototype, [send], noteRequest);
}

/** For each port, the messages that were posted on it, and what to do as each one arrives.
 * @type {WeakMap<MessagePort, { sent: number, arrived: number, onArrival: Record<number, () => void> }>}
 */
const queues = new WeakMap();

/** @type {(from: MessagePort, to: MessagePort) => void} */
function followPort(from, to) {
  const queue = { sent: 0, arrived: 0, onArrival: /** @type {Record<number, () => void>} */ ({}) };
  weakSet(queues, from, queue);
  listen(to, "message", () => {
    queue.arrived += 1;
    queue.onArrival[queue.arrived]?.();
    delete queue.onArrival[queue.arrived];
  });
}

/** The ports that lead to a shared worker. */
const toWorkers = new WeakMap();

export function hookChannels() {
  // A WebSocket may go on after `close()`, until its `close` event.
  hookConnection("WebSocket", { send: "send" });
  hookConnection("EventSource", { close: "close" });
  hookConnection("Worker", { send: "postMessage", close: "terminate" });
  hookConnection("BroadcastChannel", { send: "postMessage", close: "close" });

  // Schedulers such as React's put off their work by a message to themselves.
  hookClass("MessageChannel", ({ port1, port2 }) => {
    followPort(port1, port2);
    followPort(port2, port1);
  });
  hookClass("SharedWorker", ({ port }) => weakSet(toWorkers, port, true));
  hookMethod(MessagePort.prototype, "postMessage", (call, self) => {
    const { cause } = state;
    // A page that greets its worker is no more at work than one that opens a socket.
    if (cause.action === 0 && weakGet(toWorkers, self)) return call();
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
