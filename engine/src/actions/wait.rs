//! `wait`: waits until a condition holds.

use super::Behaviour;
use crate::declare;
use crate::replay::{Cause, Proof, Replay, Stop};
use crate::source::{Diagnostic, Node, Value, Written};
use crate::terms::Condition;

declare! {
    /// Waits.
    #[derive(Clone, Debug)]
    pub struct Wait {
        /// Waits until this holds.
        pub condition as "wait": Box<Written<Condition>> = condition,
    }
}

fn condition(node: &Node) -> Result<Written<Condition>, Diagnostic> {
    if !node.is_table() {
        let error = node.error("`wait` takes a condition, not a time");
        return Err(error.help("say what to wait for, like wait = { text = \"Saved\" }"));
    }
    Written::read(node)
}

impl Behaviour for Wait {
    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.wait_for(&self.condition, Cause::NoEffect)?;
        Ok(Proof::Checked)
    }
}
