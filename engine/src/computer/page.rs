//! The trait that every computer's page implements.

use std::time::Duration;

use super::capabilities::{Dialogs, Drifting, Inspecting, Lending, Picking, Sessions, Tabs, Tracing, Wire};
use super::recording::Recording;
use super::{Act, Acted, Answer, BrowserSettings, Look, Session, Trouble, View};

/// The current tab of a browser, with its frames. It reports and acts; it never chooses or judges.
///
/// The first six methods are all that a replay of clicks and fields needs. Each of the others gives a capability that a
/// page may lack. Where a step cannot do without one, the lack is [`Trouble`]; elsewhere it is `None`.
pub trait Page: Send {
    /// Begins a case: no page, cookies or storage, save what `session` holds.
    fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble>;

    /// Loads an address. Gives its HTTP status, or why nothing loaded within `timeout`.
    fn goto(&mut self, url: &str, timeout: Duration) -> Result<Result<u16, String>, Trouble>;

    /// Reports what `look` asks for, all as of one moment.
    fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble>;

    /// Acts, if the element is still what it was when it was last reported and can be reached.
    fn act(&mut self, act: &Act, timeout: Duration) -> Result<Acted, Trouble>;

    /// Returns when the page may have changed since the last look, or after `longest`.
    fn wait(&mut self, longest: Duration) -> Result<(), Trouble>;

    /// Begins a step: forgets the dialogs and downloads so far, and sets how the next ones are met.
    /// A dialog with no answer is dismissed.
    fn begin_step(&mut self, answer: Option<Answer>, download: bool) -> Result<(), Trouble>;

    /// Several tabs, their histories, and the clipboard.
    fn tabs(&mut self) -> Result<&mut dyn Tabs, Trouble> {
        Err(Trouble::Failed("this computer has no tabs, history or clipboard".into()))
    }

    /// Logins that are kept, several users in one case, and cookies.
    fn sessions(&mut self) -> Result<&mut dyn Sessions, Trouble> {
        Err(Trouble::Failed("this computer has no sessions".into()))
    }

    /// Changes to the page that stand for a new release.
    fn drifting(&mut self) -> Result<&mut dyn Drifting, Trouble> {
        Err(Trouble::Failed("this computer cannot inject drift".into()))
    }

    /// The watching of a demonstration.
    fn recording(&mut self) -> Result<&mut dyn Recording, Trouble> {
        Err(Trouble::Failed("this computer cannot record".into()))
    }

    /// A browser for another program to work.
    fn lending(&mut self) -> Result<&mut dyn Lending, Trouble> {
        Err(Trouble::Failed("this computer has no browser to lend to an agent".into()))
    }

    /// An answer of its own for each dialog of a step.
    fn dialogs(&mut self) -> Option<&mut dyn Dialogs> {
        None
    }

    /// What a look does not show.
    fn inspecting(&mut self) -> &mut dyn Inspecting {
        // It has no size, so nothing is allocated.
        Box::leak(Box::new(KnowsNoMore))
    }

    /// The requests that the page makes.
    fn wire(&mut self) -> Option<&mut dyn Wire> {
        None
    }

    /// A way for a person to point at an element.
    fn picking(&mut self) -> Option<&mut dyn Picking> {
        None
    }

    /// Pictures and traces, for a person to look at.
    fn tracing(&mut self) -> Option<&mut dyn Tracing> {
        None
    }

    /// The browser's name and version, once it runs.
    fn browser(&self) -> Option<String> {
        None
    }
}

/// Stands for a page that knows no more than a look shows.
struct KnowsNoMore;

impl Inspecting for KnowsNoMore {}
