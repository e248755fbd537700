//! A check's query, and how its values become bound parameters.

use std::collections::BTreeSet;

use rusqlite::Statement;
use rusqlite::types::Value;
use teachreplay_engine::document::{self, Entries};
use teachreplay_engine::source::{self, Node, Shape};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Diagnostic, Template, Values};

use crate::sqlite::QueryError;

/// What the name of a parameter that stands for a reference begins with.
const REFERENCE: &str = ":teachreplay_";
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

/// A query with its values known.
pub(crate) struct BoundQuery {
    pub sql: String,
    references: Vec<Value>,
    params: Vec<Value>,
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

    /// Adds its keys to those of a check.
    pub fn add_to(&self, mut check: Entries) -> Entries {
        check.set("query", &self.sql);
        if !self.params.is_empty() {
            check.set("params", document::Value::list(self.params.iter().map(Parameter::written)));
        }
        check
    }

    /// Puts a parameter in place of each reference. `numbers` names the values that were written as numbers.
    pub fn bind(&self, values: &Values, numbers: &BTreeSet<String>) -> Result<BoundQuery, QueryError> {
        let mut writer = SqlWriter::default();
        let mut references = Vec::new();
        let mut names = self.sql.names().into_iter();
        for piece in self.sql.pieces(values) {
            match piece {
                Piece::Text(text) => writer.push_text(text),
                Piece::Value(value) => {
                    let is_number = names.next().is_some_and(|name| numbers.contains(name));
                    writer.push_parameter(&format!("{REFERENCE}{}", references.len()))?;
                    let in_quotes = writer.open == Some(Enclosure::String);
                    references.push(if is_number && !in_quotes { number(&value) } else { Value::Text(value.into()) });
                }
            }
        }
        let params = self.params.iter().map(|parameter| parameter.bind(values, numbers)).collect();
        Ok(BoundQuery { sql: writer.sql, references, params })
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

    fn bind(&self, values: &Values, numbers: &BTreeSet<String>) -> Value {
        let text = self.value.render(values);
        match text.as_str() {
            _ if self.value.sole_name().is_some_and(|name| numbers.contains(name)) => number(&text),
            _ if self.is_string => Value::Text(text),
            "true" => Value::Integer(1),
            "false" => Value::Integer(0),
            _ => number(&text),
        }
    }
}

/// A number as TOML writes it, such as `1_000` or `0xff`. What is none, such as a date, stays text.
fn number(written: &str) -> Value {
    let digits = written.replace('_', "");
    let with_radix = RADIX_PREFIXES
        .iter()
        .find_map(|(prefix, radix)| i64::from_str_radix(digits.strip_prefix(prefix)?, *radix).ok());
    if let Some(integer) = with_radix.or(digits.parse().ok()) {
        return Value::Integer(integer);
    }
    match digits.parse() {
        Ok(real) => Value::Real(real),
        Err(_) => Value::Text(written.into()),
    }
}

impl BoundQuery {
    /// Gives each parameter of `statement`, which was made from this query, its value.
    pub fn bind_to(&self, statement: &mut Statement<'_>) -> Result<(), QueryError> {
        let mut params = self.params.iter();
        for index in 1..=statement.parameter_count() {
            let position = statement.parameter_name(index).and_then(|name| name.strip_prefix(REFERENCE)?.parse().ok());
            let reference = position.and_then(|at: usize| self.references.get(at));
            let Some(value) = reference.or_else(|| params.next()) else {
                return Err(QueryError::Other("the query takes more `params` than are given".into()));
            };
            statement.raw_bind_parameter(index, value)?;
        }
        if params.next().is_some() {
            return Err(QueryError::Other("the query takes fewer `params` than are given".into()));
        }
        Ok(())
    }
}

/// A stretch of SQL in which a parameter cannot stand as it is.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    String,
    Name,
    LineComment,
    BlockComment,
}

impl Enclosure {
    const ALL: [Self; 4] = [Self::String, Self::Name, Self::LineComment, Self::BlockComment];

    fn opener(self) -> &'static str {
        match self {
            Self::String => "'",
            Self::Name => "\"",
            Self::LineComment => "--",
            Self::BlockComment => "/*",
        }
    }

    fn closer(self) -> &'static str {
        match self {
            Self::String | Self::Name => self.opener(),
            Self::LineComment => "\n",
            Self::BlockComment => "*/",
        }
    }
}

/// Writes SQL with parameters in it. One inside a string splits that: `'%{{name}}'` becomes `('%' || :name || '')`.
#[derive(Default)]
struct SqlWriter {
    sql: String,
    open: Option<Enclosure>,
    /// Where in `sql` that enclosure began.
    opened_at: usize,
    /// Whether the open string was split, and so needs a closing parenthesis.
    split: bool,
}

impl SqlWriter {
    fn push_text(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next() {
            let mut token = &rest[..first.len_utf8()];
            match self.open {
                Some(Enclosure::String) if rest.starts_with("''") => token = "''",
                Some(open) if rest.starts_with(open.closer()) => {
                    token = open.closer();
                    self.open = None;
                }
                Some(_) => {}
                None => {
                    self.open = Enclosure::ALL.into_iter().find(|enclosure| rest.starts_with(enclosure.opener()));
                    self.opened_at = self.sql.len();
                    token = self.open.map_or(token, |open| open.opener());
                }
            }
            self.sql.push_str(token);
            rest = &rest[token.len()..];
            if self.split && self.open.is_none() {
                self.sql.push(')');
                self.split = false;
            }
        }
    }

    fn push_parameter(&mut self, name: &str) -> Result<(), QueryError> {
        match self.open {
            Some(Enclosure::String) => {
                if !self.split {
                    self.sql.insert(self.opened_at, '(');
                    self.split = true;
                }
                self.sql.push_str(&format!("' || {name} || '"));
            }
            Some(Enclosure::Name) => {
                return Err(QueryError::Other("a reference cannot stand in double quotes; use single ones".into()));
            }
            _ => self.sql.push_str(&format!(" {name} ")),
        }
        Ok(())
    }
}
