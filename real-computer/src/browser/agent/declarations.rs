//! Makes `page/protocol.d.ts` from the Rust types, so that `tsc` checks the agent against them.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use serde_reflection::{ContainerFormat, Format, Named, Registry, Tracer, TracerConfig, VariantFormat};
use teachreplay_engine::computer::{
    Button, CONTROL_ROLES, Handle, Hidden, Hints, Kind, Position, Question, Scroll, Survey,
};
use teachreplay_engine::drift::Change;
use teachreplay_engine::teach::{GestureKind, LineKind, PanelRequest, PanelTool, Selection, Unsupported};

use super::calls::SIGNATURES;
use super::types::{
    ActionKind, FieldState, FrameLook, Message, Moment, Obstacle, PointerUse, Prepared, Progress, Recorded,
};
use crate::browser::driver::Point;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/protocol.d.ts");
const ROLES_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/agent/control-roles.js");
const UPDATE: &str = "UPDATE_PROTOCOL=1 cargo test -p teachreplay-real-computer --lib";

/// With these, a Rust type in the list of calls is a TypeScript type as it stands.
const ALIASES: [&str; 8] = [
    "type Vec<T> = T[];",
    "type Option<T> = T | null | undefined;",
    "type String = string;",
    "type bool = boolean;",
    "type u64 = number;",
    "type usize = number;",
    "type Value = any;",
    "type ElementRef = globalThis.Element;",
];

/// The structs with `#[serde(default)]` of which the agent leaves fields out.
const PARTIAL: [&str; 10] = [
    "Element",
    "ElementChange",
    "ElementState",
    "GestureResult",
    "Hints",
    "Part",
    "SeenGesture",
    "Traits",
    "Widget",
    "WidgetPart",
];

/// A call, as it is written in `calls.rs`.
pub struct Signature {
    pub name: &'static str,
    pub arguments: &'static str,
    pub reply: &'static str,
}

/// Stands for the type parameter of [`Prepared`].
#[derive(Deserialize)]
struct T;

/// The shapes of the types in the calls, and of all types inside those. Each enum has to be named here.
fn shapes() -> serde_reflection::Result<Registry> {
    let mut tracer = Tracer::new(TracerConfig::default());
    tracer.trace_simple_type::<Kind>()?;
    tracer.trace_simple_type::<Button>()?;
    tracer.trace_simple_type::<Unsupported>()?;
    tracer.trace_simple_type::<Selection>()?;
    tracer.trace_simple_type::<LineKind>()?;
    tracer.trace_simple_type::<PanelTool>()?;
    tracer.trace_simple_type::<PanelRequest>()?;
    tracer.trace_simple_type::<GestureKind>()?;
    tracer.trace_simple_type::<Recorded>()?;
    tracer.trace_simple_type::<Message>()?;
    tracer.trace_simple_type::<Moment>()?;
    tracer.trace_simple_type::<ActionKind>()?;
    tracer.trace_simple_type::<PointerUse>()?;
    tracer.trace_simple_type::<Obstacle>()?;
    tracer.trace_simple_type::<Prepared<T>>()?;
    tracer.trace_simple_type::<FieldState>()?;
    tracer.trace_simple_type::<Progress>()?;
    tracer.trace_simple_type::<FrameLook>()?;
    tracer.trace_simple_type::<Hints>()?;
    tracer.trace_simple_type::<Hidden>()?;
    tracer.trace_simple_type::<Survey>()?;
    tracer.trace_simple_type::<Scroll>()?;
    tracer.trace_simple_type::<Question>()?;
    tracer.trace_simple_type::<Point>()?;
    tracer.trace_simple_type::<Position>()?;
    let mut shapes = tracer.registry()?;
    shapes.remove("T");
    Ok(shapes)
}

fn type_of(format: &Format) -> String {
    match format {
        Format::TypeName(name) => name.clone(),
        Format::Bool => "boolean".into(),
        Format::Str => "string".into(),
        Format::U8 | Format::U16 | Format::U32 | Format::U64 | Format::F64 => "number".into(),
        Format::Option(inner) => format!("Option<{}>", type_of(inner)),
        Format::Seq(inner) => format!("{}[]", type_of(inner)),
        other => panic!("{other:?} has no TypeScript type yet"),
    }
}

fn object_of(fields: &[Named<Format>], is_partial: bool) -> String {
    let mut object = String::from("{\n");
    for Named { name, value } in fields {
        let mark = if is_partial || matches!(value, Format::Option(_)) { "?" } else { "" };
        object += &format!("    {name}{mark}: {};\n", type_of(value));
    }
    object + "  }"
}

fn variant_of(Named { name, value }: &Named<VariantFormat>) -> String {
    match value {
        VariantFormat::Unit => format!("\"{name}\""),
        VariantFormat::NewType(inner) => format!("{{ {name}: {} }}", type_of(inner)),
        VariantFormat::Struct(fields) => format!("{{ {name}: {} }}", object_of(fields, false)),
        other => panic!("{other:?} has no TypeScript type yet"),
    }
}

fn declaration_of(name: &str, shape: &ContainerFormat) -> String {
    let body = match shape {
        ContainerFormat::NewTypeStruct(inner) => type_of(inner),
        ContainerFormat::Struct(fields) => object_of(fields, PARTIAL.contains(&name)),
        ContainerFormat::Enum(variants) => variants.values().map(variant_of).collect::<Vec<_>>().join(" | "),
        other => panic!("{other:?} has no TypeScript type yet"),
    };
    let parameter = if name == "Prepared" { "<T>" } else { "" };
    format!("type {name}{parameter} = {body};")
}

fn type_of_example(example: &Value) -> String {
    match example {
        Value::Null => "undefined".into(),
        Value::String(_) => "string".into(),
        Value::Number(_) => "number".into(),
        Value::Object(fields) => {
            let fields: Vec<_> =
                fields.iter().map(|(name, value)| format!("{name}: {}", type_of_example(value))).collect();
            format!("{{ {} }}", fields.join("; "))
        }
        other => panic!("{other} has no TypeScript type yet"),
    }
}

/// [`Change`] has its tag beside its content, which cannot be traced. So its type is read from an example of each kind.
fn change_declaration() -> Vec<String> {
    let examples: [Change; 12] = [
        Change::Decorate,
        Change::Wrap,
        Change::Move,
        Change::Delay(Duration::ZERO),
        Change::Decoy,
        Change::Rename(String::new()),
        Change::Remove,
        Change::Disable,
        Change::Cover,
        Change::Duplicate,
        Change::Swap(Handle(0)),
        Change::Deaden,
    ];
    let mut lines = vec!["type Changes = {".to_owned()];
    for example in examples {
        let example = json!(example);
        lines.push(format!("  {}: {};", example["kind"], type_of_example(&example["with"])));
    }
    lines.push("};".into());
    lines.push("type Change<Kind extends keyof Changes = keyof Changes> = { kind: Kind; with: Changes[Kind] };".into());
    lines
}

fn call_declaration(Signature { name, arguments, reply }: &Signature) -> String {
    let name = super::function_name(name);
    // Compilers differ in where `stringify!` puts white space.
    let arguments = arguments.replace(char::is_whitespace, "").replace(':', ": ").replace(',', ", ");
    let reply = reply.replace(char::is_whitespace, "");
    let reply = if reply == "()" { "void".into() } else { reply.replace("()", "null") };
    format!("  {name}: (call: {{ {arguments} }}, element?: ElementRef) => {reply} | Promise<{reply}>;")
}

fn declarations() -> String {
    let mut lines: Vec<String> = ALIASES.map(Into::into).into();
    lines.extend(shapes().unwrap().iter().map(|(name, shape)| declaration_of(name, shape)));
    lines.extend(change_declaration());
    lines.push("type Calls = {".into());
    lines.extend(SIGNATURES.iter().map(call_declaration));
    lines.push("};".into());
    let origin = "// Made from src/browser/agent/, where each type is explained, by:";
    format!("{origin}\n// {UPDATE}\n\ndeclare namespace Runner {{\n  {}\n}}\n", lines.join("\n  "))
}

fn keep_up_to_date(path: &str, text: &str) {
    if std::env::var_os("UPDATE_PROTOCOL").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is out of date; run: {UPDATE}");
}

#[test]
fn the_page_scripts_are_checked_against_the_present_types() {
    keep_up_to_date(PATH, &declarations());
}

#[test]
fn the_page_scripts_have_the_control_roles_of_the_engine() {
    let origin = "// Made from engine/src/computer/roles.rs by:";
    let lines = CONTROL_ROLES.map(|role| format!("  {role:?},\n")).concat();
    keep_up_to_date(ROLES_PATH, &format!("{origin}\n// {UPDATE}\n\nexport const CONTROLS = new Set([\n{lines}]);\n"));
}
