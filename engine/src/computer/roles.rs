//! Roles that computers and their callers must agree on. `real-computer/page/agent/role-lists.js` is made from this.

/// The roles of what a person works.
pub const CONTROL_ROLES: [&str; 17] = [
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
];

/// The roles of what is one record of a list by its very kind.
pub const RECORD_ROLES: [&str; 4] = ["row", "listitem", "article", "treeitem"];

/// The roles of what shows a passing message.
pub(crate) const MESSAGE_ROLES: [&str; 4] = ["status", "alert", "log", "timer"];
