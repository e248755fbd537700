// The agent's two ways out: to the hooks in the page's own world, and to the runner.

/** Asks the hooks, which answer at once. Gives `undefined` where they do not run.
 * @type {(question: import("../hooks/main.js").Question, argument?: unknown, about?: EventTarget) => any}
 */
export function askHooks(question, argument, about = window) {
  let reply;
  /** @param {Event} event */
  const onReply = (event) => {
    reply = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
  };
  addEventListener(`${CHANNEL}-reply`, onReply);
  about.dispatchEvent(new CustomEvent(CHANNEL, { detail: JSON.stringify({ question, argument }), composed: true }));
  removeEventListener(`${CHANNEL}-reply`, onReply);
  return reply;
}

/** Sends the runner a message. @param {Runner.Message} message */
export function send(message) {
  teachreplaySend(JSON.stringify(message));
}

/** Tells the runner something of a demonstration. @param {Runner.Recorded} recorded */
export function tell(recorded) {
  send({ recorded });
}
