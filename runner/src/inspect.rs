//! A page's elements as targets that are ready to paste.

use teachreplay_engine::computer::{CONTROL_ROLES, Element, Kind};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::quoted;
use teachreplay_engine::targets::locate;

/// Their names only repeat what is in them.
const NAMED_BY_CONTENT: [&str; 5] = ["row", "cell", "gridcell", "rowheader", "columnheader"];
/// Finding the target of each element takes time that grows with the page, so a long listing gives plain ones.
const MAX_LOCATED: usize = 300;
/// The most options of a list that are shown.
const MAX_OPTIONS: usize = 8;

/// What there is to say of an element beyond its target.
fn notes(element: &Element) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(value) = &element.value
        && !value.is_empty()
        && !element.password
    {
        notes.push(format!("holds {}", quoted(value)));
    }
    if element.kind == Kind::Select {
        let mut labels: Vec<String> =
            element.options.iter().take(MAX_OPTIONS).map(|option| quoted(&option.label)).collect();
        if element.options.len() > MAX_OPTIONS {
            labels.push("…".into());
        }
        notes.push(format!("options {}", labels.join(", ")));
    }
    let states = [
        (element.kind == Kind::File, "takes files"),
        (element.password, "password"),
        (element.checked == Some(true), "checked"),
        (element.disabled, "disabled"),
        (element.read_only, "read-only"),
    ];
    for (applies, state) in states {
        if applies {
            notes.push(state.into());
        }
    }
    notes
}

/// One element a line: those that a person works, and with `all` also those that have a name.
pub(crate) fn listing(page: &[Element], all: bool) -> String {
    let listed = page.iter().filter(|element| {
        let role = element.role.as_str();
        let says_something = !element.name.is_empty() || role == "alert";
        CONTROL_ROLES.contains(&role)
            || role == "status"
            || (all && says_something && !NAMED_BY_CONTENT.contains(&role))
    });
    let mut text = String::new();
    for (at, element) in listed.enumerate() {
        let located = if at < MAX_LOCATED { locate(element, page) } else { None };
        text.push_str(&located.unwrap_or_else(|| Target::named(&element.role, &element.name)).to_string());
        let notes = notes(element);
        if !notes.is_empty() {
            text.push_str(&format!("  # {}", notes.join("; ")));
        }
        text.push('\n');
    }
    text
}
