//! What is known of a skill and its app. Nothing here ranks or refuses anything.

pub(crate) mod case;
pub(crate) mod fingerprint;
pub(crate) mod page;
pub(crate) mod reads;
pub(crate) mod sent;
pub(crate) mod steps;
pub(crate) mod watched;
pub(crate) mod words;
pub(crate) mod writes;
