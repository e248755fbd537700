// Teaches each lesson, replays what was taught, and judges by what the app stored. See README.md.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { chromium } from "playwright-core";
import * as tiddlywiki from "./apps/tiddlywiki.js";
import * as wagtail from "./apps/wagtail.js";
import { eventually, launch, startServer, stop } from "./processes.js";

const BROWSER = process.env.TEACHREPLAY_BROWSER ?? "/usr/lib/chromium/chromium-headless-shell";
const HAS_A_MOUSE = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
const PRINT_INPUTS = `import json, sys, tomllib
print(json.dumps(tomllib.load(sys.stdin.buffer).get("inputs", {})))`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, keep: { type: "string" }, unrecorded: { type: "boolean" } },
});
if (positionals.length !== 1) {
  console.error("usage: bench/teach/run BINARY [--only REGEX] [--keep DIR] [--unrecorded]");
  process.exit(2);
}
const binary = fs.realpathSync(positionals[0]);

/** One lesson on a started app. Everything that it writes goes into `folder`. */
class Trial {
  constructor(lesson, app, folder) {
    this.lesson = lesson;
    this.app = app;
    this.folder = folder;
    this.secrets = {};
  }

  /** Starts the binary, with its output in the file `log`. */
  start(log, args) {
    const output = fs.openSync(path.join(this.folder, log), "w");
    const env = { ...process.env, ...this.secrets };
    const child = launch(binary, args, { cwd: this.folder, env, stdio: ["pipe", output, output], timeout: 300_000 });
    fs.closeSync(output);
    const passed = once(child, "exit").then(([code]) => code === 0);
    return { child, passed };
  }

  read(file) {
    return fs.readFileSync(path.join(this.folder, file), "utf8");
  }

  holds(values) {
    return isDeepStrictEqual(this.lesson.stored(this.app), this.lesson.expected(values));
  }

  async startRecording(browserUrl) {
    const args = ["teach", "lesson", "--url", this.app.start, "--watch", this.app.data];
    const teacher = this.start("teach.log", [...args, "--computer", `cdp:${browserUrl}`]);
    if (!(await eventually(90, () => this.read("teach.log").includes("Recording")))) {
      await stop(teacher.child);
      throw new Error(`teach does not record: ${this.read("teach.log")}`);
    }
    return teacher;
  }

  async demonstrate() {
    await this.app.reset();
    const profile = path.join(this.folder, "profile");
    const browser = await startServer(BROWSER, (port) => [
      `--remote-debugging-port=${port}`,
      `--user-data-dir=${profile}`,
      `--blink-settings=${HAS_A_MOUSE}`,
      "--window-size=1280,720",
      "--disable-background-networking",
      "--no-sandbox",
      "about:blank",
    ]);
    let teacher;
    try {
      if (!options.unrecorded) teacher = await this.startRecording(browser.url);
      const connection = await chromium.connectOverCDP(browser.url, { slowMo: 150 });
      const tabs = connection.contexts()[0].pages();
      const page = tabs.find((tab) => tab.url().startsWith("http")) ?? tabs[0];
      if (options.unrecorded) await page.goto(this.app.start, { timeout: 120_000 });
      await this.perform(page);
    } finally {
      teacher?.child.stdin.end();
      await teacher?.passed;
      await browser.stop();
      fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  async perform(page) {
    try {
      await this.lesson.demonstrate(page, this.lesson.taught);
      if (!(await eventually(15, () => this.holds(this.lesson.taught)))) {
        throw new Error(`the demonstration stored ${JSON.stringify(this.lesson.stored(this.app))}`);
      }
    } finally {
      await page.screenshot({ path: path.join(this.folder, "demonstrated.png") });
    }
  }

  async passes(log, args) {
    const { child, passed } = this.start(log, args);
    child.stdin.end();
    return passed;
  }

  async judge(log, args, values) {
    await this.app.reset();
    const passed = await this.passes(log, args);
    const comparison = { expected: this.lesson.expected(values), stored: this.lesson.stored(this.app) };
    fs.appendFileSync(path.join(this.folder, log), `\n${JSON.stringify(comparison)}\n`);
    if (!passed) return "red";
    return this.holds(values) ? "ok" : "false green";
  }

  async judgeOther(replay, inputs) {
    const args = [...replay];
    for (const [key, value] of Object.entries(this.lesson.other)) {
      const names = Object.keys(inputs).filter((name) => inputs[name].default === this.lesson.taught[key]);
      if (names.length === 0) return `no input for ${key}`;
      for (const name of names) args.push("--set", `${name}=${value}`);
    }
    return this.judge("other.log", args, this.lesson.other);
  }

  async judgeTruth() {
    const run = ["run", "lesson.suite.toml", "--require-truth"];
    const outcome = await this.judge("truth.log", run, this.lesson.taught);
    if (outcome !== "ok") return outcome;
    await this.app.reset();
    this.app.loseWrites(this.lesson);
    const passed = await this.passes("lost.log", run);
    if (this.holds(this.lesson.taught)) throw new Error("the app did not lose the write");
    return passed ? "false green" : "ok";
  }

  async measure() {
    await this.demonstrate();
    if (options.unrecorded) return { demonstrated: "ok" };
    if (!fs.existsSync(path.join(this.folder, "lesson.skill.toml"))) {
      return { taught: "no skill", other: "no skill", truth: "no skill" };
    }
    const inputs = JSON.parse(execFileSync("python3", ["-c", PRINT_INPUTS], { input: this.read("lesson.skill.toml") }));
    for (const input of Object.values(inputs)) {
      if (input.secret) this.secrets[input.env] = this.app.password;
    }
    const replay = ["replay", "lesson.skill.toml", "--url", new URL(this.app.start).origin];
    return {
      taught: await this.judge("taught.log", replay, this.lesson.taught),
      other: await this.judgeOther(replay, inputs),
      truth: await this.judgeTruth(),
    };
  }
}

async function measure(lesson, startApp) {
  const parent = options.keep ?? fs.mkdtempSync(path.join(os.tmpdir(), "bench-teach-"));
  const folder = path.resolve(parent, lesson.name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  let app;
  try {
    app = await startApp(process.env.TEACH_BENCH_CACHE, folder);
    return await new Trial(lesson, app, folder).measure();
  } catch (error) {
    return { broken: error.message };
  } finally {
    await app?.stop();
    if (!options.keep) fs.rmSync(parent, { recursive: true });
  }
}

for (const { lessons, startApp } of [tiddlywiki, wagtail]) {
  for (const lesson of lessons) {
    if (!new RegExp(options.only).test(lesson.name)) continue;
    const outcomes = Object.entries(await measure(lesson, startApp));
    console.log(lesson.name.padEnd(24), outcomes.map(([column, outcome]) => `${column}: ${outcome}`).join("   "));
  }
}
