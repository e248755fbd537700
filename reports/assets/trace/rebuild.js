// Puts a document together as it was at one moment. It is built apart from any window, where nothing runs or loads.

/**
 * @typedef {object} Rebuilt
 * @property {Document} page
 * @property {Runner.DocumentSnapshot} snapshot
 * @property {Runner.DocumentHistory} history The one that has the snapshot.
 * @property {{ element: Element, state: Runner.ElementState }[]} states
 */

/** @type {(trace: Results.Trace, moment: Results.Moment) => Rebuilt | undefined} */
export function rebuild(trace, { frame, moment }) {
  const ofFrame = trace.page.documents.filter((history) => history.frame === frame);
  const history = ofFrame.find(({ snapshots }) => snapshots.some((snapshot) => snapshot.moment === moment));
  if (!history) return undefined;
  const ofDocument = ofFrame.filter((other) => other.document === history.document);
  const upToNow = ofDocument.flatMap(({ snapshots }) => snapshots).filter((snapshot) => snapshot.moment <= moment);
  const start = upToNow.findLastIndex((snapshot) => typeof snapshot.html === "string");
  if (start < 0) return undefined;

  const page = Document.parseHTMLUnsafe(upToNow[start].html ?? "");
  for (const { changes } of upToNow.slice(start)) {
    for (const change of changes) apply(page, change);
  }
  const snapshot = upToNow[upToNow.length - 1];
  const states = [];
  for (const state of snapshot.states) {
    const element = follow(page, state.path ?? [], true);
    if (element) states.push({ element, state });
  }
  return { page, snapshot, history, states };
}

/**
 * The element at the end of a path. With `mustAddUp`, there is none unless the document has as many elements of each
 * tag as the page had: a mark on the wrong element would be worse than no mark.
 * @type {(page: Document, path: Runner.ElementPlace[], mustAddUp: boolean) => Element | undefined}
 */
function follow(page, path, mustAddUp) {
  /** @type {Element | undefined} */
  let element;
  for (const { tag, nth, of } of path) {
    const alike = (element ? element.shadowRoot : page)?.querySelectorAll(CSS.escape(tag));
    element = alike?.[nth];
    if (!element || (mustAddUp && alike?.length !== of)) return undefined;
  }
  return element;
}

/** @type {(page: Document, change: Runner.ElementChange) => void} */
function apply(page, { path, html, shadow_html, attributes }) {
  const element = follow(page, path ?? [], false);
  if (!element) return;
  if (typeof html === "string") element.setHTMLUnsafe(html);
  if (typeof shadow_html === "string") {
    unlessRefused(() => (element.shadowRoot ?? element.attachShadow({ mode: "open" })).setHTMLUnsafe(shadow_html));
  }
  if (attributes) {
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
    for (const { name, value } of attributes) unlessRefused(() => element.setAttribute(name, value));
  }
}

/** HTML can say what a script may not, such as an attribute named `@click`. The rest of the page is shown without it.
 * @param {() => void} change
 */
export function unlessRefused(change) {
  try {
    change();
  } catch (error) {
    console.debug(error);
  }
}

/** A document and all shadow roots in it. @type {(page: Document) => (Document | ShadowRoot)[]} */
export function rootsOf(page) {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [page];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
  }
  return roots;
}
