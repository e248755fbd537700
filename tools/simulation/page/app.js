// What every page shares: its settings, its data, and the log of the events that it receives.

/** What the generator decided. @type {any} */
export const settings = JSON.parse(document.getElementById("settings")?.textContent ?? "");

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: object, ...children: (Node | string)[]) => HTMLElementTagNameMap[Tag]} */
export function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What each element stands for at this moment. A re-render may give it another meaning.
 * @type {WeakMap<EventTarget, string>}
 */
export const identities = new WeakMap();

/** Events that the server has not yet been told of. @type {{ type: string, element: string }[]} */
const events = [];
const LOGGED_EVENTS = [
  ...["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"],
  ...["keydown", "beforeinput", "input", "dragstart", "drop"],
];

/** Tells the server before the page can be closed. @param {object} report */
export function reportNow(report) {
  const request = new XMLHttpRequest();
  request.open("POST", "report", false);
  request.send(JSON.stringify(report));
}

/** @param {Event} event */
function log(event) {
  // A key that is held with the mouse goes to whatever has the focus.
  if (event instanceof KeyboardEvent && ["Alt", "Control", "Shift"].includes(event.key)) return;
  const known = event.composedPath().find((target) => identities.has(target));
  const element = (known && identities.get(known)) ?? "the page";
  events.push({ type: event.type, element });
  // A request would pass for the effect of a click. So an expected event waits, and travels with the next write.
  if (!settings.expected.includes(element)) reportNow({ events: events.splice(0) });
}
for (const type of LOGGED_EVENTS) addEventListener(type, log, { capture: true });

/** @type {Record<string, string>} */
export const data = {};
let version = 0;

/** The ways to make a POST. @type {Record<string, (url: string, body: string) => unknown>} */
export const senders = {
  fetch: (url, body) => fetch(url, { method: "POST", body }),
  keepalive: (url, body) => fetch(url, { method: "POST", body, keepalive: true }),
  beacon: (url, body) => navigator.sendBeacon(url, body),
  xhr(url, body) {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.send(body);
  },
};

/** Sends the data to the server, which stores it after `ms`. */
export function write(sender = "fetch", ms = 0) {
  version += 1;
  return senders[sender](`report?ms=${ms}`, JSON.stringify({ version, data, events: events.splice(0) }));
}

// Its height is fixed, so that a message moves nothing.
const status = create("p", { style: "height: 20px" });
document.body.append(status);

/** @param {string} text */
export function say(text) {
  status.textContent = text;
}

/** @type {(key: string, value: string) => Promise<void>} */
export async function store(key, value) {
  data[key] = value;
  await write("fetch", settings.answer_ms);
  say("Done");
}
