use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::time::Duration;

use serde_json::value::RawValue;
use teachreplay_engine::finding::Finding;
use teachreplay_engine::names::quoted;
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Machine, Template, Trouble, Values};

use crate::check::{Assertion, Check, Parameter, Source};
use crate::json::json_at;
use crate::sqlite::{Cell, Database};
use crate::table::{Fault, Rows};
use crate::text::{Fingerprint, MAX_WHOLE, Scan, decoded, too_large};

/// The longest pause between two reads of a check with `within`.
const MAX_PAUSE: Duration = Duration::from_millis(100);

/// Evaluates checks on a machine.
pub struct Reader<'a> {
    /// Where the truth is.
    pub machine: &'a mut dyn Machine,
    /// The case's values.
    pub values: &'a Values,
    /// What a relative `http` is relative to, as the machine reaches it.
    pub app_url: Option<&'a str>,
    /// For each command, query and request.
    pub timeout: Duration,
}

/// What a check found before the replay.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// Whether it held already.
    pub held: bool,
    fingerprint: Option<Fingerprint>,
}

/// What was expected and what was found, for each assertion that was judged.
#[derive(Default)]
struct Reading {
    expected: Vec<String>,
    found: String,
    broken: bool,
    fingerprint: Option<Fingerprint>,
}

impl Reading {
    /// Notes one assertion. The first that breaks is the one that the finding tells of.
    fn assert(&mut self, expected: String, complaint: Option<String>) {
        match complaint {
            _ if self.broken => {}
            Some(found) => (self.expected, self.found, self.broken) = (vec![expected], found, true),
            None => self.expected.push(expected),
        }
    }

    fn saw(&mut self, found: String) {
        if !self.broken {
            self.found = found;
        }
    }
}

/// Which read of a check this is.
#[derive(Clone, Copy)]
enum When {
    Before,
    After(Option<Fingerprint>),
}

impl When {
    /// The fingerprint ahead of the replay, given the one that was just read.
    fn before(self, now: Option<Fingerprint>) -> Option<Fingerprint> {
        match self {
            Self::Before => now,
            Self::After(before) => before,
        }
    }
}

impl Reader<'_> {
    /// Evaluates a check ahead of the replay. Gives `None` for one that needs a value that is not read yet.
    pub fn before(&mut self, check: &Check) -> Result<Option<Baseline>, Trouble> {
        if self.lacks(check).is_some() {
            return Ok(None);
        }
        let reading = self.read(check, When::Before)?;
        Ok(Some(Baseline { held: !reading.broken, fingerprint: reading.fingerprint }))
    }

    /// Evaluates a case's checks after the replay. Those that wait for something to happen are read first, so that
    /// the others see what came with it.
    pub fn after_all(&mut self, checks: &[Check], before: &[Option<Baseline>]) -> Result<Vec<Finding>, Trouble> {
        let mut order: Vec<usize> = (0..checks.len()).collect();
        order.sort_by_key(|&at| (checks[at].within.is_none(), checks[at].is_negative()));
        let findings = order.into_iter().map(|at| Ok((at, self.after(&checks[at], before[at].as_ref())?)));
        Ok(findings.collect::<Result<BTreeMap<_, _>, Trouble>>()?.into_values().collect())
    }

    /// Evaluates a check after the replay. With `within`, what should happen is waited for, and what should not is
    /// watched all that time.
    pub fn after(&mut self, check: &Check, before: Option<&Baseline>) -> Result<Finding, Trouble> {
        let when = When::After(before.and_then(|before| before.fingerprint));
        let deadline = self.machine.now() + check.within.unwrap_or_default();
        let held_before = before.is_some_and(|before| before.held);
        let mut pause = Duration::from_millis(5);
        let reading = loop {
            if let Some(name) = self.lacks(check) {
                let expected = vec![format!("has a value for {{{{{name}}}}}")];
                break Reading { expected, found: "the replay never read it".into(), broken: true, fingerprint: None };
            }
            let left = deadline.saturating_sub(self.machine.now());
            let reading = self.read(check, when)?;
            // What held all along says that nothing happened, however it is worded.
            let decided = if reading.broken { held_before } else { !held_before && !check.is_negative() };
            if decided || left.is_zero() {
                break reading;
            }
            self.machine.pause(pause.min(left))?;
            pause = (pause * 2).min(MAX_PAUSE);
        };
        Ok(Finding {
            source: self.describe(check),
            held: !reading.broken,
            expected: reading.expected.join(", and "),
            found: reading.found,
            place: None,
        })
    }

    fn lacks<'c>(&self, check: &'c Check) -> Option<&'c str> {
        check.templates().into_iter().flat_map(Template::names).find(|name| !self.values.contains_key(*name))
    }

    fn describe(&self, check: &Check) -> String {
        let source = match &check.source {
            Source::File(file) | Source::Csv { file, .. } | Source::Sqlite { file, .. } => file.render(self.values),
            Source::Command { command, .. } => format!("`{}`", command.render(self.values).trim()),
            Source::Http { url, .. } => url.render_url(self.values),
        };
        check.json.iter().fold(source, |source, pointer| format!("{source} at {}", pointer.render(self.values)))
    }

    fn read(&mut self, check: &Check, when: When) -> Result<Reading, Trouble> {
        let mut reading = Reading::default();
        let values = self.values;
        let unusable = |why: String| Trouble::Failed(format!("the truth check at {}: {why}", check.span.place()));
        let content: Option<Box<dyn Read>> = match &check.source {
            Source::File(file) => self.machine.open(&file.render(values))?,
            Source::Csv { file, cells } => {
                csv(&mut reading, self.machine.open(&file.render(values))?, cells, check.count, values);
                return Ok(reading);
            }
            Source::Sqlite { file, query, params, rows } => {
                self.sqlite(&mut reading, check, (file, query, params), rows.as_deref(), when)?;
                return Ok(reading);
            }
            Source::Command { command, exit } => {
                let command = Command::render(command, values).map_err(|error| unusable(error.message))?;
                let output = self.machine.run(&command, self.timeout)?;
                if output.exit.is_none() || (output.truncated && !check.text.is_empty()) {
                    let why = if output.exit.is_none() { output.ending() } else { "printed more than is kept".into() };
                    return Err(unusable(format!("`{}` {why}", command.shown)));
                }
                let complaint = (output.exit != Some(i32::from(*exit)))
                    .then(|| format!("it {}\n{}", output.ending(), output.tail()));
                reading.assert(format!("exits with {exit}"), complaint.map(|text| text.trim_end().into()));
                Some(Box::new(Cursor::new(output.stdout)))
            }
            Source::Http { url, headers, status } => {
                let url = resolve_url(self.app_url, &url.render_url(values)).map_err(unusable)?;
                let headers: Vec<_> =
                    headers.iter().map(|(name, value)| (name.clone(), value.render(values))).collect();
                let expected = status.map_or_else(|| "answers below 400".into(), |status| format!("answers {status}"));
                match self.machine.get(&url, &headers, self.timeout)? {
                    Ok(response) => {
                        let fits = status.map_or(response.status < 400, |status| status == response.status);
                        reading.assert(expected, (!fits).then(|| format!("status {}", response.status)));
                        Some(Box::new(Cursor::new(response.body)))
                    }
                    Err(why) => {
                        reading.assert(expected, Some(format!("no answer: {why}")));
                        return Ok(reading);
                    }
                }
            }
        };
        text(&mut reading, check, content, values, when).map_err(|error| unusable(error.to_string()))?;
        Ok(reading)
    }

    fn sqlite(
        &mut self,
        reading: &mut Reading,
        check: &Check,
        (file, query, params): (&Template, &Template, &[Parameter]),
        rows: Option<&[Vec<Template>]>,
        when: When,
    ) -> Result<(), Trouble> {
        let values = self.values;
        let asked = format!("`{}`", teachreplay_engine::names::tidy(&query.render(values)));
        let answer = match Database::open(self.machine, &file.render(values), self.timeout)? {
            Some(database) => database.query(query, params, values, check.compares()),
            None => Err("no such file".into()),
        };
        let answer = match answer {
            Ok(answer) => answer,
            // Ahead of the replay, the file or the table may well not be there yet.
            Err(why) if why.starts_with("no such file") || why.starts_with("no such table") => {
                reading.assert(format!("answers {asked}"), Some(why));
                return Ok(());
            }
            Err(why) => return Err(Trouble::Failed(format!("the truth check at {}: {why}", check.span.place()))),
        };
        let texts: Vec<Vec<&str>> =
            answer.rows.iter().take(20).map(|row| row.iter().map(Cell::text).collect()).collect();
        let found = format!("{}{}", serde_json::json!(texts), if answer.count > 20 { " and more" } else { "" });
        if let Some(rows) = rows {
            let rows: Vec<Vec<String>> =
                rows.iter().map(|row| row.iter().map(|it| it.render(values)).collect()).collect();
            let same_row = |(row, cells): (&Vec<String>, &Vec<Cell>)| {
                row.len() == cells.len() && cells.iter().zip(row).all(|(cell, expected)| cell.is(expected))
            };
            let same = rows.len() == answer.count
                && rows.len() == answer.rows.len()
                && rows.iter().zip(&answer.rows).all(same_row);
            reading.assert(format!("answers {asked} with {}", serde_json::json!(rows)), (!same).then(|| found.clone()));
        }
        if let Some(count) = check.count {
            let complaint = (answer.count != count).then(|| format!("{}: {found}", in_rows(answer.count)));
            reading.assert(format!("answers {asked} with {}", in_rows(count)), complaint);
        }
        reading.fingerprint = answer.fingerprint;
        let same = when.before(reading.fingerprint) == reading.fingerprint;
        for assertion in &check.text {
            let holds = matches!(assertion, Assertion::Unchanged(unchanged) if *unchanged == same);
            reading.assert(assertion.describe(values), (!holds).then(|| found.clone()));
        }
        reading.saw(found);
        Ok(())
    }
}

fn text(
    reading: &mut Reading,
    check: &Check,
    mut content: Option<Box<dyn Read>>,
    values: &Values,
    when: When,
) -> std::io::Result<()> {
    let mut absent = "no such file";
    if let (Some(pointer), Some(whole)) = (&check.json, &mut content) {
        let mut bytes = Vec::new();
        if decoded(whole).take(MAX_WHOLE as u64 + 1).read_to_end(&mut bytes)? > MAX_WHOLE {
            return Err(too_large());
        }
        absent = "no such value";
        content = match serde_json::from_slice::<&RawValue>(&bytes) {
            Ok(root) => json_at(root, pointer, values).map(|value| Box::new(Cursor::new(value)) as _),
            Err(error) => {
                reading
                    .assert("is JSON".into(), Some(format!("{} ({error})", quoted(&String::from_utf8_lossy(&bytes)))));
                return Ok(());
            }
        };
    }
    let scan = content.map(|content| Scan::new(content, &check.text, values)).transpose()?;
    reading.fingerprint = scan.as_ref().map(|scan| scan.fingerprint);
    let before = when.before(reading.fingerprint);
    let found = scan.as_ref().map_or_else(|| absent.into(), Scan::shown);
    if let Some(exists) = check.exists.or_else(|| (check.json.is_some() && check.text.is_empty()).then_some(true)) {
        let expected = if exists { "exists" } else { "does not exist" };
        reading.assert(expected.into(), (scan.is_some() != exists).then(|| found.clone()));
    }
    for (at, assertion) in check.text.iter().enumerate() {
        let complaint = match (&scan, assertion) {
            (Some(scan), _) => scan.complaint(at, assertion, values, before),
            (None, Assertion::Unchanged(unchanged)) if before.is_none() == *unchanged => None,
            // Even `not_contains` needs its file: a misspelt path must not pass.
            (None, _) => Some(absent.into()),
        };
        reading.assert(assertion.describe(values), complaint);
    }
    reading.saw(found);
    Ok(())
}

fn in_rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

fn csv(
    reading: &mut Reading,
    file: Option<Box<dyn Read>>,
    cells: &[(String, Template)],
    count: Option<usize>,
    values: &Values,
) {
    let wanted: Vec<(&str, String)> = cells.iter().map(|(name, value)| (name.as_str(), value.render(values))).collect();
    let with: Vec<String> = wanted.iter().map(|(name, value)| format!("{name} = {}", quoted(value))).collect();
    let rows = count.map_or_else(|| "a row".into(), in_rows);
    let expected = if with.is_empty() { format!("has {rows}") } else { format!("has {rows} with {}", with.join(", ")) };
    let counted =
        file.map(|file| count_rows(file, &wanted).map_err(|fault| format!("line {}: {}", fault.line, fault.message)));
    match counted.unwrap_or_else(|| Err("no such file".into())) {
        Ok((matching, found)) => {
            reading.assert(expected, (!count.map_or(matching > 0, |count| count == matching)).then(|| found.clone()));
            reading.saw(found);
        }
        Err(why) => reading.assert(expected, Some(why)),
    }
}

/// How many rows have the wanted cells, and what to say of the file.
fn count_rows(file: Box<dyn Read>, wanted: &[(&str, String)]) -> Result<(usize, String), Fault> {
    let rows = Rows::open(file, &wanted.iter().map(|(name, _)| *name).collect::<Vec<_>>())?;
    let mut columns = Vec::new();
    for (name, value) in wanted {
        let message = || format!("no column `{name}` among {}", rows.header.cells.join(", "));
        columns.push((rows.column(name)?.ok_or_else(|| Fault { line: rows.header.line, message: message() })?, value));
    }
    let (mut matching, mut all, mut closest) = (0, 0, None);
    for row in rows {
        let row = row?;
        let same = columns.iter().filter(|(at, value)| row.cells[*at] == **value).count();
        all += 1;
        matching += usize::from(same == columns.len());
        if closest.as_ref().is_none_or(|(most, _)| same >= *most) {
            closest = Some((same, row));
        }
    }
    let closest = closest.filter(|_| matching == 0).map(|(_, row)| {
        let cells =
            wanted.iter().zip(&columns).map(|((name, _), (at, _))| format!("{name} = {}", quoted(&row.cells[*at])));
        format!("; the closest, on line {}, has {}", row.line, cells.collect::<Vec<_>>().join(", "))
    });
    Ok((matching, format!("{matching} of {}{}", in_rows(all), closest.unwrap_or_default())))
}
