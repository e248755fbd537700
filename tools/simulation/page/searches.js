// A list that shows what was asked for only later: after a debounce, or with an answer on a socket or from a worker.

import { create, data, identities, say, settings, store, write } from "./app.js";

/** @type {string[]} */
const names = settings.names;
const list = create("ul");

function createRow() {
  const [label, button] = [create("span"), create("button", {}, "Archive")];
  button.onclick = () => store(identities.get(button) ?? "", "archived");
  return create("li", {}, label, button);
}

/** @param {string} words */
function draw(words) {
  const found = names.filter((name) => name.includes(words));
  const old = settings.reuses_rows ? [...list.children] : [];
  const rows = found.map((name, at) => {
    const row = old[at] ?? createRow();
    row.children[0].textContent = name;
    identities.set(row.children[1], name);
    return row;
  });
  for (const row of [...list.children]) if (!rows.includes(row)) row.remove();
  list.append(...rows.filter((row) => !row.isConnected));
}

let timer = 0;
let lastTyped = 0;

/** @param {string} options @returns {Promise<(words: string) => void>} */
async function overSocket(options) {
  const socket = new WebSocket(`ws://${location.host}/socket?answer_ms=${settings.ms}&${options}`);
  let beats = 0;
  await new Promise((ready) => {
    socket.onopen = () => options.includes("heartbeat") || ready(null);
    socket.onmessage = ({ data: message }) => {
      const { found, beat } = JSON.parse(message);
      if (found !== undefined) draw(found);
      if (beat !== undefined && ++beats === 2) ready(null);
    };
  });
  return (words) => socket.send(words);
}

/** Each gives the function that asks for records. @type {Record<string, () => Promise<(words: string) => void>>} */
const ways = {
  timeout: async () => (words) => {
    clearTimeout(timer);
    timer = setTimeout(draw, settings.ms, words);
  },
  interval: async () => (words) => {
    clearInterval(timer);
    timer = setInterval(() => {
      clearInterval(timer);
      draw(words);
    }, settings.ms);
  },
  // One timer serves all keys, and is set again for the time that is left.
  rearmed: async () => () => {
    lastTyped = performance.now();
    const expire = () => {
      const left = lastTyped + settings.ms - performance.now();
      timer = left > 0 ? setTimeout(expire, left) : 0;
      if (!timer) draw(search.value);
    };
    timer ||= setTimeout(expire, settings.ms);
  },
  then_request: async () => (words) => {
    clearTimeout(timer);
    timer = setTimeout(() => fetch("/?ms=50").then(() => draw(words)), settings.ms);
  },
  socket: () => overSocket(""),
  socket_with_receipt: () => overSocket("receipt=1"),
  socket_with_heartbeat: () => overSocket("heartbeat=1"),
  async worker() {
    const code = `onmessage = ({ data }) => setTimeout(() => postMessage(data), ${settings.ms})`;
    const worker = new Worker(URL.createObjectURL(new Blob([code])));
    worker.onmessage = ({ data: words }) => draw(words);
    return (words) => worker.postMessage(words);
  },
};

const ask = await ways[settings.way]();
const search = create("input", { ariaLabel: "Search", oninput: () => ask(search.value) });
const shortcuts = names.map((name) => create("button", { onclick: () => ask(name) }, `Show ${name}`));
const header = create("header", {}, search, ...shortcuts);
identities.set(header, "search");

function close() {
  say("Done");
  setTimeout(() => {
    data.draft = "kept";
    write();
  }, settings.ms);
}
const closer = create("button", { onclick: close }, "Close");
identities.set(closer, "close");

draw("");
document.body.append(header, closer, list);
