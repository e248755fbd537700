//! Drift: changes to the running page, and faults in its writes, that stand for a new release of the app.

pub use crate::computer::change::Change;

/// The keys of the kinds of drift: first the harmless ones, then the harmful.
pub const KINDS: [&str; 15] = [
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
    "lose",
    "double",
    "garble",
];

/// Those of them that are write faults.
pub const FAULT_KINDS: [&str; 3] = ["lose", "double", "garble"];
