// The place where a snapshot is shown: scaled to fit, with boxes around the marked elements and the one under the pointer.

import { make } from "../elements.js";
import { showIn } from "./frame.js";

/** A smaller element is not what a person sees, like the real checkbox behind a styled one. */
const LEAST_SIZE = 4;
const LABEL_HEIGHT = 22;

export class Stage {
  element = make("div.stage");
  /** As large as the page was. */
  #screen = make("div.screen");
  #boxes = make("div.boxes");
  /** @type {import("./frame.js").Shown["marks"]} */
  #marks = [];
  /** @type {Element | undefined} */
  #pointedAt;
  #trace;
  #onInspect;

  /** @param {Results.Trace} trace @param {(element: Element) => void} onInspect */
  constructor(trace, onInspect) {
    this.#trace = trace;
    this.#onInspect = onInspect;
    const [width, height] = trace.page.viewport;
    Object.assign(this.#screen.style, { width: `${width}px`, height: `${height}px` });
    new ResizeObserver(() => {
      const scale = Math.min(1, this.element.clientWidth / width, this.element.clientHeight / height);
      this.element.style.setProperty("--scale", `${scale}`);
      this.#screen.style.left = `${(this.element.clientWidth - width * scale) / 2}px`;
    }).observe(this.element);
  }

  /** @param {string} text */
  showNote(text) {
    this.#screen.replaceChildren();
    this.element.replaceChildren(make("p.quiet", text));
  }

  /** @param {string} png In base64. */
  showPicture(png) {
    const alt = "The page at the end, with the near misses outlined";
    this.#screen.replaceChildren(Object.assign(make("img"), { src: `data:image/png;base64,${png}`, alt }));
    this.element.replaceChildren(this.#screen);
  }

  /** Gives the page's address, unless something else has been shown meanwhile.
   * @param {Results.Moment} moment @returns {Promise<string | undefined>}
   */
  async showSnapshot(moment) {
    const frame = Object.assign(document.createElement("iframe"), { title: "A snapshot of the page", tabIndex: -1 });
    this.#marks = [];
    this.#point(undefined);
    this.#screen.replaceChildren(frame, this.#boxes);
    this.element.replaceChildren(this.#screen);
    const shown = await showIn(frame, this.#trace, moment);
    if (!frame.isConnected || !shown) return undefined;

    for (const root of shown.roots) this.#listenTo(root);
    this.#marks = shown.marks.map((mark) => ({ ...mark, element: surfaceOf(mark.element) }));
    this.reveal(this.#marks[0]?.label);
    return shown.url;
  }

  /** Scrolls to the mark with this label. @param {string | undefined} label */
  reveal(label) {
    const mark = this.#marks.find((each) => each.label === label);
    mark?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#drawBoxes();
  }

  /** @param {Document | ShadowRoot} root */
  #listenTo(root) {
    const innermost = (/** @type {Event} */ event) => /** @type {Element} */ (event.composedPath()[0]);
    root.addEventListener("scroll", () => this.#drawBoxes(), true);
    root.addEventListener("pointermove", (event) => this.#point(innermost(event)), true);
    root.addEventListener("pointerout", () => this.#point(undefined), true);
    // Unlike a click, this comes for a disabled control too.
    root.addEventListener("pointerup", (event) => this.#onInspect(innermost(event)), true);
    // A snapshot stays as it was, and its links lead nowhere.
    for (const type of ["click", "auxclick", "beforeinput"]) {
      root.addEventListener(type, (event) => event.preventDefault(), true);
    }
  }

  /** @param {Element | undefined} element */
  #point(element) {
    this.#pointedAt = element;
    this.#drawBoxes();
  }

  #drawBoxes() {
    const boxes = this.#marks.map(({ element, label, kind }) => boxAround(element, kind, label));
    if (this.#pointedAt) boxes.push(boxAround(this.#pointedAt, "pointed-at", ""));
    this.#boxes.replaceChildren(...boxes);
  }
}

/** @type {(element: Element) => Element} */
function surfaceOf(element) {
  const { width, height } = element.getBoundingClientRect();
  const label = /** @type {HTMLInputElement} */ (element).labels?.[0];
  return label && (width < LEAST_SIZE || height < LEAST_SIZE) ? label : element;
}

/** @type {(element: Element, kind: string, label: string) => HTMLElement} */
function boxAround(element, kind, label) {
  let { left, top } = element.getBoundingClientRect();
  const { width, height } = element.getBoundingClientRect();
  let frame = element.ownerDocument.defaultView?.frameElement;
  // The outermost frame lies right under the boxes.
  while (frame && frame.ownerDocument !== document) {
    const outer = frame.getBoundingClientRect();
    left += outer.left + frame.clientLeft;
    top += outer.top + frame.clientTop;
    frame = frame.ownerDocument.defaultView?.frameElement;
  }
  const box = make(`div.${kind}`, label && make(top < LABEL_HEIGHT ? "span.below" : "span", label));
  Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  box.hidden = width === 0 && height === 0;
  return box;
}
