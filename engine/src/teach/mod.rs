//! What computers, ground truth and teaching share: what a page observes of a demonstration, what a task leaves on the
//! machine, and how values and secrets are found in either.
//!
//! Recording a demonstration and compiling it is the job of the crate `teachreplay-teach`.

mod database;
pub mod redaction;
mod references;
mod trace;

pub use database::{Dialect, ServerAddress, WatchedServer};
pub use references::{References, input_name};
pub use trace::Trace;

pub use crate::computer::gestures::{
    Browsing, Description, GestureKind, GestureResult, LineKind, Mouse, Offer, PanelRequest, PanelTool, SeenElement,
    SeenGesture, SeenLine, SeenPage, Selection, SentRequest, TeachEvent, Unsupported,
};
pub use crate::computer::observation::{DialogAnswer, Gesture, Line, Observation, Screen, Sighting, Teachable};
pub use crate::released::teach::{
    Compiled, Deed, Draft, DraftInput, DraftStep, Event, Lesson, Proposal, Spot, Trajectory, compile, propose,
    write_step,
};
