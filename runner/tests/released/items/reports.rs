//! The released items of `teachreplay_reports`.

use super::{PlainData, implements, is};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::io::Write;
use std::path::Path;
use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::{Failure, StepRecord};
use teachreplay_engine::source::Place;
use teachreplay_engine::{Diagnostic, Values};
use teachreplay_reports::benchmark::{Benchmark, Rate, Timing};
use teachreplay_reports::combine::Comparison;
use teachreplay_reports::drift::{Counts, Generated, Matrix};
use teachreplay_reports::terminal::Terminal;
use teachreplay_reports::{CaseResult, Mismatch, Replay, Report, Summary, Truth, Verdict};

/// Further paths to the same items.
mod paths {
    use teachreplay_reports::benchmark as _;
}

fn build_rate(count: usize, total: usize, rate: Option<f64>) -> Rate {
    Rate { count, total, rate }
}

fn rate_of(answers: impl Iterator<Item = bool>) -> Rate {
    Rate::of(answers)
}

fn rate() {
    implements!(Rate: Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_timing(samples: usize, median_ms: u64, p95_ms: u64) -> Timing {
    Timing { samples, median_ms, p95_ms }
}

fn timing_of(times: impl Iterator<Item = u64>) -> Timing {
    Timing::of(times)
}

fn timing() {
    implements!(Timing: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_benchmark(
    repeat: usize,
    correct_verdicts: Rate,
    success_rate: Rate,
    parameter_substitution_rate: Rate,
    drift_detected: Rate,
    drift_tolerated: Rate,
    false_successes: usize,
    truth_mismatches: usize,
    flaky_cases: usize,
    step: Timing,
    replay: Timing,
    actions: BTreeMap<String, Timing>,
    generated_drift: Option<Counts>,
    machine: String,
    browser: Option<String>,
    commit: Option<String>,
) -> Benchmark {
    Benchmark {
        repeat,
        correct_verdicts,
        success_rate,
        parameter_substitution_rate,
        drift_detected,
        drift_tolerated,
        false_successes,
        truth_mismatches,
        flaky_cases,
        step,
        replay,
        actions,
        generated_drift,
        machine,
        browser,
        commit,
    }
}

fn benchmark() {
    let _: fn(&Benchmark, &str) -> Vec<Vec<String>> = Benchmark::rows;
    let _: fn(&Benchmark, &str) -> String = Benchmark::terminal;
    implements!(Benchmark: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn comparison() {
    let _: fn(&Report, &Report) -> Comparison = Comparison::new;
    let _: fn(&Comparison) -> bool = Comparison::is_worse;
    let _: fn(&Comparison, bool) -> String = Comparison::text;
    implements!(Comparison: Debug + PlainData);
}

fn drift_outcome(value: teachreplay_reports::drift::Outcome) {
    match value {
        teachreplay_reports::drift::Outcome::Survived
        | teachreplay_reports::drift::Outcome::Brittle
        | teachreplay_reports::drift::Outcome::Caught
        | teachreplay_reports::drift::Outcome::Escaped
        | teachreplay_reports::drift::Outcome::Error => {}
    }
    const _: () = assert!(
        teachreplay_reports::drift::Outcome::Survived as isize == 0
            && teachreplay_reports::drift::Outcome::Brittle as isize == 1
            && teachreplay_reports::drift::Outcome::Caught as isize == 2
            && teachreplay_reports::drift::Outcome::Escaped as isize == 3
            && teachreplay_reports::drift::Outcome::Error as isize == 4
    );
    implements!(teachreplay_reports::drift::Outcome: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_generated(
    kind: String,
    step: usize,
    outcome: teachreplay_reports::drift::Outcome,
    harmless: bool,
    base: String,
    step_name: String,
    declaration: String,
    proposed: Vec<String>,
) -> Generated {
    Generated { kind, step, outcome, harmless, base, step_name, declaration, proposed }
}

fn generated() {
    implements!(Generated: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_counts(generated: usize, survived: usize, brittle: usize, caught: usize, escaped: usize) -> Counts {
    Counts { generated, survived, brittle, caught, escaped }
}

fn counts() {
    let _: fn(&[CaseResult]) -> Counts = Counts::of;
    implements!(Counts: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_matrix(base: String, rows: Vec<Vec<String>>) -> Matrix {
    Matrix { base, rows }
}

fn matrix() {
    implements!(Matrix: Debug + Serialize + PlainData);
}

fn terminal_methods<W: Write>() {
    let _: fn(W, bool) -> Terminal<W> = Terminal::new;
    let _: fn(&mut Terminal<W>, &str) = Terminal::print;
    let _: fn(&mut Terminal<W>, teachreplay_reports::Event<'_>) = Terminal::event;
    let _: fn(&mut Terminal<W>) = Terminal::end_progress;
    let _: fn(&mut Terminal<W>, &Report) = Terminal::finish;
}

fn terminal<W>() {
    implements!(Terminal<std::io::Cursor<Vec<u8>>>: PlainData);
}

fn build_case_result(
    id: String,
    computer: String,
    attempts: u32,
    flaky: bool,
    verdict: Verdict,
    replay: Replay,
    truth: Truth,
    mismatch: Option<Mismatch>,
    failure: Option<Failure>,
    duration_ms: u64,
    steps: Vec<StepRecord>,
    message: Option<String>,
    suite: String,
    expected: String,
    inputs: Values,
    checks: Vec<Finding>,
    evidence: Option<Box<teachreplay_reports::Evidence>>,
    drift: Option<Box<Generated>>,
    position: Option<usize>,
) -> CaseResult {
    CaseResult {
        id,
        computer,
        attempts,
        flaky,
        verdict,
        replay,
        truth,
        mismatch,
        failure,
        duration_ms,
        steps,
        message,
        suite,
        expected,
        inputs,
        checks,
        evidence,
        drift,
        position,
    }
}

fn case_result() {
    let _: fn(&CaseResult) -> bool = CaseResult::is_red;
    let _: fn(&CaseResult) -> bool = CaseResult::drifted;
    let _: fn(&CaseResult) -> bool = CaseResult::recovered;
    let _: fn(&CaseResult) -> bool = CaseResult::is_unchecked;
    let _: fn(&CaseResult) -> (&str, &str) = CaseResult::split_id;
    implements!(CaseResult: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn teachreplay_reports_event<'a>(value: teachreplay_reports::Event<'a>) {
    match value {
        teachreplay_reports::Event::Started { cases, computer } => is::<(usize, &'a str)>((cases, computer)),
        teachreplay_reports::Event::Finished(field) => is::<&'a CaseResult>(field),
        teachreplay_reports::Event::Warning(field) => is::<&'a str>(field),
    }
    implements!(teachreplay_reports::Event<'static>: Clone + Copy + Debug + PlainData);
}

fn build_teachreplay_reports_evidence(
    folder: Option<String>,
    screenshot: Option<String>,
    console: Vec<String>,
    failed_requests: Vec<String>,
    known_issues: Vec<String>,
    rerun: String,
) -> teachreplay_reports::Evidence {
    teachreplay_reports::Evidence { folder, screenshot, console, failed_requests, known_issues, rerun }
}

fn teachreplay_reports_evidence() {
    implements!(teachreplay_reports::Evidence: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn mismatch(value: Mismatch) {
    match value {
        Mismatch::FalseSuccess | Mismatch::DirtyFailure => {}
    }
    const _: () = assert!(Mismatch::FalseSuccess as isize == 0 && Mismatch::DirtyFailure as isize == 1);
    implements!(Mismatch: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn replay(value: Replay) {
    match value {
        Replay::Succeeded | Replay::Failed | Replay::Error | Replay::NotRun => {}
    }
    const _: () = assert!(
        Replay::Succeeded as isize == 0
            && Replay::Failed as isize == 1
            && Replay::Error as isize == 2
            && Replay::NotRun as isize == 3
    );
    implements!(Replay: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn build_report(
    version: u64,
    computer: String,
    browser: Option<String>,
    started: String,
    shard: Option<(usize, usize)>,
    interrupted: bool,
    summary: Summary,
    cases: Vec<CaseResult>,
    benchmark: Option<Benchmark>,
) -> Report {
    Report { version, computer, browser, started, shard, interrupted, summary, cases, benchmark }
}

fn report() {
    let _: fn(Vec<CaseResult>, String, u64) -> Report = Report::new;
    let _: fn(&Path) -> Result<Report, Diagnostic> = Report::load;
    let _: fn(&Report, &mut dyn Write) -> std::io::Result<()> = Report::write_json;
    implements!(Report: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn build_summary(
    cases: usize,
    passed: usize,
    failed: usize,
    errors: usize,
    skipped: usize,
    unchecked: usize,
    truth_mismatches: usize,
    flaky: usize,
    filtered_out: usize,
    duration_ms: u64,
) -> Summary {
    Summary { cases, passed, failed, errors, skipped, unchecked, truth_mismatches, flaky, filtered_out, duration_ms }
}

fn summary() {
    implements!(Summary: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + PlainData);
}

fn truth(value: Truth) {
    match value {
        Truth::Held | Truth::Broken | Truth::Vacuous | Truth::Unchecked => {}
    }
    const _: () = assert!(
        Truth::Held as isize == 0
            && Truth::Broken as isize == 1
            && Truth::Vacuous as isize == 2
            && Truth::Unchecked as isize == 3
    );
    implements!(Truth: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn verdict(value: Verdict) {
    match value {
        Verdict::Passed | Verdict::Failed | Verdict::Error | Verdict::Skipped => {}
    }
    const _: () = assert!(
        Verdict::Passed as isize == 0
            && Verdict::Failed as isize == 1
            && Verdict::Error as isize == 2
            && Verdict::Skipped as isize == 3
    );
    implements!(Verdict: Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + JsonSchema + Display + PlainData);
}

fn constants_and_functions() {
    let _: fn(Vec<(String, Report)>) -> Result<Report, Diagnostic> = teachreplay_reports::combine::merge;
    const _: &str = teachreplay_reports::drift::LEGEND;
    let _: fn(&[CaseResult]) -> Vec<Matrix> = teachreplay_reports::drift::matrices;
    let _: fn(&[CaseResult]) -> String = teachreplay_reports::drift::terminal;
    let _: fn(&Diagnostic) -> String = teachreplay_reports::explain::diagnostic;
    let _: fn(&CaseResult) -> String = teachreplay_reports::explain::headline;
    let _: fn(&CaseResult) -> Option<&Place> = teachreplay_reports::explain::place;
    let _: fn(&CaseResult) -> String = teachreplay_reports::explain::red_case;
    let _: fn(&CaseResult) -> String = teachreplay_reports::explain::steps;
    let _: fn(&str) -> String = teachreplay_reports::explain::plain;
    let _: fn(&Report, &mut dyn Write) -> std::io::Result<()> = teachreplay_reports::html::write;
    let _: fn(&Report, &mut dyn Write) -> std::io::Result<()> = teachreplay_reports::junit::write;
    let _: fn(&Report, &mut dyn Write) -> std::io::Result<()> = teachreplay_reports::markdown::write;
    let _: fn(&Report) -> String = teachreplay_reports::markdown::annotations;
    let _: fn(&Report) -> String = teachreplay_reports::terminal::failures;
    let _: fn(&Report) -> String = teachreplay_reports::terminal::summary;
    let _: fn(usize, &str) -> String = teachreplay_reports::counted;
}
