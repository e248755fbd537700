//! From a demonstration to a skill and a suite.
//!
//! 1. A [`TeachSession`] turns what a page observes into a [`Trajectory`]; [`import`] makes one of another recorder's
//!    file.
//! 2. [`compile`] turns that into a skill and a suite, with no model and the same bytes every time.
//! 3. [`propose_truth`] finds the suite's checks in what the task left on the machine.
//!
//! This crate knows no browsers and no terminals.

mod compile;
mod draft;
pub mod import;
mod perform;
mod session;
mod stable_text;
mod trajectory;
mod truth;

pub use compile::{Compiled, compile};
pub use draft::{InputDraft, SkillDraft};
pub use perform::{let_settle, perform, skill_of_step};
pub use session::TeachSession;
pub use trajectory::{RecordedAction, RecordedCondition, RecordedStep, RecordedTarget, Trajectory};
pub use truth::{ProposedCheck, ProposedTruth, propose_truth};
