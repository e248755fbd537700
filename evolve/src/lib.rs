//! Repairs a skill after its app has changed: diagnosis, typed patches, gates, generations and the model client.
//!
//! Replay never guesses. This crate may, because a guess is kept only if the whole suite then passes with its ground
//! truth. It knows no computers: a [`Search`] asks for each run through [`CaseRunner`].

mod candidate;
mod diagnose;
mod gates;
mod judge;
mod limits;
mod model;
mod patch;
mod propose;
mod red_lines;
mod released;
mod search;
mod store;
mod trial;

pub use diagnose::{Diagnosis, Fix};
pub use model::Model;
pub use patch::{Patch, parse_patches};
pub use red_lines::RedLines;
pub use released::{Evolution, Observed, Trial};
pub use search::{Budget, Conclusion, Progress, Search};
pub use store::{Generation, Standing, Store};
pub use trial::{CaseRun, CaseRunner};
