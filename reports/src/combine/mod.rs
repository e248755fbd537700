//! Several reports: shards that make one run, and one run against another.

mod comparison;
mod shards;

pub use comparison::Comparison;

use std::collections::{BTreeSet, HashMap};

use teachreplay_engine::Diagnostic;

use crate::benchmark::Benchmark;
use crate::{CaseResult, Report};

/// One report of all the shards of a run, or of runs with no case in common. Each comes with the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report, Diagnostic> {
    shards::require_whole(&parts)?;
    if parts.len() == 1 {
        let (_name, report) = parts.remove(0);
        return Ok(report);
    }
    require_no_doubles(&parts)?;
    let reports = || parts.iter().map(|(_, report)| report);
    let mut computers: Vec<&str> = reports().filter(|it| !it.cases.is_empty()).map(|it| it.computer.as_str()).collect();
    computers.sort_unstable();
    computers.dedup();
    let mut cases: Vec<CaseResult> = reports().flat_map(|report| report.cases.clone()).collect();
    if reports().all(|report| report.shard.is_some()) {
        cases.sort_by_key(|case| case.position);
    }
    // Shards run side by side.
    let duration_ms = reports().map(|report| report.summary.duration_ms).max().unwrap_or(0);
    let profiles: BTreeSet<&str> = reports().filter_map(|report| report.profile.as_deref()).collect();
    let mut merged = Report {
        profile: (!profiles.is_empty()).then(|| Vec::from_iter(profiles).join(", ")),
        repeat: reports().find_map(|report| report.repeat),
        browser: reports().find_map(|report| report.browser.clone()),
        started: reports().map(|report| report.started.clone()).min().unwrap_or_default(),
        interrupted: reports().any(|report| report.interrupted),
        ..Report::new(cases, computers.join(", "), duration_ms)
    };
    merged.summary.last_resorts = reports().map(|report| report.summary.last_resorts).fold(0, usize::saturating_add);
    let benchmarks: Option<Vec<&Benchmark>> = reports().map(|report| report.benchmark.as_ref()).collect();
    merged.benchmark = benchmarks.map(|parts| Benchmark::of_parts(&parts, &merged.cases));
    Ok(merged)
}

/// Refuses a case that ran on the same computer in two of the reports.
fn require_no_doubles(parts: &[(String, Report)]) -> Result<(), Diagnostic> {
    let mut seen_in = HashMap::new();
    for (name, report) in parts {
        for case in &report.cases {
            if let Some(first) = seen_in.insert((&case.id, &case.computer), name) {
                return Err(Diagnostic::new(format!("the case {} is doubled: {first} and {name}", case.id))
                    .help("to compare two runs, use --compare"));
            }
        }
    }
    Ok(())
}
