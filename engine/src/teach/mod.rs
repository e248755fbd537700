//! Teaching by demonstration: a [`Lesson`] turns what a page observes into a [`Trajectory`], and [`compile`] turns
//! that into a skill, with no model and the same bytes every time.

mod compile;
mod draft;
mod inputs;
mod lesson;
mod observation;
mod outcome;
mod redact;
mod traces;
mod trajectory;
mod truth;

pub use compile::{Compiled, compile, write_step};
pub use draft::{Draft, DraftInput, DraftStep};
pub use inputs::{References, input_name};
pub use lesson::Lesson;
pub use observation::{Gesture, Line, Observation, Sighting, Teachable};
pub use trajectory::{Deed, DialogAnswer, Event, Screen, Spot, Trace, Trajectory};
pub use truth::{Proposal, propose};
