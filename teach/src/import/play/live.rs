//! The app that was recorded: finding elements on it, and doing steps.

use teachreplay_engine::computer::recording::{SeenElement, SeenPage};
use teachreplay_engine::computer::{Element, OpenTab, Scroll};
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Failure, Stop};
use teachreplay_engine::{Computer, Trouble};

use super::NotPlayed;
use crate::import::locator::Locator;
use crate::perform::{let_settle, perform, skill_of_step};

/// How often a list is scrolled in search of an element, since some lists never end.
const MAX_SCROLLS: usize = 50;

/// The app that was recorded, and a computer to do the steps on.
pub struct LiveApp<'a> {
    computer: &'a mut Computer,
    url: &'a str,
}

impl<'a> LiveApp<'a> {
    /// The app at `url`, as `computer` reaches it.
    pub fn new(computer: &'a mut Computer, url: &'a str) -> Self {
        Self { computer, url }
    }

    pub(super) fn url(&self) -> &'a str {
        self.url
    }

    /// The element that a locator's selectors find: at once, or else when the page has settled.
    pub(super) fn look_up(&mut self, locator: &Locator) -> Result<Option<SeenElement>, Trouble> {
        if locator.selectors.is_empty() {
            return Ok(None);
        }
        if let Some(seen) = self.look_up_now(locator, &locator.frame)? {
            return Ok(Some(seen));
        }
        self.let_settle()?;
        match self.look_up_now(locator, &locator.frame)? {
            // Another copy of the app may have more or fewer frames ahead of that one.
            None if !locator.frame.is_empty() => self.look_up_now(locator, &[]),
            seen => Ok(seen),
        }
    }

    /// Scrolls on until the element comes, as in a list that draws or loads its items late.
    pub(super) fn look_up_by_scrolling(&mut self, locator: &Locator) -> Result<Option<SeenElement>, Trouble> {
        for _ in 0..MAX_SCROLLS {
            if locator.selectors.is_empty() || !self.computer.page.inspecting().scroll(None, Scroll::Onward)? {
                break;
            }
            if let Some(seen) = self.look_up(locator)? {
                return Ok(Some(seen));
            }
        }
        Ok(None)
    }

    /// Looks in one frame, or with an empty `frame` in the page and then in each frame. Where a name was recorded too,
    /// an element with another name is not the one.
    fn look_up_now(&mut self, locator: &Locator, frame: &[usize]) -> Result<Option<SeenElement>, Trouble> {
        let Ok(page) = self.computer.page.recording() else { return Ok(None) };
        let name = locator.words.as_ref().and_then(|target| target.name.as_deref()).unwrap_or_default();
        for selector in &locator.selectors {
            let mut parts = selector.clone();
            if !frame.is_empty() {
                let places: Vec<String> = frame.iter().map(ToString::to_string).collect();
                parts.insert(0, format!("frame/{}", places.join("/")));
            }
            if let Some(seen) = page.find(&parts)?
                && seen.element.name.contains(name)
            {
                return Ok(Some(seen));
            }
        }
        Ok(None)
    }

    /// Whether the element that a locator has found is a `<canvas>`.
    pub(super) fn is_canvas(&mut self, locator: &Locator, element: &Element) -> Result<bool, Trouble> {
        let mut as_canvas = locator.clone();
        for chain in &mut as_canvas.selectors {
            chain.push("xpath/self::canvas".into());
        }
        let seen = self.look_up_now(&as_canvas, &locator.frame)?;
        Ok(seen.is_some_and(|seen| seen.element.handle == element.handle))
    }

    /// Does a step, and gives its failure if it has one.
    pub(super) fn try_step(&mut self, step: Entries) -> Result<Option<Box<Failure>>, NotPlayed> {
        let timeout = Value::text(&format!("{}s", DEFAULT_TIMEOUT.as_secs() / 2));
        let skill = skill_of_step(step.with("timeout", timeout))?;
        match perform(self.computer, &skill, Some(self.url), None).ending {
            Ok(()) => Ok(None),
            Err(Stop::Failed(failure)) => Ok(Some(failure)),
            // The computer is still there, so this is the step's own fault, as with CSS that is not valid.
            Err(Stop::Trouble(Trouble::Failed(why))) => Err(NotPlayed::Missing(why)),
            Err(Stop::Trouble(trouble)) => Err(trouble.into()),
        }
    }

    pub(super) fn let_settle(&mut self) -> Result<(), Trouble> {
        let_settle(self.computer)
    }

    /// The open tabs. The last is the current page.
    pub(super) fn tabs(&mut self) -> Result<Vec<OpenTab>, Trouble> {
        self.computer.page.tabs()?.list()
    }

    /// What the page shows now, on a computer that can tell.
    pub(super) fn read_page(&mut self) -> Result<Option<SeenPage>, Trouble> {
        self.computer.page.recording().ok().map(|page| page.read_page()).transpose()
    }
}
