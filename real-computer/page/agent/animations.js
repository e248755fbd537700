// Tells the animations that are worth waiting for from those that never end, such as a spinner's.

/** Whether time moves an animation on. One that follows the scrollbar is at rest. @param {Animation} animation */
export const isRunning = (animation) => animation.playState === "running" && animation.timeline === document.timeline;

/** The milliseconds until an animation ends by itself. Infinity for one that loops or is not running.
 * @param {Animation} animation
 */
export function timeLeft(animation) {
  if (!isRunning(animation)) return Infinity;
  const { endTime } = animation.effect?.getComputedTiming() ?? {};
  return Number(endTime ?? 0) - Number(animation.currentTime);
}

/** As long as the longest timer of a page's own that is waited for. */
const LONG = 5000;

/** Whether an animation takes long from its start to its end. @param {Animation} animation */
export const isLong = (animation) => Number(animation.effect?.getComputedTiming().endTime ?? 0) > LONG;

/** Whether an animation is running, and will end within `longest` milliseconds.
 * @type {(animation: Animation, longest?: number) => boolean}
 */
export const willEnd = (animation, longest = Infinity) => timeLeft(animation) < longest;
