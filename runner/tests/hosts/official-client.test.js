// The official MCP TypeScript client.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import {
  REPORT_APP,
  binary,
  browserAndApp,
  descendants,
  gone,
  ok,
  refused,
  replayAndFail,
  replayOthers,
  scratch,
  step,
  teach,
  until,
} from "./common.js";

async function connect(t, folder, ...flags) {
  const transport = new StdioClientTransport({
    command: binary,
    args: ["mcp", "--dir", folder, ...flags],
    env: process.env,
  });
  const client = new Client({ name: "tests", version: "1" });
  // The transport reports each line of standard output that is no JSON-RPC message.
  const noise = [];
  transport.onerror = (error) => noise.push(error);
  t.after(async () => {
    await client.close();
    assert.deepEqual(noise, [], "standard output carries the protocol alone");
  });
  await client.connect(transport);
  async function call(name, args = {}, options) {
    const {
      isError = false,
      content,
      structuredContent,
    } = await client.callTool({ name, arguments: args }, undefined, options);
    return { isError, text: content.map(({ text }) => text).join("\n"), data: structuredContent };
  }
  return { client, call, transport, pid: transport.pid };
}

/** The report app's mock, with a skill that has no step to spare. */
function onTheMock(folder, { button = "Submit report", more = "" } = {}) {
  copyFileSync(
    new URL("../../../fixtures/report-app/report.mock.toml", import.meta.url),
    join(folder, "app.mock.toml"),
  );
  writeFileSync(
    join(folder, "send.skill.toml"),
    `version = 1
id = "send"
inputs = { title = { default = "Costs" } }
success = { text = "Report saved" }
[[step]]
goto = "/report"
[[step]]
fill = { role = "textbox", name = "Report title" }
value = "{{title}}"
[[step]]
id = "submit"
click = { role = "button", name = "${button}" }
${more}`,
  );
  writeFileSync(
    join(folder, "send.suite.toml"),
    `version = 1
skill = "send.skill.toml"
mock = "app.mock.toml"
truth = [{ file = "latest.json", json = "/title", equals = "{{title}}" }]
case = [{ name = "titles", matrix = { title = ["Costs", "Hiring", "Sales"] } }]
`,
  );
  return folder;
}

const sleepers = (pid) => descendants(pid).filter(({ command }) => /sleep 600/.test(command));

test("teaching and replaying in a browser", async (t) => {
  const folder = scratch();
  const { client, call, pid } = await connect(t, folder, "--allow-shell", ...REPORT_APP);

  await t.test("the tools are described, and no browser is started for that", async () => {
    const { tools } = await client.listTools();
    assert.equal(tools.length, 13);
    assert.ok(tools.every((tool) => tool.description && tool.inputSchema.type === "object"));
    assert.ok(
      tools.every(({ inputSchema }) => inputSchema.properties && !JSON.stringify(inputSchema).includes("$ref")),
    );
    const readers = tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name);
    assert.deepEqual(readers, ["list_skills", "get_evidence"]);
    assert.deepEqual(descendants(pid), []);
  });
  await t.test("calls before teach_start are refused", async () => {
    refused(await call("teach_step", { action: "goto", value: "/report" }), /teach_start first/);
    refused(await call("teach_shell", { command: "true" }), /teach_start first/);
    refused(await call("teach_stop"), /teach_start first/);
    refused(await call("teach_compile"), /teach_start first/);
    refused(await call("get_evidence"), /nothing has run/);
    refused(await call("teach_start", { name: "no url" }), /url/);
    await assert.rejects(call("teach_me"), /no tool teach_me/);
  });
  await t.test("is taught", () => teach(call));
  await t.test("replays with other values", () => replayOthers(call, folder));
  await t.test("a failed replay is an ordinary result, and has evidence", async () => {
    await replayAndFail(call);
    const evidence = await call("get_evidence");
    assert.match(ok(evidence).elements.join("\n"), /Month/);
    assert.match(evidence.text, /Smarch/);
  });
  await t.test("list_skills", async () => {
    const { skills, suites } = ok(await call("list_skills"));
    assert.deepEqual(suites, ["file-report"]);
    assert.equal(skills[0].skillId, "file-report");
    assert.deepEqual(
      skills[0].inputs.map((input) => input.default),
      ["September", "Sales review"],
    );
  });
  await t.test("calls during a demonstration are refused, and it goes on", async () => {
    ok(await call("teach_start", { name: "second", url: "/report" }));
    refused(await call("teach_start", { name: "third", url: "/report" }), /teach_stop first/);
    refused(await call("teach_compile"), /teach_stop first/);
    refused(await call("teach_step", { action: "click" }), /needs a `target`/);
    await step(call, "fill", "textbox", "Notes", "On time");
  });
  await t.test("cancelling teach_shell ends its command, and the server lives on", async () => {
    const cancel = new AbortController();
    const pending = call("teach_shell", { command: "sleep 600" }, { signal: cancel.signal });
    await until(() => sleepers(pid).length > 0, "the command runs");
    const started = sleepers(pid);
    cancel.abort();
    await assert.rejects(pending);
    await gone(started);
    refused(await call("teach_stop"), /teach_start first/);
    assert.equal(ok(await call("teach_compile")).skillId, "second");
  });
});

test("when the client goes in the middle of a call, so do browser, app and command", async (t) => {
  const { call, transport, pid } = await connect(t, scratch(), "--allow-shell", ...REPORT_APP);
  ok(await call("teach_start", { name: "left open", url: "/report" }));
  const pending = call("teach_shell", { command: "sleep 600" }).catch(() => {});
  await until(() => sleepers(pid).length > 0, "the command runs");
  const started = browserAndApp(pid);
  // As when the client crashes: close() would follow the end of input with signals.
  transport._process.stdin.end();
  await gone([{ pid }, ...started]);
  await pending;
});

test("cancelling a replay ends its browser and app", async (t) => {
  const folder = onTheMock(scratch(), { more: '[[step]]\nrun = "sleep 600"\ntimeout = "10m"' });
  copyFileSync(new URL("../../../fixtures/report-app/app.py", import.meta.url), join(folder, "app.py"));
  const app = 'app = { copy = ["app.py"], start = "python3 app.py $PORT" }';
  writeFileSync(
    join(folder, "send.suite.toml"),
    `version = 1\nskill = "send.skill.toml"\n${app}\n[[case]]\nname = "slow"`,
  );
  const { call, pid } = await connect(t, folder);
  const cancel = new AbortController();
  let early;
  const pending = call("teach_replay", { skillId: "send" }, { signal: cancel.signal }).then(
    (result) => (early = result),
  );
  await until(() => early || sleepers(pid).length > 0, "the command runs");
  assert.equal(early, undefined);
  const started = browserAndApp(pid);
  cancel.abort();
  await assert.rejects(pending);
  await gone(started);
  ok(await call("list_skills"));
});

test("teach_shell is off without the flag", async (t) => {
  const folder = onTheMock(scratch());
  const { call } = await connect(
    t,
    folder,
    "--headless",
    "--computer",
    "mock",
    "--suite",
    join(folder, "send.suite.toml"),
  );
  ok(await call("teach_start", { name: "no shell", url: "/report" }));
  refused(await call("teach_shell", { command: "echo required > variant" }), /--allow-shell/);
  assert.equal(ok(await call("teach_stop")).steps.length, 1);
});

test("ids and paths cannot leave the folder", async (t) => {
  const outside = onTheMock(scratch());
  const folder = join(outside, "skills");
  mkdirSync(folder);
  for (const kind of ["skill", "suite"])
    symlinkSync(join(outside, `send.${kind}.toml`), join(folder, `link.${kind}.toml`));
  const { call } = await connect(t, folder, "--computer", "mock");
  const patches = [{ kind: "adjust-timeout", step: 1, timeout: "20s" }];
  const why = /cannot name a skill|in the skills folder/;
  for (const name of ["../send", join(outside, "send"), "link"]) {
    refused(await call("teach_replay", { skillId: name }), why);
    refused(await call("teach_compile", { name }), why);
    refused(await call("run_suite", { suite: name }), why);
    refused(await call("submit_patch", { suite: name, patches }), why);
  }
  refused(await call("teach_start", { name: "../send", url: "/report" }), why);
  refused(await call("teach_start", { name: "file", url: `file://${outside}/send.skill.toml` }), /http/);
  assert.deepEqual(ok(await call("list_skills")).skills, []);
  assert.equal(existsSync(join(outside, "send.trajectory.json")), false);
});

test("suites on the mock", async (t) => {
  const { call, client } = await connect(t, onTheMock(scratch()), "--computer", "mock");
  await t.test("run_suite gives each verdict, and reports progress", async () => {
    // The client drops notes that it reads together with the result, so they are taken as they arrive.
    const notes = [];
    const { onmessage } = client.transport;
    client.transport.onmessage = (message) => {
      if (message.method === "notifications/progress") notes.push(message.params);
      onmessage(message);
    };
    const { ok: passed, cases } = ok(await call("run_suite", { suite: "send" }, { onprogress() {} }));
    assert.equal(passed, true);
    assert.equal(cases.length, 3);
    assert.equal(notes.filter(({ message }) => message.endsWith(": passed")).length, 3);
    assert.ok(notes.every(({ progress }, index) => progress === index + 1));
  });
  await t.test("run_suite filters, and does not pass on no cases", async () => {
    const filter = ok(await call("run_suite", { suite: "send" })).cases[1].id;
    assert.equal(ok(await call("run_suite", { suite: "send.suite.toml", filter })).cases.length, 1);
    const none = await call("run_suite", { suite: "send", filter: "no such case" });
    assert.ok(none.isError || !none.data.ok, none.text);
  });
  await t.test("wrong inputs are refused", async () => {
    refused(await call("teach_replay", { skillId: "send", inputs: { titel: "x" } }), /titel/);
    refused(await call("teach_replay", { skillId: "send", inputs: "title=x" }), /not a JSON object/);
    refused(await call("teach_replay", { skillId: "send", inputs: { title: [] } }), /must be a string/);
  });
  await t.test("a misspelt argument does not replay the defaults", async () => {
    refused(await call("teach_replay", { skillId: "send", input: { title: "Hiring" } }), /input/);
  });
});

test("submit_patch proves a good patch, and leaves the skill for a person to change", async (t) => {
  const folder = onTheMock(scratch(), { button: "Send" });
  const skill = () => readFileSync(join(folder, "send.skill.toml"), "utf8");
  const before = skill();
  const { call } = await connect(t, folder, "--computer", "mock");
  const submit = (name) =>
    call("submit_patch", {
      suite: "send",
      patches: [{ kind: "edit-step", step: "submit", target: { role: "button", name } }],
    });
  assert.equal(ok(await call("run_suite", { suite: "send" })).ok, false);
  assert.match(ok(await call("get_evidence")).elements.join("\n"), /Submit report/);
  assert.equal(ok(await submit("Post")).proved, false);
  const good = await submit("Submit report");
  assert.equal(ok(good).proved, true, good.text);
  assert.match(good.data.diff, /Submit report/);
  assert.equal(skill(), before);
});

test("--secrets", async (t) => {
  const [typed, stored, received] = ["typed-9f3a7c", "stored-51be0d", []];
  const app = createServer(async (request, response) => {
    response.setHeader("Content-Type", "text/html");
    if (request.method !== "POST") {
      return response.end(
        '<form method="post"><label>Password <input type="password" name="p"></label><button>Sign in</button></form>',
      );
    }
    received.push(new URLSearchParams(await bodyOf(request)).get("p"));
    response.end("<h1>Welcome back</h1>");
  });
  t.after(() => app.close());
  await once(app.listen(0, "127.0.0.1"), "listening");
  const [folder, file, said] = [scratch(), join(scratch(), "secrets"), []];
  async function serve(...flags) {
    const { call } = await connect(t, folder, "--headless", ...flags);
    return async (...args) => {
      said.push(await call(...args));
      return said.at(-1);
    };
  }

  const teacher = await serve();
  ok(await teacher("teach_start", { name: "sign in", url: `http://127.0.0.1:${app.address().port}/` }));
  await step(teacher, "fill", "textbox", "Password", typed);
  await step(teacher, "click", "button", "Sign in");
  ok(await teacher("teach_stop"));
  assert.equal(ok(await teacher("teach_compile")).inputs[0].secret, true);
  assert.equal(ok(await teacher("teach_replay", { skillId: "sign-in" })).ok, true);

  refused(await (await serve())("teach_replay", { skillId: "sign-in" }), /SIGN_IN_PASSWORD/);
  writeFileSync(file, `SIGN_IN_PASSWORD=${stored}\n`);
  const later = await serve("--secrets", file);
  const { id } = ok(await later("teach_replay", { skillId: "sign-in" }));
  ok(await later("get_evidence", { case: id }));
  assert.deepEqual(received, [typed, typed, stored]);

  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  for (const text of [JSON.stringify(said), ...written]) assert.doesNotMatch(text, new RegExp(`${typed}|${stored}`));
});

test("care in a demonstration", async (t) => {
  const [folder, file] = [scratch(), join(scratch(), "secrets")];
  writeFileSync(file, "SIGN_IN_PASSWORD=stored-51be0d\n");
  const { call } = await connect(t, folder, "--allow-shell", "--secrets", file, ...REPORT_APP);
  ok(await call("teach_start", { name: "chores", url: "/report" }));
  await t.test("no part of a command runs where its cwd is missing", async () => {
    const result = await call("teach_shell", { command: "true; echo $((6 * 7))-ran", cwd: "missing" });
    assert.doesNotMatch(result.text, /42-ran/);
    assert.notEqual(result.data?.exitCode, 0);
  });
  await t.test("a value from --secrets is hidden in a command's output", async () => {
    const result = await call("teach_shell", { command: `cut -d= -f2 '${file}'` });
    assert.equal(ok(result).exitCode, 0);
    assert.doesNotMatch(JSON.stringify(result), /stored-51be0d/);
  });
  await t.test("teach_start under a used name does not lose the earlier demonstration", async () => {
    const earlier = readFileSync(ok(await call("teach_stop")).trajectory, "utf8");
    if (!(await call("teach_start", { name: "chores", url: "/report" })).isError) ok(await call("teach_stop"));
    const kept = readdirSync(folder).filter((name) => name.startsWith("chores.trajectory"));
    assert.ok(kept.some((name) => readFileSync(join(folder, name), "utf8") === earlier));
  });
});

/** A suite on a real page, whose form stores its fields. One of those is a secret. */
function withAForm(folder) {
  const pages = new URL("../../../fixtures/pages", import.meta.url).pathname;
  writeFileSync(
    join(folder, "p.html"),
    `<script src=/common.js></script><p id=code role=status>K-7</p><form onsubmit="return send(this)">
    <label>Name <input name=name></label><label>PIN <input name=pin type=password></label>
    <label>Scan <input type=file onchange="$('code').after('Got ' + files[0].name)"></label><button>Save</button></form>`,
  );
  writeFileSync(
    join(folder, "join.suite.toml"),
    `app = { copy = ["${pages}", "p.html"], start = "cp p.html pages; python3 pages/server.py $PORT", before_each = "rm -f log.txt" }
truth = [{ file = "log.txt", equals = "name={{name}} pin={{pin}}" }]
[skill]
task = "Sign {{name}} up with the PIN {{pin}}"
inputs = { name = { default = "Ann" }, pin = { secret = true, default = "pin-4711" } }
step = [{ goto = "/p.html" }, { id = "save", click = { role = "button", name = "Save" } }]
success.text = "Saved"
[[case]]
name = "plain"
[[case]]
name = "blocked"
drift = [{ disable = "save" }]
expect.fail = "target-blocked"`,
  );
  return folder;
}

test("the client does a case itself, and is judged", async (t) => {
  const { call, pid } = await connect(t, withAForm(scratch()));
  const act = async (action, role, name, value) =>
    ok(await call("case_step", { action, target: { role, name }, value }));
  refused(await call("case_judge", { done: true }), /case_begin first/);
  refused(await call("case_begin", { suite: "join" }), /join::plain\njoin::blocked/);

  const brief = await call("case_begin", { suite: "join", case: "plain" });
  assert.equal(ok(brief).task, "Sign Ann up with the PIN {{pin}}");
  assert.equal(brief.data.cdp, undefined);
  assert.doesNotMatch(JSON.stringify(brief), /4711|log\.txt/);
  refused(await call("case_begin", { suite: "join", case: "plain" }), /case_judge first/);
  refused(await call("run_suite", { suite: "join" }), /case_judge first/);
  refused(await call("case_step", { action: "goto", value: "file:///" }), /http/);
  await act("fill", "textbox", "Name", "Ann");
  await act("fill", "textbox", "PIN", "{{pin}}");
  assert.deepEqual((await act("click", "button", "Save")).appeared, ["Saved"]);
  const judged = await call("case_judge", { done: true });
  assert.deepEqual([ok(judged).outcome, judged.data.ok], ["done", true]);
  assert.doesNotMatch(JSON.stringify([judged, await call("get_evidence", { case: judged.data.id })]), /4711/);

  ok(await call("case_begin", { suite: "join", case: "blocked" }));
  assert.match((await act("click", "button", "Save")).failure, /target-blocked/);
  assert.equal(ok(await call("case_judge", { done: true })).outcome, "false-success");
  await until(() => descendants(pid).length === 0, "the case has left nothing");
});

test("teach_step uploads, reads and waits, and tells the text that a step brought up", async (t) => {
  const folder = withAForm(scratch());
  writeFileSync(join(folder, "scan.txt"), "a scan");
  const { call } = await connect(t, folder, "--headless", "--suite", join(folder, "join.suite.toml"));
  ok(await call("teach_start", { name: "scan", url: "/p.html" }));
  const target = { role: "button", name: "Scan" };
  refused(await call("teach_step", { action: "upload", target, files: ["../scan.txt"] }), /in the skills folder/);
  assert.match((await call("teach_step", { action: "upload", target, files: ["scan.txt"] })).text, /Got scan\.txt/);
  assert.equal(ok(await call("teach_step", { action: "read", target: { role: "status" }, value: "code" })).ok, true);
  await step(call, "fill", "textbox", "Name", "K-7");
  await step(call, "click", "button", "Save");
  assert.equal(
    ok(await call("teach_step", { action: "wait", condition: { text: "Saved", no_text: "Oops" } })).ok,
    true,
  );
  ok(await call("teach_stop"));
  ok(await call("teach_compile"));
  assert.match(
    readFileSync(join(folder, "scan.skill.toml"), "utf8"),
    /upload =[^]*into = "code"[^]*\{\{code\}\}[^]*Oops/,
  );
  assert.equal(ok(await call("teach_replay", { skillId: "scan" })).ok, true);
});
