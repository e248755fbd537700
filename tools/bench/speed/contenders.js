// Runs a flow in teachreplay, in Playwright Test and over bare CDP.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { here } from "./apps.js";
import { FLOWS } from "./flows.js";
import { measure } from "./measure.js";

export const { WORKERS = "2", TEACHREPLAY = here("../../../target/release/teachreplay") } = process.env;
export const folder = mkdtempSync(`${tmpdir()}/speed-`);
process.env.BENCH = here(".");

/** A value as TOML, on one line. */
function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return typeof value === "object" ? `{ ${entries(value).join(", ")} }` : JSON.stringify(value);
}

const entries = (table) =>
  Object.entries(table).flatMap(([key, value]) => (value === undefined ? [] : `${key} = ${inline(value)}`));

function writeToml(name, table) {
  writeFileSync(`${folder}/${name}`, entries(table).join("\n"));
  return `${folder}/${name}`;
}

const skillOf = (steps, success, inputs = []) => ({
  id: "flow",
  inputs: Object.fromEntries(inputs.map((name) => [name, {}])),
  step: steps.map((step) => ({ ...step, css: undefined, loads: undefined })),
  success: { text: success },
});

/** Runs a suite that is given as an object. */
export function runSuite(suite, { args = ["--jobs", WORKERS], ...options } = {}) {
  return measure([TEACHREPLAY, "run", writeToml("speed.suite.toml", suite), ...args], { cwd: folder, ...options });
}

/** The suite for a flow, with a table of `cases` rows. */
export function suiteOf(flow, cases = flow.cases) {
  const names = Object.keys(flow.valuesOf(0));
  const rows = Array.from({ length: cases }, (_, number) => Object.values(flow.valuesOf(number)).join());
  writeFileSync(`${folder}/rows.csv`, [names.join(), ...rows].join("\n"));
  const references = Object.fromEntries(names.map((name) => [name, `{{${name}}}`]));
  const login = flow.login && writeToml("login.skill.toml", skillOf(flow.login.steps, flow.login.success));
  return {
    skill: skillOf(flow.steps(references), flow.success, names),
    parallel: true,
    app: flow.url
      ? { url: flow.url(), login }
      : { start: `python3 ${here(flow.script)} $PORT`, before_each: "rm -f latest.json" },
    truth: flow.truth,
    case: [{ name: "rows", table: "rows.csv" }],
  };
}

export const ours = (name, { cases, ...options } = {}) => runSuite(suiteOf(FLOWS[name], cases), options);

export function playwright(name, { cases = FLOWS[name].cases, ...options } = {}) {
  const env = { FLOW: name, CASES: `${cases}`, SCRATCH: `${folder}/peer` };
  const command = ["node", here("node_modules/@playwright/test/cli.js"), "test", "--workers", WORKERS];
  return measure(command, { cwd: here("."), env, ...options });
}

export const bareCdp = (name, options) => measure(["node", here("floor.js"), name, WORKERS], options);

/** The cases of teachreplay's latest run. */
export const lastCases = () => JSON.parse(readFileSync(`${folder}/.teachreplay/runs/latest/report.json`)).cases;
