// Measures the time from spawning the server to its answer to `initialize`: `node startup.js`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { binary, scratch } from "./common.js";

const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "startup", version: "1" } };
const [folder, times] = [scratch(), []];
while (times.length < 20) {
  const began = performance.now();
  const server = spawn(binary, ["mcp", "--dir", folder]);
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  const [line] = await once(createInterface(server.stdout), "line");
  times.push(performance.now() - began);
  assert.equal(JSON.parse(line).result.serverInfo.name, "teachreplay");
  server.stdin.end();
  await once(server, "exit");
}
times.sort((a, b) => a - b);
const [median, least, most] = [(times[9] + times[10]) / 2, times[0], times[19]].map(Math.round);
console.log(`initialize: median ${median} ms of 20, ${least} to ${most} ms`);
