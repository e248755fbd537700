//! What may be done to a skill: the patch language, what a patch does to a file, and the files with patches applied.

pub(crate) mod apply;
pub(crate) mod candidate;
mod patch;

pub(crate) use patch::{EditStep, InsertStep, Patches, Which};
pub use patch::{Patch, parse_patches};
