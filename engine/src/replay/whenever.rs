//! `whenever`: dismisses what may turn up at any step.
//!
//! Every look also searches for those targets. One is clicked only where it could be in the way: ahead of an action,
//! and ahead of a judgement that rests on what is not seen.

use super::wait::{Moment, Wait};
use super::{Cause, Replay, Stop};
use crate::computer::{Act, Acted, Element, Handle, Look, Query, View};
use crate::matching::{Candidate, Wanted};

/// How often one step dismisses something before it gives up.
const MAX_DISMISSALS: usize = 10;

/// What the latest look has shown of the targets of `whenever`.
#[derive(Default)]
pub(super) struct Interruptions {
    /// Each element, and whether only decoration lets it match.
    shown: Vec<(Element, bool)>,
    /// Those that were clicked, and may still be on their way out.
    leaving: Vec<Handle>,
}

impl Replay<'_, '_> {
    fn dismissers(&self) -> Vec<Wanted> {
        self.plan.whenever.iter().map(|target| self.wanted(target)).collect()
    }

    /// What a look has to search for beside its own question.
    pub(super) fn queries_of_whenever(&self) -> Vec<Query> {
        self.dismissers().iter().map(Wanted::query).collect()
    }

    /// Takes the answers to those queries out of the `view` that answers `question`.
    pub(super) fn note_interruptions(&mut self, question: &Look, view: &mut View) {
        let found = view.found.split_off(question.queries.len().min(view.found.len()));
        let mut shown = Vec::new();
        for (wanted, found) in self.dismissers().iter().zip(&found) {
            let matches = wanted.matches(found);
            shown.extend(matches.only().map(|element| (element.clone(), matches.drift.is_some())));
        }
        self.interruptions.leaving.retain(|handle| shown.iter().any(|(element, _)| element.handle == *handle));
        self.interruptions.shown = shown;
    }

    /// The next calm look at a page from which all that has turned up is dismissed.
    pub(super) fn next_clear(&mut self, wait: &mut Wait) -> Result<Moment, Stop> {
        loop {
            let moment = self.next_calm(wait)?;
            if !self.dismiss(&moment, None)? {
                return Ok(moment);
            }
            *wait = self.begin_wait(wait.question.clone());
        }
    }

    /// Dismisses one thing that the page shows at this `moment`, unless that is the step's `own` target. Says whether
    /// it did.
    pub(super) fn dismiss(&mut self, moment: &Moment, own: Option<&Element>) -> Result<bool, Stop> {
        let Interruptions { shown, leaving } = &self.interruptions;
        if shown.iter().any(|(element, _)| Some(element.handle) == own.map(|own| own.handle)) {
            return Ok(false);
        }
        let mut due = Vec::new();
        for (element, is_decorated) in shown {
            let is_certain = !is_decorated && !leaving.contains(&element.handle);
            if !element.disabled && (is_certain || moment.settled) {
                due.push(element.clone());
            }
        }
        for element in due {
            let words = Candidate::from(&element).to_string();
            if self.record().dismissed.len() >= MAX_DISMISSALS {
                let why = format!("{words} of `whenever` is still there after {MAX_DISMISSALS} clicks");
                return Err(Cause::TargetBlocked.because(why));
            }
            self.look_ahead = None;
            if self.computer.page.act(&Act::Click(element.handle), self.answer_time())? == Acted::Done {
                self.interruptions.leaving.push(element.handle);
                self.record().dismissed.push(words);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Dismisses what is on the page now, and says whether there was something.
    pub(super) fn dismiss_any(&mut self) -> Result<bool, Stop> {
        if self.plan.whenever.is_empty() {
            return Ok(false);
        }
        let moment = self.next_calm(&mut self.begin_wait(Look::default()))?;
        self.dismiss(&moment, None)
    }
}
