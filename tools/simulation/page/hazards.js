// When the page changes under a step, and how.

import { create, identities, sleep } from "./app.js";
import { ROW_HEIGHT, drawInNewNodes, drawInSameNodes, list, records } from "./list.js";

/** @typedef {{ trigger: string, change: string, ms: number, record: string }} Hazard */

/** The space above the records. */
export const banner = create("div", { style: `height: ${ROW_HEIGHT}px` });
export const search = create("input", { ariaLabel: "Search" });

/** Calls `change` at the first of these events on a record's control.
 * @type {(types: string[], change: () => void) => void}
 */
function onControl(types, change) {
  const fired = new AbortController();
  /** @param {Event} event */
  function listener(event) {
    if (event.target instanceof Element && event.target.matches(".control")) {
      fired.abort();
      change();
    }
  }
  for (const type of types) list.addEventListener(type, listener, { signal: fired.signal });
}

const HOVERING = ["pointerover", "dragenter"];

/** @type {Record<string, (change: () => void, ms: number) => void>} */
const triggers = {
  timer: (change, ms) => setTimeout(change, ms),
  response: (change, ms) => fetch(`/?ms=${ms}`).then(change),
  hover: (change) => onControl(HOVERING, change),
  soon_after_hover: (change, ms) => onControl(HOVERING, () => setTimeout(change, ms / 2)),
  pointerdown: (change) => onControl(["pointerdown"], change),
  mousedown: (change) => onControl(["mousedown"], change),
  mouseup: (change) => onControl(["mouseup"], change),
  focus: (change) => onControl(["focusin"], change),
  blur(change) {
    search.focus({ preventScroll: true });
    search.addEventListener("blur", change, { once: true });
  },
};

function cover() {
  const overlay = create("div", { style: "position: fixed; inset: 0; background: #0004" });
  identities.set(overlay, "the overlay");
  document.body.append(overlay);
  return overlay;
}

function moveFirstToEnd() {
  records.push(...records.splice(0, 1));
}

/** @type {Record<string, (hazard: Hazard) => void>} */
const changes = {
  arrive: drawInNewNodes,
  replace_nodes: drawInNewNodes,
  push_down: () => (banner.style.height = `${2 * ROW_HEIGHT}px`),
  pull_up: () => (banner.style.height = "0"),
  cover,
  async cover_briefly({ ms }) {
    const overlay = cover();
    await sleep(ms);
    overlay.remove();
  },
  reorder_new_nodes() {
    moveFirstToEnd();
    drawInNewNodes();
  },
  reorder_same_nodes() {
    moveFirstToEnd();
    drawInSameNodes();
  },
  remove_record({ record }) {
    const index = records.findIndex(({ code }) => code === record);
    records.splice(index, 1);
    drawInNewNodes();
  },
};

/** @param {Hazard} hazard */
export function arm(hazard) {
  triggers[hazard.trigger](() => changes[hazard.change](hazard), hazard.ms);
}
