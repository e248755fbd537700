//! Repairs skills after their app has changed: diagnosis, typed patches, gates, generations and the model client.
//!
//! Replay never guesses. This crate may, because a guess is kept only if the whole suite then passes with its ground
//! truth. It knows no computers: a [`Search`] asks for each run through [`CaseRunner`], and sees its pages through a
//! [`Watch`].
//!
//! The work flows one way. Each module uses only those above it, and `gates` does not use `guesses`.
//!
//! | module | job |
//! |---|---|
//! | `patches` | the patch language; what a patch does to a file; the files with patches applied |
//! | `facts` | what a case came to, what its pages had, and what each target was when it last worked |
//! | `guesses` | the guesses for a failure, each with a score from `guesses/weights.rs` |
//! | `gates` | what no guess may be, and what none may do at the moment of acting |
//! | `trial` | asks for a run; notes its pages and requests; explores the page where it failed |
//! | `model`, `diagnose`, `judge` | a model's guess; what a red says of the app; whether a run got further |
//! | `masking`, `store`, `outcome` | generations on disk, without secrets; how a search ended |
//! | `search` | tries the best guess first, and proves the one that passes (`search/proof.rs`) |
//! | `summary` | how a search ended, as text and Markdown |

mod diagnose;
mod facts;
mod gates;
mod guesses;
mod judge;
mod masking;
mod model;
mod outcome;
mod patches;
mod search;
mod store;
pub mod summary;
mod trial;

pub use diagnose::{Diagnosis, Fix};
pub use facts::case::CaseRun;
pub use facts::fingerprint::{Fingerprinter, Fingerprints};
pub use facts::reads::Data;
pub use facts::watched::Watched;
pub use facts::writes::{Resettable, TrialWrite};
pub use gates::red_lines::RedLines;
pub use model::Model;
pub use outcome::{Ending, Outcome, SkillOutcome, short_path};
pub use patches::candidate::Change;
pub use patches::{Patch, parse_patches};
pub use search::{Budget, Event, Guess, Search};
pub use store::{Generation, ProvedBy, Standing, Store};
pub use trial::watch::{Ended, Guide, Watch, let_all_through};
pub use trial::{CaseRunner, Neighbours, SkillCases, TrialPlan};
