// Which fields say that they take a secret. The runner judges their labels.

import { select } from "../dom.js";

const SECRET_FIELDS =
  "[type=password],[autocomplete~=current-password],[autocomplete~=cc-number],[autocomplete~=cc-csc],[autocomplete~=one-time-code]";

/** A page may switch a field to showing its password, or put another in its place. @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** Their ids and names. @type {Set<string>} */
const secretKeys = new Set();

/** @param {Element} element */
const keysOf = (element) => [element.id, element.getAttribute("name") ?? ""].filter(Boolean);

/** Notes the fields that take a secret now, ahead of a gesture that may show it. */
export function noteSecretFields() {
  for (const field of select(document, SECRET_FIELDS)) {
    secretFields.add(field);
    for (const key of keysOf(field)) secretKeys.add(key);
  }
}

/** Whether a field takes a secret, or ever has. @param {Element} element */
export function isSecretField(element) {
  const isSuccessor = element.matches("input") && keysOf(element).some((key) => secretKeys.has(key));
  if (element.matches(SECRET_FIELDS) || isSuccessor) secretFields.add(element);
  return secretFields.has(element);
}
