//! Drift: changes to the running page that stand for a new release of the app.

pub use crate::computer::change::Change;

/// The keys of the kinds of drift: first the harmless ones, then the harmful.
pub const KINDS: [&str; 12] = [
    "decorate",
    "wrap",
    "move",
    "delay",
    "decoy",
    "rename",
    "remove",
    "disable",
    "cover",
    "duplicate",
    "swap",
    "deaden",
];
