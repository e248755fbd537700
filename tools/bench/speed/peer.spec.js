// A flow for Playwright Test, in the style that its generator writes.

import { readFileSync, rmSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { appFor } from "./apps.js";
import { FLOWS } from "./flows.js";

const flow = FLOWS[process.env.FLOW];

async function perform(page, url, steps, success) {
  for (const { goto, select, fill, click, value } of steps) {
    const { role, name } = select ?? fill ?? click ?? {};
    const element = role && page.getByRole(role, { name, exact: true });
    if (goto) await page.goto(url + goto);
    else if (select) await element.selectOption(value);
    else if (fill) await element.fill(value);
    else await element.click();
  }
  await expect(page.getByText(success).first()).toBeVisible();
}

const test = base.extend({
  app: [
    async ({ browser }, use) => {
      const app = await appFor(flow);
      if (flow.login) {
        const page = await browser.newPage({ storageState: undefined });
        await perform(page, app.url, flow.login.steps, flow.login.success);
        app.login = await page.context().storageState();
        await page.close();
      }
      await use(app);
      app.stop();
    },
    { scope: "worker" },
  ],
  storageState: ({ app }, use) => use(app.login),
});

for (let number = 0; number < Number(process.env.CASES); number += 1) {
  test(`case ${number}`, async ({ page, app }) => {
    const values = flow.valuesOf(number);
    if (app.stored) rmSync(app.stored, { force: true });
    await perform(page, app.url, flow.steps(values), flow.success);
    if (app.stored) expect(JSON.parse(readFileSync(app.stored, "utf8"))).toEqual(values);
  });
}
