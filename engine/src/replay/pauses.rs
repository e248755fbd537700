//! Where a debugger holds a replay up: before each step, at a failure, and at the end.

use super::{AnyStep, Failure, Replay, ReplayPlan, StepRecord, Stop};
use crate::source::Written;
use crate::terms::{Condition, Target};
use crate::{Computer, Trouble, Values};

/// A replay that waits.
pub struct Pause<'a> {
    /// The position of the step that is next, from 0. At the end, it is the number of steps.
    pub at: usize,
    /// The round of each group around that step, with its item.
    pub round: Option<String>,
    /// Why that step has just failed, or at the end, why `[success]` has.
    pub failure: Option<&'a Failure>,
    /// The steps that have run.
    pub records: &'a [StepRecord],
    /// The inputs and vars, with the values that steps have read.
    pub values: &'a mut Values,
    /// Where it runs.
    pub computer: &'a mut Computer,
}

/// How a replay goes on after a [`Pause`]. `S` is what takes the place of its skill.
pub enum Resume<S> {
    /// With the next step, or with the one that failed once more.
    Go,
    /// Past that step.
    Skip,
    /// Not at all.
    Quit,
    /// It pauses again, at the same position of another skill. The groups around that position are as they were.
    With(S),
}

/// The part of a plan that comes from its skill.
pub(crate) struct NewSteps {
    pub steps: Vec<&'static AnyStep>,
    pub success: Option<&'static Written<Condition>>,
    pub uses_page: bool,
    pub whenever: Vec<&'static Target>,
}

impl Replay<'_, '_> {
    /// Whether there still is a step at `at`. With no debugger, there is.
    pub(super) fn pause_before(&mut self, at: usize, group: Option<usize>) -> Result<bool, Stop> {
        loop {
            return match self.pause(at, None) {
                Some(Resume::With(())) if at < self.end_of_steps(group) => continue,
                None | Some(Resume::Go) => Ok(true),
                Some(Resume::Skip) => {
                    self.skips_next = true;
                    Ok(true)
                }
                Some(Resume::With(())) => Ok(false),
                Some(Resume::Quit) => Err(Trouble::Failed("it was left before its end".into()).into()),
            };
        }
    }

    /// Does `work`, and again after each failure for as long as a debugger says so.
    pub(super) fn until_it_holds(
        &mut self,
        at: usize,
        group: Option<usize>,
        work: impl Fn(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut ending = work(self);
        while let Err(Stop::Failed(failure)) = &ending {
            match self.pause(at, Some(failure)) {
                None | Some(Resume::Quit) => break,
                Some(Resume::With(())) if at < self.end_of_steps(group) => {}
                Some(Resume::Skip | Resume::With(())) => {
                    self.forget_failure(at);
                    return Ok(());
                }
                Some(Resume::Go) => {
                    self.forget_failure(at);
                    ending = work(self);
                }
            }
        }
        ending
    }

    /// Says whether `[success]` is to be judged once more, after any steps that the skill has gained.
    pub(super) fn pause_at_the_end(&mut self, ending: &Result<(), Stop>) -> bool {
        let end = self.plan.steps.len();
        let failure = match ending {
            Ok(()) => None,
            Err(Stop::Failed(failure)) => Some(&**failure),
            Err(Stop::Trouble(_)) => return false,
        };
        match self.pause(end, failure) {
            None | Some(Resume::Quit | Resume::Skip) => false,
            Some(Resume::Go | Resume::With(())) => {
                self.forget_failure(end);
                true
            }
        }
    }

    fn forget_failure(&mut self, at: usize) {
        self.senders.retain(|sender| sender.at < at);
        self.form = Default::default();
        self.near_misses.clear();
        self.reason = None;
        self.lacking = None;
    }

    fn pause(&mut self, at: usize, failure: Option<&Failure>) -> Option<Resume<()>> {
        if self.has_quit {
            return None;
        }
        let round = self.round_in_words();
        let pause =
            Pause { at, round, failure, records: &self.records, values: &mut self.values, computer: self.computer };
        let resume = self.hooks.pause(pause)?;
        // The person may have done anything to the page.
        self.look_ahead = None;
        self.writes_ended = false;
        Some(match resume {
            Resume::Go => Resume::Go,
            Resume::Skip => Resume::Skip,
            Resume::Quit => {
                self.has_quit = true;
                Resume::Quit
            }
            Resume::With(new) => {
                self.go_on_with(new);
                Resume::With(())
            }
        })
    }

    /// The groups that are running still borrow the old plan, so the new one is never freed. A person asks for few.
    fn go_on_with(&mut self, NewSteps { steps, success, uses_page, whenever }: NewSteps) {
        self.current.at = self.current.at.min(steps.len().saturating_sub(1));
        let of_suite = self.plan.whenever[self.plan.own_whenever..].iter().copied();
        let own_whenever = whenever.len();
        let whenever = whenever.into_iter().chain(of_suite).collect();
        self.plan = Box::leak(Box::new(ReplayPlan { steps, success, uses_page, whenever, own_whenever, ..*self.plan }));
    }
}
