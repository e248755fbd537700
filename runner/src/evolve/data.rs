//! Compares the machine for a trial, so that it can tell a read from a write.

use teachreplay_engine::{Machine, Values};
use teachreplay_evolve::Data;
use teachreplay_ground_truth::difference::{Content, Difference, Watch, Watched, path_in};

use crate::Case;

/// The files, folders and databases that stand for an app's data. The default has none.
#[derive(Default)]
pub(super) struct Sources {
    paths: Vec<String>,
    watch: Option<Watch>,
}

struct OnMachine<'a> {
    sources: &'a mut Sources,
    machine: &'a mut dyn Machine,
}

impl Sources {
    /// Those that a case's truth reads, or else the work folder of the app that it starts.
    pub fn of(case: &Case, values: &Values) -> Self {
        let mut paths = case.stores(values);
        if paths.is_empty() && case.suite.app.start.is_some() {
            paths.push(".".into());
        }
        Self { paths, watch: None }
    }

    pub fn on<'a>(&'a mut self, machine: &'a mut dyn Machine) -> impl Data {
        OnMachine { sources: self, machine }
    }
}

impl Data for OnMachine<'_> {
    fn changes(&mut self) -> Option<Vec<String>> {
        let Sources { paths, watch } = self.sources;
        let watched = watch.take().map_or(Ok(Vec::new()), |mut watch| watch.differences(self.machine));
        *watch = Watch::begin(self.machine, paths).ok();
        // What is too large to read once is so the next time too.
        if watch.is_none() {
            paths.clear();
        }
        let watched = watched.ok().filter(|_| !paths.is_empty())?;
        Some(watched.iter().flat_map(names_in).collect())
    }
}

/// The tables and the files that differ.
fn names_in(Watched { source, difference, .. }: &Watched) -> Vec<String> {
    let mut names = Vec::new();
    match difference {
        Difference::NoSource => {}
        Difference::Database(database) => {
            names.extend(database.tables.iter().map(|table| path_in(source, &table.name)))
        }
        Difference::Files(files) => {
            for file in files {
                let path = path_in(source, &file.path);
                match &file.content {
                    Content::Database(database) => {
                        names.extend(database.tables.iter().map(|it| path_in(&path, &it.name)))
                    }
                    Content::Text(_) | Content::Unreadable => names.push(path),
                }
            }
        }
    }
    names
}
