// Made from engine/src/computer/roles.rs by:
// UPDATE_PROTOCOL=1 cargo test -p teachreplay-real-computer --lib

export const CONTROLS = new Set([
  "button",
  "checkbox",
  "combobox",
  "link",
  "listbox",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "option",
  "radio",
  "searchbox",
  "slider",
  "spinbutton",
  "switch",
  "tab",
  "textbox",
  "treeitem",
]);

export const RECORDS = new Set([
  "row",
  "listitem",
  "article",
  "treeitem",
]);
