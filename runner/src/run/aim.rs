//! What a run was aimed at by its command line. It is kept beside the report, so that `run --failed` aims at the same.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use teachreplay_engine::secrets::MASK;
use teachreplay_engine::source::JsonFile;
use teachreplay_engine::{Diagnostic, Values};
use teachreplay_reports::Report;

use crate::output;

pub(super) const FILE: &str = "options.json";
const MAX_FILE: u64 = 16 << 20;

/// Each field is the option of that name. Secrets are masked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Aim {
    pub url: Option<String>,
    pub profile: Option<String>,
    pub env_file: Option<PathBuf>,
    pub set: Values,
    pub computer: Option<String>,
    pub browser: Vec<String>,
    pub app_host: Option<String>,
}

impl Aim {
    /// A value may turn out to be a secret only as it is typed. So one is kept only if the report shows it too.
    pub(super) fn masked_like(mut self, report: &Report) -> Self {
        for (name, value) in &mut self.set {
            let shown: Vec<&String> = report.cases.iter().filter_map(|case| case.inputs.get(name)).collect();
            if !shown.contains(&&*value) || shown.iter().any(|text| text.contains(MASK)) {
                *value = MASK.into();
            }
        }
        self
    }

    /// That of the last run that is kept in `out`.
    pub fn of_last_run(out: &Path) -> Result<Self, Diagnostic> {
        let path = output::latest_run(out).join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        JsonFile::read(&path, MAX_FILE)?.parse("the options of a run")
    }
}
