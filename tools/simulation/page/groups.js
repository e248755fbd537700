// A table of tasks whose rows move, go and come each time that one is archived.

import { create, data, identities, settings, sleep, store } from "./app.js";

/** @typedef {{ title: string, owner: string }} Task */

/** @type {Task[]} */
let tasks = settings.tasks;
let first = 0;
let arrivals = 0;
const body = create("tbody");
/** The task that each row shows. @type {WeakMap<Element, Task>} */
const shown = new WeakMap();

/** What becomes of the task that was archived. @type {Record<string, (task: Task) => Task[]>} */
const ownChanges = {
  stay: () => tasks,
  go: (task) => tasks.filter((it) => it !== task),
  to_the_end: (task) => [...tasks.filter((it) => it !== task), task],
};

/** What becomes of the others. @type {Record<string, (task: Task) => Task[]>} */
const otherChanges = {
  none: () => tasks,
  reverse: () => tasks.toReversed(),
  rotate: () => [...tasks.slice(1), ...tasks.slice(0, 1)],
  arrive: ({ owner }) => [{ title: `New ${++arrivals}`, owner }, ...tasks],
  lose_one: () => tasks.filter((it) => it.title !== settings.lost),
};

/** @param {Element} row */
async function archive(row) {
  const task = shown.get(row);
  if (!task) return;
  await store(task.title, task.title in data ? "archived twice" : "archived");
  await sleep(settings.ms);
  tasks = ownChanges[settings.own](task);
  tasks = otherChanges[settings.others](task);
  draw();
}

function createRow() {
  const button = create("button", { onclick: () => archive(row) }, "Archive");
  const row = create("tr", {}, create("td"), create("td"), create("td", {}, button));
  return row;
}

/** The row that is to show a task at a place, if it is not a new one.
 * @type {Record<string, (task: Task, at: number) => Element | undefined>}
 */
const drawings = {
  move_rows: (task) => [...body.children].find((row) => shown.get(row) === task),
  new_rows: () => undefined,
  reuse_rows: (_, at) => body.children[at],
};

function draw() {
  const rows = tasks.slice(first, first + settings.page_size).map((task, at) => {
    const row = drawings[settings.drawing](task, at) ?? createRow();
    row.children[0].textContent = task.title;
    row.children[1].textContent = task.owner;
    shown.set(row, task);
    identities.set(row, task.title);
    return row;
  });
  body.replaceChildren(...rows);
}

async function turn() {
  await fetch(`/?ms=${settings.answer_ms}`);
  await sleep(settings.ms);
  first += settings.page_size;
  draw();
}
const next = create("button", { onclick: turn }, "Next");
identities.set(next, "next");

draw();
document.body.append(next, create("table", {}, body));
