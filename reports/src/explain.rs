//! What went wrong, where and why, in one shape for a bad file and for a red case.
//!
//! The text carries styles. A stream that shows none, and every file, takes them out again.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::Cause;
use teachreplay_engine::shell::quote;
use teachreplay_engine::source::Place;
use unicode_width::UnicodeWidthStr;

use crate::text::{one_line, printable};
use crate::{CaseResult, Replay, Truth, Verdict};

pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::Blue.on_default();
/// The most characters that are shown of a line before the place in it.
const LEAD: usize = 100;

/// An explanation that is being written.
struct Block {
    text: String,
    gutter: usize,
}

impl Block {
    fn new(label: &str, title: &str, place: Option<&Place>) -> Self {
        let gutter = place.map_or(2, |place| place.line.to_string().len().max(2));
        Self { text: format!("{RED}{label}{RED:#} {title}\n"), gutter }
    }

    fn point(&mut self, place: &Place, label: &str) {
        let chars: Vec<char> = place.text.chars().collect();
        let start = place.column.saturating_sub(1).min(chars.len());
        let end = (start + place.length).min(chars.len());
        let part = |range: std::ops::Range<usize>| one_line(&chars[range].iter().collect::<String>());
        let before = format!("{}{}", if start > LEAD { "…" } else { "" }, part(start.saturating_sub(LEAD)..start));
        let (marked, after) = (part(start..end), part(end..chars.len()));
        let (pad, line) = (" ".repeat(self.gutter), format!("{:>1$}", place.line, self.gutter));
        let (indent, carets) = (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
        let under = format!("{carets} {}", one_line(label));
        let _ = writeln!(self.text, "{FRAME}{pad}┌─{FRAME:#} {}", one_line(&place.to_string()));
        let _ = writeln!(self.text, "{FRAME}{line}│{FRAME:#} {before}{marked}{after}");
        let _ = writeln!(self.text, "{FRAME}{pad}│{FRAME:#} {indent}{RED}{}{RED:#}", under.trim_end());
    }

    fn note(&mut self, label: &str, text: &str) {
        let (pad, label) = (" ".repeat(self.gutter), format!("{:<9}", format!("{label}: ")));
        let text = printable(text).trim_end().replace('\n', &format!("\n{pad}  {}", " ".repeat(label.len())));
        let _ = writeln!(self.text, "{FRAME}{pad}={FRAME:#} {BOLD}{label}{BOLD:#}{text}");
    }
}

/// A bad file or argument.
pub fn diagnostic(error: &Diagnostic) -> String {
    let mut block = Block::new("error:", &printable(&error.message), error.place.as_deref());
    error.place.iter().for_each(|place| block.point(place, ""));
    error.help.iter().for_each(|help| block.note("help", help));
    block.text
}

/// Why a case is red, in a few words.
pub fn headline(case: &CaseResult) -> String {
    let message = case.message.as_deref().and_then(|message| message.lines().next());
    one_line(&match (&case.failure, message) {
        (Some(failure), _) if case.verdict == Verdict::Failed && case.expected == "success" && case.drift.is_none() => {
            failure.headline()
        }
        (_, Some(message)) => message.into(),
        (failure, None) => failure.as_ref().map(|failure| failure.headline()).unwrap_or_default(),
    })
}

/// The place in a file that a red case is best understood from.
pub fn place(case: &CaseResult) -> Option<&Place> {
    let check = case
        .checks
        .iter()
        .find(|check| !check.held || case.truth == Truth::Vacuous)
        .and_then(|check| check.place.as_deref());
    case.failure.as_ref().filter(|_| case.mismatch.is_none()).and_then(|failure| failure.place.as_ref()).or(check)
}

fn finding(check: &Finding) -> String {
    match check.held {
        true => format!("{} {}", check.source, check.expected),
        false if check.found == "no such file" => format!("{} was not written", check.source),
        false => format!("{}\nexpected: {}\nfound:    {}", check.source, check.expected, check.found),
    }
}

/// A red case.
pub fn red_case(case: &CaseResult) -> String {
    let label = if case.verdict == Verdict::Error { "ERROR" } else { "FAIL" };
    let mut block =
        Block::new(label, &format!("{BOLD}{}{BOLD:#}   {}", one_line(&case.id), headline(case)), place(case));
    let failure = case.failure.as_ref().filter(|_| case.mismatch.is_none());
    match (place(case), failure) {
        (Some(place), Some(failure)) => block.point(place, &failure.message),
        (Some(place), None) if case.truth == Truth::Vacuous => block.point(place, "this held before the replay"),
        (Some(place), None) => block.point(place, "this does not hold"),
        (None, _) => failure.iter().for_each(|failure| block.note("why", &failure.message)),
    }
    if let Some((_, rest)) = case.message.as_deref().and_then(|message| message.split_once('\n')) {
        block.note("note", rest);
    }
    if let Some(failure) = failure.filter(|failure| !failure.candidates.is_empty()) {
        let candidates: Vec<String> = failure.candidates.iter().map(ToString::to_string).collect();
        block.note(if failure.cause == Cause::TargetAmbiguous { "matches" } else { "nearest" }, &candidates.join(", "));
    }
    case.steps
        .last()
        .filter(|_| case.replay != Replay::Succeeded)
        .and_then(|step| step.output.as_ref())
        .inspect(|output| block.note("output", output));
    for (number, step) in (1..).zip(&case.steps) {
        step.drift.iter().for_each(|drift| block.note("drift", &format!("step {number}: {drift}")));
        step.recovered.iter().for_each(|target| block.note("recovered", &format!("step {number} ran on {target}")));
    }
    let telling = case.checks.iter().filter(|check| !check.held || case.truth != Truth::Broken);
    let mut findings: Vec<String> = telling.map(finding).collect();
    findings.dedup();
    findings.iter().for_each(|finding| block.note("truth", finding));
    if let Some(evidence) = &case.evidence {
        evidence.console.iter().take(3).for_each(|line| block.note("console", line.lines().next().unwrap_or_default()));
        evidence.failed_requests.iter().take(3).for_each(|line| block.note("request", line));
        evidence.known_issues.iter().for_each(|issue| block.note("known", issue));
        evidence.folder.iter().for_each(|folder| block.note("evidence", &format!("{folder}/")));
        let repairable = [Cause::TargetMissing, Cause::TargetAmbiguous, Cause::TargetBlocked];
        let is_repairable = failure.is_some_and(|failure| repairable.contains(&failure.cause))
            && case.expected == "success"
            && case.drift.is_none();
        match options_for_evolve(&evidence.rerun).filter(|_| is_repairable) {
            Some(options) => block.note("next", &format!("teachreplay evolve {}{options}", quote(&case.suite))),
            None => block.note("rerun", &evidence.rerun),
        }
    }
    block.text
}

/// The options that follow `--exact ID` in a `teachreplay run` command, each with a space before it.
/// A command without that, such as `teachreplay replay`, has no suite that could be evolved.
fn options_for_evolve(rerun: &str) -> Option<String> {
    let words = shlex::split(rerun)?;
    let exact = words.iter().position(|word| word == "--exact")?;
    let written = |word: &String| match word.split_once('=') {
        Some((name, value)) => format!(" {}={}", quote(name), quote(value)),
        None => format!(" {}", quote(word)),
    };
    Some(words.iter().skip(exact + 2).map(written).collect())
}

/// The steps of a case, one a line.
pub fn steps(case: &CaseResult) -> String {
    let line = |(number, step): (usize, &teachreplay_engine::replay::StepRecord)| {
        let status = format!("{:?}", step.status).to_lowercase();
        let mut line =
            one_line(&format!("{number:>2}. {} {} ... {status} ({} ms)", step.action, step.subject, step.duration_ms));
        let notes = [("drift", &step.drift), ("recovered on", &step.recovered), ("output", &step.output)];
        for (label, note) in notes.iter().filter_map(|(label, note)| Some((label, note.as_ref()?))) {
            line.push_str(&format!("\n    {label}: {}", printable(note).replace('\n', "\n    ")));
        }
        line + "\n"
    };
    (1..).zip(&case.steps).map(line).collect()
}

/// `styled` as a file should hold it.
pub fn plain(styled: &str) -> String {
    printable(styled)
}
