// Recognises a long poll: a request of the page's own that the server holds open until it has news, and whose answer
// makes the page ask the same again. A save is often that news, so the next round begins just after a click, and yet
// is none of its effects.

import { shapeOf } from "./answers.js";
import { NativeEvent, dispatch, matches, now, wholeAddress } from "./builtins.js";
import { BACKGROUND, causeOfNewWork, state } from "./causes.js";

/** @typedef {import("./causes.js").Cause} Cause */

/** A request that ends sooner was not held open. */
const HELD_FOR = 1000;

/** For each shape of request that may have another round: the cause of the last one. @type {Record<string, Cause>} */
const answeredRounds = Object.create(null);

/** Whether the code that is running follows from the work with this cause. @param {Cause | undefined} earlier */
function followsFrom(earlier) {
  for (let /** @type {Cause | undefined} */ up = state.cause; up; up = up.parent) {
    if (up === earlier) return true;
  }
  return false;
}

/**
 * The cause of a request that begins now, and what to call when it is answered.
 * @type {(method: string, address: string, body: unknown) => { cause: Cause, onAnswer: () => void }}
 */
export function beginRequest(method, address, body) {
  const shape = `${method} ${shapeOf(address)} ${typeof body === "string" ? shapeOf(body) : ""}`;
  const isNextRound = followsFrom(answeredRounds[shape]);
  if (isNextRound) dispatch(window, new NativeEvent(`${CHANNEL}-long-poll`, { detail: wholeAddress(address) }));
  // Requests to the same address are the same work, whatever their query.
  const cause = isNextRound ? { ...BACKGROUND } : causeOfNewWork(matches(/^[^?]*/, address)[0]);
  const began = now();
  // A later request may be a slow autosave, and the next like it has to be waited for.
  const isFromLoading = state.action === 0 && !cause.repeats;
  const onAnswer = () => {
    const wasHeldOpen = isFromLoading && state.action > 0 && now() - began >= HELD_FOR;
    if (isNextRound || wasHeldOpen) answeredRounds[shape] = cause;
  };
  return { cause, onAnswer };
}
