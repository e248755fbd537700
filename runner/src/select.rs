//! Which cases run.

use crate::Case;

/// The filters of `run`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Selecting cases")]
pub(crate) struct Selection {
    /// The words among the arguments that are no paths.
    #[arg(skip)]
    pub filters: Vec<String>,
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
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parsed = text.split_once('/').and_then(|(part, of)| Some((part.parse().ok()?, of.parse().ok()?)));
    parsed.filter(|(part, of)| (1..=*of).contains(part)).ok_or("write it like 1/4, with I from 1 to N")
}

/// FNV-1a with a final mix. A case stays in its shard whatever other cases come and go, on any release and machine.
fn stable_hash(id: &str) -> u64 {
    let hash = id
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl Selection {
    /// Whether the filters let a case through, whatever its shard.
    pub fn wants(&self, case: &Case) -> bool {
        let fits = |filter: &String| if self.exact { case.id == *filter } else { case.id.contains(filter) };
        (self.filters.is_empty() || self.filters.iter().any(fits))
            && !self.skip.iter().any(fits)
            && (self.tag.is_empty() || self.tag.iter().any(|tag| case.spec.tags.contains(tag)))
            && (!self.ignored || case.spec.ignore.is_some())
    }

    pub fn in_shard(&self, case: &Case) -> bool {
        self.shard.is_none_or(|(part, of)| stable_hash(&case.id) % of as u64 == part as u64 - 1)
    }
}
