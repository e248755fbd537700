//! Roles that computers and their callers must agree on.

/// The roles of what a person works. `real-computer/page/agent/control-roles.js` is generated from this.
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
