// Plays the teacher in the tab that `teach` has opened: a few gestures on records that a seed picks.

import { createRequire } from "node:module";

// It is installed once, with the tools of the page scripts.
const { chromium } = createRequire(new URL("../../real-computer/page/", import.meta.url))("playwright-core");

const { address, control, seed } = JSON.parse(process.argv[2]);

let state = seed;
/** A whole number from 0 to just below `limit`. */
function random(limit) {
  state = (state * 48271 + 11) % 2147483647;
  return state % limit;
}
const oneOf = (items) => items[random(items.length)];

const browser = await chromium.connectOverCDP(address);
const page = browser
  .contexts()[0]
  .pages()
  .findLast((each) => each.url().startsWith("http"));
const app = (await page.locator("iframe").count()) > 0 ? page.frameLocator("iframe") : page;

async function drag(from, to) {
  await from.hover();
  await page.mouse.down();
  const { x, y } = await from.boundingBox();
  await page.mouse.move(x + 5, y + 5, { steps: 3 });
  await to.hover();
  await to.hover();
  await page.mouse.up();
}

async function write(field) {
  await field.click();
  await page.keyboard.type(oneOf(["urgent", "7", "Ann", "two words", "Review"]));
  const key = oneOf(["Backspace", "Tab", "Home", "Escape", undefined]);
  if (key) await page.keyboard.press(key);
}

const modifiers = () => oneOf([[], [], ["Shift"], ["Alt"], ["Control", "Shift"]]);

/** For each control of page/controls.js, what finds it and what a person does to it. */
const GESTURES = {
  button: ["button", (it) => it.click({ modifiers: modifiers(), clickCount: oneOf([1, 1, 2]) })],
  opener: ["button", (it) => it.dblclick({ modifiers: modifiers() })],
  menu: ["button", (it) => it.click({ button: "right" })],
  closer: ["button", (it) => it.click({ button: "middle" })],
  hint: ["button", (it) => it.hover()],
  command: ["input", (it) => it.click().then(() => page.keyboard.press(oneOf(["Enter", "Escape", "F2"])))],
  field: ["input", write],
  list: ["select", (it) => it.focus().then(() => page.keyboard.press(oneOf(["ArrowDown", "ArrowUp", "h"])))],
  checkbox: ["input", (it) => (random(2) ? it.click() : it.focus().then(() => page.keyboard.press("Space")))],
  handle: ["[role=button]", (it) => drag(it, app.getByLabel("Tray"))],
  slot: ["[role=group]", (it) => drag(app.getByLabel("Parcel"), it)],
};

const [selector, work] = GESTURES[control];
const controls = app.locator(`${selector}:not(header *)`);
await controls.first().waitFor();
for (let left = 1 + random(4); left > 0; left -= 1) {
  await work(controls.nth(random(await controls.count())));
  // What stores nothing must not be in the way either.
  if (random(4) === 0) await page.mouse.wheel(0, 40);
  if (random(4) === 0) await page.mouse.click(1000, 5);
}
await browser.close();
