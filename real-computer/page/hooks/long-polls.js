// Recognises a long poll: a request of the page's own that the server holds open until it has news, and that the page then
// makes again. A save is often that news, so the next round begins just after a click, and is none of its effects.

import { NativeEvent, dispatch, now } from "./builtins.js";
import { BACKGROUND, causeOfNewWork, state } from "./causes.js";

const NativeUrl = URL;
/** A request that ends sooner was not held open. */
const HELD_FOR = 1000;
/** The longest pause between one round and the next. */
const PAUSE = 1000;

/** For each route whose next request would be another round: when the last one was answered. @type {Record<string, number>} */
const answeredAt = Object.create(null);

/**
 * The cause of a request that begins now, and what to call when it is answered.
 * @param {string} route Its method and its address without the query.
 * @param {string} address
 */
export function beginRequest(route, address) {
  const isNextRound = now() - answeredAt[route] < PAUSE && (state.cause.action === 0 || state.cause.repeats);
  delete answeredAt[route];
  if (isNextRound) {
    const detail = NativeUrl.parse(address, document.baseURI)?.href;
    dispatch(window, new NativeEvent(`${CHANNEL}-long-poll`, { detail }));
  }
  const cause = isNextRound ? BACKGROUND : causeOfNewWork(route);
  const began = now();
  // A later request may be a slow autosave, and the next like it has to be waited for.
  const precedesActions = state.action === 0;
  const onAnswer = () => {
    const wasHeldOpen = precedesActions && state.action > 0 && now() - began >= HELD_FOR;
    if (isNextRound || wasHeldOpen) answeredAt[route] = now();
  };
  return { cause, onAnswer };
}
