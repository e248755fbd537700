//! The recorder and the compiler as version 0.1 published them, frozen. Their successors are in the crate
//! `teachreplay-teach`, which depends on this one and so cannot be called from here.
//!
//! Finding secrets and values is not frozen: both share that of [`crate::teach`].

mod compile;
mod draft;
mod lesson;
mod outcome;
mod trajectory;
mod truth;

pub use compile::{Compiled, compile, write_step};
pub use draft::{Draft, DraftInput, DraftStep};
pub use lesson::Lesson;
pub use trajectory::{Deed, Event, Spot, Trajectory};
pub use truth::{Proposal, propose};

use crate::teach::{DialogAnswer, Gesture, Line, Observation, References, Screen, Sighting, Trace, input_name};
