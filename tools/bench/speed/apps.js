// The apps that the contenders drive.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { DJANGO_PASSWORD } from "./flows.js";

export const here = (path) => join(import.meta.dirname, path);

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

/** The app of a flow for one worker: its own, in a folder of its own, or else the shared one. */
export async function appFor(flow) {
  if (flow.url) return { url: flow.url(), stop() {} };
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  const port = await freePort();
  const app = spawn("python3", [here(flow.script), port], { cwd: folder, stdio: "ignore" });
  await listening(port);
  const stop = () => {
    app.kill();
    rmSync(folder, { recursive: true });
  };
  return { url: `http://127.0.0.1:${port}`, stored: join(folder, "latest.json"), stop };
}

/** Starts Django's admin site, names it in the environment, and gives the function that stops it. */
export async function startDjango(folder) {
  mkdirSync(folder);
  const env = { ...process.env, PYTHONPATH: here("../../../target/tools"), DJANGO_SUPERUSER_PASSWORD: DJANGO_PASSWORD };
  const python = (...words) => execFileSync("python3", words, { cwd: folder, env });
  python("-m", "django", "startproject", "site_", ".");
  const settings = [
    'PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]',
    // Two workers write at once.
    'DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE"}',
  ];
  appendFileSync(`${folder}/site_/settings.py`, `${settings.join("\n")}\n`);
  python("manage.py", "migrate");
  python("manage.py", "createsuperuser", "--no-input", "--username", "admin", "--email", "admin@example.com");
  const port = await freePort();
  const words = ["manage.py", "runserver", `127.0.0.1:${port}`, "--noreload"];
  const server = spawn("python3", words, { cwd: folder, env, stdio: "ignore" });
  await listening(port);
  process.env.DJANGO_URL = `http://127.0.0.1:${port}`;
  process.env.DJANGO_DATABASE = `${folder}/db.sqlite3`;
  const emptyLists = "import sqlite3; sqlite3.connect('db.sqlite3').executescript('delete from auth_group')";
  return { reset: () => python("-c", emptyLists), stop: () => server.kill() };
}

/** Gives the Gitea that `examples/gitea/with-gitea` has started an empty repository. */
export async function resetGitea() {
  const { GITEA_URL, GITEA_TOKEN } = process.env;
  const headers = { Authorization: `token ${GITEA_TOKEN}`, "Content-Type": "application/json" };
  await fetch(`${GITEA_URL}/api/v1/repos/ann/speed`, { method: "DELETE", headers });
  const body = JSON.stringify({ name: "speed", auto_init: true });
  const made = await fetch(`${GITEA_URL}/api/v1/user/repos`, { method: "POST", headers, body });
  if (!made.ok) throw new Error(`Gitea made no repository: ${await made.text()}`);
}
