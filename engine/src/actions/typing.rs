//! `type`: a text, key by key, with nothing cleared first. It has worked if the page makes something of it.

use super::Behaviour;
use super::press::send_keys;
use crate::computer::Act;
use crate::replay::{Proof, Replay, Stop};
use crate::terms::Target;
use crate::{Template, declare};

declare! {
    /// Types.
    #[derive(Clone, Debug)]
    pub struct Type {
        /// Types this text key by key, and clears nothing.
        pub text as "type": Template,
        /// Where the keys go; else to the element that has the focus.
        pub on: Option<Target>,
    }
}

impl Behaviour for Type {
    fn target(&self) -> Option<&Target> {
        self.on.as_ref()
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let text = self.text.render(&replay.values);
        send_keys(replay, self.on.as_ref(), |on| Act::Type(on, text.clone()))
    }
}
