// The same work for Playwright Test, in the style that its generator writes.

import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { here, startApp, valuesOf } from "./shared.js";

const { CASES, PAGE, STEP_TIMES } = process.env;
const test = base.extend({
  app: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const app = await startApp(PAGE === "/report" ? undefined : here("pages.py"));
      await use(app);
      app.stop();
    },
    { scope: "worker" },
  ],
});

for (let number = 0; number < Number(CASES); number += 1) {
  test(`case ${number}`, async ({ page, app }) => {
    const values = valuesOf(number);
    rmSync(app.stored, { force: true });
    await page.goto(app.url + PAGE);
    if (PAGE === "/rows") {
      await expect(page.getByText("Members", { exact: true })).toBeVisible();
      const started = performance.now();
      await page.getByRole("button", { name: "Edit 9876", exact: true }).click();
      return appendFileSync(STEP_TIMES, `${performance.now() - started}\n`);
    }
    await page.getByRole("combobox", { name: "Month" }).selectOption(values.month);
    await page.getByRole("textbox", { name: "Report title" }).fill(values.title);
    await page.getByRole("textbox", { name: "Recipient" }).fill(values.recipient);
    await page.getByRole("textbox", { name: "Notes" }).fill(values.notes);
    await page.getByRole("button", { name: "Submit report" }).click();
    await expect(page.getByText("Report saved")).toBeVisible();
    expect(JSON.parse(readFileSync(app.stored, "utf8"))).toEqual(values);
  });
}
