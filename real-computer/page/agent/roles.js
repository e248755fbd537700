// ARIA roles, after HTML-AAM, save that every text-like input is a textbox and a file input is a button.

import { ariaOf, tagsWithInternals } from "./aria.js";
import { closest, parentOf } from "./dom.js";

export { CONTROLS, RECORDS } from "./role-lists.js";

const KNOWN = new Set([
  "alert",
  "alertdialog",
  "application",
  "article",
  "banner",
  "blockquote",
  "button",
  "caption",
  "cell",
  "checkbox",
  "code",
  "columnheader",
  "combobox",
  "complementary",
  "contentinfo",
  "definition",
  "deletion",
  "dialog",
  "document",
  "emphasis",
  "feed",
  "figure",
  "form",
  "generic",
  "grid",
  "gridcell",
  "group",
  "heading",
  "image",
  "img",
  "insertion",
  "link",
  "list",
  "listbox",
  "listitem",
  "log",
  "main",
  "mark",
  "marquee",
  "math",
  "menu",
  "menubar",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "meter",
  "navigation",
  "none",
  "note",
  "option",
  "paragraph",
  "presentation",
  "progressbar",
  "radio",
  "radiogroup",
  "region",
  "row",
  "rowgroup",
  "rowheader",
  "scrollbar",
  "search",
  "searchbox",
  "separator",
  "slider",
  "spinbutton",
  "status",
  "strong",
  "subscript",
  "superscript",
  "switch",
  "tab",
  "table",
  "tablist",
  "tabpanel",
  "term",
  "textbox",
  "time",
  "timer",
  "toolbar",
  "tooltip",
  "tree",
  "treegrid",
  "treeitem",
  "doc-backlink",
  "doc-biblioref",
  "doc-glossref",
  "doc-noteref",
]);

/** The elements that may have each role without saying so. @type {Record<string, string>} */
const IMPLIED = {
  article: "article",
  banner: "header",
  blockquote: "blockquote",
  button: "button,summary,input",
  caption: "caption",
  cell: "td",
  checkbox: "input",
  code: "code",
  columnheader: "th",
  combobox: "select,input",
  complementary: "aside",
  contentinfo: "footer",
  definition: "dd",
  deletion: "del,s",
  dialog: "dialog",
  emphasis: "em",
  figure: "figure",
  form: "form",
  generic: "*",
  gridcell: "td",
  group: "fieldset,details,optgroup,address,hgroup",
  heading: "h1,h2,h3,h4,h5,h6",
  iframe: "iframe,frame",
  img: "img,svg",
  insertion: "ins",
  link: "a,area",
  list: "ul,ol,menu",
  listbox: "select",
  listitem: "li",
  main: "main",
  mark: "mark",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  paragraph: "p",
  progressbar: "progress",
  radio: "input",
  region: "section",
  row: "tr",
  rowgroup: "tbody,thead,tfoot",
  rowheader: "th",
  search: "search",
  searchbox: "input",
  separator: "hr",
  slider: "input,[tabindex][style]",
  spinbutton: "input",
  status: "output",
  strong: "strong",
  subscript: "sub",
  superscript: "sup",
  table: "table",
  term: "dt,dfn",
  textbox: "input,textarea,[contenteditable]",
  time: "time",
};
const BY_TAG = new Map(Object.entries(IMPLIED).flatMap(([role, tags]) => tags.split(",").map((tag) => [tag, role])));

/** @type {Record<string, string>} */
const BY_INPUT_TYPE = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  hidden: "generic",
};

/** A selector for at least the elements with one of `roles`, or with any role. @type {(roles: string[]) => string} */
export function selectorFor(roles) {
  if (roles.length === 0) return "*";
  return roles
    .flatMap((role) => [`[role~="${CSS.escape(role)}" i]`, IMPLIED[role] ?? []].flat())
    .concat(roles.includes("textbox") && document.designMode === "on" ? "body" : [])
    .concat(roles.includes("img") ? "[role~=image]" : [])
    .concat(tagsWithInternals().map((tag) => CSS.escape(tag)))
    .join();
}

/** @type {(element: Element) => element is HTMLElement} */
export const isEditor = (element) =>
  element instanceof HTMLElement &&
  element.isContentEditable &&
  element !== document.documentElement &&
  (element === document.body || !element.parentElement?.isContentEditable);

/** @param {Element} element */
const isLabelled = (element) => element.matches("[aria-label],[aria-labelledby],[title]");

/** @type {(element: Element) => string} */
export function roleOf(element) {
  const stated = ariaOf(element, "role")
    ?.toLowerCase()
    .split(/\s+/)
    .find((role) => KNOWN.has(role));
  if (stated !== "none" && stated !== "presentation")
    return stated === "image" ? "img" : (stated ?? impliedRole(element));
  // What can be focused, or carries a label, keeps its role whatever it says.
  const insists = element.matches("a[href],button,input,select,textarea,[tabindex],[aria-label],[aria-labelledby]");
  return insists ? impliedRole(element) : "none";
}

/** @type {(element: Element) => string} */
function impliedRole(element) {
  if (element instanceof HTMLInputElement) {
    const role = BY_INPUT_TYPE[element.type] ?? "textbox";
    return element.hasAttribute("list") && (role === "textbox" || role === "searchbox") ? "combobox" : role;
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if ((element.hasAttribute("contenteditable") || element === document.body) && isEditor(element)) return "textbox";
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "generic";
    case "img":
      return element.getAttribute("alt") === "" && !isLabelled(element) ? "none" : "img";
    case "section":
      return isLabelled(element) ? "region" : "generic";
    case "header":
    case "footer":
      if (closest(parentOf(element), (up) => up.matches("article,aside,main,nav,section"))) return "generic";
      break;
    case "td":
      return element.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "cell";
    case "th": {
      const scope =
        element.getAttribute("scope") ??
        (element.parentElement?.querySelector(":scope > td") && !element.closest("thead") ? "row" : "col");
      return scope.startsWith("row") ? "rowheader" : "columnheader";
    }
    default:
  }
  return BY_TAG.get(element.localName) ?? (isThumb(element) ? "slider" : "generic");
}

/** Whether an empty element takes keys, and a script has put it at a share of its rail. @param {Element} element */
function isThumb(element) {
  if (!element.hasAttribute("tabindex") || !(element instanceof HTMLElement) || element.hasChildNodes()) return false;
  return element.tabIndex >= 0 && [element.style.left, element.style.bottom].some((place) => place.endsWith("%"));
}

/** Whether its role says nothing of what an element is for. @param {Element} element */
export const hasNoRole = (element) => ["generic", "none"].includes(roleOf(element));
