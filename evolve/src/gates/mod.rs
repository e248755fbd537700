//! What no guess may be or do, whoever has made it. The gates know nothing of how guesses are made.

pub(crate) mod limits;
mod patches;
pub(crate) mod red_lines;
pub(crate) mod requests;

pub(crate) use patches::{Gates, Refusal};
