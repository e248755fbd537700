//! Writing a query for SQLite, with a named parameter for each reference.

use std::collections::BTreeSet;

use rusqlite::Statement;
use rusqlite::types::{ToSql, ToSqlOutput};
use teachreplay_engine::Values;
use teachreplay_engine::template::Piece;

use super::{Bound, Query, TOO_FEW_PARAMS, TOO_MANY_PARAMS, number};
use crate::answer::QueryError;

/// What the name of a parameter that stands for a reference begins with.
const REFERENCE: &str = ":teachreplay_";

/// A query with its values known.
pub(crate) struct BoundQuery {
    pub sql: String,
    references: Vec<Bound>,
    params: Vec<Bound>,
}

impl Query {
    /// Puts a parameter in place of each reference. `numbers` names the values that were written as numbers.
    pub fn for_sqlite(&self, values: &Values, numbers: &BTreeSet<String>) -> Result<BoundQuery, QueryError> {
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
                    references.push(if is_number && !in_quotes { number(&value) } else { Bound::Text(value.into()) });
                }
            }
        }
        let params = self.params.iter().map(|parameter| parameter.bind(values, numbers)).collect();
        Ok(BoundQuery { sql: writer.sql, references, params })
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
                return Err(QueryError::Other(TOO_FEW_PARAMS.into()));
            };
            statement.raw_bind_parameter(index, value)?;
        }
        if params.next().is_some() {
            return Err(QueryError::Other(TOO_MANY_PARAMS.into()));
        }
        Ok(())
    }
}

impl ToSql for Bound {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self {
            Self::Text(text) => text.to_sql(),
            Self::Integer(number) => number.to_sql(),
            Self::Real(number) => number.to_sql(),
            Self::Boolean(holds) => holds.to_sql(),
        }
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
