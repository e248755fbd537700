//! One HTML file that works offline. Its data is JSON, which its script puts on the page as text alone.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::Engine;
use serde_json::json;

use crate::{Report, drift, explain, terminal};

/// The most bytes of pictures that are put into one file. Those of red cases go first.
const MAX_PICTURES: usize = 48 << 20;
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The screenshots that can still be read, by their paths.
fn pictures(report: &Report) -> BTreeMap<&str, String> {
    let failures = report.cases.iter().filter_map(|case| case.evidence.as_ref()?.screenshot.as_deref());
    let steps = report.cases.iter().flat_map(|case| &case.steps).filter_map(|step| step.screenshot.as_deref());
    let mut room = MAX_PICTURES;
    let mut read = |path: &str| {
        let bytes = teachreplay_engine::source::read_limited(path.as_ref(), room as u64)
            .ok()
            .filter(|bytes| bytes.starts_with(PNG))?;
        room -= bytes.len();
        Some(base64::engine::general_purpose::STANDARD.encode(bytes))
    };
    failures.chain(steps).filter_map(|path| Some((path, read(path)?))).collect()
}

/// Writes the page.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let headline = |case: &crate::CaseResult| {
        if case.is_red() { explain::headline(case) } else { terminal::remarks(case).join("; ") }
    };
    let extras = json!({
        "headlines": report.cases.iter().map(headline).collect::<Vec<_>>(),
        "figures": report.benchmark.as_ref().map(|benchmark| benchmark.rows(&report.computer)),
        "matrices": drift::matrices(&report.cases),
        "legend": drift::LEGEND,
        "pictures": pictures(report),
    });
    // With no `<` in it, nothing in the data can end its element.
    let data = |id: &str, json: String| {
        format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", json.replace('<', "\\u003c"))
    };
    let (head, tail) = include_str!("../assets/report.html").split_once("<!-- assets -->").unwrap_or_default();
    write!(out, "{head}<style>\n{}</style>\n", include_str!("../assets/report.css"))?;
    out.write_all((data("report", serde_json::to_string(report)?) + &data("extras", extras.to_string())).as_bytes())?;
    write!(out, "<script type=\"module\">\n{}</script>{tail}", include_str!("../assets/report.js"))
}
