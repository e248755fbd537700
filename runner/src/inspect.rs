//! A page's elements as targets that are ready to paste.

use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::quoted;
use teachreplay_engine::targets::locate;

/// The roles that are listed even where they have no name.
const WORKED: [&str; 18] = [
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
    "status",
];
/// Their names only repeat what is in them.
const ECHOES: [&str; 5] = ["row", "cell", "gridcell", "rowheader", "columnheader"];
/// Finding the target of each element takes time that grows with the page, so a long listing gives plain ones.
const MAX_LOCATED: usize = 300;

fn state(element: &Element) -> String {
    let labels: Vec<String> = element.options.iter().take(8).map(|option| quoted(&option.label)).collect();
    let more = if element.options.len() > labels.len() { ", …" } else { "" };
    let notes = [
        element
            .value
            .as_deref()
            .filter(|value| !value.is_empty() && !element.password)
            .map(|value| format!("holds {}", quoted(value))),
        (element.kind == Kind::Select).then(|| format!("options {}{more}", labels.join(", "))),
        (element.kind == Kind::File).then(|| "takes files".into()),
        element.password.then(|| "password".into()),
        (element.checked == Some(true)).then(|| "checked".into()),
        element.disabled.then(|| "disabled".into()),
        element.read_only.then(|| "read-only".into()),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    if notes.is_empty() { String::new() } else { format!("  # {}", notes.join("; ")) }
}

/// One element a line: those that a person works, and with `all` also those that have a name.
pub(crate) fn listing(page: &[Element], all: bool) -> String {
    let listed = page.iter().filter(|element| {
        let role = element.role.as_str();
        WORKED.contains(&role) || (all && !ECHOES.contains(&role) && (!element.name.is_empty() || role == "alert"))
    });
    let line = |(at, element): (usize, &Element)| {
        let target = (at < MAX_LOCATED).then(|| locate(element, page)).flatten();
        format!("{}{}\n", target.unwrap_or_else(|| Target::named(&element.role, &element.name)), state(element))
    };
    listed.enumerate().map(line).collect()
}
