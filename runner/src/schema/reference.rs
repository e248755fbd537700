//! Makes `docs/reference/keys.md` from the keys that the readers declare, and holds the committed page to that.

use std::collections::BTreeSet;

use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::source::{Declared, Key, Shape};
use teachreplay_mock_computer::Mock;

use crate::Suite;
use crate::computers::ComputerKeys;
use crate::suite::Project;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/keys.md");
const REGENERATE: &str = "TEACHREPLAY_UPDATE_DOCS=1 cargo test -p teachreplay --lib reference";

const INTRODUCTION: &str = "\
Every key of every TOML file. An unknown key is an error. For an editor, `teachreplay schema suite` prints
the same as a JSON Schema, as do `schema skill`, `schema project` and `schema mock`.

A **value** is a string, or a number, boolean or date that is taken as it is written. A time is a string with its unit, such
as \"5s\" or \"300ms\". A path on the computer, in a step or a check, starts in the work folder; any other is relative to the
file that names it.
";

#[derive(Default)]
struct Page {
    text: String,
    /// The names of the tables that have their section.
    written: BTreeSet<&'static str>,
}

impl Page {
    fn file(&mut self, title: &str, introduction: &str, shape: &Shape) {
        self.text.push_str(&format!("\n## {title}\n\n{introduction}\n"));
        self.tables_in(shape);
    }

    /// Gives each table in `shape` its section, unless it has one.
    fn tables_in(&mut self, shape: &Shape) {
        match shape {
            Shape::Text | Shape::Scalar | Shape::Integer | Shape::Boolean | Shape::Any | Shape::Choice(_) => {}
            Shape::List(inner) | Shape::Map(inner) => self.tables_in(inner),
            Shape::Either(shapes) => {
                for shape in shapes {
                    self.tables_in(shape);
                }
            }
            Shape::Table { name, keys } => {
                if !self.written.insert(name) {
                    return;
                }
                self.text.push_str(&format!("\n### {name}\n"));
                if *name == "Profile" {
                    self.text
                        .push_str("\nIt has the keys of a [project](#project), but for `version` and `profile`.\n");
                } else if *name == "Step" {
                    self.steps();
                } else {
                    self.table(&keys());
                }
                for key in keys() {
                    self.tables_in(&key.shape);
                }
            }
        }
    }

    fn table(&mut self, keys: &[Key]) {
        self.text.push_str("\n| key | type | meaning |\n|---|---|---|\n");
        for key in keys {
            self.text.push_str(&format!("| {} |\n", cells(key)));
        }
    }

    /// Which keys a step may have depends on its action.
    fn steps(&mut self) {
        let mut actions = Step::key_groups();
        let of_any_step = actions.pop().unwrap();
        self.text
            .push_str("\nA step has exactly one action.\n\n| action | key | type | meaning |\n|---|---|---|---|\n");
        for keys in &actions {
            let (action, others) = keys.split_first().unwrap();
            self.text.push_str(&format!("| `{}` | | {} | {} |\n", action.name, type_of(&action.shape), action.about));
            for key in others {
                self.text.push_str(&format!("| | {} |\n", cells(key)));
            }
        }
        self.text.push_str("\nAny step may have these.\n");
        self.table(&of_any_step);
    }
}

fn cells(key: &Key) -> String {
    let required = if key.required { " (required)" } else { "" };
    format!("`{}`{required} | {} | {}", key.name, type_of(&key.shape), key.about)
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::Text => "string".into(),
        Shape::Scalar => "value".into(),
        Shape::Integer => "integer".into(),
        Shape::Boolean => "boolean".into(),
        Shape::Any => "any".into(),
        Shape::Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(", "),
        Shape::List(item) => format!("list of {}", inner_type_of(item)),
        Shape::Map(value) => format!("table of {}", inner_type_of(value)),
        Shape::Table { name, .. } => format!("[{name}](#{})", name.to_lowercase()),
        Shape::Either(shapes) => match &shapes[..] {
            [one, Shape::List(item)] if type_of(one) == type_of(item) => format!("{}, or a list", type_of(one)),
            _ => shapes.iter().map(type_of).collect::<Vec<_>>().join(" or "),
        },
    }
}

fn inner_type_of(shape: &Shape) -> String {
    if let Shape::Either(_) = shape { format!("({})", type_of(shape)) } else { type_of(shape) }
}

fn page() -> String {
    let text = format!("# Keys\n\n<!-- Generated from the readers: {REGENERATE} -->\n\n{INTRODUCTION}");
    let mut page = Page { text, ..Page::default() };
    page.file("`*.skill.toml`", "[Steps](steps.md) and [targets](targets.md) explain these.", &Skill::shape());
    page.file(
        "`*.suite.toml`",
        "[Cases](../guides/cases.md), [checks](checks.md) and [drift](../guides/drift.md) explain these. A check has exactly one\n\
         source, and a drift exactly one kind, which names a step or a target.",
        &Suite::shape(),
    );
    page.file("`teachreplay.toml`", "[Projects](../guides/projects.md) explains these.", &Project::shape());
    page.file(
        "`*.mock.toml`",
        "[The mock computer](../guides/mock.md) explains these. An effect has exactly one kind.",
        &Mock::shape(),
    );
    page.file(
        "`computers.toml`",
        "Each table of the file names a [computer](../guides/computers.md), and has either `ssh` or `cdp`.",
        &Shape::Table { name: "Computer", keys: ComputerKeys::keys },
    );
    page.text
}

#[test]
fn the_page_of_keys_is_up_to_date() {
    if std::env::var_os("TEACHREPLAY_UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page(),
        "docs/reference/keys.md is out of date; run: {REGENERATE}"
    );
}
