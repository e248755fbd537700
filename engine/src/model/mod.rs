//! A skill as it is replayed: inputs, steps, and how success shows on the page. What a step can do is in
//! [`crate::actions`].

mod drift;
mod groups;
mod load;
mod secrets;
mod skill;
mod step;
mod task;

pub use load::is_id;
pub use secrets::SecretValue;
pub(crate) use skill::MAX_STEPS;
pub use skill::{Input, Skill};
pub use step::{Step, StepRef};

pub use crate::terms::{
    Condition, Dialog, Drift, Fault, Group, InputValues, Number, PlainTarget, ROLES, RequestLine, Rounds, Sends,
    StepWith, Stub, Target, Whenever, WriteFault,
};
pub use drift::DriftEntry;
