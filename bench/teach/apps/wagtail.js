// Wagtail's starter site: a server-rendered CMS with widgets of its own, on SQLite.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { startServer } from "../processes.js";

const PASSWORD = "plum-kettle-42";
const PAGES = ["Opening hours", "Summer fair", "Old prices", "Volunteers"];
const QUERY = `import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1], isolation_level=None).execute(sys.argv[2]).fetchall()))`;
const RESTORE = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))";

export async function startApp(cache, folder) {
  const installed = path.join(cache, "wagtail");
  const database = path.join(folder, "site.sqlite3");
  const query = (sql) => JSON.parse(execFileSync("python3", ["-c", QUERY, database, sql]));
  const reset = () => execFileSync("python3", ["-c", RESTORE, path.join(installed, "seed.sqlite3"), database]);
  reset();
  const server = await startServer(
    path.join(installed, "bin/python"),
    (port) => ["manage.py", "runserver", "--noreload", `127.0.0.1:${port}`],
    { cwd: path.join(installed, "site"), env: { ...process.env, DATABASE: database } },
  );
  return {
    start: `${server.url}/admin/`,
    data: database,
    password: PASSWORD,
    query,
    reset,
    loseWrites: (lesson) => query(`CREATE TRIGGER lose ${lesson.losingTrigger}`),
    stop: server.stop,
  };
}

async function typeOver(page, field, text) {
  await field.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text, { delay: 40 });
}

async function signIn(page) {
  await typeOver(page, page.getByLabel("Username"), "editor");
  await typeOver(page, page.getByPlaceholder("Enter password"), PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
}

async function openHome(page) {
  await page.getByRole("button", { name: "Pages" }).click();
  await page.getByRole("dialog").getByRole("link", { name: "Home" }).first().click();
}

export const lessons = [
  {
    name: "wagtail-schedule",
    taught: { title: "Winter market", time: "2040-11-20 09:00" },
    other: { title: "Spring concert", time: "2041-04-05 18:00" },
    async demonstrate(page, { title, time }) {
      await signIn(page);
      await openHome(page);
      await page.getByRole("link", { name: "Add child page" }).first().click();
      await typeOver(page, page.getByPlaceholder("Page title"), title);
      await page.getByRole("button", { name: "Status" }).first().click();
      await page.getByRole("button", { name: "Set schedule" }).click();
      await typeOver(page, page.getByLabel("Go live date/time"), time);
      await page.getByText("Set publishing schedule").click();
      await page.getByRole("button", { name: "Save schedule" }).click();
      await page.getByRole("button", { name: "More actions" }).click();
      await page.getByRole("button", { name: "Schedule to publish" }).click();
      await page.getByText("has been scheduled").or(page.getByText("and scheduled")).waitFor();
    },
    stored: (app) =>
      app.query(`SELECT title, approved_go_live_at FROM wagtailcore_page AS page
        JOIN wagtailcore_revision ON object_id = page.id WHERE approved_go_live_at IS NOT NULL`),
    expected: ({ title, time }) => [[title, `${time}:00`]],
    // The page is kept, and its schedule is lost.
    losingTrigger: `AFTER UPDATE ON wagtailcore_revision
      BEGIN UPDATE wagtailcore_revision SET approved_go_live_at = NULL; END`,
  },
  {
    name: "wagtail-file-document",
    taught: { document: "Annual report", collection: "Finance", tag: "audited" },
    other: { document: "Lease", collection: "Legal", tag: "signed" },
    async demonstrate(page, { document, collection, tag }) {
      await signIn(page);
      await page.getByRole("link", { name: "Documents", exact: true }).click();
      await page.getByRole("link", { name: document, exact: true }).click();
      await page.getByLabel("Collection").click();
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Enter");
      await page.getByRole("textbox").last().click();
      await page.keyboard.type(tag, { delay: 40 });
      await page.keyboard.press("Enter");
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("updated").first().waitFor();
      await page.getByRole("cell", { name: collection }).waitFor();
    },
    stored: (app) =>
      app.query(`SELECT title, collection.name, tag.name FROM wagtaildocs_document AS document
        JOIN wagtailcore_collection AS collection ON collection.id = collection_id
        JOIN taggit_taggeditem ON object_id = document.id JOIN taggit_tag AS tag ON tag.id = tag_id`),
    expected: ({ document, collection, tag }) => [[document, collection, tag]],
    // The tag is kept, and the collection is lost.
    losingTrigger: `AFTER UPDATE ON wagtaildocs_document
      BEGIN UPDATE wagtaildocs_document SET collection_id = old.collection_id WHERE id = old.id; END`,
  },
  {
    name: "wagtail-unpublish",
    taught: { title: "Old prices" },
    other: { title: "Summer fair" },
    async demonstrate(page, { title }) {
      await signIn(page);
      await openHome(page);
      const row = page.getByRole("row", { name: title });
      await row.hover();
      await row.getByRole("button", { name: "More options" }).click();
      await page.getByRole("link", { name: "Unpublish" }).click();
      await page.getByRole("button", { name: "Yes, unpublish it" }).click();
      await page.getByText("unpublished").first().waitFor();
    },
    stored: (app) => app.query("SELECT title FROM wagtailcore_page WHERE depth = 3 AND live ORDER BY id").flat(),
    expected: ({ title }) => PAGES.filter((page) => page !== title),
    losingTrigger: `AFTER UPDATE ON wagtailcore_page
      BEGIN UPDATE wagtailcore_page SET live = old.live WHERE id = old.id; END`,
  },
];
