// What the tests of every host share. A host is a function `call(tool, arguments)` that gives `{ isError, text, data }`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

assert.ok(process.env.TEACHREPLAY, "set TEACHREPLAY to the path of the teachreplay binary");
export const binary = resolve(process.env.TEACHREPLAY);

const suite = fileURLToPath(new URL("../../../suites/benchmark/report.suite.toml", import.meta.url));
export const REPORT_APP = ["--headless", "--suite", suite, "--watch", "."];

const root = mkdtempSync(join(tmpdir(), "teachreplay-hosts-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(join(root, "t-"));

/** Waits for a condition. The deadline only ends a test that would hang. */
export async function until(condition, what) {
  for (const deadline = Date.now() + 30_000; !condition(); await pause(25)) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
  }
}

function processes() {
  const lines = execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" }).trim().split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, ...words]) => ({ pid: +pid, parent: +parent, state, command: words.join(" ") }))
    .filter(({ state }) => !state.startsWith("Z"));
}

export function descendants(pid, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export const gone = (started) =>
  until(() => !processes().some(({ pid }) => started.some((it) => it.pid === pid)), "the processes are gone");

/** The processes under `pid`, which have to include a browser and the app. */
export function browserAndApp(pid) {
  const started = descendants(pid);
  const commands = started.map(({ command }) => command).join("\n");
  assert.match(commands, /chrom/i);
  assert.match(commands, /app\.py/);
  return started;
}

export function ok(result) {
  assert.equal(result.isError, false, result.text);
  return result.data;
}

export function refused(result, why) {
  assert.equal(result.isError, true, result.text);
  assert.match(result.text, why);
}

export async function step(call, action, role, name, value) {
  const result = await call("teach_step", { action, target: { role, name }, ...(value && { value }) });
  assert.equal(ok(result).ok, true, result.text);
}

export async function teach(call) {
  const started = await call("teach_start", { name: "File report", url: "/report" });
  assert.equal(ok(started).skillId, "file-report");
  assert.match(started.text, /Report title/);
  await step(call, "select", "combobox", "Month", "September");
  await step(call, "fill", "textbox", "Report title", "Sales review");
  await step(call, "click", "button", "Submit report");
  assert.equal(ok(await call("teach_shell", { command: "./process.sh 'Sales review'" })).exitCode, 0);
  assert.equal(ok(await call("teach_stop")).steps.length, 5);
  const skill = ok(await call("teach_compile"));
  const names = skill.inputs.map(({ name }) => name);
  assert.deepEqual(names, ["month", "report_title"]);
  assert.ok(skill.truthChecks > 0);
}

/** Replays with other values, as an object and as a JSON string. */
export async function replayOthers(call, folder) {
  const truth = readFileSync(join(folder, "file-report.suite.toml"), "utf8");
  assert.match(truth, /\{\{month\}\}/, "the truth has to follow the inputs");
  assert.match(truth, /report\.txt/, "the truth has to cover the shell step");
  for (const [inputs, month] of [
    [{ month: "December", report_title: "Zoë's $big plan" }, /December/],
    [JSON.stringify({ month: "August", report_title: "Costs" }), /August/],
  ]) {
    const result = await call("teach_replay", { skillId: "file-report", inputs });
    assert.equal(ok(result).ok, true, result.text);
    assert.equal(result.data.truth, "held");
    assert.match(JSON.stringify(ok(await call("get_evidence", { case: result.data.id })).case), month);
  }
}

export async function replayAndFail(call) {
  const result = await call("teach_replay", { skillId: "file-report", inputs: { month: "Smarch" } });
  assert.equal(ok(result).ok, false);
  assert.match(result.text, /The replay failed[^]*Smarch/);
  assert.ok(result.data.failure.cause);
}
