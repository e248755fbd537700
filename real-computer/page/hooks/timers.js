// Follows timers, animation frames and idle callbacks.

import { hookMethod, invoke, matches, now, page, sourceOf } from "./builtins.js";
import { causeOfNewWork, endWork, pending, runFor, state } from "./causes.js";

/** What the code of a timer looks like that goes to another page. */
const LEAVES = /\blocation\b|[sS]ubmit\(|\b(navigate|redirect|pushState)|\brouter\b|\.close\(/;

/** The timers of one `group` share their numbers. @type {(start: string, stop: string, group: string, repeats?: boolean) => void} */
function hookTimer(start, stop, group, repeats = false) {
  hookMethod(page, start, (call, _, args) => {
    const callback = args[0];
    if (typeof callback !== "function") {
      state.hasUntrackedWork = true;
      return call();
    }
    const delay = group === "timer" ? +args[1] || 0 : 0;
    const source = state.cause.repeats ? "" : sourceOf(callback);
    const once = causeOfNewWork(delay + source, callback, delay);
    const cause = repeats ? { ...state.cause, repeats } : once;
    // Some libraries debounce by an interval, which they stop in its first round.
    const firstRound = repeats && once.action > 0 ? once : undefined;
    let id = "";
    args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
      const work = pending[id];
      if (!repeats) endWork(id);
      else if (work) pending[id] = { ...work, since: now(), firstRound: undefined };
      runFor(work?.firstRound ?? cause);
      return invoke(callback, this, given);
    };
    const number = call();
    id = group + number;
    const leaves = delay > 0 && matches(LEAVES, source) !== null;
    pending[id] = { kind: "timer", cause, since: now(), delay, leaves, firstRound };
    return number;
  });
  hookMethod(page, stop, (call, _, args) => {
    endWork(group + args[0]);
    return call();
  });
}

export function hookTimers() {
  hookTimer("setTimeout", "clearTimeout", "timer");
  hookTimer("setInterval", "clearInterval", "timer", true);
  hookTimer("requestAnimationFrame", "cancelAnimationFrame", "frame");
  hookTimer("requestIdleCallback", "cancelIdleCallback", "idle");
}
