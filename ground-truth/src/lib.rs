//! Ground truth: checks on files, databases, commands and HTTP answers, evaluated on a
//! [`Machine`](teachreplay_engine::Machine).
//!
//! This crate knows nothing of pages, nor of what a replay reported.

mod check;
mod evaluate;
mod json;
mod snapshot;
mod sqlite;
pub mod table;
mod text;

pub use check::Check;
pub use evaluate::{Baseline, Reader};
pub use snapshot::Snapshot;
