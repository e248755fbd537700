// Runs teachreplay, Playwright Test and bare CDP in turn on the same work, and prints ratios with their spread.
// Usage: run.js [PART]...   with ROUNDS, WORKERS and TEACHREPLAY (the binary) from the environment.

import { rmSync } from "node:fs";
import { here, resetGitea, startDjango } from "./apps.js";
import { WORKERS, bareCdp, folder, lastCases, ours, playwright, runSuite, suiteOf } from "./contenders.js";
import { FLOWS } from "./flows.js";
import { median, spread } from "./measure.js";
import { SIZES } from "./sizes.js";
import { startMachines } from "./ssh.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
/** How each harmful drift makes the last step of a flow fail. */
const CAUSES = { rename: "target-missing", remove: "target-missing", disable: "target-blocked", deaden: "no-effect" };

/** Runs each contender in turn, round after round, and gives the times of each. */
async function interleaved(contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [at, run] of contenders.entries()) times[at].push((await run()).ms);
  }
  return times;
}

function ratios(over, under) {
  const each = over.map((time, at) => time / under[at]);
  return spread(each, 2);
}

const caseTime = (word) => median(lastCases().flatMap((each) => (each.id.includes(word) ? each.duration_ms : [])));

/** The first round warms the caches. It is not timed, so it is the one whose CPU time is sampled. */
async function race(name, reset = () => {}) {
  const contenders = { teachreplay: ours, Playwright: playwright, "bare CDP": bareCdp };
  const afterReset = (run, options) => async () => {
    await reset();
    return run(name, options);
  };
  console.log(`${name}, ${FLOWS[name].cases} cases:`);
  for (const [label, run] of Object.entries(contenders)) {
    const { cpu } = await afterReset(run, { every: 50 })();
    console.log(`  CPU of ${label}: browser ${cpu.browser} ms, app ${cpu.app} ms, own ${cpu.own} ms`);
  }
  const [own, peer, floor] = await interleaved(Object.values(contenders).map((run) => afterReset(run)));
  console.log(`  teachreplay ${spread(own)} ms; Playwright ${spread(peer)} ms; bare CDP ${spread(floor)} ms`);
  console.log(`  Playwright takes ${ratios(peer, own)} times ours, and ${ratios(peer, floor)} times bare CDP`);
  console.log(`  we take ${ratios(own, floor)} times bare CDP`);
}

/** A pass of a flow, beside the reds that drift on its last step causes. */
async function reds(name, suite) {
  const step = suite.skill.step.length;
  const inputs = FLOWS[name]?.valuesOf(0);
  const drifted = Object.entries(CAUSES).map(([kind, fail]) => ({
    name: kind,
    inputs,
    drift: [{ [kind]: step, to: kind === "rename" ? "Go" : undefined }],
    expect: { fail, step },
  }));
  const again = (each) => Array.from({ length: ROUNDS }, (_, round) => ({ ...each, name: `${each.name} ${round}` }));
  await runSuite({ ...suite, case: [...suite.case, ...drifted.flatMap(again)] }, { args: ["--jobs", "1"] });
  const shares = Object.keys(CAUSES).map(
    (kind) => `${kind} ${(caseTime(`::${kind}`) / caseTime("::rows")).toFixed(2)}`,
  );
  console.log(`  ${name}: a pass takes ${caseTime("::rows")} ms; times that: ${shares.join(", ")}`);
}

const PARTS = {
  form: () => race("form"),
  cold: () => race("cold"),
  react: () => race("react"),
  async django() {
    const django = await startDjango(`${folder}/django`);
    try {
      await race("django", django.reset);
      await reds("django", suiteOf(FLOWS.django, ROUNDS));
    } finally {
      django.stop();
    }
  },
  async gitea() {
    await race("gitea", resetGitea);
    await reds("gitea", suiteOf(FLOWS.gitea, ROUNDS));
  },
  async failures() {
    await reds("form", suiteOf(FLOWS.form, ROUNDS));
    const step = [{ goto: "/polling" }, { click: { role: "button", name: "Edit last" } }];
    const app = { start: `python3 ${here("pages.py")} $PORT` };
    const passes = { name: "rows", vars: { n: "" }, matrix: { n: ["1", "2", "3"] } };
    await reds("polling", { app, skill: { step, success: { text: "Editing" } }, case: [passes] });
  },
  ...SIZES,
  async memory() {
    const peak = async (run, cases) => (await run("form", { cases, every: 300, withMemory: true })).peak.toFixed();
    console.log(
      `peak memory: teachreplay ${await peak(ours, 100)} MB for 100 cases, ${await peak(ours, 1000)} for 1,000`,
    );
    console.log(`  Playwright ${await peak(playwright, 100)} MB for 100`);
  },
  async mock() {
    const mock = here("../../../fixtures/report-app/report.mock.toml");
    // The mock knows only the commands that it declares.
    const app = { before_each: "rm -f latest.json report.txt variant" };
    for (const count of [1000, 10_000, 100_000]) {
      const options = { args: ["--computer", "mock", "--jobs", WORKERS], every: 20, withMemory: true };
      const { ms, peak } = await runSuite({ ...suiteOf(FLOWS.form, count), app, mock }, options);
      console.log(`${count} mock cases: ${ms.toFixed()} ms, ${peak.toFixed()} MB`);
    }
  },
  async ssh() {
    const stop = await startMachines(folder, 50);
    const replay = (computer) => async () => {
      await ours("form", { cases: 5, args: ["--jobs", "1", "--computer", computer] });
      return { ms: caseTime("::rows") };
    };
    const [local, near, far] = await interleaved(["local", "near", "far"].map(replay)).finally(stop);
    console.log(
      `a replay: local ${spread(local)} ms; SSH ${spread(near)} ms; with 50 ms more latency ${spread(far)} ms`,
    );
  },
  async jobs() {
    const counts = ["1", "2", "3", "4"];
    const times = await interleaved(counts.map((jobs) => () => ours("form", { args: ["--jobs", jobs] })));
    console.log(`40 cases by --jobs: ${counts.map((jobs, at) => `${jobs}: ${spread(times[at])} ms`).join("; ")}`);
  },
  async firefox() {
    for (const name of ["form", "cold"]) {
      const inBrowser = (browser) => () => ours(name, { args: ["--jobs", WORKERS, "--browser", browser] });
      const [chromium, firefox] = await interleaved(["chromium", "firefox"].map(inBrowser));
      console.log(
        `${name}: Chromium ${spread(chromium)} ms; Firefox ${spread(firefox)} ms, ${ratios(firefox, chromium)} times`,
      );
    }
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part](ROUNDS);
} finally {
  rmSync(folder, { recursive: true });
}
