//! One HTML file that works offline. Its data is JSON, which its script puts on the page as text alone.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use teachreplay_engine::source::read_limited;

use crate::benchmark::Benchmark;
use crate::page::{Page, write_data};
use crate::text::printable_json;
use crate::{Report, agents, drift, explain, same_reason, trace};

const PAGE: Page =
    Page { html: include_str!("../assets/report.html"), script: include_str!("../assets/dist/report.js") };
/// The most bytes of pictures that are put into one file. Those of red cases go first.
const MAX_PICTURES: usize = 48 << 20;
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The screenshots that can still be read, by their paths.
fn pictures(report: &Report) -> BTreeMap<&str, String> {
    let failures = report.cases.iter().filter_map(|case| case.evidence.as_ref()?.screenshot.as_deref());
    let steps = report.cases.iter().flat_map(|case| &case.steps).filter_map(|step| step.screenshot.as_deref());
    let mut room = MAX_PICTURES;
    let mut pictures = BTreeMap::new();
    for path in failures.chain(steps) {
        if let Ok(bytes) = read_limited(path.as_ref(), room as u64)
            && bytes.starts_with(PNG)
        {
            room -= bytes.len();
            pictures.insert(path, BASE64_STANDARD.encode(bytes));
        }
    }
    pictures
}

/// What the page said in each case, by its place in the report.
fn said(report: &Report) -> BTreeMap<usize, Vec<String>> {
    let all = report.cases.iter().map(explain::said).enumerate();
    all.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The places of the red cases, by their reason. Those that make the run red come ahead of the agents' failures.
fn groups(report: &Report) -> Vec<Vec<usize>> {
    let mut groups = same_reason::groups(&report.cases);
    groups.sort_by_key(|group| !group.first.reddens_run());
    groups.into_iter().map(|group| group.places).collect()
}

/// The report as JSON. Its cases are converted one by one, since there may be a million.
fn shown(report: &Report) -> serde_json::Result<String> {
    let mut cases = Vec::new();
    for case in &report.cases {
        cases.push(printable_json(case)?.to_string());
    }
    let rest = printable_json(&json!({
        "computer": report.computer,
        "browser": report.browser,
        "started": report.started,
        "interrupted": report.interrupted,
        "summary": report.summary,
        "benchmark": report.benchmark,
    }))?;
    Ok(format!(r#"{{"run":{rest},"cases":[{}]}}"#, cases.join(",")))
}

/// Writes the page.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    PAGE.write(out, |out| {
        let side_by_side = report.benchmark.as_ref().map(Benchmark::side_by_side).unwrap_or_default();
        let extras = json!({
            "headlines": report.cases.iter().map(explain::in_brief).collect::<Vec<_>>(),
            "groups": groups(report),
            "said": said(report),
            "aim": report.aim(),
            "unsteady": report.unsteady_cases(),
            "figures": report.benchmark.as_ref().map(|benchmark| benchmark.rows(&report.computer)),
            "agents": side_by_side,
            "agent_figures": agents::rows(&side_by_side),
            "matrices": drift::matrices(&report.cases),
            "legend": drift::legend(&report.cases),
            "pictures": pictures(report),
            "traces_left_out": trace::copy_all(report, out)?,
        });
        write_data(out, "report", &shown(report)?)?;
        write_data(out, "extras", &extras.to_string())
    })
}
