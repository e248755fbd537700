//! Which cases run.

use std::collections::HashSet;
use std::path::Path;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::Report;
use teachreplay_reports::repeats::unrepeated;

use crate::{Case, output};

/// The filters and the shard of a run. The default selects every case.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Selecting cases")]
pub(crate) struct Selection {
    /// Words of which an id must contain one.
    #[arg(skip)]
    pub filters: Vec<String>,
    /// If given, only cases with these ids run.
    #[arg(skip)]
    pub ids: Option<HashSet<String>>,
    /// Match filters and --skip against whole ids
    #[arg(long)]
    pub exact: bool,
    /// Leave out cases whose id contains this
    #[arg(long, value_name = "S")]
    pub skip: Vec<String>,
    /// Run only cases that have one of these tags
    #[arg(long, value_name = "T")]
    pub tag: Vec<String>,
    /// Run only ignored cases
    #[arg(long, conflicts_with = "include_ignored")]
    pub ignored: bool,
    /// Run ignored cases too
    #[arg(long)]
    pub include_ignored: bool,
    /// Run part I of N; the parts are disjoint, and together complete
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    pub shard: Option<Shard>,
}

/// One of the parts that `--shard` cuts a run into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl Shard {
    fn parse(text: &str) -> Result<Self, &'static str> {
        if let Some((number, of)) = text.split_once('/')
            && let (Ok(number), Ok(of)) = (number.parse(), of.parse())
            && (1..=of).contains(&number)
        {
            return Ok(Self { number, of });
        }
        Err("write it like 1/4, with I from 1 to N")
    }

    fn has(self, case: &Case) -> bool {
        stable_hash(&case.id) % self.of as u64 + 1 == self.number as u64
    }
}

/// FNV-1a with a final mix. A case stays in its shard whatever other cases come and go, on any release and machine.
fn stable_hash(id: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in id.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// What a selection has left out, which the report and the exit status take into account.
#[derive(Debug, Default)]
pub(crate) struct LeftOut {
    pub by_filters: usize,
    pub in_other_shards: usize,
}

/// The cases that a selection lets through.
#[derive(Default)]
pub(crate) struct Selected {
    pub cases: Vec<Case>,
    /// For each of `cases`, its place among those of all shards.
    pub positions: Vec<usize>,
    pub left_out: LeftOut,
}

impl Selection {
    pub fn apply(&self, mut cases: Vec<Case>) -> Selected {
        let mut selected = Selected::default();
        let loaded = cases.len();
        cases.retain(|case| self.wants(case));
        selected.left_out.by_filters = loaded - cases.len();
        for (position, case) in cases.into_iter().enumerate() {
            if self.shard.is_none_or(|shard| shard.has(&case)) {
                selected.cases.push(case);
                selected.positions.push(position);
            } else {
                selected.left_out.in_other_shards += 1;
            }
        }
        selected
    }

    /// Whether the filters let a case through, whatever its shard.
    pub fn wants(&self, case: &Case) -> bool {
        let fits = |filter: &String| if self.exact { case.id == *filter } else { case.id.contains(filter) };
        (self.filters.is_empty() || self.filters.iter().any(fits))
            && !self.skip.iter().any(fits)
            && (self.tag.is_empty() || self.tag.iter().any(|tag| case.spec.tags.contains(tag)))
            && (!self.ignored || case.spec.ignore.is_some())
            && self.ids.as_ref().is_none_or(|ids| ids.contains(&case.id))
    }
}

/// The ids of the cases that were red in the last run that is kept in `out`.
pub(crate) fn red_last_time(out: &Path) -> Result<HashSet<String>, Diagnostic> {
    let last = Report::load(&output::latest_report(out)?)?;
    let mut ids = HashSet::new();
    for case in last.cases.iter().filter(|case| case.is_red() && case.agent.is_none()) {
        // An id such as `a::b #2` is a repeat of `a::b`, unless the case has that very name.
        ids.insert(case.id.clone());
        ids.insert(unrepeated(&case.id).to_owned());
    }
    Ok(ids)
}
