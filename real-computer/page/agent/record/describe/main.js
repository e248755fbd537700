// Describes an element at the moment at which the teacher works it, before the page can change it.
//
// It offers several targets, each with all that a replay's search would find for it now. The engine's matcher then
// says which of them mean this element and no other.

import { nameOf } from "../../accname.js";
import { describe, handleOf, isField } from "../../describe.js";
import { cached, fold, holds, parentOf, upFrom } from "../../dom.js";
import { tell } from "../../messages.js";
import { nearText } from "../../near.js";
import { CONTROLS, isEditor, roleOf } from "../../roles.js";
import { filterOf, report, search } from "../../search.js";
import { textOf } from "../../visible-text.js";
import { isSecretField } from "../secrets.js";
import { byId, byMarkup, classSelectors } from "./markup.js";
import { byKeys, cardAround, keysOf, labelOfChoice, labelOfGroup, recordAround } from "./records.js";
import { byLabel, byName, byWords, hasNoRole, textsIn } from "./words.js";

/** One target: a description for each level, outermost first. @typedef {Runner.Description[]} Chain */

/** The roles that are a scope by themselves, where a page has one of them. */
const LANDMARKS = ["dialog", "alertdialog", "form", "navigation", "main", "banner", "complementary", "menu", "listbox"];
const MESSAGES = ["status", "alert", "log", "timer"];
/** The roles of options, which are chosen by their words wherever they stand. */
const OPTIONS = ["option", "menuitemradio", "menuitemcheckbox"];
/** After this many milliseconds, the targets that have been found will do: the teacher's page is waiting. */
const TIME_BUDGET = 80;
const MAX_TEXT = 200;
/** With more look-alikes than this, their texts and labels are not compared. */
const MAX_RIVALS = 300;

/** @type {(description: Runner.Description) => import("../../search.js").Filter} */
function filterFor({ role, name, text, near, test_id, css }) {
  return filterOf({ roles: role ? [role] : [], name, text, near: Boolean(near), css, test_id });
}

/** Whether a text holds some words, and not as a part of longer ones. @type {(text: string, words: string) => boolean} */
const holdsWords = (text, words) => ` ${text.replace(/[,;:!?()"]/g, " ")} `.includes(` ${words} `) || text === words;

/** The others that a description seems to fit. This only steers the search for a target.
 * @type {(description: Runner.Description, element: Element) => Element[]}
 */
function rivalsOf(description, element) {
  const { name, text, near } = description;
  const [found] = cached(JSON.stringify(description), () => search([filterFor(description)], []));
  const others = found.filter((other) => other !== element && !(text && holds(other, element)));
  if (others.length > MAX_RIVALS) return others;
  const fits = (/** @type {Element} */ other) =>
    (!name || [name, fold(nameOf(element).name)].includes(fold(nameOf(other).name))) &&
    (!near || nearText(other) === near) &&
    (!text || holdsWords(textOf(other), text));
  const fitting = others.filter(fits);
  // A text belongs to every element around it too.
  return text ? fitting.filter((other) => !fitting.some((inner) => inner !== other && holds(other, inner))) : fitting;
}

/** @type {(description: Runner.Description, element: Element, scope?: Element) => boolean} */
const isAlone = (description, element, scope) =>
  rivalsOf(description, element).every((rival) => scope !== undefined && (rival === scope || !holds(scope, rival)));

/** The descriptions of an element as what another is within. @type {(scope: Element) => Runner.Description[]} */
function asScope(scope) {
  const role = roleOf(scope);
  const all = role.endsWith("cell") || CONTROLS.has(role) ? [] : byName(scope);
  if (LANDMARKS.includes(role)) all.push({ role });
  return all;
}

/** The targets that put a description within something around the element, if it needs that.
 * @type {(description: Runner.Description, element: Element) => Chain[]}
 */
function scoped(description, element) {
  if (isAlone(description, element)) return [[description]];
  const around = [...upFrom(parentOf(element))].filter((up) => !up.matches("html,body"));
  const scopes = around.filter((up) => isAlone(description, element, up));
  const card = scopes.at(-1);
  /** @type {(scope: Element) => Runner.Description[]} */
  const byText = (scope) => (scope === card || scope === cardAround(element) ? byKeys(scope).slice(0, 3) : []);
  /** @type {(scope: Element) => Runner.Description[]} */
  const byClass = (scope) => classSelectors(scope).map((css) => ({ css }));
  for (const describeScope of [asScope, byText, byId, byClass]) {
    for (const scope of scopes) {
      const alone = describeScope(scope).filter((outer) => isAlone(outer, scope));
      if (alone.length > 0) return alone.slice(0, 3).map((outer) => [outer, description]);
    }
  }
  return [];
}

/** Whether the element's own words say which record is meant, as a row's title does and its Edit button does not.
 * @type {(element: Element, record: Element) => boolean}
 */
function namesItsRecord(element, record) {
  const [words] = byWords(element);
  if (!words || words.near || isField(element) || !isAlone(words, element)) return false;
  const keys = keysOf(record);
  if (keys.length === 0 || !CONTROLS.has(roleOf(element))) return textsIn(element).length > 0;
  const longest = keys.toSorted((a, b) => b.text.length - a.text.length)[0];
  return holds(element, keys[0].holder) || holds(element, longest.holder);
}

/** The targets that find an element by the record that it is in. @type {(element: Element, record: Element) => Chain[]} */
function withinRecord(element, record) {
  const own = [...byWords(element).filter((it) => !it.near), ...byMarkup(element)];
  const inner = own.find((description) => isAlone(description, element, record));
  if (!inner) return [];
  const keys = byKeys(record);
  const alone = keys.filter((key) => isAlone(key, record));
  const outers = alone.length > 0 ? alone.map((key) => [key]) : keys.slice(0, 1).flatMap((key) => scoped(key, record));
  return outers.map((outer) => [...outer, inner]);
}

/**
 * @typedef {object} Purpose
 * @property {boolean} [isRead] Its words are a value that will differ, so no target may rest on them.
 * @property {boolean} [isPlace] Something is dropped on it, so the records in it will differ.
 * @property {string} [choiceOf] It is an option of the list with this label.
 */

/** The descriptions of an element by itself, best first. @type {(element: Element, purpose: Purpose) => Runner.Description[]} */
function ownDescriptions(element, { isRead, isPlace }) {
  if (element === document.body && !isEditor(element)) return [{ css: "body" }];
  const marks = byMarkup(element);
  const isNamedByText = fold(nameOf(element).name) === textOf(element, MAX_TEXT);
  if (isRead && !isField(element)) return [...(isNamedByText ? [] : byName(element)), ...marks, ...byLabel(element)];
  if (isPlace && !recordAround(element)) return [...byName(element), ...byId(element), ...marks];
  // The one message of a page needs no text, which will change.
  const asMessage = { role: roleOf(element) };
  if (MESSAGES.includes(asMessage.role) && isAlone(asMessage, element)) return [asMessage];
  const [firstClass] = classSelectors(element);
  const byClassAndText = hasNoRole(element) && firstClass ? textsIn(element).slice(0, 2) : [];
  // A field's role says more to a reader than its markup does.
  const byRole = isField(element) || isEditor(element) ? [{ role: roleOf(element) }] : [];
  const lone = byRole.filter((description) => isAlone(description, element));
  return [...byWords(element), ...byClassAndText.map(({ text }) => ({ css: firstClass, text })), ...lone, ...marks];
}

/** The label of the choice that the teacher makes by this element's own words, if that is one.
 * @type {(element: Element) => string | undefined}
 */
function choiceByOwnWords(element) {
  const role = roleOf(element);
  if (role === "radio") return labelOfGroup(element);
  if (OPTIONS.includes(role)) return "choice";
  const isPlain = role === "link" || !CONTROLS.has(role);
  const record = recordAround(element) ?? (isPlain ? cardAround(element) : undefined);
  return record && namesItsRecord(element, record) ? labelOfChoice(record, element) : undefined;
}

/** @type {(element: Element, purpose?: Purpose) => Runner.Described} */
export function describeElement(element, purpose = {}) {
  const deadline = performance.now() + TIME_BUDGET;
  const ownChoice = purpose.isRead ? undefined : (purpose.choiceOf ?? choiceByOwnWords(element));
  const record = recordAround(element);
  // A field's label is its own, even where a table with no headings lays out the form.
  const isInForm = record !== undefined && labelOfChoice(record, element) === "row";
  const labels = element.matches("input,textarea,select") ? (isInForm ? byWords(element) : byName(element)) : [];
  const isLabelled = labels.some((it) => isAlone(it, element) && !(it.near && element.matches("[type=checkbox]")));
  const needsRecord = record && record !== element && ownChoice === undefined && !isLabelled;
  const chains = needsRecord ? withinRecord(element, record) : [];
  const own = ownDescriptions(element, purpose);
  let found = chains.length > 0 ? 1 : 0;
  for (const description of own) {
    if (found >= 2 || (found === 1 && performance.now() > deadline)) break;
    const more = scoped(description, element);
    chains.push(...more);
    if (more.length > 0) found += 1;
  }
  // If no target is left, the engine counts the element among its look-alikes.
  if (!chains.some(([first]) => first === own[0])) chains.push([own[0]]);

  const around = record ?? cardAround(element);
  const key = around && keysOf(around)[0];
  return {
    element: { ...describe(element, MAX_TEXT), password: isSecretField(element) },
    offers: chains.map((levels) => {
      const query = levels.map(filterFor);
      return { levels, found: report(query, search(query, []), [], { remembers: false }) };
    }),
    choice: ownChoice,
    record: around && key && labelOfChoice(around, key.holder),
  };
}

/** Describes an element to the runner, and gives the handle by which a gesture names it.
 * @type {(element: Element, purpose?: Purpose) => number}
 */
export function introduce(element, purpose) {
  tell({ described: describeElement(element, purpose) });
  return handleOf(element);
}
