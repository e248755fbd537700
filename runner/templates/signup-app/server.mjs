// A sign-up form that adds each member to members.csv. Usage: server.mjs PORT

import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const csvCell = (value) => `"${value.replaceAll('"', '""')}"`;
const asHtml = (value) => value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

createServer(async (request, response) => {
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  if (request.method !== "POST") return response.end(readFileSync(new URL("signup.html", import.meta.url)));
  const { name = "", plan = "" } = Object.fromEntries(new URLSearchParams(await text(request)));
  appendFileSync("members.csv", `${csvCell(name)},${csvCell(plan)}\n`);
  response.end(`<h1>Welcome, ${asHtml(name)}</h1>`);
}).listen(Number(process.argv[2]), "127.0.0.1");
