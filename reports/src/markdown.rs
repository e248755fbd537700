//! Markdown for a CI job summary, and annotations for GitHub Actions.

use std::io::{self, Write};

use crate::text::{counted, one_line};
use crate::{CaseResult, Report, drift, explain, terminal};

/// A job summary may have a megabyte, so only this many cases are explained, and this many listed.
const MAX_EXPLAINED: usize = 30;
const MAX_LISTED: usize = 300;
const MAX_EXPLANATION: usize = 12_000;

/// `text` as itself, whatever it holds.
pub(crate) fn escape(text: &str) -> String {
    let one = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '!' | '@' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text).chars().take(500).map(one).collect()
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
        let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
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
        table(out, &benchmark.rows(&report.computer))?;
    }
    let matrices = drift::matrices(&report.cases);
    for matrix in &matrices {
        writeln!(out, "\n### Drift of {}", escape(&matrix.base))?;
        table(out, &matrix.rows)?;
    }
    if !matrices.is_empty() {
        writeln!(out, "\n{}\n\n{}", escape(drift::LEGEND), drift::Counts::of(&report.cases))?;
    }
    let (lies, others): (Vec<_>, Vec<_>) =
        report.cases.iter().filter(|case| case.is_red()).partition(|case| case.mismatch.is_some());
    explained(out, "The machine disagrees", &lies)?;
    explained(out, "Red cases", &others)?;
    let mut cases: Vec<&CaseResult> = report.cases.iter().collect();
    cases.sort_by_key(|case| (!case.is_red(), terminal::remarks(case).is_empty()));
    let row = |case: &&CaseResult| {
        let remarks = if case.is_red() { explain::headline(case) } else { terminal::remarks(case).join("; ") };
        vec![case.id.clone(), case.verdict.to_string(), case.truth.to_string(), case.duration_ms.to_string(), remarks]
    };
    let header = ["case", "verdict", "truth", "ms", "remarks"].map(str::to_owned).to_vec();
    let shown = if cases.len() > MAX_LISTED { format!("{MAX_LISTED} of ") } else { String::new() };
    writeln!(out, "\n<details><summary>{shown}{}</summary>", counted(cases.len(), "case"))?;
    table(out, &std::iter::once(header).chain(cases.iter().take(MAX_LISTED).map(row)).collect::<Vec<_>>())?;
    writeln!(out, "\n</details>")
}

/// A workflow command for each red case, which GitHub Actions shows on its line of the skill or suite.
pub fn annotations(report: &Report) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(&one_line(text)).replace(':', "%3A").replace(',', "%2C");
    let annotation = |case: &CaseResult| {
        let place = match explain::place(case) {
            Some(place) => format!("file={},line={},col={}", property(&place.file), place.line, place.column),
            None => format!("file={}", property(&case.suite)),
        };
        format!(
            "::error {place},title={}::{}\n",
            property(&case.id),
            data(explain::plain(&explain::red_case(case)).trim_end())
        )
    };
    report.cases.iter().filter(|case| case.is_red()).take(MAX_LISTED).map(annotation).collect()
}
