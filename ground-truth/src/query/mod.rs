//! A check's query, and how its values become bound parameters.

mod marks;
mod order;
mod server;
mod sqlite;

use std::collections::BTreeSet;

use teachreplay_engine::document::Entries;
use teachreplay_engine::source::{Node, Shape};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Diagnostic, Template, Values, document, source};

use self::marks::Marker;
use crate::answer::QueryError;
use crate::dialect::Dialect;

pub(crate) use self::server::ServerQuery;
pub(crate) use self::sqlite::BoundQuery;

const TOO_FEW_PARAMS: &str = "the query takes more `params` than are given";
const TOO_MANY_PARAMS: &str = "the query takes fewer `params` than are given";
const RADIX_PREFIXES: [(&str, u32); 3] = [("0x", 16), ("0o", 8), ("0b", 2)];

/// `query` and `params`, as they are written.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub sql: Template,
    pub params: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    value: Template,
    /// As opposed to a number, a boolean or a date.
    is_string: bool,
}

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Bound {
    Text(String),
    Integer(i64),
    Real(f64),
    Boolean(bool),
}

impl Bound {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Boolean(holds) => holds.to_string(),
        }
    }
}

impl source::Value for Parameter {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Ok(Self { value: node.template()?, is_string: node.is_string() })
    }

    fn shape() -> Shape {
        Shape::Scalar
    }
}

impl Query {
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.sql).chain(self.params.iter().map(|parameter| &parameter.value))
    }

    pub fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        std::iter::once(&mut self.sql).chain(self.params.iter_mut().map(|parameter| &mut parameter.value))
    }

    /// Adds its keys to those of a check.
    pub fn add_to(&self, mut check: Entries) -> Entries {
        check.set("query", &self.sql);
        if !self.params.is_empty() {
            check.set("params", document::Value::list(self.params.iter().map(Parameter::written)));
        }
        check
    }

    /// Puts a mark in place of each reference. `numbers` names the values that were written as numbers.
    pub fn for_server(
        &self,
        dialect: Dialect,
        values: &Values,
        numbers: &BTreeSet<String>,
    ) -> Result<ServerQuery, QueryError> {
        let mut marker = Marker::new(dialect);
        let mut names = self.sql.names().into_iter();
        for piece in self.sql.pieces(values) {
            match piece {
                Piece::Text(text) => marker.push_text(text),
                Piece::Value(text) => {
                    let is_number = names.next().is_some_and(|name| numbers.contains(name));
                    let value = if is_number { number(&text) } else { Bound::Text(text.to_string()) };
                    marker.push_reference(&text, value)?;
                }
            }
        }
        marker.finish(self.params.iter().map(|parameter| parameter.bind(values, numbers)).collect())
    }
}

impl Parameter {
    fn written(&self) -> document::Value {
        let text = self.value.to_string();
        match text.as_str() {
            _ if self.is_string => document::Value::text(&text),
            "true" => true.into(),
            "false" => false.into(),
            // What is no number either is a date, which is bound as its text.
            _ => document::Value::number(&text).unwrap_or_else(|| document::Value::text(&text)),
        }
    }

    fn bind(&self, values: &Values, numbers: &BTreeSet<String>) -> Bound {
        let text = self.value.render(values);
        match text.as_str() {
            _ if self.value.sole_name().is_some_and(|name| numbers.contains(name)) => number(&text),
            _ if self.is_string => Bound::Text(text),
            "true" => Bound::Boolean(true),
            "false" => Bound::Boolean(false),
            _ => number(&text),
        }
    }
}

/// A number as TOML writes it, such as `1_000` or `0xff`. What is none, such as a date, stays text.
fn number(written: &str) -> Bound {
    let digits = written.replace('_', "");
    let with_radix = RADIX_PREFIXES
        .iter()
        .find_map(|(prefix, radix)| i64::from_str_radix(digits.strip_prefix(prefix)?, *radix).ok());
    if let Some(integer) = with_radix.or(digits.parse().ok()) {
        return Bound::Integer(integer);
    }
    match digits.parse() {
        Ok(real) => Bound::Real(real),
        Err(_) => Bound::Text(written.into()),
    }
}
