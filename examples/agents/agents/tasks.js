// How each task of the benchmark is done in Playwright. No model is involved: a task is known by its first words.

import { chromium } from "playwright-core";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {Record<string, string>} Inputs
 * @typedef {(page: Page, inputs: Inputs) => Promise<void>} Script
 */

/** How long an element may take to come, before the agent gives up. */
const PATIENCE_MS = 2000;

/** @type {(page: Page, role: "link" | "button", name: string) => Promise<void>} */
const click = (page, role, name) => page.getByRole(role, { name, exact: true }).first().click();

/** Django: opens the list of `kind`, and the record with this `name`. @type {(page: Page, kind: string, name?: string) => Promise<void>} */
async function open(page, kind, name) {
  await page.getByRole("main").getByRole("link", { name: kind, exact: true }).click();
  if (name) await page.getByRole("table").getByRole("link", { name, exact: true }).click();
}

/** @type {(page: Page) => Promise<void>} */
async function save(page) {
  await click(page, "button", "Save");
  await page.getByText("successfully").waitFor();
}

/** @type {(page: Page) => Promise<void>} */
async function remove(page) {
  await click(page, "link", "Delete");
  await click(page, "button", "Yes, I’m sure");
  await page.getByText("deleted successfully").waitFor();
}

/** Roundup's fields have no labels. @type {(page: Page, name: string) => import("playwright-core").Locator} */
const field = (page, name) => page.locator(`table.form [name="${name}"]`);

/** @type {(page: Page, button?: string) => Promise<void>} */
async function submit(page, button = "Submit Changes") {
  await click(page, "button", button);
  await page
    .getByText(/edited ok|created/)
    .first()
    .waitFor();
}

/** By the words with which the task begins. @type {Record<string, Script>} */
export const SCRIPTS = {
  async "Add a group"(page, { name }) {
    await open(page, "Groups");
    await click(page, "link", "Add group");
    await page.getByLabel("Name:").fill(name);
    await save(page);
  },
  async "Rename the group"(page, { group, name }) {
    await open(page, "Groups", group);
    await page.getByLabel("Name:").fill(name);
    await save(page);
  },
  async "Delete the group"(page, { group }) {
    await open(page, "Groups", group);
    await remove(page);
  },
  async "Set the email"(page, { user, email }) {
    await open(page, "Users", user);
    await page.getByLabel("Email address:").fill(email);
    await save(page);
  },
  async "Deactivate the user"(page, { user }) {
    await open(page, "Users", user);
    await page.getByRole("checkbox", { name: "Active" }).uncheck();
    await save(page);
  },
  async "Put the user"(page, { user, group }) {
    await open(page, "Users", user);
    await page.getByRole("listbox", { name: "Available groups" }).selectOption({ label: group });
    await click(page, "button", "Choose selected groups");
    await save(page);
  },
  async "Delete the user"(page, { user }) {
    await open(page, "Users", user);
    await remove(page);
  },
  async "File an issue"(page, { title, priority }) {
    await click(page, "link", "Create New");
    await field(page, "title").fill(title);
    await field(page, "priority").selectOption({ label: priority });
    await submit(page, "Submit New Entry");
  },
  async "Set the status"(page, { issue, status }) {
    await click(page, "link", issue);
    await field(page, "status").selectOption({ label: status });
    await submit(page);
  },
  async "Assign the issue"(page, { issue, user }) {
    await click(page, "link", issue);
    await field(page, "assignedto").selectOption({ label: user });
    await submit(page);
  },
  async "Change the title"(page, { issue, title }) {
    await click(page, "link", issue);
    await field(page, "title").fill(title);
    await submit(page);
  },
  async "Add the note"(page, { issue, note }) {
    await click(page, "link", issue);
    await field(page, "@note").fill(note);
    await submit(page);
  },
  async "Add the keyword"(page, { keyword }) {
    await page.getByRole("paragraph").filter({ hasText: "Edit Existing" }).getByText("Create New").click();
    await field(page, "name").fill(keyword);
    await submit(page, "Submit New Entry");
  },
};

/** Connects to the browser that teachreplay has lent, and gives its page with the task. */
export async function connect() {
  const { TEACHREPLAY_CDP = "", TEACHREPLAY_TASK = "", TEACHREPLAY_INPUTS = "{}" } = process.env;
  const task = Object.keys(SCRIPTS).find((words) => TEACHREPLAY_TASK.startsWith(words));
  if (!task) throw new Error(`there is no script for: ${TEACHREPLAY_TASK}`);
  const browser = await chromium.connectOverCDP(TEACHREPLAY_CDP);
  const [page] = browser.contexts()[0].pages();
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {Inputs} */
  const inputs = JSON.parse(TEACHREPLAY_INPUTS);
  return { browser, page, task, inputs };
}
