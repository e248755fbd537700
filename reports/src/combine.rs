//! Several reports: shards that make one run, and one run against another.

use std::collections::HashMap;

use teachreplay_engine::Diagnostic;

use crate::text::{counted, one_line};
use crate::{CaseResult, Report, Verdict, explain};

/// A case is slower if it takes this many times as long, and this many milliseconds longer.
const SLOWER: (f64, u64) = (1.5, 100);

/// One report of the shards of a run, or of runs with no case in common. Each comes with the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report, Diagnostic> {
    if let Some(of) = parts.iter().find_map(|(_, report)| report.shard).map(|(_, of)| of).filter(|_| parts.len() > 1) {
        if let Some((name, _)) = parts.iter().find(|(_, report)| report.shard.is_none_or(|(_, own)| own != of)) {
            return Err(Diagnostic::new(format!("{name} is not one of {of} shards, as the others are")));
        }
        for part in 1..=of {
            let having: Vec<&str> = parts
                .iter()
                .filter(|(_, report)| report.shard == Some((part, of)))
                .map(|(name, _)| name.as_str())
                .collect();
            match having.len() {
                0 => {
                    return Err(
                        Diagnostic::new(format!("shard {part}/{of} is missing")).help("its cases would go unnoticed")
                    );
                }
                1 => {}
                _ => return Err(Diagnostic::new(format!("shard {part}/{of} is doubled: {}", having.join(" and ")))),
            }
        }
    } else if parts.len() == 1 {
        return Ok(parts.remove(0).1);
    }
    let mut seen = HashMap::new();
    for (name, case) in parts.iter().flat_map(|(name, report)| report.cases.iter().map(move |case| (name, case))) {
        if let Some(first) = seen.insert((&case.id, &case.computer), name) {
            return Err(Diagnostic::new(format!("the case {} is doubled: {first} and {name}", case.id))
                .help("to compare two runs, use --compare"));
        }
    }
    let reports = || parts.iter().map(|(_, report)| report);
    let mut computers: Vec<&str> = reports().filter(|it| !it.cases.is_empty()).map(|it| it.computer.as_str()).collect();
    computers.sort_unstable();
    computers.dedup();
    let mut cases: Vec<CaseResult> = reports().flat_map(|report| report.cases.clone()).collect();
    if reports().all(|report| report.shard.is_some()) {
        cases.sort_by_key(|case| case.position);
    }
    Ok(Report {
        browser: reports().find_map(|report| report.browser.clone()),
        started: reports().map(|report| report.started.clone()).min().unwrap_or_default(),
        interrupted: reports().any(|report| report.interrupted),
        // Shards run side by side.
        ..Report::new(
            cases,
            computers.join(", "),
            reports().map(|report| report.summary.duration_ms).max().unwrap_or(0),
        )
    })
}

/// What is different in a run, against an earlier one: for each kind of difference, a line for each case.
#[derive(Debug)]
pub struct Comparison(Vec<(&'static str, Vec<String>)>);

impl Comparison {
    /// Compares cases by their ids.
    pub fn new(before: &Report, after: &Report) -> Self {
        let by_id = |report: &'_ Report| {
            report.cases.iter().enumerate().map(|(at, case)| (case.id.clone(), at)).collect::<HashMap<_, _>>()
        };
        let (old, new) = (by_id(before), by_id(after));
        let those = |test: &dyn Fn(Option<&CaseResult>, &CaseResult) -> Option<String>| {
            let line = |case: &CaseResult| {
                Some(format!("{}{}", case.id, test(old.get(&case.id).map(|&at| &before.cases[at]), case)?))
            };
            after.cases.iter().filter_map(line).collect()
        };
        let passed = |case: &CaseResult| case.verdict == Verdict::Passed;
        let drift = |case: &CaseResult| case.steps.iter().find_map(|step| step.drift.clone());
        let slower = |old: Option<&CaseResult>, new: &CaseResult| {
            let (was, is) = (old.filter(|old| passed(old) && passed(new))?.duration_ms, new.duration_ms);
            (is as f64 > was as f64 * SLOWER.0 && is > was + SLOWER.1).then(|| format!(": {was} ms, now {is} ms"))
        };
        Self(vec![
            (
                "newly failing",
                those(&|old, new| {
                    (new.is_red() && !old.is_some_and(CaseResult::is_red))
                        .then(|| format!(": {}", explain::headline(new)))
                }),
            ),
            ("fixed", those(&|old, new| (old?.is_red() && passed(new)).then(String::new))),
            (
                "newly drifting",
                those(&|old, new| {
                    drift(new).filter(|_| !old.is_some_and(CaseResult::drifted)).map(|drift| format!(": {drift}"))
                }),
            ),
            ("slower", those(&slower)),
            (
                "no longer there",
                before.cases.iter().filter(|case| !new.contains_key(&case.id)).map(|case| case.id.clone()).collect(),
            ),
        ])
    }

    /// Whether a case is red that was not.
    pub fn is_worse(&self) -> bool {
        !self.0[0].1.is_empty()
    }

    /// As a list, for a terminal or as Markdown.
    pub fn text(&self, markdown: bool) -> String {
        let shown = |line: &String| {
            if markdown {
                format!("- {}\n", crate::markdown::escape(line))
            } else {
                format!("    {}\n", one_line(line))
            }
        };
        let section = |(title, lines): &(&str, Vec<String>)| {
            format!(
                "\n{}{title}: {}\n{}",
                if markdown { "### " } else { "" },
                counted(lines.len(), "case"),
                lines.iter().map(shown).collect::<String>()
            )
        };
        let text: String = self.0.iter().filter(|(_, lines)| !lines.is_empty()).map(section).collect();
        if text.is_empty() { "\nno case is newly failing, fixed, newly drifting or slower\n".into() } else { text }
    }
}
