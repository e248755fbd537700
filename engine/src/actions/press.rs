//! `press`: one key, with its modifiers. It has worked if the page makes something of it.

use super::Behaviour;
use crate::computer::{Act, Acted, Handle};
use crate::keys::Keys;
use crate::replay::find::Intent;
use crate::replay::{Cause, Proof, Replay, Stop};
use crate::source::{Diagnostic, Node};
use crate::terms::Target;
use crate::{Template, Trouble, Values, declare};

declare! {
    /// Presses a key.
    #[derive(Clone, Debug)]
    pub struct Press {
        /// Presses this key, as in "Enter" or "Control+a".
        pub keys as "press": Template = keys,
        /// Where the key goes; else to the element that has the focus.
        pub on: Option<Target>,
    }
}

fn keys(node: &Node) -> Result<Template, Diagnostic> {
    let keys = node.template()?;
    if !keys.is_templated() {
        Keys::parse(node.scalar()?).map_err(|error| error.at(node.span()))?;
    }
    Ok(keys)
}

impl Behaviour for Press {
    fn target(&self) -> Option<&Target> {
        self.on.as_ref()
    }

    fn subject(&self, values: &Values) -> String {
        self.keys.render(values)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let keys = Keys::parse(&self.keys.render(&replay.values)).map_err(|error| Trouble::Failed(error.message))?;
        send_keys(replay, self.on.as_ref(), |on| Act::Press(on, keys.clone()))
    }
}

/// Sends `input` to a target, or else to whatever has the focus.
pub(super) fn send_keys(
    replay: &mut Replay<'_, '_>,
    on: Option<&Target>,
    input: impl Fn(Option<Handle>) -> Act,
) -> Result<Proof, Stop> {
    replay.last_clicked = None;
    if let Some(target) = on {
        let found = replay.act_on(target, replay.then_question(), |element, _| {
            Intent::unless_disabled(element, input(Some(element.handle)))
        })?;
        return Ok(Proof::Reaction(Box::new(found.before)));
    }
    let before = replay.when_calm(replay.then_question())?;
    if replay.computer.page.act(&input(None), replay.answer_time())? != Acted::Done {
        return Err(Cause::TargetBlocked.because("the page left before the key could be pressed"));
    }
    Ok(Proof::Reaction(Box::new(before)))
}
