//! Teaching: a computer with the recorder on, and the files that come of it.
//!
//! What was observed becomes steps, and those a skill, in the crate `teachreplay-teach`.

mod assignment;
mod earlier;
pub(crate) mod files;
mod teaching;
pub(crate) mod told;
pub(crate) mod verify;
mod watching;

pub use assignment::{Assignment, NotBegun};
pub use files::{Taught, write_compiled};
pub use teaching::Teaching;
pub use teachreplay_teach::Rehearsed;
