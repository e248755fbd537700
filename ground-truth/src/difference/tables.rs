//! Finds the rows in which two readings of a table differ.
//!
//! Each row goes to the spool with its hash, which also adds to the sum of one of 65,536 buckets. So memory does not grow
//! with the table, and only the rows of buckets whose sums differ are looked at again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::{self, Read};

use twox_hash::XxHash3_128;

use super::spool::{Spool, Stretch};
use super::{DatabaseDifference, Presence, RowDifference, TableDifference};
use crate::answer::{Cell, QueryError, RowSink, TableName};

/// The most rows of one table that may be added, changed or removed.
pub const MAX_DIFFERING_ROWS: usize = 20_000;

type Hash = u128;
type Bucket = u16;

/// The tables of a database at one moment. One that was not wanted is `None`.
pub(super) type Tables = BTreeMap<String, Option<Table>>;

#[derive(Default)]
pub(super) struct Table {
    columns: Vec<String>,
    key: Vec<String>,
    rows: Stretch,
    count: usize,
    sums: HashMap<Bucket, Hash>,
}

/// Reads the `wanted` ones of these tables with `scan`. The error says why one cannot be read.
pub(super) fn read(
    names: Vec<TableName>,
    wanted: &dyn Fn(&str) -> bool,
    spool: &mut Spool,
    mut scan: impl FnMut(&TableName, RowSink<'_>) -> Result<Vec<String>, QueryError>,
) -> Result<Tables, String> {
    let mut tables = Tables::new();
    for name in names {
        if !wanted(&name.name) {
            tables.insert(name.name, None);
            continue;
        }
        let mut writer = TableWriter::new(spool);
        let columns = scan(&name, &mut |row| writer.push(&row));
        let columns = columns.map_err(|why| format!("the table {}: {why}", name.name))?;
        let table = writer.finish(columns, name.key).map_err(|error| error.to_string())?;
        tables.insert(name.name, Some(table));
    }
    Ok(tables)
}

struct TableWriter<'a> {
    spool: &'a mut Spool,
    table: Table,
    encoded: Vec<u8>,
    /// The first write that has failed.
    written: io::Result<()>,
}

impl<'a> TableWriter<'a> {
    fn new(spool: &'a mut Spool) -> Self {
        let table = Table { rows: spool.end()..spool.end(), ..Table::default() };
        Self { spool, table, encoded: Vec::new(), written: Ok(()) }
    }

    fn push(&mut self, row: &[Cell]) {
        if self.written.is_ok() {
            self.written = self.write(row);
        }
    }

    fn write(&mut self, row: &[Cell]) -> io::Result<()> {
        self.encoded.clear();
        for cell in row {
            encode(cell, &mut self.encoded);
        }
        let hash = XxHash3_128::oneshot(&self.encoded);
        let sum = self.table.sums.entry(bucket_of(hash)).or_default();
        *sum = sum.wrapping_add(hash);
        self.table.count += 1;
        self.spool.append(&hash.to_le_bytes())?;
        self.spool.append(&self.encoded.len().to_le_bytes())?;
        self.spool.append(&self.encoded)
    }

    fn finish(self, columns: Vec<String>, key: Vec<String>) -> io::Result<Table> {
        self.written?;
        Ok(Table { columns, key, rows: self.table.rows.start..self.spool.end(), ..self.table })
    }
}

fn bucket_of(hash: Hash) -> Bucket {
    hash as Bucket
}

/// A letter for its kind, its text, and a byte that no text has.
fn encode(cell: &Cell, encoded: &mut Vec<u8>) {
    encoded.push(match cell {
        Cell::Null => b'-',
        Cell::Number(_) => b'n',
        Cell::Boolean(_) => b'b',
        Cell::Time(_) => b'd',
        Cell::Json(_) => b'j',
        Cell::Text(_) => b't',
    });
    encoded.extend(cell.text().as_bytes());
    encoded.push(END_OF_CELL);
}

const END_OF_CELL: u8 = 0xff;

fn decode(encoded: &[u8]) -> Vec<Cell> {
    let cell = |(kind, text): (&u8, &[u8])| {
        let text = String::from_utf8_lossy(text).into_owned();
        match kind {
            b'-' => Cell::Null,
            b'n' => Cell::Number(text),
            b'b' => Cell::Boolean(text == "true"),
            b'd' => Cell::Time(text),
            b'j' => Cell::Json(text),
            _ => Cell::Text(text),
        }
    };
    encoded.split(|byte| *byte == END_OF_CELL).filter_map(<[u8]>::split_first).map(cell).collect()
}

/// A table with the spool that has its rows.
pub(super) struct Reading<'a> {
    pub table: &'a Table,
    pub spool: &'a mut Spool,
}

impl Reading<'_> {
    fn each_encoded(&mut self, mut visit: impl FnMut(Hash, &[u8])) -> io::Result<()> {
        let mut reader = self.spool.reader(&self.table.rows)?;
        let mut hash = [0; size_of::<Hash>()];
        let mut length = [0; size_of::<usize>()];
        let mut encoded = Vec::new();
        for _ in 0..self.table.count {
            reader.read_exact(&mut hash)?;
            reader.read_exact(&mut length)?;
            encoded.resize(usize::from_le_bytes(length), 0);
            reader.read_exact(&mut encoded)?;
            visit(Hash::from_le_bytes(hash), &encoded);
        }
        Ok(())
    }

    /// Visits each row as it would be with these `columns`. One that the table lacks is null.
    pub fn each_row(&mut self, columns: &[String], mut visit: impl FnMut(Vec<Cell>)) -> io::Result<()> {
        let own = &self.table.columns;
        let places: Vec<Option<usize>> = columns.iter().map(|name| own.iter().position(|it| it == name)).collect();
        self.each_encoded(|_, encoded| {
            let mut row = decode(encoded);
            let mut take = |at: usize| std::mem::replace(&mut row[at], Cell::Null);
            visit(places.iter().map(|place| place.map_or(Cell::Null, &mut take)).collect());
        })
    }

    /// A copy of it with these `columns`.
    fn with_columns(&mut self, columns: &[String], spool: &mut Spool) -> io::Result<Table> {
        let mut writer = TableWriter::new(spool);
        self.each_row(columns, |row| writer.push(&row))?;
        writer.finish(columns.to_vec(), self.table.key.clone())
    }

    /// As many rows with each hash as `counts` says.
    fn rows_with(&mut self, mut counts: HashMap<Hash, i64>) -> io::Result<Vec<Vec<Cell>>> {
        let mut rows = Vec::new();
        if counts.is_empty() {
            return Ok(rows);
        }
        self.each_encoded(|hash, encoded| {
            if let Some(count) = counts.get_mut(&hash).filter(|count| **count > 0) {
                *count -= 1;
                rows.push(decode(encoded));
            }
        })?;
        Ok(rows)
    }
}

/// Compares two readings of a database, each with its spool.
pub(super) fn difference(
    (before, spool_before): (&Tables, &mut Spool),
    (after, spool_after): (&Tables, &mut Spool),
) -> io::Result<DatabaseDifference> {
    let mut difference = DatabaseDifference::default();
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (before.get(name).and_then(Option::as_ref), after.get(name).and_then(Option::as_ref));
        let mut table = TableDifference {
            name: name.clone(),
            presence: Presence::of(before.contains_key(name), after.contains_key(name)),
            key: new.or(old).map(|table| table.key.clone()).unwrap_or_default(),
            ..TableDifference::default()
        };
        for column in [new, old].into_iter().flatten().flat_map(|table| &table.columns) {
            if !table.columns.contains(column) {
                table.columns.push(column.clone());
            }
        }
        if let Some(new) = new {
            let empty = Table { columns: new.columns.clone(), ..Table::default() };
            let old = Reading { table: old.unwrap_or(&empty), spool: spool_before };
            table.compare(old, Reading { table: new, spool: spool_after })?;
        }
        difference.columns.insert(name.clone(), table.columns.clone());
        let has_same_rows = table.rows.is_empty() && !table.has_too_many;
        if !has_same_rows || !table.other_columns.is_empty() || table.presence != Presence::Stays {
            difference.tables.push(table);
        }
    }
    Ok(difference)
}

impl TableDifference {
    fn compare<'a>(&mut self, mut before: Reading<'a>, mut after: Reading<'a>) -> io::Result<()> {
        if before.table.columns == after.table.columns {
            return self.compare_rows(before, after);
        }
        for column in &self.columns {
            let presence = Presence::of(before.table.columns.contains(column), after.table.columns.contains(column));
            if presence != Presence::Stays {
                self.other_columns.push((column.clone(), presence));
            }
        }
        let (mut spool_before, mut spool_after) = (Spool::new(), Spool::new());
        let old = before.with_columns(&self.columns, &mut spool_before)?;
        let new = after.with_columns(&self.columns, &mut spool_after)?;
        self.compare_rows(
            Reading { table: &old, spool: &mut spool_before },
            Reading { table: &new, spool: &mut spool_after },
        )
    }

    fn compare_rows<'a>(&mut self, mut before: Reading<'a>, mut after: Reading<'a>) -> io::Result<()> {
        let (old, new) = (&before.table.sums, &after.table.sums);
        let differs = |bucket: &&Bucket| old.get(bucket) != new.get(bucket);
        let buckets: HashSet<Bucket> = old.keys().chain(new.keys()).filter(differs).copied().collect();
        // A row that has changed is in two buckets.
        self.has_too_many = buckets.len() > 2 * MAX_DIFFERING_ROWS;
        if buckets.is_empty() || self.has_too_many {
            return Ok(());
        }

        let mut gained: HashMap<Hash, i64> = HashMap::new();
        for (reading, sign) in [(&mut before, -1), (&mut after, 1)] {
            reading.each_encoded(|hash, _| {
                if buckets.contains(&bucket_of(hash)) {
                    *gained.entry(hash).or_default() += sign;
                }
            })?;
        }
        let with_sign = |sign: i64| -> HashMap<Hash, i64> {
            gained.iter().map(|(hash, count)| (*hash, count * sign)).filter(|(_, count)| *count > 0).collect()
        };
        let (removed, added) = (with_sign(-1), with_sign(1));
        let is_too_many = |counts: &HashMap<Hash, i64>| counts.values().sum::<i64>() > MAX_DIFFERING_ROWS as i64;
        self.has_too_many = is_too_many(&removed) || is_too_many(&added);
        if !self.has_too_many {
            self.pair_by_key(before.rows_with(removed)?, after.rows_with(added)?);
        }
        Ok(())
    }

    fn pair_by_key(&mut self, removed: Vec<Vec<Cell>>, added: Vec<Vec<Cell>>) {
        let key_of = |row: &[Cell]| -> Vec<Cell> {
            let cells = self.columns.iter().zip(row).filter(|(column, _)| self.key.contains(column));
            cells.map(|(_, cell)| cell.clone()).collect()
        };
        let mut rows: Vec<RowDifference> = Vec::new();
        let mut places = HashMap::new();
        for row in removed {
            if !self.key.is_empty() {
                places.insert(key_of(&row), rows.len());
            }
            rows.push(RowDifference { before: Some(row), after: None });
        }
        for row in added {
            match places.remove(&key_of(&row)) {
                Some(at) => rows[at].after = Some(row),
                None => rows.push(RowDifference { before: None, after: Some(row) }),
            }
        }
        self.rows = rows;
    }
}
