// Prepares the page for a screenshot, and puts it back afterwards.

import { elementOf } from "./describe.js";
import { rawText, select } from "./dom.js";
import { askHooks } from "./messages.js";
import { surfacesOf } from "./visibility.js";

/** @type {(() => void)[]} */
let undos = [];

/** @type {Runner.Calls["prepareScreenshot"]} */
export function prepareScreenshot({ outline, secrets }) {
  /** @type {(element: Element, frame: Keyframe) => void} */
  const show = (element, frame) => {
    const target = /** @type {HTMLElement} */ (element);
    const old = target.style.cssText;
    for (const [property, value] of Object.entries(frame)) target.style.setProperty(property, `${value}`, "important");
    undos.push(() => (target.style.cssText = old));
  };
  const outlined = outline
    .flatMap((handle) => elementOf(handle) ?? [])
    .flatMap((element) => surfacesOf(element).slice(0, 1));
  outlined[0]?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  for (const element of outlined) show(element, { outline: "3px solid #e11d48", "outline-offset": "2px" });
  const showsSecret = (/** @type {Element} */ element) => {
    const text = "value" in element ? `${element.value} ${rawText(element)}` : rawText(element);
    return secrets.some((secret) => text.includes(secret));
  };
  for (const element of secrets.length > 0 ? select(document, "body,body *") : []) {
    const own = [...element.childNodes].some(
      (node) => node instanceof Text && secrets.some((secret) => node.data.includes(secret)),
    );
    if (
      own ||
      (showsSecret(element) && ![...element.children, ...(element.shadowRoot?.children ?? [])].some(showsSecret))
    )
      show(element, { "-webkit-text-security": "disc" });
  }
  askHooks("discard");
}

export function endScreenshot() {
  for (const undo of undos.reverse()) undo();
  undos = [];
  askHooks("discard");
}
