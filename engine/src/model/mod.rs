//! A skill as it is replayed: inputs, steps, and how success shows on the page. What a step can do is in
//! [`crate::actions`].

mod drift;
mod load;
mod secrets;
mod skill;
mod step;

pub use load::is_id;
pub use secrets::SecretValue;
pub use skill::{Input, MAX_STEPS, Skill};
pub use step::{Step, StepRef};

pub use crate::terms::{Condition, Dialog, Drift, PlainTarget, ROLES, StepWith, Target, toml_string};
