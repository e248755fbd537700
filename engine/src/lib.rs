//! Skills, templates, target matching and the replay loop, and the two traits that a computer implements:
//! [`Page`] and [`Machine`].
//!
//! A computer observes and acts; which element is meant, and whether a step worked, is decided here alone.
//! This crate knows nothing of browsers, SSH, suites, terminals, agent hosts or models.

pub mod computer;
pub mod drift;
pub mod finding;
pub mod keys;
pub mod locate;
pub mod matching;
pub mod names;
pub mod records;
pub mod replay;
pub mod risk;
pub mod secrets;
pub mod shell;
pub mod skill;
pub mod source;
pub mod teach;
pub mod template;
mod tokens;

pub use computer::{Cancel, Computer, Machine, Page, Trouble};
pub use skill::Skill;
pub use source::Diagnostic;
pub use template::{Template, Values};
