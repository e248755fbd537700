//! The answer to a query, the same for every kind of database.

use sha2::{Digest, Sha256};

use crate::json::is_same_json;
use crate::number::unpadded;
use crate::text::{Fingerprint, hex};

/// The most rows that are kept of a query; the rest are only counted.
pub(crate) const MAX_ROWS: usize = 100_000;
/// How a time in UTC may end.
const UTC_ENDINGS: [&str; 3] = ["Z", "+00:00", "+00"];

/// Why a query has no answer.
#[derive(Debug)]
pub(crate) enum QueryError {
    /// A SQLite database lacks a table, which the app may not have made yet.
    NoTable(String),
    /// The database refuses the query, as for a column that does not exist.
    Refused(String),
    /// Anything else, as when it ran out of time.
    Other(String),
}

impl QueryError {
    pub fn out_of_time() -> Self {
        Self::Other("the query ran out of time".into())
    }

    pub fn writes() -> Self {
        Self::Other("a truth query only reads".into())
    }
}

impl std::fmt::Display for QueryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::NoTable(why) | Self::Refused(why) | Self::Other(why)) = self;
        f.write_str(why)
    }
}

/// Takes each row of a query that is too large to keep.
pub(crate) type RowSink<'a> = &'a mut dyn FnMut(Vec<Cell>);

/// Whether the order of an answer's rows means anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Fixed,
    /// Without `order by`, a server may give the same rows in another order each time.
    Any,
}

#[derive(Debug)]
pub(crate) struct Answer {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The first rows.
    pub rows: Vec<Vec<Cell>>,
    /// How many rows there are.
    pub count: usize,
    /// Of all rows, if it was asked for.
    pub fingerprint: Option<Fingerprint>,
    order: Order,
}

impl Answer {
    /// With no rows yet.
    pub fn new(columns: Vec<String>, order: Order, fingerprinted: bool) -> Self {
        Self { columns, rows: Vec::new(), count: 0, fingerprint: fingerprinted.then(Fingerprint::default), order }
    }

    /// Whether the next row would be more than counted.
    pub fn needs_cells(&self) -> bool {
        self.count < MAX_ROWS || self.fingerprint.is_some()
    }

    pub fn push(&mut self, row: Vec<Cell>) {
        if let Some(fingerprint) = &mut self.fingerprint {
            let written = format!("{row:?}");
            match self.order {
                Order::Fixed => {
                    *fingerprint = Sha256::new_with_prefix(&fingerprint).chain_update(written).finalize().into()
                }
                Order::Any => add(fingerprint, Sha256::digest(written).into()),
            }
        }
        if self.count < MAX_ROWS {
            self.rows.push(row);
        }
        self.count += 1;
    }

    /// Whether it has these rows, and no others.
    pub fn has_rows(&self, expected: &[Vec<String>]) -> bool {
        if expected.len() != self.count || expected.len() != self.rows.len() {
            return false;
        }
        if self.order == Order::Fixed {
            return self.rows.iter().zip(expected).all(|(row, expected)| is_row(row, expected));
        }
        let mut unmatched: Vec<&Vec<Cell>> = self.rows.iter().collect();
        for expected in expected {
            let Some(at) = unmatched.iter().position(|row| is_row(row, expected)) else { return false };
            unmatched.swap_remove(at);
        }
        true
    }
}

/// Adds two hashes as numbers. A sum is the same in whatever order its parts come.
fn add(sum: &mut Fingerprint, hash: Fingerprint) {
    let mut carry = 0;
    for (digit, other) in sum.iter_mut().zip(hash) {
        let total = u16::from(*digit) + u16::from(other) + carry;
        *digit = total as u8;
        carry = total >> 8;
    }
}

fn is_row(row: &[Cell], expected: &[String]) -> bool {
    row.len() == expected.len() && row.iter().zip(expected).all(|(cell, expected)| cell.is(expected))
}

/// One value of a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// None.
    Null,
    /// In its shortest decimal form.
    Number(String),
    /// Of a database that has that type.
    Boolean(bool),
    /// A date, a time or both, as in `2026-03-01 09:30:00`. It ends in its offset, if it has one other than UTC's.
    Time(String),
    /// Of a database that has that type.
    Json(String),
    /// Text or a blob; as in `x'ff01'` where it is not UTF-8.
    Text(String),
}

impl Cell {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self::Text(std::str::from_utf8(bytes).map_or_else(|_| format!("x'{}'", hex(bytes)), Into::into))
    }

    /// For a number with a fixed count of decimals, such as `12.50`.
    pub(crate) fn of_decimal(text: &str) -> Self {
        Self::Number(unpadded(text).into())
    }

    pub(crate) fn of_time(text: &str) -> Self {
        Self::Time(plain_time(text))
    }

    /// Whether this is what a suite wrote. TOML has no null, so `NULL` is written `"NULL"`.
    pub(crate) fn is(&self, expected: &str) -> bool {
        match self {
            Self::Null | Self::Boolean(_) | Self::Text(_) => self.text() == expected,
            Self::Number(number) => {
                number == unpadded(expected) || matches!((number.as_str(), expected), ("1", "true") | ("0", "false"))
            }
            Self::Time(time) => in_utc(time) == in_utc(expected),
            Self::Json(json) => is_same_json(json, expected),
        }
    }

    /// As a suite would write it.
    pub fn text(&self) -> &str {
        match self {
            Self::Null => "NULL",
            Self::Boolean(true) => "true",
            Self::Boolean(false) => "false",
            Self::Number(text) | Self::Time(text) | Self::Json(text) | Self::Text(text) => text,
        }
    }
}

/// `2026-03-01T09:30:00.500Z` becomes `2026-03-01 09:30:00.5`.
fn plain_time(time: &str) -> String {
    let without_zone = UTC_ENDINGS.iter().find_map(|ending| time.strip_suffix(ending)).unwrap_or(time);
    unpadded(without_zone).replacen('T', " ", 1)
}

/// A time in its plain form, moved to UTC if it has an offset.
fn in_utc(time: &str) -> String {
    match time.parse::<jiff::Timestamp>() {
        Ok(moment) => plain_time(&moment.to_string()),
        Err(_) => plain_time(time),
    }
}

/// A table of a database.
pub(crate) struct TableName {
    /// As a suite writes it. One outside the default schema is named as in `shop.orders`.
    pub name: String,
    /// As a query has to write it.
    pub in_queries: String,
    /// The columns of its primary key.
    pub key: Vec<String>,
}
