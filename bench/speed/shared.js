// The app and the values that every contender gets.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

export const here = (path) => join(import.meta.dirname, path);
export const APP = here("../../fixtures/report-app/app.py");

export const valuesOf = (number) => ({
  month: ["August", "October", "December"][number % 3],
  title: `Report ${number}`,
  recipient: `team${number}@example.com`,
  notes: `Notes for case ${number}`,
});

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function listening(port) {
  for (let tries = 0; tries < 5000; tries += 1) {
    const socket = connect(port, "127.0.0.1");
    const open = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    if (open) return;
    await pause(4);
  }
  throw new Error(`nothing listens on ${port}`);
}

/** An app of a worker's own, in a folder of its own. */
export async function startApp(script = APP) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "bench-")), await freePort()];
  const app = spawn("python3", [script, port], { cwd: folder, stdio: "ignore" });
  await listening(port);
  const stop = () => (app.kill(), rmSync(folder, { recursive: true }));
  return { url: `http://127.0.0.1:${port}`, stored: join(folder, "latest.json"), stop };
}
