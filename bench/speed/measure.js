// Times a process, and optionally follows the memory of it and all that it starts.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    // The process has ended meanwhile.
    return "";
  }
}

/** The proportional set size, in MB, of a process and its descendants: shared pages count once. */
function memoryOf(root) {
  const parents = new Map(
    readdirSync("/proc")
      .filter(Number)
      .map((pid) => [pid, read(`/proc/${pid}/stat`).split(") ")[1]?.split(" ")[1]]),
  );
  const descends = (pid) => pid === `${root}` || (parents.has(pid) && descends(parents.get(pid)));
  const sizes = [...parents.keys()]
    .filter(descends)
    .map((pid) => Number(/^Pss: +(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0));
  return sizes.reduce((sum, size) => sum + size, 0) / 1024;
}

export async function measure([program, ...args], { env, cwd, every } = {}) {
  const started = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] });
  let [peak, output] = [0, ""];
  child.stdout.on("data", (chunk) => (output = (output + chunk).slice(-4000)));
  const sampler = every && setInterval(() => (peak = Math.max(peak, memoryOf(child.pid))), every);
  const [code] = await once(child, "exit");
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${program} exited with ${code}\n${output}`);
  return { ms: performance.now() - started, peak };
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** As in `3.9 (3.7–4.2)`: the median, the least and the most. */
export function spread(numbers, digits = 0) {
  const [middle, least, most] = [median(numbers), Math.min(...numbers), Math.max(...numbers)].map((number) =>
    number.toFixed(digits),
  );
  return `${middle} (${least}–${most})`;
}
