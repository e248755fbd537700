// Says which pending work is still a part of an action, so that a step or the reading of truth has to wait for it.

import { OWED_FOR, pending, state } from "./causes.js";
import { hasChanged } from "./effects.js";

/** @typedef {import("./causes.js").Work} Work */

/** A timer of this length that a click has set ends what the click has brought, such as the chance to undo it. */
const SHORTEST_OFFER = 2000;
/** The time that the next step is left before such a timer. */
const TIME_TO_ACT = 1000;
/** A request that takes longer is a long poll, and no autosave. */
const LONGEST_SAVE = 1000;

/** Whether the page is about to take away what an action has brought. @type {(action: number, time: number) => boolean} */
function isOfferEnding(action, time) {
  for (const id in pending) {
    const { kind, cause, since, delay = 0 } = pending[id];
    const isOffer = kind === "timer" && cause.action === action && delay >= SHORTEST_OFFER;
    if (isOffer && since + delay - time < TIME_TO_ACT && hasChanged()) return true;
  }
  return false;
}

/** Whether no step may go on without this work. @type {(work: Work, time: number) => boolean} */
export function isOwed({ kind, cause, firstRound = cause, since, delay = 0 }, time) {
  if (kind === "answer") return !isOfferEnding(cause.action, time);
  const { owedUntil = 0, repeats } = firstRound;
  // The browser may never call back, as for the animation frame of a hidden frame.
  return kind === "timer" && !repeats && since + delay <= owedUntil && time <= owedUntil;
}

/**
 * Whether this work may yet store something: an action's timer, or the first round of the page's own after typing, as
 * of an autosave that looks every few seconds.
 * @type {(work: Work, time: number) => boolean}
 */
export function mayWriteLate({ kind, cause, firstRound = cause, since, delay = 0 }, time) {
  const { typedAt } = state;
  if (kind === "request") return since > typedAt && since < typedAt + OWED_FOR && time - since < LONGEST_SAVE;
  if (kind !== "timer") return false;
  const isOfAction = firstRound.action > 0 && !firstRound.repeats;
  return (isOfAction && time - since < delay + OWED_FOR) || (since < typedAt && delay > 0 && delay <= OWED_FOR);
}
