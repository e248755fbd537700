// Waits for rendered frames, with which some of a page's code runs.

import { FRAME_EVENTS } from "../hooks/frame-events.js";
import { roots } from "./dom.js";
import { askHooks } from "./messages.js";

/** How long a frame is waited for. A hidden tab or frame renders none. */
export const FRAME_TIMEOUT = 100;
const WITH_HANDLER = FRAME_EVENTS.map((type) => `[on${type}]`).join();

/** Says whether the frame came in time. @returns {Promise<boolean>} */
export const nextFrame = () =>
  new Promise((done) => {
    requestAnimationFrame(() => done(true));
    setTimeout(() => done(false), FRAME_TIMEOUT);
  });

/** Whether the page has code that may run with the next frame. */
export const usesFrames = () => askHooks("usesFrames") || roots().some((root) => root.querySelector(WITH_HANDLER));
