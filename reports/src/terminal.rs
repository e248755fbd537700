//! libtest's lines on standard output, and a progress bar on standard error where that is a terminal.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use crate::explain::{self, GREEN, RED, YELLOW};
use crate::text::{counted, one_line, printable};
use crate::{CaseResult, Event, Replay, Report, Verdict};

/// Prints a run as it goes. It never fails: a closed pipe must not cost the other reports.
pub struct Terminal<W> {
    out: W,
    bar: ProgressBar,
    /// Whether each case gets a line.
    lines: bool,
}

impl<W: Write> Terminal<W> {
    /// Prints to `out`; with `quiet`, only the red cases and the summary.
    pub fn new(out: W, quiet: bool) -> Self {
        Self { out, bar: ProgressBar::hidden(), lines: !quiet }
    }

    /// Prints text above the progress bar.
    pub fn print(&mut self, text: &str) {
        let out = &mut self.out;
        self.bar.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush())).ok();
    }

    /// Prints what an event has to say.
    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Started { cases, computer } => {
                self.print(&format!("\nrunning {} on {}\n", counted(cases, "case"), one_line(computer)));
                let style = ProgressStyle::with_template("[{elapsed_precise}] {bar:30} {pos}/{len}");
                self.bar =
                    ProgressBar::new(cases as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                if !self.bar.is_hidden() {
                    self.bar.enable_steady_tick(std::time::Duration::from_millis(250));
                }
            }
            Event::Finished(case) => {
                if self.lines {
                    self.print(&format!("test {} ... {}\n", one_line(&case.id), status(case)));
                }
                self.bar.inc(1);
            }
            Event::Warning(text) => {
                _ = self.bar.suspend(|| writeln!(std::io::stderr(), "warning: {}", printable(text)))
            }
        }
    }

    /// Takes the progress bar away.
    pub fn end_progress(&mut self) {
        std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
    }

    /// Prints the red cases and the summary line.
    pub fn finish(&mut self, report: &Report) {
        self.end_progress();
        let matrix =
            report.cases.iter().any(|case| case.drift.is_some()).then(|| crate::drift::terminal(&report.cases));
        let figures = report.benchmark.as_ref().map(|benchmark| benchmark.terminal(&report.computer));
        self.print(&format!("{}{}\n{}\n\n", failures(report), matrix.or(figures).unwrap_or_default(), summary(report)));
    }
}

/// What there is to say of a case that is not red.
pub(crate) fn remarks(case: &CaseResult) -> Vec<String> {
    let notes = [
        case.flaky.then(|| format!("flaky: passed on attempt {}", case.attempts)),
        case.recovered().then(|| "recovered".into()),
        case.steps.iter().find_map(|step| step.drift.as_deref()).map(|drift| format!("drift: {}", one_line(drift))),
        case.is_unchecked().then(|| "unchecked".into()),
    ];
    notes.into_iter().chain([case.message.clone().filter(|_| case.verdict == Verdict::Skipped)]).flatten().collect()
}

fn status(case: &CaseResult) -> String {
    match case.verdict {
        Verdict::Passed => remarks(case)
            .iter()
            .fold(format!("{GREEN}ok{GREEN:#}"), |line, note| format!("{line} {YELLOW}({note}){YELLOW:#}")),
        Verdict::Failed => format!("{RED}FAILED{RED:#}"),
        Verdict::Error => format!("{RED}ERROR{RED:#}"),
        Verdict::Skipped => {
            format!("{YELLOW}ignored{YELLOW:#}, {}", one_line(case.message.as_deref().unwrap_or_default()))
        }
    }
}

/// Every red case. An error that kept many from beginning is told once.
pub fn failures(report: &Report) -> String {
    let red: Vec<&CaseResult> = report.cases.iter().filter(|case| case.is_red()).collect();
    if red.is_empty() {
        return String::new();
    }
    let mut text = String::from("\nfailures:\n");
    let unbegun = |case: &CaseResult| case.replay == Replay::NotRun;
    for group in red.chunk_by(|a, b| unbegun(a) && unbegun(b) && a.message == b.message) {
        text.push_str(&format!("\n{}", explain::red_case(group[0])));
        if group.len() > 1 {
            text.push_str(&format!("  and {} with the same error\n", counted(group.len() - 1, "more case")));
        }
    }
    text.push_str("\nfailures:\n");
    text.extend(red.iter().map(|case| format!("    {}\n", one_line(&case.id))));
    text
}

/// The last line of a run.
pub fn summary(report: &Report) -> String {
    let counts = &report.summary;
    let result = match counts.failed + counts.errors {
        _ if report.interrupted => format!("{RED}INTERRUPTED{RED:#}"),
        0 if counts.passed == 0 => format!("{YELLOW}no case ran{YELLOW:#}"),
        0 => format!("{GREEN}ok{GREEN:#}"),
        _ => format!("{RED}FAILED{RED:#}"),
    };
    let mut parts = vec![
        format!("{} passed", counts.passed),
        format!("{} failed", counts.failed),
        counted(counts.errors, "error"),
        format!("{} ignored", counts.skipped),
        format!("{} unchecked", counts.unchecked),
    ];
    let rare = [
        (counts.flaky, "flaky"),
        (counts.truth_mismatches, "against ground truth"),
        (counts.filtered_out, "filtered out"),
    ];
    parts.extend(rare.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    let seconds = std::time::Duration::from_millis(counts.duration_ms).as_secs_f64();
    format!("test result: {result}. {}; on {}; finished in {seconds:.2}s", parts.join("; "), one_line(&report.computer))
}
