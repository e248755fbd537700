import { make } from "./elements.js";

/** @typedef {import("./elements.js").Child} Child */

/** An expectation of a whole text or answer: its verb, and what it wants. */
export const COMPARISON = /^(equals |.* with (?=\[))(.*)$/s;

/** What was expected against what was found, with the part that differs marked. @param {Results.Check} check */
export function finding({ source, held, expected, found }) {
  if (held) return make("p", make("span.passed", "held "), make("code", `${source} ${expected}`));
  const [, verb = "", wanted = expected] = COMPARISON.exec(expected) ?? [];
  let [head, tail] = [0, 0];
  while (verb && head < wanted.length && wanted[head] === found[head]) head += 1;
  while (verb && head + tail < Math.min(wanted.length, found.length) && wanted.at(-1 - tail) === found.at(-1 - tail))
    tail += 1;
  /** @type {(tag: string, text: string) => Child[]} */
  const marked = (tag, text) => [
    text.slice(0, head),
    make(tag, text.slice(head, text.length - tail)),
    text.slice(text.length - tail),
  ];
  const listed = verb ? found : found.replaceAll("\n", "\n         ");
  const lines = make("pre", "expected ", marked("del", wanted), "\nfound    ", marked("ins", listed));
  return make("div", make("p", make("span.failed", "broken "), make("code", `${source} ${verb}`)), lines);
}
