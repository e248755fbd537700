// Watches for texts that show too briefly for a look to catch them, and for how they go.

import { clearCache, fold, roots } from "./dom.js";
import { askHooks } from "./messages.js";
import { occurrencesOf } from "./texts.js";

const WATCHED = { subtree: true, childList: true, characterData: true, characterDataOldValue: true, attributes: true };
/** A longer text that goes is a part of the page that is drawn anew, and no message that is replaced. */
const LONGEST_MESSAGE = 200;
const MOST_GONE = 200;

/**
 * A text that is showing.
 * @typedef {object} Showing
 * @property {Runner.Glimpse} glimpse
 * @property {boolean} wasAnswered Whether it came of an answer from the server.
 * @property {number} failures How many requests had failed as it came.
 * @property {string[]} replaced The texts that had gone since the action, up to its coming.
 */

/** What to watch for from the next action on. @type {string[]} */
let next = [];
/** The watched texts that are not showing. @type {string[]} */
let awaited = [];
/** The latest short texts that have gone since the action. @type {string[]} */
let goneTexts = [];
/** @type {Showing[]} */
let showing = [];
/** @type {Runner.Glimpse[]} */
let glimpses = [];

/** @type {(nodes: NodeList) => string} */
const textIn = (nodes) => fold([...nodes].map((node) => node.textContent).join(""));

/** The texts that went and came in one mutation. @type {(record: MutationRecord) => { went: string, came: string }} */
function exchangeOf({ type, target, oldValue, removedNodes, addedNodes }) {
  if (type === "characterData") return { went: fold(oldValue ?? ""), came: fold(target.nodeValue ?? "") };
  return { went: textIn(removedNodes), came: textIn(addedNodes) };
}

const countFailures = () => Number(askHooks("failures"));

/**
 * A message has been meant if it fades, or gives way to what was there before or to the next that is watched for. It has
 * not if a request failed while it showed, if it went as the server answered, or if any other message replaces it.
 * @type {(shown: Showing, records: MutationRecord[]) => boolean}
 */
function isTakenBack({ glimpse, wasAnswered, failures, replaced }, records) {
  const successors = records.map(exchangeOf).filter(({ went, came }) => {
    return went.includes(glimpse.text) && went.length < LONGEST_MESSAGE && came !== "";
  });
  if (successors.some(({ came }) => awaited.some((text) => came.includes(text)))) return false;
  if (countFailures() > failures || (!wasAnswered && askHooks("answered"))) return true;
  return successors.some(({ came }) => !replaced.includes(came));
}

const observer = new MutationObserver((records) => {
  clearCache();
  const gone = showing.filter(({ glimpse }) => occurrencesOf(glimpse.text).length === 0);
  for (const shown of gone) shown.glimpse.taken_back = isTakenBack(shown, records);
  showing = showing.filter((shown) => !gone.includes(shown));
  const went = records.slice(-MOST_GONE).map((record) => exchangeOf(record).went);
  goneTexts = [...goneTexts, ...went.filter((text) => text !== "" && text.length < LONGEST_MESSAGE)].slice(-MOST_GONE);
  for (const text of awaited) {
    const places = occurrencesOf(text);
    if (places.length === 0) continue;
    const glimpse = { text, places, taken_back: false };
    glimpses = [...glimpses.filter((earlier) => earlier.text !== text), glimpse];
    const wasAnswered = askHooks("answered") === true;
    showing.push({ glimpse, wasAnswered, failures: countFailures(), replaced: goneTexts });
  }
  const watched = [...awaited, ...gone.map(({ glimpse }) => glimpse.text)];
  awaited = watched.filter((text) => !showing.some(({ glimpse }) => glimpse.text === text));
});

/** Gives what has shown since the latest action, and notes what the next one is to watch for.
 * @type {(watched: string[]) => Runner.Glimpse[]}
 */
export function takeGlimpses(watched) {
  if (watched.length > 0) next = watched;
  return glimpses;
}

/** The latest short texts that have gone since the action, if a text is awaited. */
export const textsThatWent = () => goneTexts;

/** Begins to watch. A text that shows already says nothing of the action that is about to begin. */
export function watchForGlimpses() {
  observer.disconnect();
  glimpses = [];
  showing = [];
  goneTexts = [];
  awaited = next.filter((text) => occurrencesOf(text).length === 0);
  if (awaited.length > 0) for (const root of roots()) observer.observe(root, WATCHED);
}
