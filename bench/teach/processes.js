// Starts and stops the servers and browsers of a lesson.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as pause } from "node:timers/promises";

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill()));
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

/** Starts a program that does not outlive this one. */
export function launch(program, args, options) {
  const child = spawn(program, args, options);
  running.add(child);
  child.on("exit", () => running.delete(child));
  return child;
}

export async function stop(child) {
  if (!running.has(child)) return;
  child.kill();
  await once(child, "exit");
}

/** Whether `condition` came true within the time. */
export async function eventually(seconds, condition) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await pause(200);
  }
  return true;
}

async function unusedPort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  listener.close();
  return port;
}

/** Starts a server with the arguments that `argsFor` gives for a port, and waits until it answers. */
export async function startServer(program, argsFor, options = {}) {
  const port = await unusedPort();
  const url = `http://127.0.0.1:${port}`;
  const child = launch(program, argsFor(port), { stdio: "ignore", ...options });
  const answers = () => fetch(url, { method: "HEAD" }).catch(() => false);
  if (!(await eventually(120, answers))) throw new Error(`${program} does not answer at ${url}`);
  return { url, stop: () => stop(child) };
}
