//! Ground truth: checks on files, databases, commands and HTTP answers, evaluated on a
//! [`Machine`](teachreplay_engine::Machine).
//!
//! This crate knows nothing of pages, nor of what a replay reported.

mod answer;
mod check;
mod evaluate;
mod fetch;
mod json;
mod judge;
mod novelty;
mod past;
mod path;
mod query;
mod released;
mod server;
mod snapshot;
mod sqlite;
pub mod table;
mod text;

pub use check::Check;
pub use evaluate::{After, Baseline, Before, Settings};
pub use novelty::Novelty;
pub use released::Reader;
pub use snapshot::Snapshot;
