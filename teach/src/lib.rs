//! From a demonstration to a skill and a suite.
//!
//! 1. A [`TeachSession`] turns what a page observes into a [`Trajectory`]; [`import`] makes one of another recorder's
//!    file.
//! 2. [`compile`] turns that into a skill and a suite, with no model and the same bytes every time.
//! 3. The suite's checks, a [`ProposedTruth`], are found in the [`Changes`] that the task made on the machine.
//! 4. [`rehearse`] replays the skill against the demonstration's own traffic, and mends what fails there.
//! 5. [`Demonstrated::differences`] compares what a replay of that suite sends with the demonstration.
//!
//! This crate knows no browsers and no terminals.

mod asked;
mod changes;
mod compare;
mod compile;
mod draft;
pub mod import;
mod perform;
pub mod redaction;
mod rehearsal;
mod session;
mod stable_text;
mod trajectory;
mod truth;
mod writes;

pub use asked::AskedStep;
pub use changes::{Changes, Trace};
pub use compare::Demonstrated;
pub use compile::{Compiled, compile};
pub use draft::{InputDraft, SkillDraft};
pub use perform::{let_settle, perform};
pub use rehearsal::{Rehearsed, Stage, rehearse};
pub use session::{Progress, TeachSession};
pub use trajectory::{
    Choice, Line, RecordedAction, RecordedCondition, RecordedMouse, RecordedSends, RecordedStep, RecordedTab, Screen,
    Trajectory,
};
pub use truth::{ProposedCheck, ProposedTruth, checks_of_replay};
