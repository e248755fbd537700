//! libtest's lines on standard output, and a progress bar on standard error where that is a terminal.

use std::io::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::explain::{GREEN, RED, YELLOW};
use crate::text::{counted, one_line, printable};
use crate::{CaseResult, Event, Report, Verdict, explain, same_reason};

/// Prints a run as it goes. It never fails: a closed pipe must not cost the other reports.
pub struct Terminal<W> {
    out: W,
    bar: ProgressBar,
    /// Whether the line for each case is left out.
    quiet: bool,
}

impl<W: Write> Terminal<W> {
    /// Prints to `out`; with `quiet`, only the red cases and the summary.
    pub fn new(out: W, quiet: bool) -> Self {
        Self { out, bar: ProgressBar::hidden(), quiet }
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
                self.begin_progress(cases);
            }
            Event::Finished(case) => {
                if !self.quiet {
                    self.print(&format!("test {} ... {}\n", one_line(&case.id), status(case)));
                }
                self.bar.inc(1);
            }
            Event::Warning(text) => {
                self.bar.suspend(|| writeln!(std::io::stderr(), "warning: {}", printable(text))).ok();
            }
        }
    }

    fn begin_progress(&mut self, cases: usize) {
        let style = ProgressStyle::with_template("[{elapsed_precise}] {bar:30} {pos}/{len}");
        self.bar = ProgressBar::new(cases as u64).with_style(style.expect("the template is valid"));
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(250));
        }
    }

    /// Takes the progress bar away.
    pub fn end_progress(&mut self) {
        std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
    }

    /// Prints the red cases and the summary line.
    pub fn finish(&mut self, report: &Report) {
        self.end_progress();
        let table = if report.cases.iter().any(|case| case.drift.is_some()) {
            crate::drift::terminal(&report.cases)
        } else if let Some(benchmark) = &report.benchmark {
            benchmark.terminal(&report.computer)
        } else {
            String::new()
        };
        self.print(&format!("{}{table}\n{}\n\n", failures(report), summary(report)));
    }
}

fn status(case: &CaseResult) -> String {
    match case.verdict {
        Verdict::Passed => {
            let mut status = format!("{GREEN}ok{GREEN:#}");
            for remark in explain::remarks(case) {
                status.push_str(&format!(" {YELLOW}({remark}){YELLOW:#}"));
            }
            status
        }
        Verdict::Failed => match case.outcome {
            Some(outcome) => format!("{YELLOW}failed ({outcome}){YELLOW:#}"),
            None => format!("{RED}FAILED{RED:#}"),
        },
        Verdict::Error => format!("{RED}ERROR{RED:#}"),
        Verdict::Skipped => {
            format!("{YELLOW}ignored{YELLOW:#}, {}", one_line(case.message.as_deref().unwrap_or_default()))
        }
    }
}

/// Every red case. A reason that several have is told once.
pub fn failures(report: &Report) -> String {
    let red: Vec<&CaseResult> = report.cases.iter().filter(|case| case.reddens_run()).collect();
    if red.is_empty() {
        return String::new();
    }
    let mut text = String::from("\nfailures:\n");
    for group in same_reason::groups(&report.cases).iter().filter(|group| group.first.reddens_run()) {
        text.push_str(&format!("\n{}", explain::red_case_on_screen(group.first, &group.others)));
    }
    text.push_str("\nfailures:\n");
    for case in &red {
        text.push_str(&format!("    {}\n", one_line(&case.id)));
    }
    let unsteady = report.unsteady_cases();
    if !unsteady.is_empty() {
        text.push_str("\nverdicts differ between repeats:\n");
        text.extend(unsteady.iter().map(|line| format!("    {}\n", one_line(line))));
    }
    text
}

/// The last line of a run.
pub fn summary(report: &Report) -> String {
    let counts = &report.summary;
    let result = if report.interrupted {
        format!("{RED}INTERRUPTED{RED:#}")
    } else if counts.failed_replays() + counts.errors > 0 {
        format!("{RED}FAILED{RED:#}")
    } else if counts.passed_replays() == 0 {
        format!("{YELLOW}no case ran{YELLOW:#}")
    } else {
        format!("{GREEN}ok{GREEN:#}")
    };
    let mut parts = vec![
        format!("{} passed", counts.passed_replays()),
        format!("{} failed", counts.failed_replays()),
        counted(counts.errors, "error"),
        format!("{} ignored", counts.skipped),
        format!("{} unchecked", counts.unchecked),
    ];
    let rare = [
        (counts.flaky, "flaky"),
        (counts.stubbed, "stubbed"),
        (counts.page_errors, "with page errors"),
        (counts.truth_mismatches, "against ground truth"),
        (counts.filtered_out, "filtered out"),
    ];
    for (count, what) in rare {
        if count > 0 {
            parts.push(format!("{count} {what}"));
        }
    }
    if let runs @ 1.. = counts.agents_passed.saturating_add(counts.agents_failed) {
        parts.push(format!("agents passed {} of {runs}", counts.agents_passed));
    }
    if counts.last_resorts > 0 {
        parts.push(format!("{} of test_id or css", counted(counts.last_resorts, "use")));
    }
    let seconds = Duration::from_millis(counts.duration_ms).as_secs_f64();
    parts.push(format!("on {}", report.computer));
    parts.extend(report.aim());
    format!("test result: {result}. {}; finished in {seconds:.2}s", one_line(&parts.join("; ")))
}
