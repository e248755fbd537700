//! The result of a run, and every rendering of it: terminal, JSON, JUnit, Markdown and HTML.
//!
//! Renderers read the model and the [`Event`] stream. This crate knows nothing of how a case is run.

pub mod agents;
pub mod benchmark;
pub mod combine;
pub mod drift;
pub mod explain;
pub mod html;
pub mod junit;
pub mod markdown;
mod model;
mod page;
pub mod repeats;
mod same_reason;
pub mod terminal;
mod text;
pub mod trace;

pub use model::{CaseResult, Event, Evidence, Mismatch, Replay, Report, Summary, Truth, Verdict};
pub use text::counted;
