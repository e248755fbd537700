//! Ground truth: checks on files, databases, commands and HTTP answers, evaluated on a
//! [`Machine`](teachreplay_engine::Machine).
//!
//! This crate knows nothing of pages, nor of what a replay reported.

mod answer;
mod check;
mod dialect;
mod difference;
mod evaluate;
mod fetch;
mod json;
mod judge;
mod novelty;
mod number;
mod past;
mod path;
mod query;
mod server;
mod settings;
mod sqlite;
pub mod table;
mod text;

pub use check::Check;
pub use dialect::{Dialect, ServerAddress, WatchedServer};
pub use difference::{Difference, Snapshot};
pub use evaluate::{After, Before};
pub use novelty::Novelty;
pub use settings::Settings;
