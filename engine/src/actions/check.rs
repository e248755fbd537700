//! `check` and `uncheck`: click a box unless it is in that state already. They have worked if it is afterwards.

use super::Behaviour;
use crate::computer::{Act, Element, Look};
use crate::lists::yes_or_no;
use crate::names::quoted;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};
use crate::terms::Target;
use crate::{Template, Trouble, Values, declare};

declare! {
    /// Checks a box.
    #[derive(Clone, Debug)]
    pub struct Check {
        /// Checks this checkbox, switch or radio button.
        pub target as "check": Target,
        /// Whether it is to be checked: true, yes or 1 checks it, and false, no or 0 unchecks it.
        pub value: Option<Template>,
    }
}

impl Check {
    /// Whether it checks its box, or else unchecks it. The error is for a `value` that says neither.
    pub fn wanted_state(&self, values: &Values) -> Result<bool, String> {
        let Some(value) = &self.value else { return Ok(true) };
        let text = value.render(values);
        yes_or_no(&text)
            .ok_or_else(|| format!("{value} is {}, and a `check` takes true, yes, 1, false, no or 0", quoted(&text)))
    }
}

declare! {
    /// Unchecks a box.
    #[derive(Clone, Debug)]
    pub struct Uncheck {
        /// Unchecks this checkbox or switch.
        pub target as "uncheck": Target,
    }
}

impl Behaviour for Check {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let checked = self.wanted_state(&replay.values).map_err(Trouble::Failed)?;
        set_checked(replay, &self.target, checked)
    }
}

impl Behaviour for Uncheck {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        set_checked(replay, &self.target, false)
    }
}

fn set_checked(replay: &mut Replay<'_, '_>, target: &Target, checked: bool) -> Result<Proof, Stop> {
    let found = replay.act_on(target, Look::default(), |element, _| match element.checked {
        Some(state) if state == checked => Intent::NoAction,
        Some(true) if element.role == "radio" => Intent::blocked("is unchecked only by checking another"),
        // A box that is neither checked nor unchecked is half checked.
        None if !matches!(element.role.as_str(), "checkbox" | "menuitemcheckbox") => {
            Intent::blocked("cannot be checked")
        }
        _ => Intent::unless_disabled(element, Act::Click(element.handle)),
    })?;
    if found.acted {
        replay.form.focused = None;
        let complaint = if checked { "is still unchecked" } else { "is still checked" };
        replay
            .confirm(&found, |element: &Element| (element.checked != Some(checked)).then(|| complaint.into()))?
            .require()?;
    }
    replay.note_filled();
    Ok(Proof::Checked)
}
