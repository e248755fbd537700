// All that a page says about what a control does, other than its name.

import { nameOf } from "./accname.js";
import { elementOf, isField } from "./describe.js";
import { closest, parentOf, referenced, select } from "./dom.js";
import { roleOf } from "./roles.js";
import { textOf } from "./visible-text.js";

const DESCRIBING = /^(title|alt|aria-description|data-.*(title|tooltip|tip|confirm).*)$/;
const MARKUP = /^(class|id|href|xlink:href|src|formaction|icon|name|data-(icon|lucide|method|action|testid)|hx-.*)$/;
const LABELS = "a[href],button,[role=button],[role=tab],[role=menuitem]";
const MAX_TEXT = 2000;

/** @type {Runner.Calls["getHints"]} */
export function getHints({ handle }) {
  const element = elementOf(handle);
  if (!element) return {};
  const parts = [element, ...select(element, "*").slice(0, 20)];
  const attributes = parts.flatMap((part) => [...part.attributes]);
  const valuesOf = (/** @type {RegExp} */ names) =>
    attributes.filter(({ name }) => names.test(name)).map((it) => it.value);
  const described = referenced(element, "aria-describedby").map((other) => other.textContent ?? "");
  const { form } = /** @type {HTMLInputElement} */ (element);
  const submits = (/** @type {Element} */ control) => /** @type {HTMLButtonElement} */ (control).type === "submit";
  const button = isField(element) ? [...(form?.elements ?? [])].find(submits) : undefined;
  const dialog = closest(element, (up) => roleOf(up).endsWith("dialog"));
  // What the dialog's other controls are called is no part of its question.
  const isAsked = (/** @type {Text} */ text) => !closest(parentOf(text), (up) => up.matches(LABELS));
  return {
    descriptions: [...valuesOf(DESCRIBING), ...described, textOf(element, 80)],
    markup: [...valuesOf(MARKUP), submits(element) ? (form?.getAttribute("action") ?? "") : ""],
    submits: button && nameOf(button).name,
    dialog: dialog && `${nameOf(dialog).name} ${textOf(dialog, MAX_TEXT, isAsked)}`,
  };
}
