/** The events that a browser holds back until it renders a frame. */
export const FRAME_EVENTS = [
  "scroll",
  "scrollend",
  "resize",
  "animationstart",
  "animationiteration",
  "animationend",
  "animationcancel",
  "transitionrun",
  "transitionstart",
  "transitionend",
  "transitioncancel",
  "finish",
];
