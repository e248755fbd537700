//! A query as a database server takes it.

use std::sync::LazyLock;

use regex::Regex;

use super::Bound;
use crate::answer::{Order, QueryError};
use crate::dialect::Dialect;

/// The name of a type at the end of some SQL. With a string behind it, it is a constant such as `date '2027-01-02'`.
static TYPE_AT_END: LazyLock<Regex> = LazyLock::new(|| {
    let times = r"date|interval|timestamptz|timetz|time(?:stamp)?(?:\s*\(\d\))?(?:\s+with(?:out)?\s+time\s+zone)?";
    let others = "uuid|jsonb?|numeric|decimal|integer|int|bigint|boolean|bool|text|inet|cidr|money";
    Regex::new(&format!(r"(?i)\b({times}|{others})\s*$")).expect("a fixed pattern")
});
/// What may follow the string of an interval, as in `interval '2' day`.
static UNIT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^\s*(year|month|day|hour|minute|second)\b(\s+to\b)?").expect("a fixed pattern"));

/// A stretch of a query.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Sql(String),
    Value(Bound),
    /// A string with a reference in it.
    String(String),
}

#[derive(Debug)]
pub(crate) struct ServerQuery {
    pub sql: String,
    /// In the order in which the server numbers its marks.
    pub values: Vec<Bound>,
    pub order: Order,
    /// How many of its rows a check compares with rows that it spells out.
    pub compared_rows: usize,
    /// The SQL before each of `values`, and behind the last.
    around_values: Vec<String>,
}

impl ServerQuery {
    pub fn plain(sql: &str) -> Self {
        Self {
            sql: sql.into(),
            values: Vec::new(),
            order: Order::Any,
            compared_rows: 0,
            around_values: vec![sql.into()],
        }
    }

    /// Gives each value of `parts` a mark of its own. No two `Sql` parts follow each other.
    pub(super) fn new(dialect: Dialect, parts: Vec<Part>, order: Order) -> Result<Self, QueryError> {
        let mut around_values = Vec::new();
        let mut values = Vec::new();
        let mut before = String::new();
        let mut parts = parts.into_iter().peekable();
        while let Some(part) = parts.next() {
            let mut after = String::new();
            match part {
                Part::Sql(sql) => {
                    before.push_str(&sql);
                    continue;
                }
                Part::Value(value) => values.push(value),
                Part::String(mut text) => {
                    if let Some(Part::Sql(sql)) = parts.next_if(|next| matches!(next, Part::Sql(_))) {
                        after = sql;
                    }
                    make_a_cast(dialect, &mut before, &mut text, &mut after)?;
                    values.push(Bound::Text(text));
                }
            }
            around_values.push(std::mem::replace(&mut before, after));
        }
        around_values.push(before);
        let sql = joined(&around_values, |at| match dialect {
            Dialect::Postgres => format!("${}", at + 1),
            Dialect::Mysql => "?".into(),
        });
        Ok(Self { sql, values, order, compared_rows: 0, around_values })
    }

    /// The same query for PostgreSQL, with one mark for all values that are equal.
    pub fn with_shared_marks(&self) -> Self {
        let mut values: Vec<Bound> = Vec::new();
        let mut numbers = Vec::new();
        for value in &self.values {
            let at = values.iter().position(|known| known == value).unwrap_or(values.len());
            if at == values.len() {
                values.push(value.clone());
            }
            numbers.push(at + 1);
        }
        let sql = joined(&self.around_values, |at| format!("${}", numbers[at]));
        Self { sql, values, around_values: Vec::new(), ..*self }
    }
}

fn joined(around_values: &[String], mark: impl Fn(usize) -> String) -> String {
    let mut sql = around_values[0].clone();
    for (at, after) in around_values[1..].iter().enumerate() {
        sql.push_str(&format!(" {} {after}", mark(at)));
    }
    sql
}

/// A mark cannot stand for the string of `date '…'`, so that becomes `cast(… as date)`.
fn make_a_cast(dialect: Dialect, before: &mut String, text: &mut String, after: &mut String) -> Result<(), QueryError> {
    let Some(found) = TYPE_AT_END.find(before) else { return Ok(()) };
    let written = found.as_str().trim().to_ascii_lowercase();
    let kind = match (dialect, written.as_str()) {
        (Dialect::Mysql, "date") => "date",
        (Dialect::Mysql, "time") => "time(6)",
        (Dialect::Mysql, "timestamp") => "datetime(6)",
        (Dialect::Mysql, _) => return Ok(()),
        (Dialect::Postgres, kind) => kind,
    };
    if let Some(unit) = UNIT.captures(after).filter(|_| kind == "interval") {
        if unit.get(2).is_some() {
            return Err(QueryError::Other("write the units inside the string, as in interval '{{n}} days'".into()));
        }
        text.push_str(&format!(" {}", &unit[1]));
        after.drain(..unit[0].len());
    }
    before.replace_range(found.start().., "cast(");
    after.insert_str(0, &format!("as {kind}) "));
    Ok(())
}
