//! What a demonstration has to do with the files and databases that are watched.

use teachreplay_ground_truth::difference::Watched;

use super::TeachSession;
use super::journal::{Done, Entry};
use super::plan::PlannedStep;
use crate::changes::{Changes, Reader};
use crate::compile::compile;
use crate::trajectory::RecordedAction;

/// The most values that are typed for a login: a site, a name and a password.
const MAX_LOGIN_FIELDS: usize = 3;

/// How far a demonstration has come. What changes on the machine before the task writes is noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has done no more than to load the first page, or to log in.
    Opening,
    /// It has gone on, and sent nothing that is known to write. A link may have written all the same.
    Looking,
    /// It has written, or run a command.
    Writing,
}

/// How many of the first steps log in. The last of them is the first to send anything after a password.
fn login_length(steps: &[PlannedStep]) -> usize {
    let Some(password) = steps.iter().position(|step| step.is_secret) else { return 0 };
    let end = (password..steps.len()).find(|at| !steps[*at].sent.is_empty()).map_or(steps.len(), |at| at + 1);
    let typed = steps[..end].iter().filter(|step| matches!(step.step.action, RecordedAction::Fill { .. }));
    let has_one_password = steps[..end].iter().filter(|step| step.is_secret).count() == 1;
    let has_written_before =
        steps[..password].iter().skip(1).any(|step| step.step.wrote && !step.sent.iter().all(|it| it.is_routine));
    if has_one_password && !has_written_before && typed.count() <= MAX_LOGIN_FIELDS { end } else { 0 }
}

impl TeachSession {
    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let steps = self.plan(&self.mends).steps;
        let opening =
            login_length(&steps).max(steps.iter().take_while(|it| it.step.action.name() == "goto").take(1).count());
        let first_entry = opening.checked_sub(1).map_or(0, |last| steps[last].entries.end);
        let later = &self.journal.entries[first_entry..];
        let writes = |entry: &Entry| {
            let has_sent = entry.sent.iter().any(|request| !request.is_routine);
            let is_command = matches!(&entry.done, Done::Step { step, .. } if step.action.name() == "run");
            has_sent || is_command || entry.download.is_some()
        };
        if later.iter().any(writes) {
            Progress::Writing
        } else if later.is_empty() {
            Progress::Opening
        } else {
            Progress::Looking
        }
    }

    /// Records what has changed in all that was `watched` since the second in which the task `began`. The part of it that
    /// had changed while the task was still `quiet` is noise.
    pub fn record_changes(&mut self, watched: &[Watched], quiet: &Changes, began: i64) {
        self.trajectory.changes = None;
        let given = compile(&self.trajectory()).map(|compiled| compiled.given).unwrap_or_default();
        let values: Vec<String> = given.into_iter().map(|(given, _)| given.value).collect();
        let mut reader = Reader::new(&values, began);
        let mut changes = reader.changes(watched);
        changes.note_page_loads(quiet);
        changes.keep_only_needed(&values);
        self.stored_tokens = reader.into_tokens();
        self.trajectory.changes = Some(changes);
    }
}
