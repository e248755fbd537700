//! Makes `page/protocol.d.ts` from the Rust types, so that `tsc` checks the agent against them.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use teachreplay_engine::computer::{CONTROL_ROLES, RECORD_ROLES};
use ts_rs::{Config, TS, TypeVisitor};

use super::calls::declare_all;
use super::types::{Message, Moment};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/protocol.d.ts");
const ROLES_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/agent/role-lists.js");
const UPDATE: &str = "UPDATE_PROTOCOL=1 cargo test -p teachreplay-real-computer --lib";

/// The structs with `#[serde(default)]` of which the agent leaves fields out.
const PARTIAL: [&str; 12] = [
    "Element",
    "ElementChange",
    "ElementState",
    "GestureResult",
    "Hints",
    "Part",
    "SeenGesture",
    "Structure",
    "Survey",
    "Traits",
    "Widget",
    "WidgetPart",
];

/// The calls, and every type that they use.
pub(super) struct Declarations {
    config: Config,
    visited: HashSet<TypeId>,
    /// By name.
    types: BTreeMap<String, String>,
    calls: Vec<String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        // A type that TypeScript has by itself, such as a list, has no path.
        if T::output_path().is_some() {
            self.types.insert(T::ident(&self.config), T::decl(&self.config));
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

impl Declarations {
    pub(super) fn add_call<C: TS + 'static, Reply: TS + 'static>(&mut self, name: &str) {
        C::visit_dependencies(self);
        self.visit::<Reply>();
        let name = super::function_name(name);
        let arguments = C::inline(&self.config);
        let reply = match Reply::name(&self.config) {
            nothing if nothing == "null" => "void".to_owned(),
            optional if Reply::IS_OPTION => format!("{optional} | undefined"),
            reply => reply,
        };
        let call = format!("(call: {arguments}, element?: globalThis.Element) => {reply} | Promise<{reply}>");
        self.calls.push(format!("  {name}: {call};"));
    }

    fn into_text(self) -> String {
        let mut lines = Vec::new();
        for (name, declaration) in self.types {
            if PARTIAL.contains(&name.as_str()) {
                lines.push(declaration.replacen("= {", "= Partial<{", 1).trim_end_matches(';').to_owned() + ">;");
            } else {
                lines.push(declaration);
            }
        }
        lines.push("type Calls = {".into());
        lines.extend(self.calls);
        lines.push("};".into());
        let origin = "// Made from the types of src/browser/agent/ by:";
        format!("{origin}\n// {UPDATE}\n\ndeclare namespace Runner {{\n{}\n}}\n", lines.join("\n"))
    }
}

fn keep_up_to_date(path: &str, text: &str) {
    if std::env::var_os("UPDATE_PROTOCOL").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is out of date; run: {UPDATE}");
}

#[test]
fn the_page_scripts_are_checked_against_the_present_types() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, visited: HashSet::new(), types: BTreeMap::new(), calls: Vec::new() };
    declare_all(&mut declarations);
    declarations.visit::<Message>();
    declarations.visit::<Moment>();
    keep_up_to_date(PATH, &declarations.into_text());
}

#[test]
fn the_page_scripts_have_the_role_lists_of_the_engine() {
    let origin = "// Made from engine/src/computer/roles.rs by:";
    let list = |name: &str, roles: &[&str]| {
        let lines: String = roles.iter().map(|role| format!("  {role:?},\n")).collect();
        format!("\nexport const {name} = new Set([\n{lines}]);\n")
    };
    let lists = list("CONTROLS", &CONTROL_ROLES) + &list("RECORDS", &RECORD_ROLES);
    keep_up_to_date(ROLES_PATH, &format!("{origin}\n// {UPDATE}\n{lists}"));
}
