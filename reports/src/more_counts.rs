//! The counts of a run that [`Summary`] has no field for. Programs build that struct field by field, so it cannot grow.
//! In the JSON report, both stand in `summary`.

use std::io::{self, Write};
use std::ops::AddAssign;
use std::path::Path;

use serde::{Deserialize, Serialize};
use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::JsonFile;

use crate::benchmark::Benchmark;
use crate::model::MAX_REPORT;
use crate::{CaseResult, Report, Summary};

/// The further counts of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct MoreCounts {
    /// The targets that rest on `test_id` or `css`, counted once for each case that has them and is not skipped.
    pub last_resorts: usize,
}

impl AddAssign for MoreCounts {
    fn add_assign(&mut self, other: Self) {
        self.last_resorts = self.last_resorts.saturating_add(other.last_resorts);
    }
}

/// A [`Report`] as it is written with its further counts.
#[derive(Serialize)]
struct Saved<'a> {
    version: &'a u64,
    computer: &'a str,
    browser: &'a Option<String>,
    started: &'a str,
    shard: &'a Option<(usize, usize)>,
    interrupted: &'a bool,
    summary: AllCounts<'a>,
    cases: &'a [CaseResult],
    #[serde(skip_serializing_if = "Option::is_none")]
    benchmark: &'a Option<Benchmark>,
}

#[derive(Serialize)]
struct AllCounts<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    more: MoreCounts,
}

impl Report {
    /// Like [`Self::write_json`], with the further counts.
    pub fn write_json_with(&self, more: MoreCounts, out: &mut dyn Write) -> io::Result<()> {
        let Self { version, computer, browser, started, shard, interrupted, summary, cases, benchmark } = self;
        let summary = AllCounts { summary, more };
        self.write_as(
            &Saved { version, computer, browser, started, shard, interrupted, summary, cases, benchmark },
            out,
        )
    }

    /// Like [`Self::load`], with the further counts. Those that the file lacks are 0.
    pub fn load_with_counts(path: &Path) -> Result<(Self, MoreCounts), Diagnostic> {
        #[derive(Deserialize)]
        struct OnlySummary {
            summary: MoreCounts,
        }
        const KIND: &str = "a teachreplay JSON report";
        let file = JsonFile::read(path, MAX_REPORT)?;
        file.require_known_version()?;
        Ok((file.parse(KIND)?, file.parse::<OnlySummary>(KIND)?.summary))
    }
}
