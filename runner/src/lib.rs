//! Teach a task once, replay it as a test suite, and check every verdict against ground truth.
//!
//! This crate owns suites, scheduling, verdicts, the `cargo test` harness and the command line. It knows no details
//! of the DevTools protocol or of SSH.
//!
//! To run suites under `cargo test`, give a test target `harness = false` and this `main`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     teachreplay::harness(["suites"])
//! }
//! ```

mod agent;
mod bench;
#[doc(hidden)]
pub mod cli;
mod computers;
mod console;
mod debug;
mod drift;
mod evolve;
mod exit;
mod harness;
mod inspect;
mod interactive;
mod mcp;
mod output;
mod run;
mod schema;
mod starter;
mod suite;
pub mod teach;

pub use computers::Computers;
pub use exit::Exit;
pub use harness::harness;
pub use run::{Run, Settings};
pub use suite::{Case, Overrides, Suite};
pub use teachreplay_engine as engine;
pub use teachreplay_ground_truth as ground_truth;
pub use teachreplay_mock_computer as mock;
pub use teachreplay_reports as reports;
