//! The JSON Schemas of the files. Those of the TOML files come from the keys that their readers declare.

#[cfg(test)]
mod reference;
mod tie;

pub(crate) use tie::tied;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use teachreplay_engine::model::Skill;
use teachreplay_engine::source::{Key, Shape};
use teachreplay_mock_computer::Mock;

use crate::Suite;
use crate::suite::Project;

/// A kind of file.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Suite,
    Skill,
    Mock,
    Project,
    Report,
    Trajectory,
    Patch,
}

impl Format {
    pub fn schema(self) -> Value {
        match self {
            Self::Suite => declared(&Suite::shape()),
            Self::Skill => declared(&Skill::shape()),
            Self::Mock => declared(&Mock::shape()),
            Self::Project => declared(&Project::shape()),
            Self::Report => derived::<teachreplay_reports::Report>(),
            Self::Trajectory => derived::<teachreplay_teach::Trajectory>(),
            Self::Patch => derived::<teachreplay_evolve::Patch>(),
        }
    }
}

fn derived<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

fn declared(file: &Shape) -> Value {
    let Shape::Table { name, keys } = file else { unreachable!("a TOML file is a table") };
    let mut definitions = Definitions::default();
    let mut schema = definitions.of_table(&keys());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = (*name).into();
    schema["definitions"] = definitions.by_name.into();
    schema
}

/// The schemas of the tables that have been met so far.
#[derive(Default)]
struct Definitions {
    by_name: Map<String, Value>,
}

impl Definitions {
    fn of(&mut self, shape: &Shape) -> Value {
        match shape {
            Shape::Text => json!({ "type": "string" }),
            Shape::Scalar => json!({ "type": ["string", "number", "boolean"] }),
            Shape::Integer => json!({ "type": "integer", "minimum": 0 }),
            Shape::Boolean => json!({ "type": "boolean" }),
            Shape::Any => json!({}),
            Shape::Choice(words) => json!({ "enum": words }),
            Shape::List(item) => json!({ "type": "array", "items": self.of(item) }),
            Shape::Map(value) => json!({ "type": "object", "additionalProperties": self.of(value) }),
            Shape::Either(shapes) => json!({ "anyOf": shapes.iter().map(|shape| self.of(shape)).collect::<Vec<_>>() }),
            Shape::Table { name, keys } => {
                if !self.by_name.contains_key(*name) {
                    // The name is taken first, since a table may hold another of its kind.
                    self.by_name.insert((*name).into(), Value::Null);
                    self.by_name[*name] = self.of_table(&keys());
                }
                // In this draft, a `$ref` would hide the description beside it.
                json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
            }
        }
    }

    fn of_table(&mut self, keys: &[Key]) -> Value {
        let mut properties = Map::new();
        for key in keys {
            let mut schema = self.of(&key.shape);
            schema["description"] = key.about.into();
            properties.insert(key.name.into(), schema);
        }
        let required: Vec<&str> = keys.iter().filter(|key| key.required).map(|key| key.name).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }
}
