// The steps that a case has run. A group stands ahead of its own steps, which come once for each round.

/** As in `3` or `2.1`. @type {(step: Results.Step, at: number) => string} */
export const numberOf = (step, at) => step.number ?? `${at + 1}`;

/** Its time, unless it is a group, whose steps have that too. @type {(step: Results.Step) => number} */
export const ownTime = (step) => (["group", "each", "until"].includes(step.action) ? 0 : step.duration_ms);

/** The place of the step that a failure is shown at, or else of the last. @type {(each: Results.Case) => number} */
export function placeOfEnding({ failure, steps }) {
  const number = failure?.inner_step ?? `${failure?.step}`;
  const failed = steps.findLastIndex((step, at) => numberOf(step, at) === number && step.status === "failed");
  return failed < 0 ? steps.length - 1 : failed;
}
