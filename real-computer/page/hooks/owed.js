// Says which pending work is still a part of an action, so that a step or the reading of truth has to wait for it.

import { OWED_FOR, state } from "./causes.js";

/** @typedef {import("./causes.js").Work} Work */

/** A request that takes longer is a long poll, and no autosave. */
const LONGEST_SAVE = 1000;

/** Whether no step may go on without this work. @type {(work: Work, time: number) => boolean} */
export function isOwed({ kind, cause, firstRound = cause, since, delay = 0 }, time) {
  if (kind === "answer") return true;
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
