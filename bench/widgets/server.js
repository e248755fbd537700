// Serves /LIBRARY/WIDGET, and appends whatever a page saves to saved.log, one line for each save.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const TYPES = { js: "text/javascript", css: "text/css" };

function page(library) {
  return `<!doctype html>
<html lang="en">
<title>Widgets</title>
<link rel="stylesheet" href="/${library}.css">
<main><h1>Settings</h1><div id="widget"></div></main>
<footer><button id="save" type="button">Save</button> <span id="status" role="status"></span></footer>
<script src="/${library}.js"></script>
</html>`;
}

async function answer(request, response) {
  if (request.method === "POST" && request.url === "/save") {
    appendFileSync("saved.log", `${await text(request)}\n`);
    response.end();
    return;
  }
  const widget = request.url.match(/^\/(?<library>[a-z-]+)\/[a-z-]+$/);
  if (widget) {
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(page(widget.groups.library));
    return;
  }
  const asset = request.url.match(/^\/[a-z-]+\.(?<extension>js|css)$/);
  const file = new URL(`.${asset ? request.url : "/"}`, import.meta.url);
  if (asset && existsSync(file)) {
    response.setHeader("Content-Type", `${TYPES[asset.groups.extension]}; charset=utf-8`);
    response.end(readFileSync(file));
    return;
  }
  response.statusCode = 404;
  response.end();
}

createServer(answer).listen(Number(process.argv[2]), "127.0.0.1");
