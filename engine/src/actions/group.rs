//! A group, as the action of its step. `model/groups.rs` reads it, and `replay/groups.rs` runs it.

use super::Behaviour;
use crate::Values;
use crate::lists;
use crate::replay::{Proof, Replay, Stop};
use crate::terms::{Group, Rounds, Target};

/// A list with more characters is named by its length.
const LONGEST_LIST: usize = 200;

impl Behaviour for Group {
    fn target(&self) -> Option<&Target> {
        match &self.rounds {
            Rounds::EachRecord { target, .. } => Some(target),
            _ => None,
        }
    }

    fn subject(&self, values: &Values) -> String {
        match &self.rounds {
            Rounds::Once => String::new(),
            Rounds::EachItem { list, .. } => {
                let json = lists::render(list, values);
                match lists::parse(&json) {
                    Ok(items) if json.len() > LONGEST_LIST => format!("of {} items", items.len()),
                    _ => json,
                }
            }
            Rounds::EachRecord { target, .. } => target.describe(values),
            Rounds::Until { condition, .. } => condition.describe(values),
        }
    }

    fn uses_page(&self) -> bool {
        match &self.rounds {
            Rounds::Once | Rounds::EachItem { .. } => false,
            Rounds::EachRecord { .. } => true,
            Rounds::Until { condition, .. } => condition.uses_page(),
        }
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.run_group(self)?;
        Ok(Proof::Checked)
    }
}
