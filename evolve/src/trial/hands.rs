//! Works the page on which a trial has ended, and takes back what it has opened. No control behind a red line is worked.
//! The only write that is sent meanwhile is a PUT to where a step has put something, as for a draft.

use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::{Act, Acted, Answer, Button, Direction, Grip, Look, PageRequest, Place, TabChange};
use teachreplay_engine::keys::Keys;
use teachreplay_engine::risk::{GuessLimits, declines};
use teachreplay_engine::{Page, Trouble, Values};

use crate::facts::page::{TrialPage, requests_of};
use crate::facts::reads::{Data, Reads};
use crate::facts::watched::{Gesture, Opener};
use crate::gates::limits::StepLimits;
use crate::gates::requests::{Gatekeeper, Rule};

/// How long the page is given to react to a gesture, and to load.
const REACTION: Duration = Duration::from_millis(1500);
const LOADING: Duration = Duration::from_secs(5);
/// An animation or a timer that ends within this time is waited for.
const SOON: Duration = Duration::from_millis(600);

pub(super) struct Hands<'a> {
    pub page: &'a mut dyn Page,
    pub data: &'a mut dyn Data,
    pub gatekeeper: &'a Gatekeeper,
    pub reads: &'a Reads,
    pub limits: StepLimits,
    pub values: &'a Values,
    /// The page as it is now.
    pub current: Arc<TrialPage>,
    /// Whether a gesture has changed the machine, by a request that looked like a read.
    pub has_written: bool,
}

/// What has come of a gesture.
pub(super) enum Worked {
    /// It could not be done, or it has written, and so is no way to anything.
    Not,
    /// With the writes that it would have sent.
    Done(Vec<PageRequest>),
}

impl Hands<'_> {
    /// Does a gesture under `rule`, and looks at the page again.
    pub fn work(&mut self, opener: &Opener, rule: Rule) -> Result<Worked, Trouble> {
        let Some(place) = self.find_again(&opener.page, opener.place) else { return Ok(Worked::Not) };
        let element = self.current.element(place);
        if opener.gesture != Gesture::Hover {
            let hints = self.page.inspecting().hints(element.handle)?;
            if self.limits.allow_control(element, &hints, false).is_err() {
                return Ok(Worked::Not);
            }
        }
        let mut grip = Grip::default();
        if opener.gesture == Gesture::RightClick {
            grip.button = Button::Right;
        }
        let clicks = u8::from(opener.gesture != Gesture::Hover);
        let input = Act::point(Place::on(element.handle), clicks, grip);

        let may_send_messages = matches!(rule, Rule::PossibleReads(_));
        let first = self.begin(false, rule);
        let is_done = self.perform(&input)?;
        let writes = self.gatekeeper.state().writes[first..].to_vec();
        self.begin(false, Rule::None);
        let has_saved_a_draft = writes.iter().any(|write| write.is_repeated && write.hold.is_none());
        if has_saved_a_draft {
            self.has_written = true;
            // The machine has changed by that, so it can say nothing of the gesture's other requests.
            requests_of(self.page);
            self.data.changes();
        }
        if (!has_saved_a_draft && self.has_changed_the_machine(may_send_messages)) || !is_done {
            return Ok(Worked::Not);
        }
        let held = writes.into_iter().filter(|write| write.hold.is_some() && !write.is_repeated);
        Ok(Worked::Done(held.map(|write| write.request).collect()))
    }

    fn begin(&mut self, is_load: bool, rule: Rule) -> usize {
        self.gatekeeper.state().begin_gesture(is_load, rule)
    }

    /// Compares the machine, if a request has gone out that is not known to read.
    fn has_changed_the_machine(&mut self, may_have_sent_messages: bool) -> bool {
        let mut sent = requests_of(self.page).unwrap_or_default();
        sent.retain(|request| !request.held_back);
        let is_in_doubt = sent.iter().any(|request| self.reads.verdict(request, self.values).is_none());
        if !is_in_doubt && !may_have_sent_messages {
            return false;
        }
        let Some(changes) = self.data.changes() else { return false };
        let has_changed = self.reads.show_a_write(&changes);
        self.reads.learn_from(&sent, self.values, has_changed);
        self.has_written |= has_changed;
        has_changed
    }

    /// Says whether the page has loaded.
    pub fn load(&mut self, url: &str) -> Result<bool, Trouble> {
        self.begin(true, Rule::None);
        let has_loaded = matches!(self.page.goto(url, LOADING)?, Ok(..400));
        self.settle()?;
        Ok(has_loaded)
    }

    fn perform(&mut self, input: &Act) -> Result<bool, Trouble> {
        // Every dialog is dismissed.
        self.page.begin_step(None, false)?;
        let tabs = self.page.tabs()?.list()?.len();
        let started = Instant::now();
        // An element may still be sliding into place.
        while self.page.act(input, LOADING)? != Acted::Done {
            if started.elapsed() > SOON / 2 {
                return Ok(false);
            }
            self.page.wait(SOON / 6)?;
        }
        self.settle()?;
        if self.page.tabs()?.list()?.len() > tabs {
            self.page.tabs()?.change(TabChange::Close)?;
            self.settle()?;
            return Ok(false);
        }
        Ok(true)
    }

    /// Where an element of an earlier look is on the current page, which may have been drawn anew since.
    pub fn find_again(&self, page: &TrialPage, place: usize) -> Option<usize> {
        let now = &self.current;
        if let Some(same) = now.place_of(page.element(place).handle) {
            return now.is_shown(same).then_some(same);
        }
        let is_like = |on: &TrialPage, other: usize| {
            on.role(other) == page.role(place)
                && on.label(other) == page.label(place)
                && on.traits(other).neighbours == page.traits(place).neighbours
        };
        let rank = page.shown().filter(|&other| other < place && is_like(page, other)).count();
        now.shown().filter(|&other| is_like(now, other)).nth(rank)
    }

    fn click(&mut self, page: &Arc<TrialPage>, place: usize) -> Result<bool, Trouble> {
        let opener = Opener { gesture: Gesture::Click, page: page.clone(), place };
        Ok(matches!(self.work(&opener, Rule::None)?, Worked::Done(_)))
    }

    /// Brings the page back to what it was `before` a gesture, as far as that matters to the next one.
    pub fn close(
        &mut self,
        opener: &Opener,
        before: &TrialPage,
        after: &Arc<TrialPage>,
        revealed: &[usize],
    ) -> Result<(), Trouble> {
        if self.current.url != before.url {
            self.begin(true, Rule::None);
            if self.page.tabs()?.go(Direction::Back, LOADING)?.is_ok() {
                self.settle()?;
            }
            if self.current.url != before.url {
                self.load(&before.url)?;
            }
            return Ok(());
        }
        if opener.gesture == Gesture::Click && matches!(opener.page.role(opener.place), "switch" | "checkbox") {
            return self.click(&opener.page, opener.place).map(drop);
        }
        let in_the_way: Vec<usize> = revealed.iter().copied().filter(|&place| after.floats(place)).collect();
        let is_open = |hands: &Self| in_the_way.iter().any(|&place| hands.find_again(after, place).is_some());
        if opener.gesture == Gesture::Hover || !is_open(self) {
            return Ok(());
        }
        // Escape comes last in a dialog, which it may close as well.
        let escape = Act::Press(None, Keys::parse("Escape").map_err(|error| Trouble::Failed(error.message))?);
        if !opener.page.floats(opener.place) {
            self.perform(&escape)?;
        }
        if is_open(self)
            && let Some(&place) = in_the_way.iter().find(|&&place| declines(after.label(place)))
        {
            self.click(after, place)?;
        }
        if is_open(self) && !self.click(&opener.page, opener.place)? {
            self.perform(&escape)?;
        }
        Ok(())
    }

    /// Waits until the page has reacted, and looks at it.
    fn settle(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        let mut longest = REACTION;
        loop {
            let activity = self.page.look(&Look { thorough: true, ..Look::default() }, LOADING)?.activity;
            if activity.loading || activity.own_request.is_some() {
                longest = LOADING;
            }
            let awaits_timer = started.elapsed() < SOON && activity.next_timer.is_some_and(|due_in| due_in < SOON);
            let awaits_answer = activity.request.is_some_and(|age| age <= started.elapsed() + SOON);
            if !(activity.loading || awaits_timer || awaits_answer) || started.elapsed() > longest {
                break;
            }
            self.page.wait(SOON / 6)?;
        }
        self.current = Arc::new(TrialPage::of(self.page)?);
        Ok(())
    }
}

/// A page whose request was held back may try it again, so it is left while that is still held back too.
pub(super) fn leave(page: &mut dyn Page) {
    let _ = page.begin_step(Some(Answer::Accept(None)), false);
    let _ = page.goto("about:blank", LOADING);
}
