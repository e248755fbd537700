//! Follows the cases of a trial. A login that fails there is something to repair, where it would otherwise be an error.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use teachreplay_engine::computer::Element;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Outcome, Pause, ReplayHooks, Replayed, Replayer, Resume, Stop};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::{Computer, Page, Trouble, Values};
use teachreplay_evolve::{Ended, Guide, Resettable, Watch, Watched, let_all_through};

use super::data::Sources;
use crate::Case;
use crate::run::ReadyApp;
use crate::run::witness::{AtPause, Judged, LoginWitness, NewWitness, Testimonies, Witness};
use crate::suite::Expect;

/// What was seen of one case.
#[derive(Default)]
pub(super) struct Seen {
    pub watched: Watched,
    /// The login that has failed. All else is then about that.
    pub failed_login: Option<Arc<Skill>>,
}

/// One case of a trial.
#[derive(Clone)]
struct Trial {
    case: Case,
    guide: Arc<Guide>,
    seen: Testimonies<Seen>,
}

struct CaseWatch {
    trial: Trial,
    watch: Option<Watch>,
    sources: Sources,
    values_in_doubt: Vec<String>,
}

struct LoginWatch {
    trial: Trial,
    resettable: Option<Resettable>,
    failed: Mutex<Option<Replayed>>,
}

/// The witnesses for a trial, which leave what they see in `seen`.
pub(super) fn of_trial(guide: Arc<Guide>, seen: Testimonies<Seen>) -> NewWitness {
    Arc::new(move |case| {
        seen.give(&case.id, Seen::default());
        let trial = Trial { case: case.clone(), guide: guide.clone(), seen: seen.clone() };
        Box::new(CaseWatch { trial, watch: None, sources: Sources::default(), values_in_doubt: Vec::new() })
    })
}

impl Trial {
    /// Which app is reset between trials, where a trial may reach others. Only one that the suite starts is: nothing
    /// says that a hook takes a write back.
    fn resettable(&self, app: &ReadyApp) -> Option<Resettable> {
        let is_reset = self.case.suite.app.url.is_none();
        (!app.browser.is_fenced).then(|| Resettable(app.browser.app_url.clone().filter(|_| is_reset)))
    }

    fn watch(&self, skill: &Arc<Skill>, resettable: Option<Resettable>) -> Result<Watch, Trouble> {
        let mut watch = self.guide.watch(skill).map_err(Trouble::Failed)?;
        if let Some(resettable) = resettable {
            watch.guard_writes(resettable);
        }
        Ok(watch)
    }
}

impl Witness for CaseWatch {
    fn of_logins(&self, app: &ReadyApp) -> Option<Arc<dyn LoginWitness>> {
        let resettable = self.trial.resettable(app);
        Some(Arc::new(LoginWatch { trial: self.trial.clone(), resettable, failed: Mutex::default() }))
    }

    fn before_replay(&mut self, _: &mut Computer, app: &ReadyApp, values: &Values) -> Result<(), Trouble> {
        self.sources = Sources::of(&self.trial.case, values);
        self.watch = Some(self.trial.watch(&self.trial.case.spec.skill, self.trial.resettable(app))?);
        Ok(())
    }

    fn at_pause(&mut self, pause: &mut Pause<'_>, _: &mut AtPause<'_, '_>) -> Option<Resume<&'static Skill>> {
        if pause.failure.is_none() {
            self.watch.as_mut()?.before_step(pause.at, &mut self.sources.on(pause.computer.machine.as_mut()));
        }
        None
    }

    fn after_replay(&mut self, computer: &mut Computer, outcome: &Outcome) -> Result<(), Trouble> {
        self.values_in_doubt = self.watch.iter().flat_map(Watch::values_in_doubt).collect();
        if matches!(outcome.ending, Err(Stop::Trouble(_))) {
            let_all_through(computer.page.as_mut());
        }
        Ok(())
    }

    fn after_verdict(&mut self, computer: &mut Computer, judged: &Judged<'_>) {
        let Some(watch) = self.watch.take() else { return };
        let case = &self.trial.case;
        let is_red = judged.result.is_red() && case.spec.expect == Expect::Success;
        let failure = judged.result.failure.as_ref().filter(|_| is_red);
        let has_truth = case.spec.has_truth(judged.values);
        let app_url = judged.app.browser.app_url.as_deref();
        let ended = Ended { is_red, failure, has_truth, values: judged.values, app_url };
        let watched = watch.end(&ended, computer.page.as_mut(), &mut self.sources.on(computer.machine.as_mut()));
        self.trial.seen.give(&case.id, Seen { watched, failed_login: None });
    }

    fn values_in_doubt(&self) -> Vec<String> {
        self.values_in_doubt.clone()
    }
}

impl ReplayHooks for CaseWatch {
    fn limits(&mut self, number: usize, values: &Values, recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        self.watch.as_mut()?.limits(number, values, recovered)
    }

    fn permits(&mut self, number: usize, values: &Values) -> bool {
        self.watch.as_mut().is_none_or(|watch| watch.permits(number, values))
    }

    fn patience(&mut self, number: usize) -> Option<Duration> {
        self.watch.as_mut()?.patience(number)
    }

    fn step_begins(&mut self, number: usize, values: &Values, page: &mut dyn Page) {
        if let Some(watch) = &mut self.watch {
            watch.step_begins(number, values, page);
        }
    }

    fn target_found(&mut self, number: usize, element: &Element, page: &mut dyn Page) {
        if let Some(watch) = &mut self.watch {
            watch.target_found(number, element, page);
        }
    }
}

impl LoginWitness for LoginWatch {
    fn has_guess_in(&self, login: &Arc<Skill>) -> bool {
        self.trial.guide.changes(login)
    }

    fn replay(&self, replayer: Replayer<'_>, login: &Arc<Skill>, computer: &mut Computer) -> Result<(), Stop> {
        let mut watch = self.trial.watch(login, self.resettable.clone())?;
        let replayed = replayer.replay(computer, &mut watch);
        let ending = replayed.outcome.ending.clone();
        if let Err(Stop::Failed(failure)) = &ending {
            let values = &replayed.outcome.values;
            let ended =
                Ended { is_red: true, failure: Some(failure), has_truth: true, values, app_url: replayer.app_url };
            let watched =
                watch.end(&ended, computer.page.as_mut(), &mut Sources::default().on(computer.machine.as_mut()));
            self.trial.seen.give(&self.trial.case.id, Seen { watched, failed_login: Some(login.clone()) });
            *self.failed.lock() = Some(replayed);
        }
        let_all_through(computer.page.as_mut());
        ending
    }

    fn take_failed(&self) -> Option<Replayed> {
        self.failed.lock().take()
    }
}
