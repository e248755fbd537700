//! Waiting for the one element that a target means, and acting on it.

use std::time::Duration;

use super::watch::{End, Moment, place_of};
use super::{Cause, Replay, Stop};
use crate::computer::{Act, Acted, Element, Filter, Look, PageState, View};
use crate::matching::{Candidate, Matches, Wanted};
use crate::skill::Target;
use crate::{Page, Trouble};

const OUTLINE_LIMIT: usize = 1500;

/// The elements of the page that have a role, in page order, with their texts and the texts beside them.
pub fn outline(page: &mut dyn Page, timeout: Duration) -> Result<Vec<Element>, Trouble> {
    let all = Filter { text: Some(String::new()), near: true, limit: Some(OUTLINE_LIMIT), ..Filter::default() };
    let view = page.look(&Look { queries: vec![vec![all]], ..Look::default() }, timeout)?;
    Ok(view.found.into_iter().flatten().flatten().collect())
}

/// What to do with an element once it is found.
pub(super) enum Intent {
    Act(Act),
    /// Nothing: it is as the step wants it, or is only read.
    Leave,
    /// Wait, and fail for this reason if the wait ends.
    NotYet(Cause, String),
}

/// An element that was acted on, and the page just before.
pub(super) struct Found {
    pub element: Element,
    pub before: PageState,
    pub acted: bool,
}

/// The one element of `matches`, or why there is none yet. Decoration counts only once the page has settled.
pub(super) fn single<'a>(
    wanted: &Wanted,
    matches: &Matches<'a>,
    moment: &Moment,
) -> Result<&'a Element, (Cause, String)> {
    let page = place_of(&moment.state.view.url);
    let ambiguous = |what: String| (Cause::TargetAmbiguous, format!("{what} on {page}"));
    if let Some(blank) = wanted.blank() {
        return Err((Cause::TargetMissing, format!("{blank}, so it matches no element on {page}")));
    }
    match (matches.only(), matches.elements.len(), matches.rival_scopes.len()) {
        (Some(element), ..) if matches.drift.is_none() || moment.settled => Ok(element),
        (_, count @ 2.., 0) => Err(ambiguous(format!("{count} elements are {wanted}"))),
        (_, _, count @ 2..) => Err(ambiguous(format!("the `within` of {wanted} fits {count} elements"))),
        _ => Err((Cause::TargetMissing, format!("no {wanted} on {page}"))),
    }
}

impl Replay<'_, '_> {
    pub(super) fn wanted(&self, target: &Target) -> Wanted {
        Wanted::new(target, &self.values)
    }

    /// Finds the target on a page that has reacted to the previous step, and does what `intend` says.
    /// The target's query goes in front of those of `look`.
    pub(super) fn act_on(
        &mut self,
        wanted: &Wanted,
        mut look: Look,
        mut intend: impl FnMut(&Element, &Moment) -> Intent,
    ) -> Result<Found, Stop> {
        look.queries.insert(0, wanted.query());
        let mut guard = self.guard_fields(&mut look);
        let mut watch = self.watch(look);
        let optional = self.plan.skill.steps[self.at].optional;
        loop {
            let moment = self.next(&mut watch)?;
            if self.restore_fields(&mut guard, &moment)? {
                watch = self.watch(watch.look);
                continue;
            }
            if !moment.calm {
                continue;
            }
            let matches = wanted.matches(&moment.state.view.found[0]);
            let chosen = single(wanted, &matches, &moment);
            let missing = matches!(chosen, Err((Cause::TargetMissing, _)));
            let (cause, why) = match chosen {
                Err(reason) => reason,
                Ok(element) => match intend(element, &moment) {
                    Intent::NotYet(cause, why) => (cause, format!("{wanted} {why}")),
                    intent => {
                        let acted = match &intent {
                            Intent::Act(act) => self.act(act, element)?,
                            _ => Acted::Done,
                        };
                        match acted {
                            Acted::Done => {
                                let element = element.clone();
                                self.steps[self.at].drift.clone_from(&matches.drift);
                                self.elements[self.at] = Some(element.clone());
                                return Ok(Found {
                                    element,
                                    acted: matches!(intent, Intent::Act(_)),
                                    before: moment.state,
                                });
                            }
                            Acted::Stale if !matches!(moment.end, Some(End::Timeout(_))) => {
                                watch.hurry();
                                continue;
                            }
                            Acted::Stale => (Cause::TargetBlocked, format!("{wanted} keeps changing or moving")),
                            Acted::Blocked(why) => (Cause::TargetBlocked, format!("{wanted} {why}")),
                        }
                    }
                },
            };
            if moment.settled && self.leave_field()? {
                watch = self.watch(watch.look);
            } else if moment.end.is_some() || (optional && moment.settled && missing) {
                self.own_target_missing = missing && self.elements[self.at].is_none();
                let scope =
                    if wanted.missing_scope(&moment.state.view.found[0]) { ", nor what it is within" } else { "" };
                let mut stop = cause.because(format!("{why}{scope} {}", moment.end.unwrap_or(End::Idle)));
                if cause == Cause::TargetAmbiguous {
                    let rivals =
                        if matches.rival_scopes.is_empty() { &matches.elements } else { &matches.rival_scopes };
                    stop = self.with_candidates(stop, rivals);
                } else {
                    self.near_misses = matches.elements.iter().map(|element| element.handle).collect();
                }
                return Err(stop);
            }
        }
    }

    /// Adds to a failure the elements that are most like the missing target.
    pub(super) fn with_nearest(&mut self, stop: Stop, target: Option<&Target>, outline: &[Element]) -> Stop {
        let nearest = target.map(|target| self.wanted(target).nearest(outline)).unwrap_or_default();
        self.with_candidates(stop, &nearest)
    }

    /// Adds to each candidate of a failure the target that would mean it alone.
    pub(super) fn tell_apart(&mut self, mut stop: Stop) -> Result<Stop, Trouble> {
        let page = outline(self.computer.page.as_mut(), self.timeout)?;
        if let Stop::Failed(failure) = &mut stop {
            for (candidate, handle) in failure.candidates.iter_mut().zip(&self.near_misses) {
                let element = page.iter().find(|element| element.handle == *handle);
                candidate.target =
                    element.and_then(|element| crate::locate::locate(element, &page)).map(|target| target.to_string());
            }
        }
        Ok(stop)
    }

    fn with_candidates(&mut self, mut stop: Stop, elements: &[&Element]) -> Stop {
        let elements = &elements[..elements.len().min(5)];
        self.near_misses = elements.iter().map(|element| element.handle).collect();
        if let Stop::Failed(failure) = &mut stop {
            failure.candidates = elements.iter().copied().map(Candidate::from).collect();
        }
        stop
    }

    /// Waits until `judge` has no complaint about the element that was acted on, or the one that a re-render has put
    /// in its place. Gives the last view, and the complaint that was left when the wait ended.
    pub(super) fn confirm(
        &mut self,
        wanted: &Wanted,
        acted_on: &Element,
        judge: impl Fn(&Element) -> Option<String>,
    ) -> Result<(View, Option<String>), Stop> {
        let mut watch = self.watch(Look { handles: vec![acted_on.handle], ..Look::default() });
        loop {
            let moment = self.next(&mut watch)?;
            let same = moment.state.view.elements[0].as_ref();
            if same.is_none_or(|element| element.gone) && watch.look.queries.is_empty() {
                watch.look.queries.push(wanted.query());
                watch.hurry();
                continue;
            }
            let successor = moment.state.view.found.first().and_then(|found| wanted.matches(found).only());
            let complaint = match same.filter(|element| !element.gone).or(successor).or(same) {
                Some(element) => judge(element),
                // The action led to another page. Only the step's `then` can say whether it should have.
                None if self.plan.skill.steps[self.at].then.is_some() => None,
                None => Some("left with its page, so its state cannot be read; give the step a `then`".into()),
            };
            // A page that was not idle may still set it right.
            if moment.calm && (complaint.is_none() || moment.settled) {
                return Ok((moment.state.view, complaint.map(|why| format!("{wanted} {why}"))));
            }
        }
    }
}

/// [`Intent::Act`], unless the element is disabled.
pub(super) fn unless_disabled(element: &Element, act: Act) -> Intent {
    if element.disabled { blocked("is disabled") } else { Intent::Act(act) }
}

pub(super) fn blocked(why: &str) -> Intent {
    Intent::NotYet(Cause::TargetBlocked, why.into())
}

/// Fails with `no-effect` if there is a complaint.
pub(super) fn no_effect(complaint: Option<String>) -> Result<(), Stop> {
    complaint.map_or(Ok(()), |why| Err(Cause::NoEffect.because(why)))
}
