//! `select`: chooses options by their labels. It has worked if those are chosen afterwards.

use super::Behaviour;
use crate::computer::{Act, Element, Kind};
use crate::lists::spread_all;
use crate::names::listed;
use crate::names::{quoted, tidy};
use crate::replay::find::Intent;
use crate::replay::{Cause, Proof, Replay, Stop, Unmet};
use crate::source::OneOrMany;
use crate::terms::Target;
use crate::{Template, Trouble, declare};

mod custom;
mod label;

pub(super) use custom::{label_of, options_in, shown_texts};
use label::Label;

declare! {
    /// Chooses from a list.
    #[derive(Clone, Debug)]
    pub struct Select {
        /// Chooses from this list, radio group, or control that opens a list.
        pub target as "select": Target,
        /// The label of each option to choose. A list input stands for all its items.
        pub labels as "value": OneOrMany<Template>,
    }
}

impl Behaviour for Select {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let written = spread_all(&self.labels, &replay.values).map_err(Trouble::Failed)?;
        let labels: Vec<Label> = written.iter().map(|label| Label::new(label, &replay.values)).collect();
        let mut picks = Vec::new();
        let found = replay.act_on(&self.target, replay.then_question(), |list, moment| match list.kind {
            _ if list.disabled => Intent::blocked("is disabled"),
            Kind::Select => match native_picks(list, &labels, moment.settled) {
                Ok(found) => {
                    picks = found;
                    Intent::Act(Act::Select(list.handle, picks.clone()))
                }
                Err(unmet) => Intent::NotYet(unmet),
            },
            _ if NO_LISTS.contains(&list.role.as_str()) || list.kind == Kind::File => Intent::blocked("has no options"),
            _ => Intent::NoAction,
        })?;
        if !found.acted && labels.is_empty() {
            return Ok(Proof::Checked);
        }
        if !found.acted {
            custom::choose(replay, &found, &labels)?;
            return Ok(Proof::Checked);
        }
        let options = &found.element.options;
        replay.note_drift(labels.iter().zip(&picks).find_map(|(label, &at)| label.drift(&options[at].label)));
        let expected: Vec<String> =
            (0..options.len()).filter(|at| picks.contains(at)).map(|at| tidy(&options[at].label)).collect();
        let complain = |list: &Element| {
            let chosen: Vec<String> = list.options.iter().filter(|it| it.selected).map(|it| tidy(&it.label)).collect();
            (chosen != expected).then(|| format!("has {} chosen, not {}", listed(&chosen), listed(&expected)))
        };
        replay.confirm(&found, complain)?.require()?;
        replay.note_filled();
        Ok(Proof::Checked)
    }
}

/// The roles of controls on which a click does something else than open a list.
const NO_LISTS: [&str; 5] = ["checkbox", "radio", "switch", "slider", "option"];

/// The places of the wanted options in a list that the browser draws itself.
fn native_picks(list: &Element, labels: &[Label], settled: bool) -> Result<Vec<usize>, Unmet> {
    if labels.len() != 1 && !list.multiple {
        return Err(Unmet::new(Cause::OptionMissing, format!("takes one option, not {}", labels.len())));
    }
    let offered: Vec<&str> = list.options.iter().map(|option| option.label.as_str()).collect();
    let picks: Vec<usize> = labels.iter().map(|label| label.find(&offered, settled)).collect::<Result<_, _>>()?;
    match picks.iter().map(|&at| &list.options[at]).find(|option| option.disabled && !option.selected) {
        Some(option) => {
            Err(Unmet::new(Cause::TargetBlocked, format!("has the option {} disabled", quoted(&option.label))))
        }
        None => Ok(picks),
    }
}
