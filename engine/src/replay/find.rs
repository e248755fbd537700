//! Waiting for the one element that a target means, and acting on it.

use std::time::Duration;

use super::wait::{End, Moment, path_of};
use super::{Cause, Replay, Stop, Unmet};
use crate::computer::{Act, Acted, Element, Filter, Look, View};
use crate::matching::{Candidate, Matches, Wanted};
use crate::surveyed::SurveyedPage;
use crate::terms::Target;
use crate::{Page, Trouble, targets};

/// The most elements of an [`outline`].
pub const OUTLINE_LIMIT: usize = 1500;
/// The most elements that a failure names.
const MAX_CANDIDATES: usize = 5;

/// The elements of the page that have a role, in page order, with their texts and the texts beside them.
pub fn outline(page: &mut dyn Page, timeout: Duration) -> Result<Vec<Element>, Trouble> {
    outline_up_to(OUTLINE_LIMIT, page, timeout)
}

/// Like [`outline`], with at most `limit` elements.
pub fn outline_up_to(limit: usize, page: &mut dyn Page, timeout: Duration) -> Result<Vec<Element>, Trouble> {
    let all = Filter { text: Some(String::new()), near: true, limit: Some(limit), ..Filter::default() };
    let view = page.look(&Look { queries: vec![vec![all]], ..Look::default() }, timeout)?;
    Ok(view.found.into_iter().flatten().flatten().collect())
}

/// What an action wants done with its element, once that is found.
pub(crate) enum Intent {
    Act(Act),
    /// Nothing: it is as the step wants it, or is only read.
    NoAction,
    /// Look again. The reason continues a sentence about the element, as in `is disabled`.
    NotYet(Unmet),
}

impl Intent {
    pub fn blocked(why: impl Into<String>) -> Self {
        Self::NotYet(Unmet::new(Cause::TargetBlocked, why))
    }

    /// `input`, unless the element is disabled.
    pub fn unless_disabled(element: &Element, input: impl Into<Act>) -> Self {
        if element.disabled { Self::blocked("is disabled") } else { Self::Act(input.into()) }
    }
}

/// The element of a step.
pub(crate) struct Found {
    pub wanted: Wanted,
    /// As it was just before the action.
    pub element: Element,
    /// The page at that moment.
    pub before: View,
    /// False if it was left alone.
    pub acted: bool,
}

/// The one element of `matches`, or why there is none yet. Decoration counts only once the page has settled.
pub(crate) fn only_match<'a>(wanted: &Wanted, matches: &Matches<'a>, moment: &Moment) -> Result<&'a Element, Unmet> {
    let page = path_of(&moment.view.url);
    if let Some(blank) = wanted.blank() {
        return Err(Unmet::new(Cause::TargetMissing, format!("{blank}, so it matches no element on {page}")));
    }
    if let Some(element) = matches.only().filter(|_| matches.drift.is_none() || moment.settled) {
        return Ok(element);
    }
    let scopes = matches.rival_scopes.len();
    if scopes > 1 {
        let why = format!("the `within` of {wanted} fits {scopes} elements on {page}");
        return Err(Unmet::new(Cause::TargetAmbiguous, why));
    }
    match matches.elements.len() {
        0 | 1 => Err(Unmet::new(Cause::TargetMissing, format!("no {wanted} on {page}"))),
        count => Err(Unmet::new(Cause::TargetAmbiguous, format!("{count} elements are {wanted} on {page}"))),
    }
}

impl Replay<'_, '_> {
    /// The current step's own target, or what was recovered in its place.
    pub fn own_target(&self, target: &Target) -> Wanted {
        self.wanted(self.current.recovered.as_ref().unwrap_or(target))
    }

    pub fn wanted(&self, target: &Target) -> Wanted {
        Wanted::of(target, &self.values)
    }

    /// Waits until the page is calm and has exactly one element that `target` means, and does what `intend` says.
    /// `question` is answered at the same moment; its queries follow that of the target.
    pub fn act_on(
        &mut self,
        target: &Target,
        mut question: Look,
        mut intend: impl FnMut(&Element, &Moment) -> Intent,
    ) -> Result<Found, Stop> {
        let mut wanted = self.own_target(target);
        if self.step().action.stores().is_some() {
            wanted = wanted.with_text();
        }
        question.queries.insert(0, wanted.query());
        let mut filled = self.watch_filled_fields(&mut question);
        let mut wait = self.begin_wait(question);
        loop {
            let moment = self.next(&mut wait)?;
            if self.refill_emptied_field(&mut filled, &moment)? {
                wait = self.begin_wait(wait.question);
                continue;
            }
            let matches = wanted.matches(&moment.view.found[0]);
            if matches.elements.is_empty() && moment.end.is_none() {
                self.changed_at = self.now();
                self.tell_of_waiting(&mut wait, &moment, &wanted);
            }
            if !moment.calm {
                continue;
            }

            if self.dismiss(&moment, matches.only())? {
                wait = self.begin_wait(wait.question);
                self.when_calm(Look::default())?;
                self.forget_sending();
                self.begin_sending()?;
                continue;
            }

            let chosen = only_match(&wanted, &matches, &moment);
            let is_missing = chosen.as_ref().is_err_and(|unmet| unmet.cause == Cause::TargetMissing);
            let unmet = match chosen {
                Err(unmet) => unmet,
                Ok(element) => {
                    let intent = intend(element, &moment);
                    let acted = matches!(intent, Intent::Act(_));
                    if acted && self.leave_field_for(element)? {
                        wait = self.begin_wait(wait.question);
                        continue;
                    }
                    self.hooks.target_found(self.current.at, element, self.computer.page.as_mut());
                    match self.follow(intent, element)? {
                        Tried::Done => {
                            let element = element.clone();
                            self.record().drift.clone_from(&matches.drift);
                            self.elements[self.current.at] = Some(element.clone());
                            self.has_acted = true;
                            return Ok(Found { wanted, element, before: moment.view, acted });
                        }
                        Tried::Stale if !matches!(moment.end, Some(End::Timeout(_))) => {
                            wait.hurry();
                            continue;
                        }
                        Tried::Stale => Unmet::new(Cause::TargetBlocked, format!("{wanted} keeps changing or moving")),
                        Tried::NotYet(unmet) => Unmet::new(unmet.cause, format!("{wanted} {}", unmet.why)),
                    }
                }
            };

            // The page may be waiting for the last filled field to lose the focus.
            if moment.settled && (self.leave_field()? || (is_missing && self.take_focus_back()?)) {
                wait = self.begin_wait(wait.question);
                continue;
            }
            wait.is_stopped_by_drift = match matches.elements.is_empty() {
                true => self.injector.has_taken_away(target, &moment.view.url),
                false => matches.elements.iter().any(|element| self.injector.has_harmed(element)),
            };
            let may_be_skipped = self.step().optional && moment.settled && is_missing;
            if moment.end.is_some() || may_be_skipped {
                if is_missing && self.computer.page.inspecting().open_closed_roots()? {
                    wait.hurry();
                    continue;
                }
                self.current.target_missing = is_missing && self.elements[self.current.at].is_none();
                return Err(self.give_up(&wanted, &matches, &moment, unmet));
            }
            // A decorated name is accepted once the page has settled.
            if matches.drift.is_none() {
                self.tell_of_waiting(&mut wait, &moment, format_args!("its target ({})", unmet.why));
            }
        }
    }

    fn follow(&mut self, intent: Intent, element: &Element) -> Result<Tried, Stop> {
        match intent {
            Intent::Act(act) => self.act(&act, element),
            Intent::NoAction => Ok(Tried::Done),
            Intent::NotYet(unmet) => Ok(Tried::NotYet(unmet)),
        }
    }

    /// Has the page do `input`, which works `element`.
    pub fn act(&mut self, input: &Act, element: &Element) -> Result<Tried, Stop> {
        Ok(match self.perform(input, element)? {
            Acted::Done => Tried::Done,
            Acted::Stale => Tried::Stale,
            Acted::Interrupted => {
                let why = format!("{} lost the focus before it had all the keys", Candidate::from(element));
                return Err(Cause::NoEffect.because(why));
            }
            Acted::ClickedOnce => {
                let why = format!("{} changed at the first click, so it got no second", Candidate::from(element));
                return Err(Cause::NoEffect.because(why));
            }
            Acted::Blocked(obstacle) => Tried::NotYet(Unmet::new(Cause::TargetBlocked, obstacle.to_string())),
        })
    }

    /// Like [`Self::act`], with the page's own answer.
    pub fn perform(&mut self, input: &Act, element: &Element) -> Result<Acted, Stop> {
        // Filling and pointing set nothing off.
        let harmless = matches!(
            input,
            Act::Fill(..) | Act::Select(..) | Act::Upload(..) | Act::Paste(..) | Act::Point { clicks: 0, .. }
        );
        if !harmless {
            self.keep_to_limits(element, matches!(input, Act::Press(..) | Act::Type(..)))?;
        }
        self.give_answers()?;
        self.look_ahead = None;
        self.current.waits.note_action(self.now().saturating_sub(self.changed_at));
        let acted = self.computer.page.act(input, self.answer_time())?;
        self.changed_at = self.now();
        Ok(acted)
    }

    fn give_up(&mut self, wanted: &Wanted, matches: &Matches<'_>, moment: &Moment, unmet: Unmet) -> Stop {
        let mut why = unmet.why;
        if wanted.missing_scope(&moment.view.found[0]) {
            why += ", nor what it is within";
        }
        let stop = unmet.cause.because(format!("{why} {}", moment.end.unwrap_or(End::Idle)));
        if unmet.cause == Cause::TargetAmbiguous {
            let rivals = if matches.rival_scopes.is_empty() { &matches.elements } else { &matches.rival_scopes };
            return self.with_candidates(stop, rivals);
        }
        self.near_misses = matches.elements.iter().map(|element| element.handle).collect();
        stop
    }

    /// Adds to each candidate of a failure the target that would mean it alone.
    pub(super) fn tell_apart(&mut self, mut stop: Stop) -> Result<Stop, Trouble> {
        let page = SurveyedPage::of_outline(&outline(self.computer.page.as_mut(), self.current.timeout)?);
        if let Stop::Failed(failure) = &mut stop {
            for (candidate, handle) in failure.candidates.iter_mut().zip(&self.near_misses) {
                let target = page.place_of(*handle).and_then(|place| targets::best(&page, place));
                candidate.target = target.map(|target| target.literal().to_string());
            }
        }
        Ok(stop)
    }

    pub(super) fn with_candidates(&mut self, mut stop: Stop, elements: &[&Element]) -> Stop {
        let elements = &elements[..elements.len().min(MAX_CANDIDATES)];
        self.near_misses = elements.iter().map(|element| element.handle).collect();
        if let Stop::Failed(failure) = &mut stop {
            failure.candidates = elements.iter().copied().map(Candidate::from).collect();
        }
        stop
    }
}

/// What came of one try at an element.
pub(crate) enum Tried {
    Done,
    /// The element is no longer the one that was chosen.
    Stale,
    NotYet(Unmet),
}

/// One look. A page that would pass over a target's `css` or `test_id` is refused: anything would seem to fit.
pub(super) fn look_at(page: &mut dyn Page, look: &Look, timeout: Duration) -> Result<View, Trouble> {
    let view = page.look(look, timeout)?;
    if !view.applies_selectors && look.queries.iter().flatten().any(Filter::has_selector) {
        return Err(Trouble::Failed("this computer cannot search by `css` or `test_id`".into()));
    }
    Ok(view)
}
