// Which fields take a secret.

import { nameOf } from "../accname.js";
import { roleOf } from "../roles.js";

const SECRET_FIELDS =
  "[type=password],[autocomplete~=current-password],[autocomplete~=cc-number],[autocomplete~=cc-csc],[autocomplete~=one-time-code]";
/** A label that asks for the secret itself, as `API token` does and `Token name` does not. */
const SECRET_LABEL = /\b(pass(word|phrase)|secret|token|(api|secret|private)[ _-]?key)\W*(\(.*\))?\W*$/i;

/** A page may switch a field to showing its password. @type {WeakSet<Element>} */
const secretFields = new WeakSet();

/** Whether a field takes a secret, or did so when it was last asked. @param {Element} element */
export function isSecretField(element) {
  const isPlainField = element.matches("input") && roleOf(element) === "textbox";
  if (element.matches(SECRET_FIELDS) || (isPlainField && SECRET_LABEL.test(nameOf(element).name))) {
    secretFields.add(element);
  }
  return secretFields.has(element);
}
