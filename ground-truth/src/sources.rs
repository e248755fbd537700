//! The sources of a case's `changes` checks, as they were before the replay. Checks of one source share its readings.

use teachreplay_engine::{Machine, Trouble, Values};

use crate::changes::{Changes, Mask, Seen, Verdict};
use crate::check::{Check, Source};
use crate::difference::{Content, Difference, Snapshot, Watched, path_in};

#[derive(Default)]
pub(crate) struct Sources {
    watched: Vec<Compared>,
    /// Whether a source that is never there is one with no changes, and no mistake.
    pub may_be_missing: bool,
    mask: Mask,
}

struct Compared {
    source: String,
    /// For each of its checks, whether that needs a table or a file.
    needs: Vec<Need>,
    before: Snapshot,
    /// As of the latest reading.
    difference: Option<Difference>,
}

type Need = Box<dyn Fn(&str) -> bool>;

fn is_needed(needs: &[Need], name: &str) -> bool {
    needs.iter().any(|needs| needs(name))
}

/// The path or the URL that it reads.
fn source_of(changes: &Changes, values: &Values) -> String {
    let is_url = changes.source.to_string().contains("://");
    if is_url { changes.source.render_url(values) } else { changes.source.render(values) }
}

fn of_check(check: &Check, trouble: Trouble) -> Trouble {
    match trouble {
        Trouble::Failed(why) => check.unusable(why),
        other => other,
    }
}

impl Sources {
    pub fn read(
        machine: &mut dyn Machine,
        checks: &[Check],
        values: &Values,
        secrets: &[String],
    ) -> Result<Self, Trouble> {
        let mut sources = Self { mask: Mask::new(secrets), ..Self::default() };
        let all = || checks.iter().filter_map(|check| Some((check, check.changes()?)));
        for (check, changes) in all() {
            if !changes.source.is_ready(values) {
                return Err(check.unusable("`changes` is read before the replay too, so no step can read its path"));
            }
            let source = source_of(changes, values);
            if source.trim().is_empty() {
                return Err(check.unusable(format!("{} is blank, so it names nothing to check", changes.source)));
            }
            if sources.watched.iter().any(|watched| watched.source == source) {
                continue;
            }
            let own = all().filter(|(_, other)| source_of(other, values) == source);
            let needs: Vec<Need> = own.map(|(_, other)| other.needs(values)).collect();
            let before = Snapshot::take(machine, &source, &|name| is_needed(&needs, name));
            let before = before.map_err(|trouble| of_check(check, trouble))?;
            sources.watched.push(Compared { source, needs, before, difference: None });
        }
        Ok(sources)
    }

    /// Has each source read again when it is next asked about.
    pub fn forget_readings(&mut self) {
        for watched in &mut self.watched {
            watched.difference = None;
        }
    }

    /// What a finding calls the source of `changes`.
    pub fn name_of(&self, changes: &Changes, values: &Values) -> String {
        self.watched[self.place_of(changes, values)].before.name.clone()
    }

    /// Whether the source of `changes` was there neither before nor at its latest reading.
    pub fn is_missing(&self, changes: &Changes, values: &Values) -> bool {
        matches!(self.watched[self.place_of(changes, values)].difference, Some(Difference::NoSource))
    }

    fn place_of(&self, changes: &Changes, values: &Values) -> usize {
        let source = source_of(changes, values);
        self.watched.iter().position(|watched| watched.source == source).expect("each source was read before")
    }

    pub fn judge(
        &mut self,
        machine: &mut dyn Machine,
        check: &Check,
        changes: &Changes,
        values: &Values,
    ) -> Result<Result<Verdict, String>, Trouble> {
        let place = self.place_of(changes, values);
        let Compared { source, needs, before, difference } = &mut self.watched[place];
        let difference = match difference {
            Some(difference) => difference,
            None => {
                let after = Snapshot::take(machine, source, &|name| is_needed(needs, name));
                let found = after.and_then(|mut after| before.difference(&mut after));
                difference.insert(found.map_err(|trouble| of_check(check, trouble))?)
            }
        };
        if matches!(difference, Difference::NoSource) && !self.may_be_missing && !check.may_fail_as_before {
            return Ok(Err(format!("{source} does not exist, before or after the replay")));
        }
        Ok(changes.judge((&*difference).into(), values, &self.mask))
    }
}

impl Check {
    pub(crate) fn changes(&self) -> Option<&Changes> {
        match &self.source {
            Source::Changes(changes) => Some(changes),
            _ => None,
        }
    }

    /// Whether it is a `changes` check.
    pub fn is_of_changes(&self) -> bool {
        self.changes().is_some()
    }

    /// The path or the URL of the file, the folder or the database that it reads, if it reads one.
    pub fn store(&self, values: &Values) -> Option<String> {
        match &self.source {
            Source::Changes(changes) => Some(source_of(changes, values)),
            Source::Server { url, .. } => Some(url.render_url(values)),
            _ => self.file().map(|file| file.render(values)),
        }
    }

    /// Whether it is a `changes` check that what was `watched` breaks.
    pub fn is_broken_by(&self, watched: &[Watched], values: &Values) -> bool {
        let Some(changes) = self.changes() else { return false };
        let source = source_of(changes, values);
        let seen = watched.iter().find_map(|watched| difference_of(&source, watched));
        !changes.judge(seen.unwrap_or(Seen::NoSource), values, &Mask::default()).is_ok_and(|verdict| verdict.holds())
    }
}

/// What has become of `source`, if that is what was `watched` or a SQLite database in it.
fn difference_of<'a>(source: &str, watched: &'a Watched) -> Option<Seen<'a>> {
    if source == watched.source {
        return Some((&watched.difference).into());
    }
    let Difference::Files(files) = &watched.difference else { return None };
    let file = files.iter().find(|file| path_in(&watched.source, &file.path) == source)?;
    let Content::Database(database) = &file.content else { return None };
    Some(Seen::Database(database))
}
