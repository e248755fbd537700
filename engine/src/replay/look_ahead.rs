//! Lets the look that confirms one step also be the first look of the next, which saves a round trip to the page.
//!
//! The next question is only foreseen. If another one is asked, or the page has been touched since, it gets a look of
//! its own.

use std::time::Duration;

use super::Replay;
use super::conditions::Probe;
use super::find::look_at;
use crate::Trouble;
use crate::computer::{Look, Texts, View};

/// An answer that is older than this is not used. Only a hook that pauses between two steps lets it grow so old.
const MAX_AGE: Duration = Duration::from_millis(20);

/// An answer that came before its question.
pub(super) struct LookAhead {
    question: Look,
    view: View,
    taken: Duration,
}

impl Replay<'_, '_> {
    /// The first question after the current step, where that can be foreseen. `sets_field` says that the step sets one.
    pub(super) fn foresee_question(&self, sets_field: bool) -> Option<Look> {
        let step = self.step();
        let searches_more = !self.plan.drift.is_empty() || !self.plan.whenever.is_empty();
        if searches_more || step.has_expectations() || !step.used_successes.is_empty() {
            return None;
        }
        let next_at = self.current.at + 1;
        let Some(next) = self.plan.steps.get(next_at) else {
            let mut question = Probe::new(self.plan.success?, &self.values).question();
            question.watched = self.watched_texts(self.current.at);
            return Some(question);
        };
        if !next.when.is_empty() || next.then.is_some() || next.action.own_steps() > 0 || next.action.stores().is_some()
        {
            return None;
        }
        let mut queries = vec![self.wanted(next.action.target()?).query()];
        let filled = self.fields_sent_by(next_at, sets_field.then_some(self.current.at));
        queries.extend(filled.iter().map(|field| field.wanted.query()));
        Some(Look { queries, watched: self.watched_texts(next_at), ..Look::default() })
    }

    /// Answers `question`, and `foreseen` with it if the two do not get in each other's way.
    pub(super) fn look(
        &mut self,
        question: &Look,
        foreseen: Option<&Look>,
        moot_while_busy: Option<u64>,
    ) -> Result<View, Trouble> {
        if let Some(ahead) = self.look_ahead.take()
            && ahead.question == *question
            && self.now() - ahead.taken < MAX_AGE
        {
            return Ok(ahead.view);
        }
        let question = &Look { moot_while_busy, ..question.clone() };
        let time = self.answer_time();
        if !self.plan.whenever.is_empty() {
            let mut wider = question.clone();
            wider.queries.extend(self.queries_of_whenever());
            let mut view = self.injector.look(self.computer.page.as_mut(), &wider, &self.values, time)?;
            self.note_interruptions(question, &mut view);
            return Ok(view);
        }
        let searches_nothing = question.queries.is_empty() && question.texts.is_empty() && question.widget.is_none();
        let Some(foreseen) = foreseen.filter(|_| searches_nothing) else {
            return self.injector.look(self.computer.page.as_mut(), question, &self.values, time);
        };
        let both = Look {
            handles: question.handles.clone(),
            thorough: question.thorough,
            moot_while_busy,
            ..foreseen.clone()
        };
        let mut own = look_at(self.computer.page.as_mut(), &both, time)?;
        let mut view = own.clone();
        view.elements.clear();
        self.look_ahead = Some(LookAhead { question: foreseen.clone(), view, taken: self.now() });

        own.found.clear();
        own.texts = Texts::default();
        Ok(own)
    }
}
