// DeepSeek Harness's own MCP client and tool runtime, loaded in this process with no model.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { Context } from "@deepseek-ai/cordis";
import * as mcpClient from "@deepseek-ai/dsh-mcp-client";
import SystemPrompt from "@deepseek-ai/dsh-system-prompt";
import ToolRuntime from "@deepseek-ai/dsh-tools";

import {
  REPORT_APP,
  binary,
  browserAndApp,
  gone,
  ok,
  refused,
  replayAndFail,
  replayOthers,
  scratch,
  teach,
} from "./common.js";

// Node 20 lacks it.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

test("DeepSeek Harness", async (t) => {
  const [folder, ctx] = [scratch(), new Context()];
  await ctx.plugin(SystemPrompt);
  await ctx.plugin(ToolRuntime);
  const plugin = ctx.plugin(mcpClient, {
    serverName: "teachreplay",
    transport: "stdio",
    command: binary,
    args: ["mcp", "--dir", folder, "--allow-shell", ...REPORT_APP],
    failOnStartupError: true,
  });
  t.after(() => plugin.dispose());
  await plugin;

  async function call(tool, args = {}) {
    const { isError, content, value } = await ctx.tools.execute({
      callId: randomUUID(),
      name: `mcp__teachreplay__${tool}`,
      arguments: args,
      signal: new AbortController().signal,
    });
    return { isError, text: content.map(({ text }) => text).join("\n"), data: value?.structuredContent };
  }

  await t.test("an error reaches the model", async () => refused(await call("teach_stop"), /teach_start first/));
  await t.test("is taught", () => teach(call));
  await t.test("replays with other values", () => replayOthers(call, folder));
  await t.test("a failed replay keeps its structured result", () => replayAndFail(call));
  // This host shows the model the text alone.
  await t.test("the text of list_skills has the defaults, risks and suites", async () => {
    const { text } = await call("list_skills");
    for (const fact of [/September/, /Submit report/, /suite/i]) assert.match(text, fact);
  });
  await t.test("unloading the plugin ends server, browser and app", async () => {
    ok(await call("teach_start", { name: "left open", url: "/report" }));
    const started = browserAndApp(process.pid);
    await plugin.dispose();
    await gone(started);
  });
});
