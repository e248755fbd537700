// The floor: a flow over bare CDP, by CSS selectors, with no verification and no isolation.
// Usage: floor.js FLOW WORKERS

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { appFor } from "./apps.js";
import { FLOWS } from "./flows.js";

const flow = FLOWS[process.argv[2]];
const workers = Number(process.argv[3]);
const FLAGS = [
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-features=RenderDocument,BackForwardCache,PaintHolding",
  "--allow-pre-commit-input",
  "--window-size=1280,720",
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

/** A browser with one tab. */
async function openTab() {
  const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
  const browser = spawn(process.env.TEACHREPLAY_BROWSER ?? "chromium-headless-shell", FLAGS, { stdio, detached: true });
  const messages = new EventEmitter();
  let unread = "";
  browser.stdio[4].on("data", (chunk) => {
    const parts = (unread + chunk).split("\0");
    unread = parts.pop();
    for (const { id, method, result } of parts.map((part) => JSON.parse(part)))
      messages.emit(`${id ?? method}`, result);
  });
  let sent = 0;
  const session = {};
  const call = async (method, params) => {
    sent += 1;
    browser.stdio[3].write(`${JSON.stringify({ id: sent, method, params, ...session })}\0`);
    return (await once(messages, `${sent}`))[0];
  };
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  Object.assign(session, await call("Target.attachToTarget", { targetId, flatten: true }));
  await call("Page.enable");
  return {
    call,
    nextPage: () => once(messages, "Page.domContentEventFired"),
    close: () => process.kill(-browser.pid, "SIGKILL"),
  };
}

/** Runs a function in the page, once `isReady` gives something for it. */
async function whenReady(tab, isReady, use) {
  const expression = `new Promise(function poll(done) {
    const found = ${isReady};
    if (found) done((${use})(found)); else setTimeout(poll, 5, done);
  })`;
  return (await tab.call("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;
}

async function perform(tab, url, { goto, select, fill, css, value, loads }) {
  if (goto) return Promise.all([tab.nextPage(), tab.call("Page.navigate", { url: url + goto })]);
  const element = `document.querySelector(${JSON.stringify(css)})`;
  if (select) {
    const choose = `(list) => { list.value = "${value}"; list.dispatchEvent(new Event("change", { bubbles: true })); }`;
    return whenReady(tab, element, choose);
  }
  if (fill) {
    await whenReady(tab, element, (field) => field.focus());
    return tab.call("Input.insertText", { text: value });
  }
  const { x, y } = await whenReady(tab, element, (button) => {
    button.scrollIntoViewIfNeeded();
    return button.getBoundingClientRect().toJSON();
  });
  const mouse = (type) =>
    tab.call("Input.dispatchMouseEvent", { type, x: x + 5, y: y + 5, button: "left", clickCount: 1 });
  return Promise.all([loads && tab.nextPage(), mouse("mousePressed"), mouse("mouseReleased")]);
}

let next = 0;

async function work() {
  const [tab, app] = await Promise.all([openTab(), appFor(flow)]);
  for (const step of flow.login?.steps ?? []) await perform(tab, app.url, step);
  for (let number = next++; number < flow.cases; number = next++) {
    const steps = flow.steps(flow.valuesOf(number));
    for (const step of steps) await perform(tab, app.url, step);
    // Where no page loads, only this shows that the app is done.
    if (!steps.at(-1).loads) await whenReady(tab, `document.body.textContent.includes("${flow.success}")`, () => {});
  }
  app.stop();
  tab.close();
}

await Promise.all(Array.from({ length: Math.min(flow.cases, workers) }, work));
