//! Ground truth: checks on files, databases, commands and HTTP answers, evaluated on a
//! [`Machine`](teachreplay_engine::Machine).
//!
//! This crate knows nothing of pages, nor of what a replay reported.

mod answer;
mod changes;
mod check;
mod dialect;
pub mod difference;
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
mod sources;
mod sqlite;
pub mod table;
mod text;

pub use answer::Cell;
pub use changes::{Form, Pattern, Readings};
pub use check::Check;
pub use dialect::Dialect;
pub use evaluate::{After, Before};
pub use novelty::Novelty;
pub use server::{ServerAddress, WatchedServer};
pub use settings::Settings;
