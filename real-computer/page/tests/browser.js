// Runs the bundles in a real Chromium, and calls the agent as the runner does.
// The agent shares the page's world here, which makes no difference to a page that leaves the built-ins alone.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

const bundle = (name) =>
  `(() => { "use strict"; const CHANNEL = "test"; ${readFileSync(new URL(`../dist/${name}.js`, import.meta.url))} })();`;

let browser;
export let page;

/** Has one browser serve the tests of the `describe` that calls it. */
export function useBrowser() {
  before(async () => {
    const executablePath =
      process.env.TEACHREPLAY_BROWSER ?? execSync("command -v chromium-headless-shell", { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage();
    const outbox = "window.sent = []; window.teachreplaySend = (json) => sent.push(JSON.parse(json));";
    await page.addInitScript(outbox + bundle("agent") + bundle("hooks"));
  });
  after(() => browser.close());
}

export const show = (html) => page.goto(`data:text/html;charset=utf-8,${encodeURIComponent(`<!doctype html>${html}`)}`);

export const call = (name, argument = {}) =>
  page.evaluate(({ name, argument }) => window.teachreplay(name, argument), { name, argument });

/** The messages that the agent has sent since the page was shown. */
export const sent = () => page.evaluate(() => window.sent);

export async function look(wanted) {
  const question = { queries: [], handles: [], texts: [], watched: [], thorough: false, ...wanted };
  const { seen } = await call("takeLook", { look: question, base: 0, outer: [] });
  return seen;
}

/** What each level of a query finds. */
export async function levelsOf(...filters) {
  const { found } = await look({
    queries: [filters.map((filter) => ({ roles: [], near: false, ...filter }))],
  });
  return found[0];
}

export async function find(filter) {
  const [level] = await levelsOf(filter);
  return level.elements;
}
