//! Skills, templates, target matching and the replay loop, and the two traits that a computer implements:
//! [`Page`] and [`Machine`].
//!
//! A computer observes and acts; which element is meant, and whether a step worked, is decided here alone.
//! This crate knows nothing of browsers, SSH, suites, terminals, agent hosts or models.

pub mod actions;
mod carried;
pub mod computer;
pub mod document;
pub mod drift;
pub mod escapes;
pub mod finding;
mod garble;
pub mod json;
pub mod keys;
pub mod matching;
pub mod model;
pub mod names;
pub mod records;
pub mod references;
pub mod replay;
mod replayer;
pub mod risk;
pub mod secrets;
pub mod shell;
pub mod source;
pub mod surveyed;
pub mod targets;
mod terms;
mod tokens;
mod url_data;

pub use computer::{Cancel, Computer, Machine, Page, Trouble};
pub use model::Skill;
pub use source::{Diagnostic, days, lists, template};
pub use template::{Template, Values};
