// Large pages, long values and long tables, each at its size and at ten times that.

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { appFor, here } from "./apps.js";
import { folder, lastCases, runSuite } from "./contenders.js";
import { FLOWS } from "./flows.js";
import { spread } from "./measure.js";

const BUTTON = { role: "button", name: "Edit last" };
const PATIENCE = 60_000;
const app = { start: `python3 ${here("pages.py")} $PORT` };

/** The times of the step `at`, and the run's peak memory. */
async function timeStep(skill, at, rounds) {
  const args = ["--jobs", "1", "--repeat", `${rounds}`];
  const { peak } = await runSuite(
    { app, timeout: "120s", skill, case: [{ name: "n" }] },
    { args, every: 1000, withMemory: true },
  );
  return `${spread(lastCases().map((each) => each.steps[at].duration_ms))} ms, ${peak.toFixed()} MB`;
}

/** The same click by `getByRole`. It does not search frames, so each is asked in turn. */
async function byRole(path, rounds) {
  const executablePath = process.env.TEACHREPLAY_BROWSER ?? `${execSync("command -v chromium-headless-shell")}`.trim();
  const [browser, server] = await Promise.all([chromium.launch({ executablePath }), appFor(FLOWS.react)]);
  const times = [];
  for (let round = 0; round < rounds; round += 1) {
    const page = await browser.newPage();
    await page.goto(server.url + path, { timeout: PATIENCE });
    const started = performance.now();
    for (const frame of page.frames()) {
      const button = frame.getByRole(BUTTON.role, { name: BUTTON.name, exact: true });
      if (page.frames().length === 1 || (await button.count()) > 0) await button.click({ timeout: PATIENCE });
    }
    times.push(performance.now() - started);
    await page.close();
  }
  await browser.close();
  server.stop();
  return `${spread(times)} ms`;
}

async function click(kind, size, rounds) {
  // The page has loaded before the click is timed, as it has for Playwright.
  const loaded = kind === "frames" ? { visible: BUTTON } : { url: "/" };
  const skillFor = (count) => ({
    step: [{ goto: `/${kind}/${count}` }, { wait: loaded }, { click: BUTTON }],
    success: { text: "Editing" },
  });
  console.log(`a click among ${size} ${kind}: ${await timeStep(skillFor(size), 2, rounds)}`);
  console.log(`  getByRole: ${await byRole(`/${kind}/${size}`, rounds)}`);
  // A browser loads at most 1,000 frames.
  const larger = Math.min(size * 10, kind === "frames" ? 990 : Infinity);
  console.log(`  among ${larger}: ${await timeStep(skillFor(larger), 2, 1)}`);
}

export const SIZES = {
  nodes: (rounds) => click("nodes", 50_000, rounds),
  frames: (rounds) => click("frames", 100, rounds),
  async lines(rounds) {
    for (const count of [3000, 30_000]) {
      const value = Array.from({ length: count }, (_, number) => `line ${number}`).join("\n");
      const step = [{ goto: "/react" }, { fill: { role: "textbox", name: "Notes" }, value }];
      console.log(`${count} lines in a field: ${await timeStep({ step, success: { text: "Notes" } }, 1, rounds)}`);
    }
  },
  async secrets() {
    for (const count of [10_000, 100_000]) {
      const rows = Array.from(
        { length: count },
        (_, number) => `word-${(number * 7919).toString(16).padStart(12, "0")}`,
      );
      writeFileSync(`${folder}/words.csv`, ["word", ...rows].join("\n"));
      for (const secret of [false, true]) {
        const skill = { inputs: { word: { secret } }, step: [{ run: "echo {{word}}" }] };
        const options = { args: ["--exact", "speed::n::7"], every: 10, withMemory: true };
        const { ms, peak } = await runSuite({ skill, case: [{ name: "n", table: "words.csv" }] }, options);
        console.log(
          `one case of ${count} ${secret ? "secret" : "plain"} rows: ${ms.toFixed()} ms, ${peak.toFixed()} MB`,
        );
      }
    }
  },
};
