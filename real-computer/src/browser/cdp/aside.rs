//! Private contexts that stay open while another is in use.

use std::collections::{HashMap, VecDeque};

use super::wire::Message;
use super::{BROWSER, Cdp, Route, Target, text};
use crate::browser::driver::{ContextId, FrameId};

/// What [`Cdp`] knew of a context when it was set aside.
pub(super) struct Aside {
    targets: HashMap<String, Target>,
    frames: HashMap<FrameId, Route>,
    /// The messages about it since then.
    held_back: VecDeque<Message>,
}

impl Cdp {
    pub(super) fn set_aside(&mut self) -> ContextId {
        let context = self.context.take().unwrap_or_default();
        let aside = Aside {
            targets: std::mem::take(&mut self.targets),
            frames: std::mem::take(&mut self.frames),
            held_back: std::mem::take(&mut self.held_back),
        };
        self.aside.insert(context.clone(), aside);
        ContextId(context)
    }

    pub(super) fn take_up(&mut self, ContextId(context): &ContextId) {
        let Some(aside) = self.aside.remove(context) else { return };
        self.context = Some(context.clone());
        self.targets = aside.targets;
        self.frames = aside.frames;
        self.held_back = aside.held_back;
    }

    /// Tells the wire which contexts are ours.
    pub(super) fn claim_contexts(&self) {
        self.wire.claim(self.context.iter().chain(self.aside.keys()).cloned().collect());
    }

    /// Keeps a message that is about a context which is set aside, and gives any other back.
    pub(super) fn hold_back_if_aside(&mut self, message: Message) -> Option<Message> {
        let is_from_browser = message.session_id == BROWSER;
        for (context, aside) in &mut self.aside {
            let target = &message.params["targetInfo"];
            let is_new_tab =
                is_from_browser && target["type"] == "page" && text(&target["browserContextId"]) == context;
            if is_new_tab || aside.targets.contains_key(&message.session_id) {
                aside.held_back.push_back(message);
                return None;
            }
            // This names no context, and does nothing in one that has no such tab.
            if is_from_browser && message.method == "Target.detachedFromTarget" {
                aside.held_back.push_back(message.clone());
            }
        }
        Some(message)
    }
}
