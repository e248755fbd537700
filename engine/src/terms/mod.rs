//! The terms that steps are written in: targets, conditions, drift, and the keys that go with any action.
//!
//! Matching, replay and the actions build on these, and [`crate::model`] puts them together into a skill. Other crates
//! name them as `model::…`.

mod condition;
mod drift;
mod group;
mod number;
mod request_line;
mod sends;
mod step;
mod stub;
mod target;
mod whenever;

pub use condition::{Condition, InputValues};
pub use drift::{Drift, Fault, WriteFault};
pub use group::{Group, Rounds};
pub use number::Number;
pub use request_line::RequestLine;
pub use sends::Sends;
pub use step::{Dialog, StepWith};
pub(crate) use step::{UsedSuccess, When};
pub use stub::Stub;
pub use target::{PlainTarget, ROLES, Target};
pub use whenever::Whenever;

use crate::Template;
use crate::source::{Diagnostic, Node};

/// Reads a text to look for, which would be found everywhere if it were blank.
pub(crate) fn not_blank(node: &Node) -> Result<Template, Diagnostic> {
    if node.scalar()?.trim().is_empty() {
        let error = node.error(format!("`{}` is empty, so it would match anything", node.key()));
        return Err(error.help("give it some text"));
    }
    node.template()
}

/// Reads the name that a step stores a value under.
pub(crate) fn value_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.string()?;
    if !crate::template::is_name(name) {
        return Err(node.error(format!("`{name}` cannot be a name")).help("use letters, digits, `_` and `-`"));
    }
    Ok(name.into())
}
