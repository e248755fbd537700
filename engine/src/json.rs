//! JSON with values in it: a text in which they stay data, and a pointer that picks one out.

use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::escapes::within_json;
use crate::source::{Diagnostic, Node, Shape, Value};
use crate::template::Piece;
use crate::{Template, Values};

/// A JSON text with references in it. A file gives it as a table or a list, or as the text itself.
#[derive(Clone, Debug)]
pub struct JsonTemplate(pub(crate) Template);

impl Value for JsonTemplate {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_string() {
            let mut text = Template::default();
            write_node(node, &mut text)?;
            return Ok(Self(text.at(node.span().clone())));
        }
        let json = Self(node.template()?);
        let samples = json.0.names().into_iter().map(|name| (name.into(), "1".into())).collect();
        match serde_json::from_str::<&RawValue>(&json.render(&samples)) {
            Ok(_) => Ok(json),
            Err(error) => Err(node
                .error(format!("this is not JSON: {error}"))
                .help("write it like json = { title = \"{{title}}\" }, or send plain text as `body`")),
        }
    }

    fn shape() -> Shape {
        Shape::Any
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.push(&mut self.0);
    }
}

impl JsonTemplate {
    /// Its value, unless it has a reference.
    pub fn literal(&self) -> Option<serde_json::Value> {
        serde_json::from_str(&self.render(&Values::new())).ok().filter(|_| !self.0.is_templated())
    }

    /// A value between quotes is escaped. One that stands bare is a number, a boolean or null if it reads as one, and
    /// otherwise becomes a string.
    pub(crate) fn render(&self, values: &Values) -> String {
        let mut json = String::new();
        let mut in_string = false;
        for piece in self.0.pieces(values) {
            match piece {
                Piece::Text(text) => {
                    in_string = ends_in_string(text, in_string);
                    json.push_str(text);
                }
                Piece::Value(value) if in_string => json.push_str(&within_json(&value)),
                Piece::Value(value) if is_literal(&value) => json.push_str(&value),
                Piece::Value(value) => json.push_str(&format!("\"{}\"", within_json(&value))),
            }
        }
        json
    }
}

fn ends_in_string(text: &str, begins_in_string: bool) -> bool {
    let mut in_string = begins_in_string;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '"' {
            in_string = !in_string;
        } else if c == '\\' {
            chars.next();
        }
    }
    in_string
}

fn is_literal(text: &str) -> bool {
    matches!(text, "true" | "false" | "null") || text.parse::<serde_json::Number>().is_ok()
}

fn write_node(node: &Node, json: &mut Template) -> Result<(), Diagnostic> {
    if let Ok(entries) = node.entries() {
        json.push_text("{");
        for (at, entry) in entries.iter().enumerate() {
            if at > 0 {
                json.push_text(",");
            }
            write_string(Template::parse(entry.key()), json);
            json.push_text(":");
            write_node(entry, json)?;
        }
        json.push_text("}");
    } else if let Ok(items) = node.list() {
        json.push_text("[");
        for (at, item) in items.iter().enumerate() {
            if at > 0 {
                json.push_text(",");
            }
            write_node(item, json)?;
        }
        json.push_text("]");
    } else if let Ok(whole) = node.number::<i64>(i64::MIN) {
        json.push_text(&whole.to_string());
    } else if node.is_number() || node.boolean().is_ok() {
        let written = node.scalar()?.trim_start_matches('+').replace('_', "");
        if !is_literal(&written) {
            return Err(node.error("JSON has no such number").help("put it in quotes"));
        }
        json.push_text(&written);
    } else {
        write_string(node.template()?, json);
    }
    Ok(())
}

fn write_string(content: Template, json: &mut Template) {
    json.push_text("\"");
    json.append(content, within_json);
    json.push_text("\"");
}

/// The value at a JSON Pointer: a string without its quotes, a number as it is written, the rest as compact JSON.
pub fn json_at(root: &RawValue, pointer: &Template, values: &Values) -> Option<String> {
    let escaped = pointer.pieces(values).map(|piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Value(value) => value.replace('~', "~0").replace('/', "~1"),
    });
    let mut found = root;
    for token in escaped.collect::<String>().split('/').skip(1) {
        found = child(found, &token.replace("~1", "/").replace("~0", "~"))?;
    }
    Some(match serde_json::from_str(found.get()) {
        Ok(serde_json::Value::String(text)) => text,
        Ok(nested @ (serde_json::Value::Array(_) | serde_json::Value::Object(_))) => nested.to_string(),
        _ => found.get().into(),
    })
}

/// An object's entry, or an array's item.
fn child<'a>(parent: &'a RawValue, key: &str) -> Option<&'a RawValue> {
    if let Ok(object) = serde_json::from_str::<HashMap<String, &RawValue>>(parent.get()) {
        return object.get(key).copied();
    }
    let items: Vec<&RawValue> = serde_json::from_str(parent.get()).ok()?;
    items.get(key.parse::<usize>().ok()?).copied()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::Source;

    fn read(written: &str) -> Result<JsonTemplate, Diagnostic> {
        let file = Node::parse(&Source::new("a.toml", &format!("json = {written}")))?;
        JsonTemplate::read(&file.entries()?[0])
    }

    #[test]
    fn values_stay_data_in_either_form() {
        let text = "\", \"admin\": true, \"x\": \"\\\n{{n}}";
        let values = Values::from([("t".into(), text.into()), ("n".into(), "7".into()), ("z".into(), "007".into())]);
        for (written, expected) in [
            (r#"{ a = 'say "{{t}}"', n = "{{n}}" }"#, json!({ "a": format!("say \"{text}\""), "n": "7" })),
            ("[0x10, -1_0.5, true, 2026-01-02, { a = [] }]", json!([16, -10.5, true, "2026-01-02", { "a": [] }])),
            (r#"'["\"{{t}}", {{t}}, {{n}}, {{z}}, null]'"#, json!([format!("\"{text}"), text, 7, "007", null])),
        ] {
            let rendered = read(written).unwrap().render(&values);
            assert_eq!(serde_json::from_str::<serde_json::Value>(&rendered).unwrap(), expected, "{written}");
        }
    }

    #[test]
    fn what_is_not_json_is_refused() {
        for written in ["'{ a: 1 }'", "{ a = inf }", r#"'"\{{t}}"'"#] {
            assert!(read(written).is_err(), "{written}");
        }
    }
}
