//! The shapes that version 0.1 published and that cannot grow. Each is an adapter to its successor, kept so that a
//! program written against it goes on working. No new code looks here.

use std::sync::Arc;

use teachreplay_engine::computer::Element;
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::skill::{Step, Target};
use teachreplay_engine::{Values, model};

use crate::{Budget, CaseRunner, Conclusion, Model, Patch, Progress, RedLines, Search, Store};

/// One search for the repair of one skill. Its successor is [`Search`].
#[allow(missing_docs)]
pub struct Evolution<'a> {
    pub skill: Arc<model::Skill>,
    pub trial: &'a mut dyn CaseRunner,
    pub store: &'a Store,
    pub red_lines: &'a RedLines,
    pub budget: Budget,
    /// Asked ahead of the built-in proposer.
    pub model: Option<&'a Model>,
    /// Tried alone, in place of every proposer.
    pub patches: Option<Vec<Patch>>,
    /// Diagnoses and proposes, and neither runs nor stores a guess.
    pub dry_run: bool,
    pub on_progress: &'a mut dyn FnMut(Progress<'_>),
}

impl Evolution<'_> {
    /// Runs the search. The error says why the skill's cases could not be run at all.
    pub fn run(self) -> Result<Conclusion, String> {
        let mut search = Search::new(self.skill, self.trial, self.store, self.red_lines);
        search.budget = self.budget;
        search.model = self.model;
        search.patches = self.patches;
        search.dry_run = self.dry_run;
        search.run(self.on_progress)
    }
}

impl Model {
    /// Like [`Self::find_target`].
    pub fn recover(
        &self,
        step: &model::Step,
        values: &Values,
        page: &[Element],
        secrets: &Secrets,
        red_lines: &RedLines,
    ) -> Result<model::Target, String> {
        self.find_target(step, values, page, secrets, red_lines)
    }
}

impl RedLines {
    /// Refuses `target` for a step that does `action`, by its own words and by what it finds on `pages`.
    /// `did` is the step whose place it takes, or which it confirms.
    pub fn check(
        &self,
        action: &str,
        target: &Target,
        did: Option<&Step>,
        values: &Values,
        pages: &[&[Element]],
    ) -> Result<(), String> {
        let taught = did.map(model::Step::from);
        self.check_target(action, &target.into(), taught.as_ref(), values, pages).map_err(|refusal| refusal.to_string())
    }
}
