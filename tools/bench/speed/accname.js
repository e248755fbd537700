// Compares the agent's accessible names with those that web-platform-tests expect.
// Usage: accname.js FOLDER, where FOLDER is `accname/name` of web-platform-tests.

import { readdirSync } from "node:fs";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";
import { here } from "./apps.js";

const folder = process.argv[2];
const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage();
await page.route("**/*", (route) => {
  const [, kind, name] = new URL(route.request().url()).pathname.split("/");
  if (kind === "agent") return route.fulfill({ path: here(`../../../real-computer/page/agent/${name}`) });
  if (kind === "test") return route.fulfill({ path: `${folder}/${name}`, contentType: "text/html; charset=utf-8" });
  return route.abort();
});
let [right, all] = [0, 0];
for (const file of readdirSync(folder).filter((name) => name.endsWith(".html"))) {
  await page.goto(`http://localhost/test/${file}`);
  const results = await page.evaluate(async () => {
    const { nameOf } = await import("/agent/accname.js");
    window.CHANNEL = "none";
    return [...document.querySelectorAll("[data-expectedlabel]")].map((element) => ({
      ...element.dataset,
      found: nameOf(element).name,
    }));
  });
  for (const { testname, expectedlabel, found } of results) {
    all += 1;
    if (found === expectedlabel) right += 1;
    else console.log(`${file}: ${testname}: ${JSON.stringify(found)}, not ${JSON.stringify(expectedlabel)}`);
  }
}
console.log(`${right} of ${all} (${((100 * right) / all).toFixed(1)}%)`);
await browser.close();
