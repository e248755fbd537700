// Notices code of the page's that runs with a rendered frame. Until that frame, nothing shows that it is due.

import { beforeAccess, hookClass } from "./builtins.js";
import { state } from "./causes.js";
import { FRAME_EVENTS } from "./frame-events.js";
import { hears, isHeardAnywhere } from "./listeners.js";

const OBSERVERS = ["IntersectionObserver", "ResizeObserver", "PerformanceObserver"];

function noteUsesFrames() {
  state.usesFrames = true;
}

function noteObserver() {
  state.observesFrames = true;
}

export function hookFrames() {
  const handlers = FRAME_EVENTS.map((type) => `on${type}`);
  beforeAccess(HTMLElement.prototype, handlers, "set", noteUsesFrames);
  beforeAccess(SVGElement.prototype, handlers, "set", noteUsesFrames);
  beforeAccess(Animation.prototype, ["onfinish", "oncancel"], "set", noteUsesFrames);
  beforeAccess(Animation.prototype, ["finished", "ready"], "get", noteUsesFrames);
  for (const name of OBSERVERS) hookClass(name, noteObserver);
}

/** Whether a script has set up such code. A handler in the page's markup is for the agent to find. */
export const usesFrames = () =>
  state.usesFrames || state.observesFrames || isHeardAnywhere(FRAME_EVENTS) || hears([document, window], FRAME_EVENTS);
