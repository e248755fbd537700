// One look at this document: elements, texts, what the page is still doing, and what the latest action did.

import { hasMovedFocus, keepsFiles } from "./act/action.js";
import { endGuard } from "./act/guard.js";
import { keepNetEffect } from "./act/net-effect.js";
import { isLong, isRunning, timeLeft } from "./animations.js";
import { describe, elementOf, handleOf, handles } from "./describe.js";
import { clearCache, holds, roots } from "./dom.js";
import { delays, placeCovers } from "./drift.js";
import { FRAME_TIMEOUT, nextFrame, usesFrames } from "./frames.js";
import { takeGlimpses } from "./glimpses.js";
import { askHooks } from "./messages.js";
import { filterOf, frameElements, frameIds, report, search } from "./search.js";
import { occurrencesOf } from "./texts.js";
import { isPerceivable } from "./visibility.js";
import { describeWidget } from "./widget/main.js";

/** Where the hooks do not run, no work is known, and so the page is never sure to be quiet. */
const WITHOUT_HOOKS = {
  request: Infinity,
  ownRequest: Infinity,
  owesReaction: false,
  ownTimer: Infinity,
  shortTimer: false,
  nextTimer: Infinity,
  nextFreshTimer: Infinity,
  quietFor: 0,
  stillFor: 0,
  changed: false,
  requested: false,
};

/** Whether the document is read, and its deferred scripts have run. */
function isParsed() {
  if (document.readyState !== "interactive") return document.readyState === "complete";
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return timing?.domContentLoadedEventEnd !== 0;
}

const runningAnimations = () => roots().flatMap((root) => root.getAnimations().filter(isRunning));

/**
 * What may be left once queued work has run.
 * @typedef {object} Remains
 * @property {Animation[]} animations Those that ran before the frame. If one has ended since, the page gets its event only
 *   with the next frame.
 * @property {boolean} isFrameLate
 */

/** Lets the tasks that are queued run, and the code that waits for a frame, if the page has any. @returns {Promise<Remains>} */
async function letQueuedWorkRun() {
  /** @type {Remains} */
  const remains = { animations: [], isFrameLate: false };
  if (usesFrames()) {
    remains.animations = runningAnimations();
    const hasRendered = await nextFrame();
    // A tab that is shown does render, however late.
    remains.isFrameLate = !hasRendered && window === top && !document.hidden;
  }
  await new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(0);
  });
  return remains;
}

/** What the hooks know of, and the loading of the document itself. @returns {typeof WITHOUT_HOOKS} */
function work() {
  const status = askHooks("status") ?? { ...WITHOUT_HOOKS };
  if (document.readyState !== "complete") {
    status.request = Math.min(status.request, performance.now());
    status.quietFor = 0;
  }
  return status;
}

/** Only a thorough look has `remains`. @type {(remains?: Remains) => Runner.Status} */
function activity(remains) {
  const status = work();
  const due = [...delays.values()].map((until) => until - performance.now()).filter((left) => left > -FRAME_TIMEOUT);
  if (remains) {
    for (const animation of [...remains.animations, ...runningAnimations()]) {
      status.quietFor = 0;
      // Like a long timer, a long animation that no action has started is the page's own business.
      if (isLong(animation) && !askHooks("hasActed")) continue;
      due.push(isRunning(animation) ? timeLeft(animation) : 0);
    }
    const playing = roots().some((root) =>
      [...root.querySelectorAll("video,audio")].some((media) => !(/** @type {HTMLMediaElement} */ (media).paused)),
    );
    if (playing || remains.isFrameLate || document.querySelector("meta[http-equiv=refresh i]")) status.quietFor = 0;
  }
  const soonest = Math.max(
    0,
    due.reduce((a, b) => Math.min(a, b), Infinity),
  );
  status.nextTimer = Math.min(status.nextTimer, soonest);
  status.nextFreshTimer = Math.min(status.nextFreshTimer, soonest);
  status.quietFor = Math.min(status.quietFor, status.nextTimer);
  status.changed ||= hasMovedFocus() || keepsFiles();
  keepNetEffect(status);
  return status;
}

/** Whether the page is at work in a way for which the runner has said that it needs no answer. @param {Runner.Look} look */
function isMoot({ moot_while_busy }) {
  if (!moot_while_busy) return false;
  const { shortTimer, request } = work();
  return shortTimer || request < moot_while_busy;
}

/** @type {Runner.Calls["takeLook"]} */
export async function takeLook({ look, base, outer, test_id_attribute }) {
  endGuard();
  // A guest scrolls by itself, and a look comes ahead of each of its clicks.
  placeCovers();
  if (!isParsed()) return "unread";
  if (isMoot(look)) return { busy: work() };
  const remains = look.thorough ? await letQueuedWorkRun() : undefined;
  if (remains && isMoot(look)) return { busy: work() };
  clearCache();
  handles.base = base;
  const queries = look.queries.map((query) => query.map((level) => filterOf(level, test_id_attribute)));
  const found = queries.map((query, at) => search(query, outer[at] ?? []));
  const frames = frameElements().map((frame) => {
    // A frame that waits to be scrolled to would never show what is in it.
    if (frame instanceof HTMLIFrameElement && frame.loading === "lazy" && isPerceivable(frame)) {
      frame.loading = "eager";
      askHooks("discard");
    }
    const precedes = (/** @type {Element} */ element) =>
      !(element.compareDocumentPosition(frame) & Node.DOCUMENT_POSITION_PRECEDING);
    return {
      id: frameIds.get(frame) ?? "",
      shown: isPerceivable(frame),
      outer: found.map((levels, at) =>
        levels.map((level, depth) => [
          ...(outer[at]?.[depth] ?? []),
          ...level.filter((up) => holds(up, frame)).map(handleOf),
        ]),
      ),
      after: found.map((levels) => levels.map((level) => level.filter(precedes).length)),
    };
  });
  const seen = {
    url: location.href,
    found: found.map((levels, at) => report(queries[at], levels, outer[at] ?? [])),
    elements: look.handles.map(elementOf).map((element) => (element ? describe(element, Infinity) : null)),
    occurrences: look.texts.map(occurrencesOf),
    glimpses: takeGlimpses(look.watched),
    widget: look.widget && describeWidget(look.widget),
    frames,
    status: activity(remains),
  };
  return { seen };
}
