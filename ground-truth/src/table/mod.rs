//! Reading tables as people and spreadsheets save them. Cells stay exactly as they were typed.

mod objects;
mod workbook;

use std::cmp::Reverse;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;

pub use workbook::{Sheet, Workbook};

/// How much of a file is searched for its header.
const HEAD: u64 = 64 << 10;
/// The longest row, in bytes. It ends the reading of a file whose quote is never closed.
const MAX_ROW: u64 = 16 << 20;
/// How many rows are searched for the header.
const HEAD_ROWS: usize = 20;
const END: &str = "\n\0";
/// The usual delimiters, with the likeliest first.
pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// What is wrong with a table, and on which line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// From 1.
    pub line: u64,
    /// The cause.
    pub message: String,
}

/// One row that is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it begins, from 1.
    pub line: u64,
    /// As they were typed.
    pub cells: Vec<String>,
}

/// The rows under a header, one at a time, each as wide as the header.
pub struct Rows {
    /// The names of the columns, without the spaces around them.
    pub header: Row,
    body: Body,
    /// Whether the header has a space after each delimiter, so that one there is no part of a cell.
    spaced: bool,
}

enum Body {
    Text(Box<Records>),
    /// All rows are equally wide.
    Grid(std::vec::IntoIter<Row>),
}

struct Records(csv::Reader<std::io::Take<Box<dyn Read>>>);

/// Passes bytes on with each CRLF as LF, so that lines are counted, and cells hold line breaks, in one way.
struct PlainLines<R>(R);

impl<R: BufRead> Read for PlainLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let ready = self.0.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let count = memchr::memchr(b'\r', ready).map_or(ready.len(), |at| at + 1);
        buffer[..count].copy_from_slice(&ready[..count]);
        self.0.consume(count);
        if buffer[..count].ends_with(b"\r") && self.0.fill_buf()?.starts_with(b"\n") {
            buffer[count - 1] = b'\n';
            self.0.consume(1);
        }
        Ok(count)
    }
}

/// A column's name as it is compared: letter case, spaces, `_` and `-` make no difference.
pub fn column_key(name: &str) -> String {
    name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

impl Row {
    fn width(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

impl Records {
    /// `head` is the start of the text, and `rest` what follows.
    fn new(head: Vec<u8>, rest: impl Read + 'static, delimiter: u8) -> Self {
        let quoting = delimiter != b'\t' || !has_plain_quotes(&head);
        let reader: Box<dyn Read> = Box::new(Cursor::new(head).chain(rest).chain(END.as_bytes()));
        let mut builder = csv::ReaderBuilder::new();
        Self(
            builder
                .delimiter(delimiter)
                .quoting(quoting)
                .has_headers(false)
                .flexible(true)
                .from_reader(reader.take(MAX_ROW)),
        )
    }

    fn next(&mut self) -> Result<Option<Row>, Fault> {
        let mut record = csv::ByteRecord::new();
        loop {
            self.0.get_mut().set_limit(MAX_ROW);
            let line = self.0.position().line();
            let more =
                self.0.read_byte_record(&mut record).map_err(|error| Fault { line, message: error.to_string() })?;
            if self.0.get_ref().limit() == 0 {
                return Err(Fault {
                    line,
                    message: format!("a row is longer than the limit of {} MiB", MAX_ROW >> 20),
                });
            }
            if !more {
                return Ok(None);
            }
            let cells: Vec<String> = record.iter().map(cell).collect();
            // A quote that is never closed takes in the rest of the file, with the line that is put after its end.
            if cells.last().is_some_and(|last| last.ends_with(END)) {
                return Err(Fault { line, message: "a quote is never closed".into() });
            }
            if cells == [END.trim_start()] {
                return Ok(None);
            }
            if cells.iter().any(|cell| !cell.trim().is_empty()) {
                // Counted back from its end, because a record's own position lies before any blank lines.
                let breaks = cells.iter().map(|cell| cell.matches('\n').count() as u64).sum::<u64>();
                let ended = self.0.position().line().saturating_sub(1 + breaks);
                return Ok(Some(Row { line: line.max(ended), cells }));
            }
        }
    }
}

/// Whether a cell between tabs is like `"Best" pears`. Google Sheets writes quotes as they are, where Excel would
/// enclose the cell and double them.
fn has_plain_quotes(text: &[u8]) -> bool {
    static CELL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)(?:"(?:[^"]|"")*"(?:[\t\r\n]|\z)|(?<plain>"[^\t\n]*"[^\t\r\n"])|[^\t\r\n]+)"#)
            .expect("a fixed pattern")
    });
    CELL.captures_iter(text).any(|cell| cell.name("plain").is_some())
}

fn cell(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0, Into::into).into_owned()
}

/// A row that may be the header.
struct Candidate {
    fitness: Fitness,
    /// How many rows stand above it.
    skipped: usize,
}

/// What speaks for a candidate, with the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    known_names: usize,
    /// With no known name, only its shape tells a header from a title.
    shaped_like_a_header: bool,
    earliness: Reverse<usize>,
    /// Whether it has several cells, and the rows under it have as many.
    heads_even_rows: bool,
}

/// The delimiter that gives the best header, and that header.
fn find_delimiter(head: &[u8], delimiters: &[u8], known: &[&str]) -> Option<(u8, Candidate)> {
    let mut best: Option<(u8, Candidate)> = None;
    for &delimiter in delimiters {
        let mut records = Records::new(head.to_vec(), std::io::empty(), delimiter);
        let rows: Vec<Row> = std::iter::from_fn(|| records.next().ok().flatten()).take(HEAD_ROWS).collect();
        if let Some(candidate) = find_header(&rows, known)
            && best.as_ref().is_none_or(|(_, best)| candidate.fitness > best.fitness)
        {
            best = Some((delimiter, candidate));
        }
    }
    best
}

fn find_header(rows: &[Row], known: &[&str]) -> Option<Candidate> {
    let known: Vec<String> = known.iter().map(|name| column_key(name)).collect();
    let candidates = rows.iter().enumerate().map(|(skipped, row)| {
        let below = &rows[skipped + 1..];
        let known_names = row.cells.iter().filter(|cell| known.contains(&column_key(cell))).count();
        let fitness = Fitness {
            known_names,
            shaped_like_a_header: known_names == 0 && is_shaped_like_a_header(&rows[..skipped], row, below),
            earliness: Reverse(skipped),
            heads_even_rows: row.width() > 1 && below.iter().all(|other| other.cells.len() == row.cells.len()),
        };
        Candidate { fitness, skipped }
    });
    candidates.max_by(|one, other| one.fitness.cmp(&other.fitness))
}

/// Refuses a header that may as well be data under one of the rows `above` it.
fn require_no_rival(above: &[Row], header: &Row, fitness: &Fitness) -> Result<(), Fault> {
    match rival(above, header) {
        Some(row) if fitness.known_names < 2 => {
            let message =
                format!("the header may be this row or line {}; put an empty line under a title", header.line);
            Err(Fault { line: row.line, message })
        }
        _ => Ok(()),
    }
}

/// A row with a delimiter in it is not yet a header: `Bob; Jr` may be one cell in a list of names. Unless it comes
/// first, what stands above it has to look like a title, and what follows like its rows.
fn is_shaped_like_a_header(above: &[Row], row: &Row, below: &[Row]) -> bool {
    if row.width() < 2 {
        return false;
    }
    let Some(title) = above.last() else { return true };
    let heads_rows = below.first().is_some_and(|first| first.cells.len() >= row.width());
    let reads_like_prose = row.cells[1].starts_with(' ');
    let set_apart = title.line + 1 < row.line;
    if set_apart { heads_rows || (below.is_empty() && !reads_like_prose) } else { heads_rows && !reads_like_prose }
}

/// A row that is as wide as `header` and stands above it with no empty line between: `header` may be data under it.
fn rival<'a>(above: &'a [Row], header: &Row) -> Option<&'a Row> {
    let mut next_line = header.line;
    for row in above.iter().rev() {
        let breaks: usize = row.cells.iter().map(|cell| cell.matches('\n').count()).sum();
        if row.line + breaks as u64 + 1 != next_line {
            return None;
        }
        if header.cells.len() > 1 && row.width() >= header.width().max(2) {
            return Some(row);
        }
        next_line = row.line;
    }
    None
}

impl Rows {
    /// Finds which of `delimiters` it has, and its header: the early row that has the most of the `known` names. Of two
    /// delimiters that fit, the first wins.
    pub fn open(reader: impl Read + 'static, known: &[&str], delimiters: &[u8]) -> Result<Self, Fault> {
        let fault = |message: &str| Fault { line: 1, message: message.into() };
        let mut reader = PlainLines(BufReader::new(crate::text::decoded(reader, None)));
        let mut head = Vec::new();
        reader.by_ref().take(HEAD).read_to_end(&mut head).map_err(|error| fault(&error.to_string()))?;
        if head.contains(&0) {
            return Err(fault("this is not a text file; save it as CSV in UTF-8"));
        }
        let declared = match head.strip_prefix(b"\"").unwrap_or(&head) {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] => Some(*delimiter),
            _ => None,
        };
        if declared.is_some() {
            head.drain(..head.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(head.len()));
        }
        let delimiters = declared.as_ref().map_or(delimiters, std::slice::from_ref);
        let (delimiter, Candidate { fitness, skipped }) =
            find_delimiter(&head, delimiters, known).ok_or_else(|| fault("it is empty"))?;
        let mut records = Records::new(head, reader, delimiter);
        let above = (0..skipped).filter_map(|_| records.next().transpose()).collect::<Result<Vec<_>, _>>()?;
        let header = records.next()?.ok_or_else(|| fault("it is empty"))?;
        require_no_rival(&above, &header, &fitness)?;
        let spaced = header.cells.len() > 1
            && !header.cells[0].starts_with(' ')
            && header.cells[1..].iter().all(|cell| cell.starts_with(' '));
        Ok(Self::new(header, Body::Text(Box::new(records)), spaced))
    }

    /// Finds the header of a sheet, as [`Self::open`] does that of a text.
    pub fn of_sheet(sheet: Sheet, known: &[&str]) -> Result<Self, Fault> {
        let mut above = sheet.rows;
        let found = find_header(&above[..above.len().min(HEAD_ROWS)], known);
        let Candidate { fitness, skipped } = found.ok_or(Fault { line: 1, message: "it is empty".into() })?;
        let body = above.split_off(skipped + 1);
        let header = above.remove(skipped);
        require_no_rival(&above, &header, &fitness)?;
        Ok(Self::new(header, Body::Grid(body.into_iter()), false))
    }

    /// Reads a JSON list of objects, which all have the same keys.
    pub fn of_json(bytes: &[u8]) -> Result<Self, Fault> {
        let (header, body) = objects::read(bytes)?;
        Ok(Self::new(header, Body::Grid(body.into_iter()), false))
    }

    fn new(mut header: Row, body: Body, spaced: bool) -> Self {
        for cell in &mut header.cells {
            *cell = cell.trim().into();
        }
        Self { header, body, spaced }
    }

    /// The place of the column `name`. The exact spelling wins; two columns that fit equally are a fault.
    pub fn column(&self, name: &str) -> Result<Option<usize>, Fault> {
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.header.cells.len()).filter(|&at| fits(&self.header.cells[at])).collect()
        };
        let exact = those(&|cell| cell == name);
        let found = if exact.is_empty() { those(&|cell| column_key(cell) == column_key(name)) } else { exact };
        match found[..] {
            [] | [_] => Ok(found.first().copied()),
            _ => Err(Fault { line: self.header.line, message: format!("{} columns are named `{name}`", found.len()) }),
        }
    }

    /// `row` with as many cells as the header has.
    fn fitted(&self, mut row: Row) -> Result<Row, Fault> {
        for cell in row.cells.iter_mut().skip(1) {
            if self.spaced && cell.starts_with(' ') {
                cell.remove(0);
            }
        }
        let filled = |row: &Row| row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
        let last = filled(&row);
        let named = filled(&self.header);
        if last > named && matches!(self.body, Body::Grid(_)) {
            let message = format!("column {} has a value here, but no name", workbook::column_letters(last - 1));
            return Err(Fault { line: row.line, message });
        }
        if last > named || row.cells.len() < named {
            let count = if last > named { last } else { row.cells.len() };
            let message = format!("this row has {count} cells, but the header has {named}; check its quotes");
            return Err(Fault { line: row.line, message });
        }
        row.cells.resize(self.header.cells.len(), String::new());
        Ok(row)
    }
}

impl Iterator for Rows {
    type Item = Result<Row, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = match &mut self.body {
            Body::Text(records) => records.next().transpose()?,
            Body::Grid(rows) => Ok(rows.next()?),
        };
        Some(row.and_then(|row| self.fitted(row)))
    }
}
