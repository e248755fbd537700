//! Markdown for a CI job summary, and annotations for GitHub Actions.

use std::io;
use std::io::Write;

use crate::text::{counted, one_line};
use crate::{CaseResult, Report, agents, drift, explain, terminal};

/// A job summary may have a megabyte, so only this many cases are explained, and this many listed.
const MAX_EXPLAINED: usize = 30;
const MAX_LISTED: usize = 300;
/// The most characters of one explanation, and of one cell or heading.
const MAX_EXPLANATION: usize = 12_000;
const MAX_CELL: usize = 500;

/// `text` as itself, whatever it holds.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars().take(MAX_CELL) {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '!' | '@' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A fence for a code block, longer than any run of backticks in its `text`.
pub fn fence_for(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat((longest_run + 1).max(3))
}

fn table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    writeln!(out)?;
    for (at, row) in rows.iter().enumerate() {
        writeln!(out, "| {} |", row.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))?;
        if at == 0 {
            writeln!(out, "|{}", "---|".repeat(row.len()))?;
        }
    }
    Ok(())
}

fn explained(out: &mut dyn Write, title: &str, cases: &[&CaseResult]) -> io::Result<()> {
    if !cases.is_empty() {
        writeln!(out, "\n### {title}")?;
    }
    for case in cases.iter().take(MAX_EXPLAINED) {
        let text: String = explain::plain(&explain::red_case(case)).chars().take(MAX_EXPLANATION).collect();
        let fence = fence_for(&text);
        writeln!(out, "\n{fence}text\n{}\n{fence}", text.trim_end())?;
    }
    if cases.len() > MAX_EXPLAINED {
        writeln!(out, "\n…and {} more.", cases.len() - MAX_EXPLAINED)?;
    }
    Ok(())
}

/// Writes the verdicts, the red cases, and whatever else the report has.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## teachreplay\n\n{}", escape(&explain::plain(&terminal::summary(report))))?;
    if let Some(benchmark) = &report.benchmark {
        if !benchmark.agents.is_empty() {
            table(out, &agents::rows(&benchmark.side_by_side()))?;
        }
        table(out, &benchmark.rows(&report.computer))?;
    }
    let matrices = drift::matrices(&report.cases);
    for matrix in &matrices {
        writeln!(out, "\n### Drift of {}", escape(&matrix.base))?;
        table(out, &matrix.rows)?;
    }
    if !matrices.is_empty() {
        writeln!(out, "\n{}\n\n{}", escape(&drift::legend(&report.cases)), drift::Counts::of(&report.cases))?;
    }
    let (mismatches, others): (Vec<_>, Vec<_>) =
        report.cases.iter().filter(|case| case.reddens_run()).partition(|case| case.mismatch.is_some());
    let unsteady = report.unsteady_cases();
    if !unsteady.is_empty() {
        writeln!(out, "\n### Verdicts differ between repeats\n")?;
    }
    for line in unsteady.iter().take(MAX_LISTED) {
        writeln!(out, "- {}", escape(line))?;
    }
    explained(out, "The machine disagrees", &mismatches)?;
    explained(out, "Red cases", &others)?;
    list(out, &report.cases)
}

/// A folded table of the cases: first the red ones, then those with remarks.
fn list(out: &mut dyn Write, cases: &[CaseResult]) -> io::Result<()> {
    let mut cases: Vec<&CaseResult> = cases.iter().collect();
    cases.sort_by_key(|case| (!case.is_red(), explain::remarks(case).is_empty()));
    let mut rows = vec![["case", "verdict", "truth", "ms", "remarks"].map(str::to_owned).to_vec()];
    for case in cases.iter().take(MAX_LISTED) {
        rows.push(vec![
            case.id.clone(),
            case.verdict.to_string(),
            case.truth.to_string(),
            case.duration_ms.to_string(),
            explain::in_brief(case),
        ]);
    }
    let shown = if cases.len() > MAX_LISTED { format!("{MAX_LISTED} of ") } else { String::new() };
    writeln!(out, "\n<details><summary>{shown}{}</summary>", counted(cases.len(), "case"))?;
    table(out, &rows)?;
    writeln!(out, "\n</details>")
}

/// A workflow command for each red case, which GitHub Actions shows on its line of the skill or suite.
/// `from_root` gives a file's path from the root of the repository, by which GitHub knows it.
pub fn annotations(report: &Report, from_root: &dyn Fn(&str) -> String) -> String {
    report
        .cases
        .iter()
        .filter(|case| case.reddens_run())
        .take(MAX_LISTED)
        .map(|case| annotation(case, from_root))
        .collect()
}

fn annotation(case: &CaseResult, from_root: &dyn Fn(&str) -> String) -> String {
    let file = |path: &str| escape_property(&from_root(path));
    let place = match explain::place(case) {
        Some(place) => format!("file={},line={},col={}", file(&place.file), place.line, place.column),
        None => format!("file={}", file(&case.suite)),
    };
    let title = escape_property(&case.id);
    let message = escape_message(explain::plain(&explain::red_case(case)).trim_end());
    format!("::error {place},title={title}::{message}\n")
}

/// For the message of a workflow command.
fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// For the value of a property of a workflow command.
fn escape_property(text: &str) -> String {
    escape_message(&one_line(text)).replace(':', "%3A").replace(',', "%2C")
}
