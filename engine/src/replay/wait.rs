//! Looking at a page until something holds, and knowing when looking on is pointless.
//!
//! A page is *calm* once it has reacted to the last action, *settled* once only work that repeats by itself is left,
//! and *idle* once nothing at all can change it. This crate's README has the thresholds.

use std::time::Duration;

use super::{Cause, LastAnswer, Reason, Replay, Stop};
use crate::Trouble;
use crate::computer::{Activity, Busy, Look, View};
use crate::secrets::{Secrets, mask_credentials};

/// The longest that a step waits for work that none of our actions caused.
const PATIENCE: Duration = Duration::from_secs(2);
/// An action's timer is waited for this long, even where a step has less time.
const OWED_FOR: Duration = Duration::from_millis(5250);
/// The longest that a step's time is put off: for a timer, and for the answer to what that sends.
const MOST_OWED: Duration = OWED_FOR.saturating_mul(2);
/// A page that takes longer than this, and longer than the step's timeout, to answer at all is stuck.
const UNRESPONSIVE: Duration = Duration::from_secs(5);
/// After this long, a person is told what a step is waiting for.
const WORTH_TELLING: Duration = Duration::from_millis(700);

/// One wait, with one deadline.
pub(crate) struct Wait {
    /// What is asked of the page each time.
    pub question: Look,
    /// What is likely to be asked after this wait.
    pub(super) foreseen: Option<Look>,
    /// Set once the case's own drift is known to stand in the way, so that nothing can come of waiting on.
    pub(super) is_stopped_by_drift: bool,
    started: Duration,
    /// When its start is put off no further.
    latest_start: Duration,
    /// When the page was last seen loading, or waiting for an answer.
    last_busy: Duration,
    /// Whether the page is given time to change before the next look.
    pause: bool,
    /// Whether the hooks know that it is long.
    was_told: bool,
    /// When the latest look ended, and what the page was at then.
    latest_look: Option<(Duration, Activity)>,
}

/// The page at one look of a [`Wait`].
pub(crate) struct Moment {
    pub view: View,
    /// The page has reacted to what came before, so that acting and judging are safe.
    pub calm: bool,
    /// Nothing is under way but what repeats by itself, so that what is not there now is not about to come.
    pub settled: bool,
    /// It is settled, or would be but for the long timer of an action before the latest.
    pub is_past_last_action: bool,
    /// Whether the page has let its queued work run first.
    pub was_thorough: bool,
    /// Why there will be no further look, if there will be none.
    pub end: Option<End>,
}

/// What ended a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Idle,
    /// The page was at rest for as long as the patience that a hook gave.
    AtRest,
    /// The page has settled, and the case's own drift stands in the way.
    Drifted,
    Timeout(Duration),
}

impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Idle => f.write_str("(the page was idle)"),
            Self::AtRest => f.write_str("(the page had come to rest)"),
            Self::Drifted => f.write_str("(the page had settled, with the drift in force)"),
            Self::Timeout(time) => write!(f, "(waited out the timeout of {})", humantime::format_duration(*time)),
        }
    }
}

impl Wait {
    /// Makes the next look come at once.
    pub fn hurry(&mut self) {
        self.pause = false;
    }
}

fn is_under(time: Option<Duration>, limit: Duration) -> bool {
    time.is_some_and(|time| time < limit)
}

impl Replay<'_, '_> {
    /// Begins a wait, which has the step's whole timeout.
    pub fn begin_wait(&self, mut question: Look) -> Wait {
        question.watched = self.watched_texts(self.current.at);
        let started = self.now();
        let latest_start = started + MOST_OWED;
        Wait {
            question,
            foreseen: None,
            is_stopped_by_drift: false,
            started,
            latest_start,
            last_busy: started,
            pause: false,
            was_told: false,
            latest_look: None,
        }
    }

    /// How long the page may take to answer one question.
    pub fn answer_time(&self) -> Duration {
        self.current.timeout.max(UNRESPONSIVE)
    }

    /// The next look at a page that is there. A dialog with no answer, or a page that never comes, fails the step.
    pub fn next(&mut self, wait: &mut Wait) -> Result<Moment, Stop> {
        loop {
            let moment = self.look_again(wait)?;
            let view = &moment.view;
            self.judge_dialogs(&view.effects.dialogs)?;
            if let Some(error) = &view.effects.load_error {
                return Err(Cause::NavigationFailed.because(format!("the next page did not load: {error}")));
            }
            if !view.activity.loading {
                return Ok(moment);
            }
            if let Some(end) = moment.end {
                self.reason = Some(Reason::StillLoading);
                return Err(Cause::NavigationFailed.because(format!("the page was still loading {end}")));
            }
        }
    }

    /// The next look at which the page is calm.
    pub fn next_calm(&mut self, wait: &mut Wait) -> Result<Moment, Stop> {
        loop {
            let moment = self.next(wait)?;
            if moment.calm {
                return Ok(moment);
            }
        }
    }

    /// Waits until the page is calm, and answers `question` then.
    pub fn when_calm(&mut self, question: Look) -> Result<View, Stop> {
        Ok(self.next_calm(&mut self.begin_wait(question))?.view)
    }

    fn look_again(&mut self, wait: &mut Wait) -> Result<Moment, Trouble> {
        let timeout = self.current.timeout;
        let deadline = wait.started + timeout;
        if wait.pause {
            self.computer.page.wait(deadline.saturating_sub(self.now()))?;
        }
        // The time is taken first, so that the look which ends a wait began after its deadline.
        let now = self.now();
        let left = deadline.saturating_sub(now);
        let moot_while_busy = self.may_skip_search(wait, now).then(|| self.patience().as_millis() as u64);
        let view = self.look(&wait.question, wait.foreseen.as_ref(), moot_while_busy)?;
        self.current.is_on_error_page = view.status.is_some_and(|status| status >= 400);
        self.last_answer = LastAnswer { status: view.status, met_server_error: view.met_server_error };
        self.decoy_touched |= view.effects.decoy_touched;
        self.count_time(wait, &view.activity);

        // The first look is a quick one, which is enough to act on. Only a thorough one can tell that nothing is coming.
        let was_thorough = wait.question.thorough;
        wait.question.thorough = true;

        let activity = &view.activity;
        if activity.owes_reaction && now < wait.latest_start {
            // The step's time begins when the page has done what the last action set going.
            (wait.started, wait.last_busy, wait.pause) = (now, now, true);
            return Ok(Moment {
                calm: false,
                settled: false,
                is_past_last_action: false,
                was_thorough,
                end: None,
                view,
            });
        }
        self.current.waited_out |= left.is_zero();
        let calm = !self.is_reacting(activity, now - wait.started);
        let is_answered = was_thorough && calm && !is_under(activity.request, timeout);
        let settled = is_answered && !is_under(activity.next_timer, left);
        let is_past_last_action = is_answered && !is_under(activity.next_fresh_timer, left);
        // Near the deadline even a page with a clock is quiet for the time that is left, but it is not idle.
        let idle = was_thorough && !activity.loading && activity.quiet_for > left.max(timeout / 2);
        if activity.loading || activity.own_request.is_some() || is_under(activity.request, PATIENCE) {
            wait.last_busy = now;
        }
        let has_rested = self.current.patience.is_some_and(|patience| now - wait.last_busy >= patience);
        // A request that has been open for long is taken for a stream here.
        let is_drawn = !is_under(activity.request, PATIENCE) && !is_under(activity.next_timer, left);
        let end = if left.is_zero() {
            Some(End::Timeout(timeout))
        } else if idle {
            Some(End::Idle)
        } else if wait.is_stopped_by_drift && was_thorough && calm && is_drawn {
            Some(End::Drifted)
        } else if has_rested && was_thorough && calm {
            Some(End::AtRest)
        } else {
            None
        };
        self.ran_out_of_patience = end == Some(End::AtRest);
        wait.pause = was_thorough || !calm;
        let is_last = end.is_some();
        let (calm, settled, is_past_last_action) =
            (calm || is_last, settled || is_last, is_past_last_action || is_last);
        Ok(Moment { calm, settled, is_past_last_action, was_thorough, end, view })
    }

    /// Puts the time since the last look down to what the page was at then.
    fn count_time(&mut self, wait: &mut Wait, activity: &Activity) {
        let now = self.now();
        if let Some((then, earlier)) = wait.latest_look.replace((now, activity.clone())) {
            self.current.waits.add(&earlier, now - then);
        }
        self.changed_at = self.changed_at.max(now.saturating_sub(activity.still_for.unwrap_or_default()));
    }

    /// How long the current step waits for work that none of our actions caused.
    fn patience(&self) -> Duration {
        PATIENCE.min(self.current.timeout / 2)
    }

    /// Whether nothing would be made of what a page shows that is still reacting. Searching is the dear part of a look.
    fn may_skip_search(&self, wait: &Wait, now: Duration) -> bool {
        let searches = !wait.question.queries.is_empty() || !wait.question.texts.is_empty() || wait.foreseen.is_some();
        // The first look notes what the filled fields hold, so that a page which empties them is found out.
        let notes_fields = !wait.question.thorough && self.form.has_unsent();
        let is_early = now - wait.started < WORTH_TELLING.min(self.patience());
        searches && is_early && !notes_fields
    }

    fn is_reacting(&self, activity: &Activity, waited: Duration) -> bool {
        let patience = self.patience();
        let other_work = activity.short_timer || is_under(activity.request, patience);
        activity.loading || is_under(activity.own_request, self.current.timeout) || (waited < patience && other_work)
    }

    /// Tells the hooks why a wait goes on, once it is long and the page owes the step no answer.
    pub(super) fn tell_of_waiting(&mut self, wait: &mut Wait, moment: &Moment, awaited: impl std::fmt::Display) {
        let is_long = self.now() - wait.started >= WORTH_TELLING;
        if is_long && !wait.was_told && moment.view.activity.own_request.is_none() {
            wait.was_told = true;
            let busy = self.computer.page.wire().map_or(Busy::Other, |wire| wire.busy_with());
            // The hooks have not yet heard of a secret that the last step has read.
            let secrets = Secrets::new((self.plan.secrets)(&self.values));
            self.hooks.still_waiting(self.current.at, &secrets.redact(&awaited.to_string()), &busy);
        }
    }

    /// Waits for the timers that actions have set and that are due within the timeout, and for what comes of them. Says
    /// whether there was one.
    pub(crate) fn let_timers_run(&mut self) -> Result<bool, Trouble> {
        self.current.timeout = self.plan.timeout.max(OWED_FOR);
        let deadline = self.now() + self.current.timeout;
        let mut wait = self.begin_wait(Look::default());
        let mut has_waited = false;
        loop {
            let moment = self.look_again(&mut wait)?;
            let activity = &moment.view.activity;
            let is_due = is_under(activity.own_timer, deadline.saturating_sub(self.now()));
            has_waited |= is_due;
            let has_reacted = moment.calm && !activity.writing;
            if moment.end.is_some() || (!is_due && (has_reacted || !has_waited)) {
                return Ok(has_waited);
            }
        }
    }

    /// Waits until the requests that the case started have ended.
    pub(super) fn let_writes_end(&mut self) -> Result<(), Trouble> {
        let mut wait = self.begin_wait(Look::default());
        loop {
            let moment = self.look_again(&mut wait)?;
            let activity = &moment.view.activity;
            // A page that a failed step gave up on is not waited for a second time.
            let has_reacted = moment.calm || activity.loading;
            if moment.end.is_some() || (has_reacted && !activity.writing) {
                return Ok(());
            }
        }
    }
}

/// The path of an address with its `#` part, which is all that a message needs of it.
pub(crate) fn path_of(url: &str) -> String {
    match url::Url::parse(url) {
        Ok(url) if !url.cannot_be_a_base() => {
            let fragment = url.fragment().filter(|it| !it.is_empty()).map(|it| format!("#{it}")).unwrap_or_default();
            format!("{}{}", url.path(), mask_credentials(&fragment))
        }
        _ => url.chars().take(60).collect(),
    }
}
