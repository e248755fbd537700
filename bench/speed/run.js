// Runs teachreplay, Playwright Test and raw CDP in turn on the same work, and prints ratios with their spread.
// Usage: run.js [PART]...   with ROUNDS, WORKERS and TEACHREPLAY (the binary) from the environment.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { measure, median, spread } from "./measure.js";
import { APP, here, valuesOf } from "./shared.js";
import { startMachines } from "./ssh.js";

const { ROUNDS = "5", WORKERS = "2", TEACHREPLAY = here("../../target/release/teachreplay") } = process.env;
const folder = mkdtempSync(`${tmpdir()}/speed-`);
process.env.BENCH = here(".");
const SKILL = readFileSync(here("../../suites/benchmark/monthly-report.skill.toml"), "utf8");
const TRUTH = Object.entries({ month: "month", title: "report_title", recipient: "recipient", notes: "notes" })
  .map(([key, input]) => `[[truth]]\nfile = "latest.json"\njson = "/${key}"\nequals = "{{${input}}}"\n`)
  .join("");

/** Writes a suite of `count` cases on `page`, and gives the function that runs it. */
function ours(
  count,
  { page = "/report", skill = SKILL.replace('"/report"', `"${page}"`), truth = TRUTH, more = "" } = {},
) {
  const name = `${folder}/${count}${page.slice(1)}`;
  const rows = Array.from({ length: count }, (_, number) => Object.values(valuesOf(number)).join());
  writeFileSync(`${name}.csv`, ["month,report_title,recipient,notes", ...rows].join("\n"));
  writeFileSync(`${name}.skill.toml`, skill);
  const app = `start = "python3 ${page === "/report" ? APP : here("pages.py")} $PORT"\nbefore_each = "rm -f latest.json report.txt variant"`;
  const mock = here("../../fixtures/report-app/report.mock.toml");
  writeFileSync(
    `${name}.suite.toml`,
    `skill = "${name}.skill.toml"\nmock = "${mock}"\n[app]\n${app}\n${truth}[[case]]\nname = "rows"\ntable = "${name}.csv"\n${more}`,
  );
  return (args = [], options = {}) =>
    measure([TEACHREPLAY, "run", `${name}.suite.toml`, ...(args.includes("-j1") ? [] : ["--jobs", WORKERS]), ...args], {
      cwd: folder,
      ...options,
    });
}

function peer(count, page = "/report", options = {}) {
  const env = { CASES: `${count}`, PAGE: page, SCRATCH: `${folder}/peer`, STEP_TIMES: `${folder}/steps` };
  return measure(
    ["node", here("node_modules/@playwright/test/cli.js"), "test", "--workers", page === "/rows" ? "1" : WORKERS],
    { cwd: here("."), env, ...options },
  );
}

const lastCases = () => JSON.parse(readFileSync(`${folder}/.teachreplay/runs/latest/report.json`)).cases;

/** Runs each contender in turn, round after round, after one round that only warms the caches. */
async function interleaved(contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round <= Number(ROUNDS); round += 1) {
    for (const [at, run] of contenders.entries()) times[at].push((await run()).ms);
  }
  return times.map((all) => all.slice(1));
}

const ratios = (over, under) =>
  spread(
    over.map((time, at) => time / under[at]),
    2,
  );

async function race(label, count, page) {
  const floor = page ? [] : [() => measure(["node", here("floor.js"), `${count}`, WORKERS])];
  const [own, others, raw] = await interleaved([ours(count, { page }), () => peer(count, page), ...floor]);
  console.log(
    `${label}: teachreplay ${spread(own)} ms; Playwright ${spread(others)} ms; ${ratios(others, own)} times faster`,
  );
  if (raw) console.log(`  raw CDP ${spread(raw)} ms, ${ratios(others, raw)} times faster than Playwright`);
}

const PARTS = {
  form: () => race("40 cases", 40),
  cold: () => race("one case, cold", 1),
  react: () => race("40 cases of the React form", 40, "/react"),
  async failures() {
    const kinds = {
      rename: "target-missing",
      remove: "target-missing",
      disable: "target-blocked",
      deaden: "no-effect",
    };
    const failing = ([kind, cause]) =>
      `[[case]]\nname = "${kind}"\ndrift = [{ ${kind} = "submit-report"${kind === "rename" ? ', to = "Go"' : ""} }]\nexpect.fail = "${cause}"\n`;
    await ours(1, { more: Object.entries(kinds).map(failing).join("") })(["-j1", "--repeat", "20"]);
    const time = (name) =>
      median(
        lastCases()
          .filter((each) => each.id.includes(`::${name}`))
          .map((each) => each.duration_ms),
      );
    console.log(
      `a passing case: ${time("rows")} ms; ${Object.keys(kinds)
        .map((kind) => `${kind} ${time(kind)} ms (${(time(kind) / time("rows")).toFixed(2)})`)
        .join("; ")}`,
    );
  },
  async rows() {
    const steps =
      '[{ goto = "/rows" }, { wait.text = "Members" }, { click = { role = "button", name = "Edit 9876" } }]';
    const inputs = "{ month = {}, report_title = {}, recipient = {}, notes = {} }";
    await ours(Number(ROUNDS), {
      page: "/rows",
      truth: "",
      skill: `id = "rows"\ninputs = ${inputs}\nstep = ${steps}\nsuccess.text = "Editing"`,
    })(["-j1"]);
    await peer(Number(ROUNDS), "/rows");
    const others = readFileSync(`${folder}/steps`, "utf8").trim().split("\n").map(Number);
    console.log(
      `a click among 10,000 rows: teachreplay ${spread(lastCases().map((each) => each.steps[2].duration_ms))} ms; getByRole ${spread(others)} ms`,
    );
  },
  async memory() {
    const peaks = [
      await ours(100)([], { every: 300 }),
      await ours(1000)([], { every: 300 }),
      await peer(100, "/report", { every: 300 }),
    ];
    const [hundred, thousand, others] = peaks.map(({ peak }) => peak.toFixed());
    console.log(
      `peak memory: teachreplay ${hundred} MB for 100 cases, ${thousand} MB for 1,000; Playwright ${others} MB for 100`,
    );
  },
  async mock() {
    for (const count of [1000, 10_000, 100_000]) {
      const { ms, peak } = await ours(count)(["--computer", "mock"], { every: 20 });
      console.log(`${count} mock cases: ${ms.toFixed()} ms, ${peak.toFixed()} MB`);
    }
  },
  async ssh() {
    const stop = await startMachines(folder, 50);
    const replay = (count, computer) => async () => (
      await ours(count)(["-j1", "--computer", computer]),
      { ms: median(lastCases().map((each) => each.duration_ms)) }
    );
    const [local, near] = await interleaved([replay(10, "local"), replay(10, "near")]);
    const far = await replay(3, "far")().finally(stop);
    console.log(
      `a replay: local ${spread(local)} ms; loopback SSH ${spread(near)} ms, ${ratios(near, local)} times; with 50 ms more latency ${far.ms} ms`,
    );
  },
  async jobs() {
    const counts = ["1", "2", "3", "4"];
    const run = ours(80);
    const times = await interleaved(
      counts.map(
        (jobs) => () =>
          jobs === "1"
            ? run(["-j1"])
            : measure([TEACHREPLAY, "run", `${folder}/80report.suite.toml`, "--jobs", jobs], { cwd: folder }),
      ),
    );
    console.log(`80 cases by --jobs: ${counts.map((jobs, at) => `${jobs}: ${spread(times[at])} ms`).join("; ")}`);
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
} finally {
  rmSync(folder, { recursive: true });
}
