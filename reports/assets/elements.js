// Makes the elements of the report and of a trace. Everything reaches the page through `append`, and so as text.

/** @typedef {Node | string | false | null | undefined} Child */

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The JSON that the file has under this id. @type {(id: string) => any} */
export const dataOf = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** An element, from its tag with an optional class. @type {(tag: string, ...children: (Child | Child[])[]) => HTMLElement} */
export function make(tag, ...children) {
  const [name, className] = tag.split(".");
  const element = document.createElement(name);
  if (className) element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @type {(title: string, body: Child[]) => Child[]} */
export const section = (title, body) => (body.some(Boolean) ? [make("h3", title), ...body] : []);
export const time = (/** @type {number} */ ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(2)} s`);
/** @type {(kind: string, start: number, length: number, whole: number) => HTMLElement} */
export function bar(kind, start, length, whole) {
  const element = make("div.bar");
  element.classList.add(kind);
  Object.assign(element.style, {
    marginLeft: `${(100 * start) / (whole || 1)}%`,
    width: `${(100 * length) / (whole || 1)}%`,
  });
  return element;
}
