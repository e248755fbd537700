//! Repairs skills after their app has changed: diagnosis, typed patches, gates, generations and the model client.
//!
//! Replay never guesses. This crate may, because a guess is kept only if the whole suite then passes with its ground
//! truth. It knows no computers: a [`Search`] asks for each run through [`CaseRunner`], and sees its pages through a
//! [`Watch`].
//!
//! | module | job |
//! |---|---|
//! | `edit`, `apply`, `candidate` | the patch language; what a patch does to a file; the files with patches applied |
//! | `trial`, `watch`, `explore` | asks for a run; notes its pages; opens menus on the page where it failed |
//! | `page`, `words`, `fingerprint` | what a page had; how alike two names are; what a target was when it last worked |
//! | `propose` | the guesses for a failure, each with a score |
//! | `gates`, `red_lines`, `limits` | what no guess may be, and what none may do at the moment of acting |
//! | `writes` | what a guess may write to an app that cannot be reset |
//! | `search`, `judge` | tries the best guess first, and proves the one that passes |
//! | `store`, `masking`, `outcome`, `summary` | generations on disk, without secrets; how a search ended; that as text and Markdown |

mod apply;
mod candidate;
mod diagnose;
mod explore;
mod fingerprint;
mod gates;
mod judge;
mod limits;
mod masking;
mod model;
mod outcome;
mod page;
mod patch;
mod propose;
mod red_lines;
mod search;
mod store;
pub mod summary;
mod trial;
mod watch;
mod words;
mod writes;

pub use candidate::Change;
pub use diagnose::{Diagnosis, Fix};
pub use fingerprint::{Fingerprinter, Fingerprints};
pub use model::Model;
pub use outcome::{Ending, Outcome, SkillOutcome};
pub use patch::{Patch, parse_patches};
pub use red_lines::RedLines;
pub use search::{Budget, Event, Guess, Search};
pub use store::{Generation, Standing, Store};
pub use trial::{CaseRun, CaseRunner, Neighbours, SkillCases, TrialPlan};
pub use watch::{Guide, Watch, Watched, let_all_through};
pub use writes::{Resettable, TrialWrite};
