//! Watches some sources for whatever changes in them.

use teachreplay_engine::{Machine, Trouble};

use super::{Difference, Snapshot};

/// Some files, folders and databases, as they were when watching began.
pub struct Watch(Vec<(String, Snapshot)>);

/// What has become of one source that was watched.
#[derive(Debug)]
pub struct Watched {
    /// Its path or its URL.
    pub source: String,
    /// Whether it is a single file, and no database.
    pub is_file: bool,
    /// What differs.
    pub difference: Difference,
}

impl Watch {
    /// Reads each of `sources`, which are paths and URLs.
    pub fn begin(machine: &mut dyn Machine, sources: &[String]) -> Result<Self, Trouble> {
        let read = |source: &String| Ok((source.clone(), Snapshot::take(machine, source, &|_| true)?));
        sources.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// What has become of each source since then.
    pub fn differences(&mut self, machine: &mut dyn Machine) -> Result<Vec<Watched>, Trouble> {
        let mut all = Vec::new();
        for (source, before) in &mut self.0 {
            let mut after = Snapshot::take(machine, source, &|_| true)?;
            let mut difference = before.difference(&mut after)?;
            before.find_counters(&mut difference)?;
            all.push(Watched { source: source.clone(), is_file: before.is_file() || after.is_file(), difference });
        }
        Ok(all)
    }
}

/// The path of a `file` that is named from `folder` on.
pub fn path_in(folder: &str, file: &str) -> String {
    if folder == "." { file.into() } else { format!("{}/{file}", folder.trim_end_matches('/')) }
}
