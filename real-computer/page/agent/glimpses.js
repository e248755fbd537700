// Watches for texts that show too briefly for a look to catch them.

import { clearCache, roots } from "./dom.js";
import { occurrencesOf } from "./texts.js";

const WATCHED = { subtree: true, childList: true, characterData: true, attributes: true };

/** What to watch for from the next action on. @type {string[]} */
let next = [];
/** The watched texts that have not shown yet. @type {string[]} */
let awaited = [];
/** @type {Runner.Glimpse[]} */
let glimpses = [];

const observer = new MutationObserver(() => {
  clearCache();
  for (const text of awaited) {
    const places = occurrencesOf(text);
    if (places.length > 0) glimpses.push({ text, places });
  }
  awaited = awaited.filter((text) => !glimpses.some((glimpse) => glimpse.text === text));
  if (awaited.length === 0) observer.disconnect();
});

/** Gives what has shown since the latest action, and notes what the next one is to watch for.
 * @type {(watched: string[]) => Runner.Glimpse[]}
 */
export function takeGlimpses(watched) {
  if (watched.length > 0) next = watched;
  return glimpses;
}

/** Begins to watch. A text that shows already says nothing of the action that is about to begin. */
export function watchForGlimpses() {
  observer.disconnect();
  glimpses = [];
  awaited = next.filter((text) => occurrencesOf(text).length === 0);
  if (awaited.length > 0) for (const root of roots()) observer.observe(root, WATCHED);
}
