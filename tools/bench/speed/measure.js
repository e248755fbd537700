// Times a process, and optionally follows the CPU time and the memory of it and all that it starts.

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

/** Every process, with the CPU time in ms that it has used, and that its ended children did. */
function processes() {
  const all = new Map();
  for (const pid of readdirSync("/proc").filter(Number)) {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(read(`/proc/${pid}/stat`)) ?? [];
    if (!rest) continue;
    const fields = rest.split(" ").map(Number);
    const [user, system, childUser, childSystem] = fields.slice(11, 15).map((ticks) => ticks * 10);
    all.set(Number(pid), { name, parent: fields[1], own: user + system, ended: childUser + childSystem });
  }
  return all;
}

const descends = (all, pid, root) => pid === root || (all.has(pid) && descends(all, all.get(pid).parent, root));

/** The proportional set size, in MB, of a process and its descendants: shared pages count once. */
function memoryOf(all, root) {
  const sizes = [...all.keys()]
    .filter((pid) => descends(all, pid, root))
    .map((pid) => Number(/^Pss: +(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0));
  return sizes.reduce((sum, size) => sum + size, 0) / 1024;
}

/** Notes the CPU time so far of the processes that take part, each as the browser's, the app's or the tool's own. */
function noteCpu(all, root, used) {
  for (const [pid, { name, own, ended }] of all) {
    if (/^(gitea|postgres)/.test(name)) used.set(pid, { part: "app", ms: own + (name === "gitea" ? ended : 0) });
    else if (/^python/.test(name) && descends(all, pid, process.pid)) used.set(pid, { part: "app", ms: own });
    else if (descends(all, pid, root))
      used.set(pid, { part: /chrom|headless/.test(name) ? "browser" : "own", ms: own });
  }
}

/** Runs a command. With `every`, its CPU time is sampled that often, and with `withMemory` its memory too. */
export async function measure([program, ...args], { env, cwd, every, withMemory } = {}) {
  const before = every ? processes() : new Map();
  const started = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => (output = (output + chunk).slice(-4000)));
  const usedBefore = new Map();
  noteCpu(before, child.pid, usedBefore);
  const used = new Map();
  let peak = 0;
  const sample = () => {
    const all = processes();
    noteCpu(all, child.pid, used);
    if (withMemory) peak = Math.max(peak, memoryOf(all, child.pid));
  };
  const sampler = every && setInterval(sample, every);
  const [code] = await once(child, "exit");
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${program} exited with ${code}\n${output}`);
  const cpu = { browser: 0, app: 0, own: 0 };
  for (const [pid, { part, ms }] of used) cpu[part] += ms - (usedBefore.get(pid)?.ms ?? 0);
  return { ms: performance.now() - started, peak, cpu };
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** As in `3.9 (3.7–4.2)`: the median, the least and the most. */
export function spread(numbers, digits = 0) {
  const [middle, least, most] = [median(numbers), Math.min(...numbers), Math.max(...numbers)].map((number) =>
    number.toFixed(digits),
  );
  return `${middle} (${least}–${most})`;
}
