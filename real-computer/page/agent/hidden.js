// Tells where an element is hiding, for the message of a step that did not find it.

import { nameOf } from "./accname.js";
import { describe } from "./describe.js";
import { closest, holds, keyOf, rawText, referenced, select, upFrom } from "./dom.js";
import { modal } from "./inert.js";
import { roleOf, selectorFor } from "./roles.js";
import { isPerceivable, isShown } from "./visibility.js";
import { isFloating } from "./widget/frame.js";

const MAX_REPORTED = 10;
const BUTTONS = "button,summary,a,[role=button],[role=menuitem]";

/** The control that shows a hidden container. @type {(container: Element) => Element | undefined} */
function openerOf(container) {
  const owners = select(document, "[aria-controls],[popovertarget]");
  const owns = (/** @type {Element} */ it) =>
    [...referenced(it, "aria-controls"), ...referenced(it, "popovertarget")].includes(container);
  const summary = container.matches("details") ? select(container, "summary")[0] : undefined;
  const label = referenced(container, "aria-labelledby").find((it) => it.matches(`${BUTTONS},[role=tab]`));
  const before = container.previousElementSibling;
  const looksLikeMenu = roleOf(container) === "menu" || isFloating(container) || before?.hasAttribute("aria-expanded");
  const neighbour = looksLikeMenu && before?.matches(BUTTONS) ? before : undefined;
  return [owners.find(owns), summary, label, neighbour].find((it) => it && isPerceivable(it));
}

/** @type {Runner.Calls["findHidden"]} */
export function findHidden({ filter }) {
  const key = keyOf(filter.name ?? filter.text ?? "");
  if (!key || filter.css) return [];
  const wordsOf = (/** @type {Element} */ it) =>
    it.getAttribute("aria-label") ?? (nameOf(it).name || rawText(it).trim());
  const fits = (/** @type {Element} */ it) =>
    (filter.roles.length === 0 ? it.childElementCount === 0 : filter.roles.includes(roleOf(it))) &&
    keyOf(wordsOf(it)).includes(key);
  const found = select(document.body ?? document, selectorFor(filter.roles)).filter(fits);
  const hidden = found.filter((element) => !isPerceivable(element)).slice(0, MAX_REPORTED);
  return hidden.map((element) => {
    const isClosed = (/** @type {Element} */ up) => !isShown(up) || up.matches("details:not([open])");
    const opener = [...upFrom(element)].filter(isClosed).map(openerOf).find(Boolean);
    const dialog = modal();
    const isBehind = dialog && !holds(dialog, element) && !closest(element, isClosed);
    return {
      element: { ...describe(element), name: wordsOf(element), text: wordsOf(element) },
      opener: opener && describe(opener, 80),
      dialog: isBehind ? describe(dialog) : undefined,
    };
  });
}
