// TiddlyWiki on Node.js: a single-page app that saves each note to a file, in the background.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eventually, startServer } from "../processes.js";

const WIKI = {
  plugins: ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"],
  themes: ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"],
};
const LIST_OF_OPEN_NOTES = "$:/StoryList";
const NOTES = [
  { title: "Bike repair", tags: "Errands", text: "The chain slips." },
  { title: "Lentil soup", tags: "Recipes", text: "Simmer for an hour." },
  { title: "Tax return", tags: "Paperwork", text: "Ask for the receipts." },
];

async function write(url, method, body) {
  const response = await fetch(url, { method, body, headers: { "X-Requested-With": "TiddlyWiki" } });
  if (!response.ok) throw new Error(`${method} ${url} was answered with ${response.status}`);
}

/** Puts the notes back through the server, which reads its files only when it starts. */
async function restore(url, notes) {
  const titles = readNotes(notes).map((note) => note.title);
  for (const title of [LIST_OF_OPEN_NOTES, ...titles]) {
    await write(`${url}/bags/default/tiddlers/${encodeURIComponent(title)}`, "DELETE");
  }
  if (!(await eventually(30, () => readNotes(notes).length === 0))) throw new Error("the wiki keeps its old notes");
  for (const note of NOTES) {
    const body = JSON.stringify({ ...note, modified: "20240301120000000", type: "text/vnd.tiddlywiki" });
    await write(`${url}/recipes/default/tiddlers/${encodeURIComponent(note.title)}`, "PUT", body);
  }
  if (!(await eventually(30, () => isDeepStrictEqual(readNotes(notes), NOTES)))) {
    throw new Error("the wiki does not store its first notes");
  }
}

function readUnlessDeleted(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (error.code === "ENOENT") return "";
    throw error;
  }
}

/** The user's notes and drafts, in the order of their titles. The wiki's own state is in files that begin with `$`. */
function readNotes(notes) {
  const files = fs.readdirSync(notes).filter((file) => !file.startsWith("$"));
  return files.sort().map((file) => {
    const content = readUnlessDeleted(path.join(notes, file));
    const field = (name) => content.match(new RegExp(`^${name}: (.*)$`, "m"))?.[1];
    const text = content.match(/\n\n(.*)/s)?.[1] ?? "";
    return { title: field("title"), tags: field("tags"), text: text.trim() };
  });
}

/** Answers a write as the wiki does, but stores nothing. */
function pretendToStore(request, response) {
  const title = request.url.split("/").at(-1);
  request.resume();
  response.writeHead(204, { Etag: `"default/${title}/1:"` }).end();
}

function forward(request, response, url) {
  const onward = http.request(url + request.url, { method: request.method, headers: request.headers }, (answer) => {
    answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  });
  request.pipe(onward).on("error", () => response.destroy());
}

export async function startApp(cache, folder) {
  const program = path.join(cache, "tw/node_modules/tiddlywiki/tiddlywiki.js");
  const wiki = path.join(folder, "wiki");
  const notes = path.join(wiki, "tiddlers");
  fs.mkdirSync(notes, { recursive: true });
  fs.writeFileSync(path.join(wiki, "tiddlywiki.info"), JSON.stringify(WIKI));

  const server = await startServer(process.execPath, (port) => [program, wiki, "--listen", `port=${port}`]);
  // The server removes the folder with its last file.
  fs.writeFileSync(path.join(notes, "$keep"), "");
  let losing = false;
  const proxy = http.createServer((request, response) => {
    if (losing && ["PUT", "DELETE"].includes(request.method)) pretendToStore(request, response);
    else forward(request, response, server.url);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  return {
    start: `http://127.0.0.1:${proxy.address().port}/`,
    data: notes,
    notes: () => readNotes(notes),
    reset: () => restore(server.url, notes),
    loseWrites() {
      losing = true;
    },
    async stop() {
      proxy.close();
      await server.stop();
    },
  };
}

async function openRecent(page, title) {
  await page
    .getByRole("tab", { name: "Recent" })
    .or(page.getByRole("button", { name: "Recent" }))
    .click();
  await page.getByRole("link", { name: title }).click();
}

const stored = (app) => app.notes();

export const lessons = [
  {
    name: "tiddlywiki-create",
    taught: { title: "Walnut bread", tag: "Recipes", text: "Bake for forty minutes." },
    other: { title: "Visa form", tag: "Paperwork", text: "Bring two photos." },
    async demonstrate(page, { title, tag, text }) {
      await page.getByTitle("Create a new tiddler").click();
      await page.keyboard.type(title, { delay: 40 });
      await page.getByPlaceholder("tag name").click();
      await page.getByText(tag, { exact: true }).filter({ visible: true }).click();
      await page.frameLocator("iframe").getByPlaceholder("Type the text for this tiddler").click();
      await page.keyboard.type(text, { delay: 40 });
      await page.getByTitle("Confirm changes to this tiddler").click();
    },
    stored,
    expected: ({ title, tag, text }) => [...NOTES, { title, tags: tag, text }],
  },
  {
    name: "tiddlywiki-edit",
    taught: { title: "Lentil soup", text: "Add lemon at the end." },
    other: { title: "Bike repair", text: "Order new brake pads." },
    async demonstrate(page, { title, text }) {
      await page.getByRole("searchbox").click();
      await page.keyboard.type(title, { delay: 40 });
      await page.getByRole("link", { name: title }).first().click();
      await page.waitForTimeout(1000);
      await page.getByTitle("Edit this tiddler").first().click();
      await page.frameLocator("iframe").getByRole("textbox").click();
      await page.keyboard.press("Control+a");
      await page.keyboard.type(text, { delay: 40 });
      await page.getByTitle("Confirm changes to this tiddler").click();
    },
    stored,
    expected: ({ title, text }) => NOTES.map((note) => (note.title === title ? { ...note, text } : note)),
  },
  {
    name: "tiddlywiki-delete",
    taught: { title: "Tax return" },
    other: { title: "Bike repair" },
    async demonstrate(page, { title }) {
      await openRecent(page, title);
      await page.waitForTimeout(1000);
      await page.getByTitle("More actions").first().click();
      page.once("dialog", (dialog) => dialog.accept());
      await page.getByTitle("Delete this tiddler").click();
    },
    stored,
    expected: ({ title }) => NOTES.filter((note) => note.title !== title),
  },
];
