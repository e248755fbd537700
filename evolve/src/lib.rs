//! Repairs a skill after its app has changed: diagnosis, typed patches, gates, generations and the model client.
//!
//! Replay never guesses. This crate may, because a guess is kept only if the whole suite then passes with its ground
//! truth. It knows no computers: it asks for each run through [`Trial`].

mod diagnose;
mod edit;
mod gates;
mod judge;
mod limits;
mod model;
mod patch;
mod propose;
mod search;
mod store;

pub use diagnose::{Diagnosis, Fix};
pub use gates::RedLines;
pub use model::Model;
pub use patch::{Patch, parse_patches};
pub use search::{Budget, Conclusion, Evolution, Progress};
pub use store::{Generation, Standing, Store};

use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::computer::Element;
use teachreplay_engine::model::Skill;
use teachreplay_engine::secrets::Secrets;
use teachreplay_reports::CaseResult;

/// Runs the cases of one skill.
pub trait Trial {
    /// Runs all of them, or only the one with that id, with `skill` in place of their own.
    /// The error says why their suites do not load with it, or that the run was interrupted.
    fn run(&mut self, skill: &Arc<Skill>, only: Option<&str>) -> Result<Vec<Observed>, String>;

    /// Runs those that should succeed with no drift, with `skill`, which may lack steps that other cases name.
    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String>;

    /// Whether the work should end now.
    fn is_cancelled(&self) -> bool;
}

/// A case that has run, and what it saw.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// What it came to.
    pub result: CaseResult,
    /// Whether it should succeed.
    pub should_succeed: bool,
    /// The targets that its drift spells out, as a file writes them.
    pub drift_targets: Vec<String>,
    /// Whether it names steps by their numbers.
    pub counts_steps: bool,
    /// Its inputs and vars.
    pub values: Values,
    /// What must reach no file and no model.
    pub secrets: Secrets,
    /// The page's elements after each step that ran.
    pub pages: Vec<Vec<Element>>,
}

impl Observed {
    /// The page on which it ended.
    fn page(&self) -> &[Element] {
        self.pages.last().map_or(&[], Vec::as_slice)
    }
}
