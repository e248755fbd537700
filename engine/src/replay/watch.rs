//! Looking at a page until something holds, and knowing when looking on is pointless.

use std::time::Duration;

use super::{Cause, Replay, Stop};
use crate::Trouble;
use crate::computer::{Activity, Look, PageState, View};

/// The longest that a step waits for work that none of our actions caused.
const PATIENCE: Duration = Duration::from_secs(2);
/// A page that takes longer than this, and longer than the step's timeout, to answer at all is stuck.
const UNRESPONSIVE: Duration = Duration::from_secs(5);

/// One wait, with one deadline.
pub(super) struct Watch {
    pub look: Look,
    started: Duration,
    /// Whether the page is given time to change before the next look.
    pause: bool,
}

/// One look of a [`Watch`].
pub(super) struct Moment {
    pub state: PageState,
    /// The page has reacted to what came before, so that acting and judging are safe.
    pub calm: bool,
    /// Nothing is under way but what repeats by itself, so that what is not there now is not about to come.
    pub settled: bool,
    /// Why there will be no further look, if there will be none.
    pub end: Option<End>,
}

/// What ended a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Idle,
    Timeout(Duration),
}

impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Idle => f.write_str("(the page was idle)"),
            Self::Timeout(time) => write!(f, "(waited out the timeout of {})", humantime::format_duration(*time)),
        }
    }
}

impl Watch {
    /// Makes the next look come at once.
    pub fn hurry(&mut self) {
        self.pause = false;
    }
}

fn younger(age: Option<Duration>, limit: Duration) -> bool {
    age.is_some_and(|age| age < limit)
}

impl Replay<'_, '_> {
    pub(super) fn watch(&self, look: Look) -> Watch {
        Watch { look, started: self.now(), pause: false }
    }

    pub(super) fn answer_time(&self) -> Duration {
        self.timeout.max(UNRESPONSIVE)
    }

    /// The next look at a page that is there. A dialog with no answer, or a page that never comes, fails the step.
    pub(super) fn next(&mut self, watch: &mut Watch) -> Result<Moment, Stop> {
        loop {
            let moment = self.advance(watch)?;
            let effects = &moment.state.view.effects;
            self.judge_dialogs(&effects.dialogs)?;
            if let Some(error) = &effects.load_error {
                return Err(Cause::NavigationFailed.because(format!("the next page did not load: {error}")));
            }
            match moment.end {
                _ if !moment.state.view.activity.loading => return Ok(moment),
                Some(end) => return Err(Cause::NavigationFailed.because(format!("the page was still loading {end}"))),
                None => {}
            }
        }
    }

    /// Fails the step for a dialog that it had no answer for, or that a guess may not accept.
    pub(super) fn judge_dialogs(&self, dialogs: &[String]) -> Result<(), Stop> {
        let answered = self.answers_given.unwrap_or(0);
        let accepts = matches!(self.plan.skill.steps[self.at].dialog, Some(crate::skill::Dialog::Accept(_)));
        if let Some(limits) = self.limits.as_ref().filter(|_| accepts) {
            for dialog in dialogs.iter().take(answered) {
                limits.allow_dialog(dialog).map_err(|line| Cause::UnexpectedDialog.because(line.to_string()))?;
            }
        }
        match dialogs.get(answered) {
            None => Ok(()),
            Some(dialog) if answered == 0 => Err(Self::unexpected(dialog)),
            Some(dialog) => Err(Cause::UnexpectedDialog.because(format!(
                "the page opened {dialog}, which was dismissed; each answer is for one dialog, so list one more in `dialog`"
            ))),
        }
    }

    pub(super) fn unexpected(dialog: &str) -> Stop {
        let fix = "give the step dialog = \"accept\" or \"dismiss\"";
        Cause::UnexpectedDialog.because(format!("the page opened {dialog}, which was dismissed; {fix}"))
    }

    fn advance(&mut self, watch: &mut Watch) -> Result<Moment, Trouble> {
        let deadline = watch.started + self.timeout;
        if watch.pause {
            self.computer.page.wait(deadline.saturating_sub(self.now()))?;
        }
        // The time is taken first, so that the look which ends a wait began after its deadline.
        let now = self.now();
        let left = deadline.saturating_sub(now);
        let time = self.answer_time();
        let state = self.injector.look(self.computer.page.as_mut(), &watch.look, &self.values, time)?;
        let view = &state.view;
        self.decoy_touched |= view.effects.decoy_touched;

        let activity = &view.activity;
        let thorough = std::mem::replace(&mut watch.look.thorough, true);
        let calm = !self.reacting(activity, now - watch.started);
        let coming = younger(activity.request, self.timeout) || younger(activity.next_timer, left);
        let end = match () {
            () if left.is_zero() => Some(End::Timeout(self.timeout)),
            // Near the deadline even a page with a clock is quiet for the time that is left, but it is not idle.
            () if thorough && !activity.loading && activity.quiet_for > left.max(self.timeout / 2) => Some(End::Idle),
            () => None,
        };
        watch.pause = thorough || !calm;
        Ok(Moment { calm: calm || end.is_some(), settled: (thorough && calm && !coming) || end.is_some(), end, state })
    }

    fn reacting(&self, activity: &Activity, waited: Duration) -> bool {
        let patience = PATIENCE.min(self.timeout / 2);
        activity.loading
            || younger(activity.own_request, self.timeout)
            || (waited < patience && (activity.short_timer || younger(activity.request, patience)))
    }

    /// Waits until the page has reacted to what came before.
    pub(super) fn calm(&mut self, look: Look) -> Result<View, Stop> {
        Ok(self.calm_state(look)?.view)
    }

    pub(super) fn calm_state(&mut self, look: Look) -> Result<PageState, Stop> {
        let mut watch = self.watch(look);
        loop {
            let moment = self.next(&mut watch)?;
            if moment.calm {
                return Ok(moment.state);
            }
        }
    }

    /// Waits until the requests that the case started have ended.
    pub(super) fn drain(&mut self) -> Result<(), Trouble> {
        let mut watch = self.watch(Look::default());
        while !self.drained {
            let Moment { state: PageState { view, .. }, calm, end, .. } = self.advance(&mut watch)?;
            // A page that a failed step gave up on is not waited for a second time.
            let abandoned = view.activity.loading && !view.activity.writing;
            self.drained = end.is_some() || abandoned || (calm && !view.activity.writing);
        }
        self.drained = false;
        Ok(())
    }
}

/// The path of an address, which is all that a message needs of it.
pub(super) fn place_of(url: &str) -> String {
    match url::Url::parse(url) {
        Ok(url) if !url.cannot_be_a_base() => url.path().into(),
        _ => url.chars().take(60).collect(),
    }
}
