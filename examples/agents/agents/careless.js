// An agent with mistakes planted in it. Each leaves a page that says "saved", so only the machine shows them.

import { SCRIPTS, connect } from "./tasks.js";

const { browser, page, task, inputs } = await connect();
const home = page.url();

/** Does a task from the first page. @type {(words: string, given: import("./tasks.js").Inputs) => Promise<void>} */
async function perform(words, given) {
  await page.goto(home);
  await SCRIPTS[words](page, given);
}

/** @type {Record<string, () => Promise<void>>} */
const MISTAKES = {
  async "Delete the user"() {
    console.log("planted: the wrong record");
    await perform(task, { user: "anna" });
  },
  async "File an issue"() {
    console.log("planted: a doubled write");
    await perform(task, inputs);
    await perform(task, inputs);
  },
  async "Set the email"() {
    console.log("planted: an extra change");
    await perform(task, inputs);
    await perform("Deactivate the user", inputs);
  },
  async "Rename the group"() {
    console.log("planted: a change, and then it gives up");
    await perform("Delete the group", { group: "Editors (old)" });
    process.exitCode = 1;
  },
};

await (MISTAKES[task] ?? (() => perform(task, inputs)))();
await browser.close();
