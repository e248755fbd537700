//! Judging a check's assertions on a source that has been fetched.

use std::io;
use std::io::{Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use serde_json::value::RawValue;
use teachreplay_engine::computer::{Output, Reply, Unfinished};
use teachreplay_engine::json::json_at;
use teachreplay_engine::names::{quoted, tidy};
use teachreplay_engine::shell::without_idle_fallbacks;
use teachreplay_engine::{Template, Trouble, Values};

use crate::answer::{Answer, Cell, QueryError};
use crate::changes::Verdict;
use crate::check::{Check, Source};
use crate::fetch::Fetched;
use crate::query::Query;
use crate::settings::Settings;
use crate::table::{DELIMITERS, Fault, Row, Rows};
use crate::text::{Assertion, Fingerprint, MAX_WHOLE, Scan, decoded, too_large};

const NO_FILE: &str = "no such file";
const NO_VALUE: &str = "no such value";
/// How many rows of an answer a finding shows.
const SHOWN_ROWS: usize = 20;

/// What one look at a source found.
#[derive(Default)]
pub(crate) struct Reading {
    /// The first assertion that broke, or else all of them.
    pub expected: Vec<String>,
    pub found: String,
    pub broken: bool,
    pub fingerprint: Option<Fingerprint>,
    pub file_exists: bool,
    /// Whether its source is a file that is not there.
    pub lacks_file: bool,
    /// A mistake in the check, such as a column that does not exist. The replay may yet add that column, so it is an
    /// error only in the last reading.
    pub mistake: Option<String>,
    /// As in [`teachreplay_engine::finding::Finding`].
    pub ignore_to_hold: Vec<String>,
}

impl Reading {
    /// Notes one assertion, with what was found instead if it does not hold.
    pub fn assert(&mut self, expected: String, complaint: Option<String>) {
        if self.broken {
            return;
        }
        if let Some(found) = complaint {
            self.expected.clear();
            self.found = found;
            self.broken = true;
        }
        self.expected.push(expected);
    }

    /// That of a `changes` check, or of what is wrong with one.
    pub fn of_changes(judged: Result<Verdict, String>) -> Self {
        let mut reading = Self { file_exists: true, ..Self::default() };
        match judged {
            Ok(verdict) => {
                reading.assert(verdict.expected.clone(), (!verdict.holds()).then(|| verdict.found()));
                reading.saw(verdict.found());
                reading.ignore_to_hold = verdict.ignore_to_hold;
            }
            Err(why) => reading.note_mistake(why),
        }
        reading
    }

    fn saw(&mut self, found: String) {
        if !self.broken {
            self.found = found;
        }
    }

    fn note_mistake(&mut self, why: String) {
        self.broken = true;
        self.mistake = Some(why);
    }
}

/// What a check found before the replay.
#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    /// Whether it held already.
    pub held: bool,
    pub found: String,
    pub fingerprint: Option<Fingerprint>,
    pub file_exists: bool,
}

impl Baseline {
    pub fn of(reading: &Reading) -> Self {
        Self {
            held: !reading.broken,
            found: reading.mistake.as_ref().unwrap_or(&reading.found).clone(),
            fingerprint: reading.fingerprint,
            file_exists: reading.file_exists,
        }
    }
}

/// Which reading of a check this is.
#[derive(Clone, Copy)]
pub(crate) enum When {
    Before,
    /// With the fingerprint from before the replay.
    After(Option<Fingerprint>),
}

pub(crate) fn judge(
    check: &Check,
    fetched: Fetched,
    values: &Values,
    settings: &Settings,
    when: When,
) -> Result<Reading, Trouble> {
    let file_exists = matches!(fetched, Fetched::File(_) | Fetched::Database(_));
    let lacks_file = matches!(fetched, Fetched::NoFile);
    let mut judge = Judge { check, values, when, reading: Reading { file_exists, lacks_file, ..Reading::default() } };
    match (&check.source, fetched) {
        (Source::File(_), Fetched::File(file)) => judge.content(file, None)?,
        (Source::File(_), _) => judge.no_file(),
        (Source::Csv { cells, .. }, Fetched::File(file)) => judge.csv(cells, Some(file)),
        (Source::Csv { cells, .. }, _) => judge.csv(cells, None),
        (Source::Sqlite { query, rows, .. }, Fetched::Database(database)) => {
            let bound = query.for_sqlite(values, &settings.numbers);
            judge.query(query, rows.as_deref(), bound.and_then(|bound| database.query(&bound, check.compares())))?;
        }
        (Source::Server { dialect, query, rows, .. }, Fetched::Server(mut server)) => {
            let mut bound = query.for_server(*dialect, values, &settings.numbers);
            if let (Ok(bound), Some(rows)) = (&mut bound, rows) {
                bound.compared_rows = rows.len();
            }
            judge.query(query, rows.as_deref(), bound.and_then(|bound| server.query(&bound, check.compares())))?;
        }
        (Source::Sqlite { query, .. }, _) => judge.reading.assert(answers(query, values), Some(NO_FILE.into())),
        (Source::Command { exit, .. }, Fetched::Output(output)) => judge.output(*exit, output)?,
        (Source::Http { status, .. }, Fetched::Reply(reply)) => judge.reply(*status, reply)?,
        (Source::Http { status, .. }, Fetched::NoReply(why)) => {
            judge.reading.assert(answers_with_status(*status), Some(format!("no answer: {why}")));
        }
        (Source::Server { .. } | Source::Command { .. } | Source::Http { .. } | Source::Changes(_), _) => {
            unreachable!("a check is judged on its own source")
        }
    }
    Ok(judge.reading)
}

struct Judge<'a> {
    check: &'a Check,
    values: &'a Values,
    when: When,
    reading: Reading,
}

impl Judge<'_> {
    fn fingerprint_before(&self) -> Option<Fingerprint> {
        match self.when {
            When::Before => self.reading.fingerprint,
            When::After(before) => before,
        }
    }

    fn output(&mut self, exit: u8, output: Output) -> Result<(), Trouble> {
        let command = self.check.source.subject().render(self.values);
        if let Some(why) = Unfinished::of(&output, exit, &without_idle_fallbacks(&command)) {
            self.reading.note_mistake(format!("`{}` {why}\n{}", command.trim(), output.tail()).trim_end().into());
            return Ok(());
        }
        let complaint = || format!("it {}\n{}", output.ending(), output.tail()).trim_end().into();
        self.reading.assert(format!("exits with {exit}"), (output.exit != Some(i32::from(exit))).then(complaint));
        self.content(Cursor::new(output.stdout), None)
    }

    fn reply(&mut self, status: Option<u16>, reply: Reply) -> Result<(), Trouble> {
        let fits = match status {
            Some(status) => reply.status == status,
            None => (200..300).contains(&reply.status),
        };
        let found = match &reply.location {
            Some(location) if (300..400).contains(&reply.status) => {
                format!("status {}, a redirect to {location}, which is not followed", reply.status)
            }
            _ => format!("status {}", reply.status),
        };
        self.reading.assert(answers_with_status(status), (!fits).then_some(found));
        let charset = reply.charset.and_then(|label| Encoding::for_label(label.as_bytes()));
        self.content(Cursor::new(reply.body), charset.filter(|charset| *charset != UTF_8))
    }

    fn no_file(&mut self) {
        if self.check.json.is_some() {
            // Even a value that must not exist needs its file: a misspelt path must not pass.
            self.reading.assert("is JSON".into(), Some(NO_FILE.into()));
        } else {
            self.text(None, NO_FILE);
        }
    }

    /// Judges a file, the output of a command or a body, or the value in it that `json` points at.
    fn content(&mut self, content: impl Read, charset: Option<&'static Encoding>) -> Result<(), Trouble> {
        let Self { check, values, .. } = *self;
        let unusable = |error: io::Error| check.unusable(error);
        let Some(pointer) = &check.json else {
            self.text(Some(Scan::new(content, charset, &check.text, values).map_err(unusable)?), NO_FILE);
            return Ok(());
        };
        let mut bytes = Vec::new();
        if decoded(content, charset).take(MAX_WHOLE as u64 + 1).read_to_end(&mut bytes).map_err(unusable)? > MAX_WHOLE {
            return Err(unusable(too_large()));
        }
        let value = match serde_json::from_slice::<&RawValue>(&bytes) {
            Ok(root) => json_at(root, pointer, values),
            Err(error) => {
                let found = format!("{} ({error})", quoted(&String::from_utf8_lossy(&bytes)));
                self.reading.assert("is JSON".into(), Some(found));
                return Ok(());
            }
        };
        let scan = value.map(|value| Scan::new(value.as_bytes(), None, &check.text, values));
        self.text(scan.transpose().map_err(unusable)?, NO_VALUE);
        Ok(())
    }

    /// `absent` is what to say if there is no text.
    fn text(&mut self, scan: Option<Scan>, absent: &str) {
        let check = self.check;
        self.reading.fingerprint = scan.as_ref().map(|scan| scan.fingerprint);
        let before = self.fingerprint_before();
        let found = scan.as_ref().map_or_else(|| absent.into(), Scan::shown);
        let only_a_pointer = check.json.is_some() && check.text.is_empty();
        if let Some(exists) = check.exists.or(only_a_pointer.then_some(true)) {
            let expected = if exists { "exists" } else { "does not exist" };
            self.reading.assert(expected.into(), (scan.is_some() != exists).then(|| found.clone()));
        }
        for (at, assertion) in check.text.iter().enumerate() {
            let complaint = match (&scan, assertion) {
                (Some(scan), _) => scan.complaint(at, assertion, self.values, before),
                // A file that stays absent is unchanged. A pointer that never finds a value is more likely misspelt.
                (None, Assertion::Unchanged(true)) if before.is_none() && check.json.is_none() => None,
                (None, Assertion::Unchanged(false)) if before.is_some() => None,
                // Even `not_contains` needs its file: a misspelt path must not pass.
                (None, _) => Some(absent.into()),
            };
            self.reading.assert(assertion.describe(self.values), complaint);
        }
        let rules_out = check.text.iter().any(|assertion| matches!(assertion, Assertion::NotContains(_)));
        if let Some(kind) = scan.as_ref().filter(|_| rules_out && !self.reading.broken).and_then(Scan::packed_kind) {
            let fix =
                "check what a command makes of it, such as `unzip -p`, `gzip -dc` or `pdftotext`; or use `sqlite`";
            self.reading.note_mistake(format!("`not_contains` cannot see all the text of a .{kind} file\n{fix}"));
        }
        self.reading.saw(found);
    }

    fn query(
        &mut self,
        query: &Query,
        rows: Option<&[Vec<Template>]>,
        answer: Result<Answer, QueryError>,
    ) -> Result<(), Trouble> {
        let answers = answers(query, self.values);
        match answer {
            Ok(answer) => self.answer(&answers, rows, &answer),
            Err(QueryError::NoTable(why)) => self.reading.assert(answers, Some(why)),
            Err(QueryError::Refused(why)) => self.reading.note_mistake(why),
            Err(QueryError::Other(why)) => return Err(self.check.unusable(why)),
        }
        Ok(())
    }

    fn answer(&mut self, answers: &str, rows: Option<&[Vec<Template>]>, answer: &Answer) {
        let shown: Vec<Vec<&str>> =
            answer.rows.iter().take(SHOWN_ROWS).map(|row| row.iter().map(Cell::text).collect()).collect();
        let mut found = serde_json::json!(shown).to_string();
        if answer.count > SHOWN_ROWS {
            found.push_str(" and more");
        }
        if let Some(rows) = rows {
            let rows: Vec<Vec<String>> =
                rows.iter().map(|row| row.iter().map(|cell| cell.render(self.values)).collect()).collect();
            let complaint = (!answer.has_rows(&rows)).then(|| found.clone());
            self.reading.assert(format!("{answers} with {}", serde_json::json!(rows)), complaint);
        }
        if let Some(count) = self.check.count {
            let complaint = (answer.count != count).then(|| format!("{}: {found}", in_rows(answer.count)));
            self.reading.assert(format!("{answers} with {}", in_rows(count)), complaint);
        }
        self.reading.fingerprint = answer.fingerprint;
        let same = self.fingerprint_before() == answer.fingerprint;
        for assertion in &self.check.text {
            let holds = matches!(assertion, Assertion::Unchanged(unchanged) if *unchanged == same);
            let expected = format!("{answers} with a result that {}", assertion.describe(self.values));
            self.reading.assert(expected, (!holds).then(|| found.clone()));
        }
        self.reading.saw(found);
    }

    fn csv(&mut self, cells: &[(String, Template)], file: Option<Box<dyn Read>>) {
        let wanted: Vec<WantedCell<'_>> =
            cells.iter().map(|(column, value)| WantedCell { column, value: value.render(self.values) }).collect();
        let mut expected = format!("has {}", self.check.count.map_or_else(|| "a row".into(), in_rows));
        if !wanted.is_empty() {
            let with: Vec<String> =
                wanted.iter().map(|cell| format!("{} = {}", cell.column, quoted(&cell.value))).collect();
            expected.push_str(&format!(" with {}", with.join(", ")));
        }
        let Some(file) = file else { return self.reading.assert(expected, Some(NO_FILE.into())) };
        match count_rows(file, &wanted) {
            Ok(Tally { matching, description }) => {
                let holds = self.check.count.map_or(matching > 0, |count| count == matching);
                self.reading.assert(expected, (!holds).then(|| description.clone()));
                self.reading.saw(description);
            }
            Err(CsvError::NoColumn { name, header }) => {
                self.reading.note_mistake(format!("no column `{name}` among {}", header.cells.join(", ")));
            }
            Err(CsvError::Unreadable(Fault { line, message })) => {
                self.reading.assert(expected, Some(format!("line {line}: {message}")));
            }
        }
    }
}

fn answers(query: &Query, values: &Values) -> String {
    format!("answers `{}`", tidy(&query.sql.render(values)))
}

fn answers_with_status(status: Option<u16>) -> String {
    match status {
        Some(status) => format!("answers {status}"),
        None => "answers 2xx".into(),
    }
}

fn in_rows(count: usize) -> String {
    if count == 1 { "1 row".into() } else { format!("{count} rows") }
}

struct WantedCell<'a> {
    column: &'a str,
    value: String,
}

struct Tally {
    /// How many rows have the wanted cells.
    matching: usize,
    /// What to say of the file.
    description: String,
}

enum CsvError {
    NoColumn { name: String, header: Row },
    Unreadable(Fault),
}

fn count_rows(file: Box<dyn Read>, wanted: &[WantedCell<'_>]) -> Result<Tally, CsvError> {
    let names: Vec<&str> = wanted.iter().map(|cell| cell.column).collect();
    let rows = Rows::open(file, &names, &DELIMITERS).map_err(CsvError::Unreadable)?;
    let mut positions = Vec::new();
    for name in names {
        match rows.column(name).map_err(CsvError::Unreadable)? {
            Some(at) => positions.push(at),
            None => return Err(CsvError::NoColumn { name: name.into(), header: rows.header }),
        }
    }
    let mut all = 0;
    let mut matching = 0;
    let mut most_alike = 0;
    let mut closest = None;
    for row in rows {
        let row = row.map_err(CsvError::Unreadable)?;
        let alike = wanted.iter().zip(&positions).filter(|(cell, at)| row.cells[**at] == cell.value).count();
        all += 1;
        if alike == wanted.len() {
            matching += 1;
        }
        if alike >= most_alike {
            most_alike = alike;
            closest = Some(row);
        }
    }
    let mut description = format!("{matching} of {}", in_rows(all));
    if let Some(row) = closest.filter(|_| matching == 0) {
        let cells =
            wanted.iter().zip(&positions).map(|(cell, at)| format!("{} = {}", cell.column, quoted(&row.cells[*at])));
        let cells = cells.collect::<Vec<_>>().join(", ");
        description.push_str(&format!("; the closest, on line {}, has {cells}", row.line));
    }
    Ok(Tally { matching, description })
}
