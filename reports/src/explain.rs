//! What went wrong, where and why, in one shape for a bad file and for a red case.
//!
//! The text carries styles. A stream that shows none, and every file, takes them out again.

mod block;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::finding::{Finding, Remark};
use teachreplay_engine::replay::{Cause, Failure, StepRecord, StubUse};
use teachreplay_engine::shell::quote;
use teachreplay_engine::source::Place;

use crate::text::{counted, one_line, printable};
use crate::{CaseResult, Evidence, Replay, Truth, Verdict};
use block::{Block, Length};

pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
/// The most characters in the list of the cases that are red for the same reason as one.
const MAX_LIST: usize = 200;
/// The most console errors, and the most failed requests, that are shown of a case.
const MAX_LOG_LINES: usize = 3;
/// The causes for which `evolve` is suggested.
const REPAIRABLE: [Cause; 3] = [Cause::TargetMissing, Cause::TargetAmbiguous, Cause::TargetBlocked];

/// A bad file or argument.
pub fn diagnostic(error: &Diagnostic) -> String {
    let mut block = Block::new(error.place.as_deref(), Length::Whole);
    block.title("error:", &printable(&error.message), "");
    if let Some(place) = &error.place {
        block.point(place, "");
    }
    if let Some(help) = &error.help {
        block.note("help", help);
    }
    block.text
}

/// Whether the case is one of a suite's own, and was expected to succeed.
fn should_succeed(case: &CaseResult) -> bool {
    case.should_succeed() && case.drift.is_none()
}

/// Why a case is red, in a few words.
pub fn headline(case: &CaseResult) -> String {
    let failure_says_all = case.failure.is_some() && case.verdict == Verdict::Failed && should_succeed(case);
    if !failure_says_all && let Some(first_line) = case.message.as_deref().and_then(|message| message.lines().next()) {
        return one_line(first_line);
    }
    match &case.failure {
        Some(failure) => one_line(&failure.headline()),
        None => String::new(),
    }
}

/// The replay's failure, unless that was expected and the case is red for what the machine says.
fn failure_to_blame(case: &CaseResult) -> Option<&Failure> {
    if case.mismatch.is_some() { None } else { case.failure.as_ref() }
}

/// What a list of cases says beside one: why it is red, or else its [`remarks`].
pub(crate) fn in_brief(case: &CaseResult) -> String {
    if case.is_red() { headline(case) } else { remarks(case).join("; ") }
}

/// What there is to say of a case that is not red.
pub(crate) fn remarks(case: &CaseResult) -> Vec<String> {
    let mut remarks = Vec::new();
    remarks.extend(case.outcome.map(|outcome| outcome.to_string()));
    if case.has_missed_drift {
        remarks.push("it never met the drift".into());
    }
    if case.flaky {
        remarks.push(format!("flaky: passed on attempt {}", case.attempts));
    }
    if case.recovered() {
        remarks.push("recovered".into());
    }
    if let Some(drift) = case.steps.iter().find_map(|step| step.drift.as_deref()) {
        remarks.push(format!("drift: {}", one_line(drift)));
    }
    remarks.extend(surroundings(case).into_iter().map(|(label, what)| format!("{label}: {}", one_line(&what))));
    if case.is_unchecked() {
        remarks.push(case.unchecked.as_ref().map_or_else(|| "unchecked".into(), |why| format!("unchecked: {why}")));
    }
    if case.verdict == Verdict::Skipped
        && let Some(reason) = &case.message
    {
        remarks.push(reason.clone());
    }
    remarks
}

/// What has gone on around the steps of a case, each with a label: what was dismissed, stubbed and thrown.
pub(crate) fn surroundings(case: &CaseResult) -> Vec<(&'static str, String)> {
    let mut dismissed: Vec<&str> = case.steps.iter().flat_map(|step| &step.dismissed).map(String::as_str).collect();
    dismissed.sort_unstable();
    dismissed.dedup();
    let in_words = |stub: &StubUse| match stub.writes {
        0 => stub.request.clone(),
        writes => format!("{} ({} not stored)", stub.request, counted(writes, "write")),
    };
    let stubbed: Vec<String> = case.stubs.iter().map(in_words).collect();
    let mut errors: Vec<String> = case.page_errors.iter().take(1).cloned().collect();
    if case.page_errors.len() > 1 {
        errors.push(format!("and {} more", case.page_errors.len() - 1));
    }
    let all = [("dismissed", dismissed.join(", ")), ("stubbed", stubbed.join(", ")), ("page error", errors.join(", "))];
    all.into_iter().filter(|(_, what)| !what.is_empty()).collect()
}

/// The place in a file that a red case is best understood from.
pub fn place(case: &CaseResult) -> Option<&Place> {
    if let Some(failure) = failure_to_blame(case)
        && let Some(place) = &failure.place
    {
        return Some(place);
    }
    let check = case.checks.iter().find(|check| !check.held || case.truth == Truth::Vacuous)?;
    check.place.as_deref()
}

/// A red case.
pub fn red_case(case: &CaseResult) -> String {
    let mut block = findings_of(case, Length::Whole);
    add_ways_on(&mut block, case);
    block.text
}

/// A red case on one screen, with the `others` that are red for the same reason.
pub(crate) fn red_case_on_screen(case: &CaseResult, others: &[&CaseResult]) -> String {
    // What generated drift proposes is there to be copied whole.
    let mut block = findings_of(case, if case.drift.is_some() { Length::Whole } else { Length::OneScreen });
    block.length = Length::Whole;
    if !others.is_empty() {
        block.note("same", &list_of(others, case));
    }
    if block.was_cut {
        let has_folder = case.evidence.as_ref().is_some_and(|evidence| evidence.folder.is_some());
        block.note("more", if has_folder { "in failure.txt of the evidence" } else { "in the run's report.json" });
    }
    add_ways_on(&mut block, case);
    block.text
}

/// As in `3 more cases: 2, 3, 7`, for further rows of the table that has `first`. Other cases go by their whole ids.
fn list_of(others: &[&CaseResult], first: &CaseResult) -> String {
    let siblings = first.id.rsplit_once("::").map(|(parent, _)| format!("{parent}::")).unwrap_or_default();
    let mut list = format!("{}:", counted(others.len(), "more case"));
    for other in others {
        if list.chars().count() > MAX_LIST {
            return list + " …";
        }
        let _ = write!(list, " {},", one_line(other.id.strip_prefix(&siblings).unwrap_or(&other.id)));
    }
    list.trim_end_matches(',').into()
}

/// What went wrong, where and why.
fn findings_of(case: &CaseResult, length: Length) -> Block {
    let label = if case.verdict == Verdict::Error { "ERROR" } else { "FAIL" };
    let mut block = Block::new(place(case), length);
    block.title(label, &format!("{BOLD}{}{BOLD:#}   ", one_line(&case.id)), &headline(case));
    add_cause(&mut block, case);
    if !said(case).is_empty() {
        block.note("page", &said(case).join("\n"));
    }
    add_steps(&mut block, case);
    add_truth(&mut block, case);
    if !case.difference.is_empty() {
        block.note("changed", &case.difference.join("\n"));
    }
    for (label, what) in surroundings(case) {
        block.note(label, &what);
    }
    if let Some(evidence) = &case.evidence {
        add_evidence(&mut block, evidence, case.page_errors.first().map(String::as_str));
    }
    block
}

/// What the page said as the case failed, a line for each message.
pub(crate) fn said(case: &CaseResult) -> Vec<String> {
    case.evidence.iter().flat_map(|evidence| &evidence.said).map(ToString::to_string).collect()
}

fn add_ways_on(block: &mut Block, case: &CaseResult) {
    let Some(evidence) = &case.evidence else { return };
    if let Some(folder) = &evidence.folder {
        block.note("evidence", &format!("{folder}/"));
    }
    if let Some(command) = evidence.debug.as_ref().filter(|_| case.drift.is_none()) {
        block.note("debug", command);
    }
    if !evidence.rerun.is_empty() {
        add_next_command(block, case, &evidence.rerun);
    }
}

fn add_cause(block: &mut Block, case: &CaseResult) {
    let failure = failure_to_blame(case);
    match (place(case), failure) {
        (Some(place), Some(failure)) => block.point(place, &failure.message),
        (Some(place), None) if case.truth == Truth::Vacuous => block.point(place, "this held before the replay"),
        (Some(place), None) => block.point(place, "this does not hold"),
        (None, Some(failure)) => block.note("why", &failure.message),
        (None, None) => {}
    }
    if let Some(message) = &case.message
        && let Some((_headline, rest)) = message.split_once('\n')
    {
        block.note("note", rest);
    }
    if let Some(failure) = failure
        && !failure.candidates.is_empty()
    {
        let label = if failure.cause == Cause::TargetAmbiguous { "matches" } else { "nearest" };
        let candidates: Vec<String> = failure.candidates.iter().map(ToString::to_string).collect();
        block.note(label, &candidates.join(", "));
    }
}

fn add_steps(block: &mut Block, case: &CaseResult) {
    if (case.replay != Replay::Succeeded || case.agent.is_some())
        && let Some(last) = case.steps.last()
        && let Some(output) = &last.output
    {
        block.note("output", output);
    }
    let mut told = Vec::new();
    for (index, step) in case.steps.iter().enumerate() {
        let number = step.number_at(index);
        // Each round would say the same.
        if (step.drift.is_none() && step.recovered.is_none()) || told.contains(&number) {
            continue;
        }
        told.push(number.clone());
        if let Some(drift) = &step.drift {
            block.note("drift", &format!("step {number}: {drift}"));
        }
        if let Some(target) = &step.recovered {
            block.note("recovered", &format!("step {number} ran on {target}"));
        }
    }
}

/// Where some checks are broken, those that held are left out.
fn add_truth(block: &mut Block, case: &CaseResult) {
    let shown = case.checks.iter().filter(|check| !check.held || case.truth != Truth::Broken);
    let mut findings: Vec<String> = shown.map(finding).collect();
    findings.dedup();
    for finding in &findings {
        block.note("truth", finding);
    }
}

/// What a check has found.
pub fn finding(check: &Finding) -> String {
    if check.held {
        format!("{} {}", check.source, check.expected)
    } else if check.remark == Some(Remark::NoFile) {
        format!("{} was not written", check.source)
    } else {
        let found = check.found.replace('\n', "\n          ");
        format!("{}\nexpected: {}\nfound:    {found}", check.source, check.expected)
    }
}

/// One error may have been `told` as a page error.
fn add_evidence(block: &mut Block, evidence: &Evidence, told: Option<&str>) {
    let first_lines = evidence.console.iter().filter_map(|error| error.lines().next());
    for error in first_lines.filter(|line| Some(*line) != told).take(MAX_LOG_LINES) {
        block.note("console", error);
    }
    for request in evidence.failed_requests.iter().take(MAX_LOG_LINES) {
        block.note("request", request);
    }
    for issue in &evidence.known_issues {
        block.note("known", issue);
    }
}

/// Suggests `evolve` where that may repair the case, and otherwise says how to run it again.
fn add_next_command(block: &mut Block, case: &CaseResult, rerun: &str) {
    let has_repairable_cause = failure_to_blame(case).is_some_and(|failure| REPAIRABLE.contains(&failure.cause));
    if has_repairable_cause
        && should_succeed(case)
        && let Some(options) = options_for_evolve(rerun)
    {
        block.note("next", &format!("teachreplay evolve {}{options}", quote(&case.suite)));
    } else {
        block.note("rerun", rerun);
    }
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
    case.steps.iter().enumerate().map(|(index, record)| step(record, &record.number_at(index))).collect()
}

/// The line of one step, and its notes.
pub fn step(step: &StepRecord, number: &str) -> String {
    let status = format!("{:?}", step.status).to_lowercase();
    let line = format!("{number:>2}. {} {} ... {status} ({} ms)", step.action, step.subject, step.duration_ms);
    let mut text = format!("{}\n", one_line(&line));
    let dismissed = (!step.dismissed.is_empty()).then(|| step.dismissed.join(", "));
    let notes = [
        ("in", &step.round),
        ("dismissed", &dismissed),
        ("drift", &step.drift),
        ("recovered on", &step.recovered),
        ("output", &step.output),
    ];
    for (label, note) in notes {
        if let Some(note) = note {
            let _ = writeln!(text, "    {label}: {}", printable(note).replace('\n', "\n    "));
        }
    }
    text
}

/// `styled` as a file should hold it.
pub fn plain(styled: &str) -> String {
    printable(styled)
}
