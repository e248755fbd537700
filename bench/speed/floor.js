// The floor: the same form over raw CDP, by CSS selectors, with no verification and no isolation.
// Usage: floor.js CASES WORKERS

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { startApp, valuesOf } from "./shared.js";

const [cases, workers] = process.argv.slice(2).map(Number);
const FLAGS =
  "--remote-debugging-pipe --disable-gpu --disable-background-networking --disable-component-update --disable-sync --disable-features=RenderDocument,BackForwardCache,PaintHolding --allow-pre-commit-input";
let next = 0;

async function work() {
  const flags = [...FLAGS.split(" "), ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
  const browser = spawn(process.env.TEACHREPLAY_BROWSER ?? "chromium-headless-shell", flags, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    detached: true,
  });
  const [messages, starting] = [new EventEmitter(), startApp()];
  let [id, unread, sessionId] = [0, "", undefined];
  browser.stdio[4].on("data", (chunk) => {
    const parts = (unread + chunk).split("\0");
    unread = parts.pop();
    for (const message of parts.map((part) => JSON.parse(part)))
      messages.emit(`${message.id ?? message.method}`, message.result);
  });
  const call = async (method, params) => {
    browser.stdio[3].write(`${JSON.stringify({ id: (id += 1), method, params, sessionId })}\0`);
    return (await once(messages, `${id}`))[0];
  };
  const evaluate = async (expression) =>
    (await call("Runtime.evaluate", { expression, returnByValue: true })).result.value;
  const loading = (...calls) => Promise.all([once(messages, "Page.domContentEventFired"), ...calls]);
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await call("Target.attachToTarget", { targetId, flatten: true }));
  await call("Page.enable");
  const app = await starting;
  for (let number = next++; number < cases; number = next++) {
    const { month, ...texts } = valuesOf(number);
    await loading(call("Page.navigate", { url: `${app.url}/report` }));
    await evaluate(`document.querySelector("#month").value = "${month}"`);
    for (const [name, text] of Object.entries(texts)) {
      await evaluate(`document.querySelector("#${name}").focus()`);
      await call("Input.insertText", { text });
    }
    const { x, y } = await evaluate(`document.querySelector("button").getBoundingClientRect().toJSON()`);
    await loading(
      ...["mousePressed", "mouseReleased"].map((type) =>
        call("Input.dispatchMouseEvent", { type, x: x + 5, y: y + 5, button: "left", clickCount: 1 }),
      ),
    );
  }
  app.stop();
  process.kill(-browser.pid, "SIGKILL");
}

await Promise.all(Array.from({ length: Math.min(cases, workers) }, work));
