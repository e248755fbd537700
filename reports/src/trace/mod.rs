//! The trace of a case: `trace.html` in its folder, of which the HTML report holds a copy.

mod mask;

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use teachreplay_engine::computer::trace::{Asset, PageTrace};
use teachreplay_engine::finding::Finding;
use teachreplay_engine::secrets::{Secrets, mask_credentials};
use teachreplay_engine::source::{Place, read_limited};

use crate::page::{Page, read_data, write_data};
use crate::text::{printable, printable_json};
use crate::{CaseResult, Report, explain};

/// Its name in the folder of a case.
pub const FILE: &str = "trace.html";
/// The most bytes of traces that are copied into one report.
const MAX_COPIED: usize = 64 << 20;
const MAX_FILE: u64 = 256 << 20;
const TRACE_ID: &str = "trace";
const PAGE: Page =
    Page { html: include_str!("../../assets/trace/trace.html"), script: include_str!("../../assets/dist/trace.js") };
/// The keys that hold names of ours or of the browser's, and never a value.
const FIXED: [&str; 4] = ["frame", "tag", "kind", "method"];

/// What is known of a case beside its result. It may hold secrets.
#[derive(Default, Serialize, Deserialize)]
pub struct CaseTrace {
    /// What its page recorded.
    pub page: PageTrace,
    /// Where each of its steps is written.
    pub places: Vec<Place>,
    /// What each of its checks found before the replay, if that is known.
    pub truth_before: Vec<Option<Finding>>,
    /// What an agent has printed.
    #[serde(default)]
    pub agent_output: String,
    /// A PNG picture of the page at the end, with its secrets blanked.
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

impl CaseTrace {
    /// Writes the page, with `secrets` masked. Those of `case` are masked already.
    pub fn write(mut self, case: &CaseResult, secrets: &Secrets, out: &mut dyn Write) -> io::Result<()> {
        let mut ids_by_url = BTreeMap::new();
        let mut contents_by_id = BTreeMap::new();
        for asset in std::mem::take(&mut self.page.assets) {
            let content = content_of(&asset, secrets);
            let id = format!("asset-{:x}", Sha256::digest(&content));
            // A page may name it by a relative address, or by a whole one.
            ids_by_url.insert(mask::resolvable(&asset.url, secrets), id.clone());
            ids_by_url.insert(secrets.redact(&mask_credentials(&asset.url)), id.clone());
            contents_by_id.insert(id, content);
        }
        let screenshot = self.screenshot.take().map(|picture| BASE64_STANDARD.encode(picture));
        mask::page(&mut self.page, secrets);
        secrets.redact_all(&mut self, &FIXED)?;

        self.agent_output = printable(&self.agent_output);

        let mut data = serde_json::to_value(&self)?;
        data["case"] = printable_json(case)?;
        data["said"] = json!(explain::said(case));
        data["headline"] = json!(explain::in_brief(case));
        data["screenshot"] = json!(screenshot);
        data["assets"] = json!(ids_by_url);
        PAGE.write(out, |out| {
            write_data(out, TRACE_ID, &data.to_string())?;
            for (id, content) in contents_by_id {
                write_data(out, &id, &json!(content).to_string())?;
            }
            Ok(())
        })
    }
}

/// The text of a style sheet, or else a `data:` URL. A browser knows pictures and fonts by their content, save SVG.
fn content_of(asset: &Asset, secrets: &Secrets) -> String {
    if asset.is_style_sheet {
        return secrets.redact(&String::from_utf8_lossy(&asset.bytes));
    }
    match std::str::from_utf8(&asset.bytes) {
        Ok(text) => format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(secrets.redact(text))),
        Err(_) => format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&asset.bytes)),
    }
}

/// Copies the traces of a report's cases into its page, red cases first, and each asset once. That of the case at
/// place N gets the id `trace-N`. Gives the paths of those for which there was no room, by the places of their cases.
pub(crate) fn copy_all(report: &Report, out: &mut dyn Write) -> io::Result<BTreeMap<usize, String>> {
    let mut cases: Vec<(usize, &CaseResult)> = report.cases.iter().enumerate().collect();
    cases.sort_by_key(|(_, case)| !case.is_red());
    let mut room = MAX_COPIED;
    let mut copied_assets = HashSet::new();
    let mut left_out = BTreeMap::new();
    for (place, case) in cases {
        let Some(folder) = case.evidence.as_ref().and_then(|evidence| evidence.folder.as_ref()) else { continue };
        let path = Path::new(folder).join(FILE);
        if !left_out.is_empty() && path.exists() {
            left_out.insert(place, path.display().to_string());
            continue;
        }
        let Ok(bytes) = read_limited(&path, MAX_FILE) else { continue };
        let page = String::from_utf8_lossy(&bytes);
        let parts: Vec<_> = page.lines().filter_map(read_data).filter(|(id, _)| !copied_assets.contains(*id)).collect();
        let Some(room_left) = room.checked_sub(parts.iter().map(|(_, json)| json.len()).sum()) else {
            left_out.insert(place, path.display().to_string());
            continue;
        };
        room = room_left;
        for (id, json) in parts {
            if id == TRACE_ID {
                write_data(out, &format!("{TRACE_ID}-{place}"), json)?;
            } else if id.starts_with("asset-") {
                write_data(out, id, json)?;
                copied_assets.insert(id.to_owned());
            }
        }
    }
    Ok(left_out)
}
