//! The shapes that version 0.1 published and that cannot grow. Each is an adapter to its successor, kept so that a
//! program written against it goes on working. No new code looks here.

mod convert;
pub(crate) mod drift;
pub mod locate;
pub(crate) mod replay;
pub mod skill;
pub(crate) mod teach;
pub mod wording;
