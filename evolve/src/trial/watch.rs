//! Takes part in the replay of a trial: it notes the pages, keeps guesses within their limits, and ends waits early.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, RequestFilter, holding};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Failure, ReplayHooks};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::{Page, Values};

use crate::facts::fingerprint::Fingerprints;
use crate::facts::page::{TrialPage, requests_of};
use crate::facts::steps::references_in;
use crate::facts::watched::{Exploring, Watched};
use crate::facts::writes::Resettable;
use crate::gates::limits::StepLimits;
use crate::gates::red_lines::RedLines;
use crate::guesses::Scene;
use crate::patches::candidate::{Candidate, Home, Version, presses, sets_a_field, span_inside};
use crate::trial::explore::explore;

/// How long a page may be at rest before a step of a trial gives up.
const PATIENCE: Duration = Duration::from_millis(1200);
/// The same for a page that has just been loaded, whose scripts may think for a while before they draw.
const PATIENCE_AFTER_LOAD: Duration = Duration::from_secs(3);

/// What the replays of one trial are watched for.
pub struct Guide {
    pub(crate) candidate: Candidate,
    pub(crate) red_lines: RedLines,
    pub(crate) fingerprints: Arc<Fingerprints>,
    pub(crate) hurry: Option<Hurry>,
    pub(crate) exploring: Exploring,
    /// Whether a person has given the patches, and so answers for what they write.
    pub(crate) is_given: bool,
}

/// The steps that do not wait out their timeouts: those of one skill, from a position on.
#[derive(Clone)]
pub(crate) struct Hurry {
    pub skill: Home,
    pub from: usize,
}

/// Watches one replay. Whoever runs the trial gives it to the replay as its hooks, and then calls [`Self::end`].
pub struct Watch {
    guide: Arc<Guide>,
    version: Version,
    hurry_from: Option<usize>,
    /// The last step that has begun, by its position.
    current: usize,
    /// Picks the requests that would delete what the skill was not taught to.
    deleting: Option<RequestFilter>,
    seen: Watched,
}

impl Guide {
    /// The watch for a replay of `skill`, which was read through the trial's drafts. The error is a message.
    pub fn watch(self: &Arc<Self>, skill: &Arc<Skill>) -> Result<Watch, String> {
        let version = Version::new(self.candidate.clone(), skill.clone()).map_err(|error| error.message)?;
        let is_for_it = |hurry: &&Hurry| Home::of(span_inside(skill)).is_ok_and(|home| home == hurry.skill);
        let hurry_from = self.hurry.as_ref().filter(is_for_it).map(|hurry| hurry.from);
        let seen = Watched { first_change: version.first_change(), ..Watched::default() };
        Ok(Watch { guide: self.clone(), version, hurry_from, current: 0, deleting: None, seen })
    }

    /// Whether its patches change what a step of `skill` does.
    pub fn changes(&self, skill: &Arc<Skill>) -> bool {
        Version::new(self.candidate.clone(), skill.clone()).map_or(true, |version| version.first_change().is_some())
    }
}

impl ReplayHooks for Watch {
    fn patience(&mut self, number: usize) -> Option<Duration> {
        let at = number - 1;
        let from = self.hurry_from.filter(|from| *from <= at)?;
        let steps = &self.version.skill.steps;
        // Such a step was written for something that takes its time.
        let is_slow =
            steps.get(at).is_some_and(|step| step.timeout.is_some() || matches!(step.action, Action::Wait(_)));
        if is_slow && at != from {
            return None;
        }
        let follows_load = at > 0 && matches!(steps[at - 1].action, Action::Goto(_) | Action::Go(_));
        Some(if follows_load { PATIENCE_AFTER_LOAD } else { PATIENCE })
    }

    fn limits(&mut self, number: usize, values: &Values, _recovered: bool) -> Option<Arc<dyn GuessLimits>> {
        Some(Arc::new(self.limits_at(number - 1, values)?))
    }

    /// A `request` or a `run` does not pass the browser, and has no fingerprint. After a guess it could act on another
    /// record: a `request` in any case, and a command by a value that was read.
    fn permits(&mut self, number: usize, values: &Values) -> bool {
        let at = number - 1;
        let step = &self.version.skill.steps[at];
        let Some(mut write) = self.seen.resettable.as_ref().and_then(|it| it.lasting_write_of(&step.action, values))
        else {
            return true;
        };
        let in_doubt = self.values_in_doubt();
        let is_request = matches!(step.action, Action::Request(_));
        let uses_doubtful_value = references_in(step).iter().any(|name| in_doubt.contains(name));
        write.held_back = uses_doubtful_value || (is_request && self.is_guessing_at(at));
        let is_permitted = !write.held_back;
        // Whether a command writes is not known, so one that runs is not listed.
        if write.held_back || is_request {
            self.seen.requests.entry(at).or_default().push(write);
        }
        is_permitted
    }

    fn step_begins(&mut self, number: usize, values: &Values, page: &mut dyn Page) {
        if !self.version.skill.uses_page() {
            return;
        }
        self.note_requests(page);
        self.current = number - 1;
        let action = self.version.action(self.current);
        // What a guess has set off may come a little later, while the skill only waits or reads.
        if presses(action) || sets_a_field(action) || matches!(action, Action::Goto(_) | Action::Drag(_)) {
            self.deleting = self.limits_at(self.current, values).and_then(|limits| limits.forbidden_requests());
        }
        let filters: Vec<RequestFilter> =
            self.deleting.clone().into_iter().chain(self.unknown_writes(values)).collect();
        let has_any = !filters.is_empty();
        let any: RequestFilter = Arc::new(move |request| filters.iter().any(|picks| picks(request)));
        if let Some(wire) = page.wire() {
            wire.handle_with(has_any.then(|| holding(any)));
        }
        if action.target().is_none() && !matches!(action.name(), "wait" | "run" | "request") && self.current > 0 {
            self.note_page(page);
        }
    }

    fn target_found(&mut self, _number: usize, _element: &Element, page: &mut dyn Page) {
        if !self.seen.before.contains_key(&self.current) {
            self.note_page(page);
        }
    }
}

impl Watch {
    /// Says that the replay may reach an app which is not reset.
    pub fn guard_writes(&mut self, resettable: Resettable) {
        self.seen.resettable = Some(resettable);
    }

    /// The names of the values that are read once the skill has left what it was taught, on an app that is not reset.
    pub fn values_in_doubt(&self) -> Vec<String> {
        let is_guessing = !self.guide.is_given && self.seen.resettable.is_some();
        let Some(first) = self.seen.first_change.filter(|_| is_guessing) else { return Vec::new() };
        let mut names: Vec<String> = Vec::new();
        let mut has_written = false;
        for (at, step) in self.version.skill.steps.iter().enumerate().skip(first) {
            // What an unchanged step reads after a write that was let through tells of that write.
            if self.version.is_guessed(at) || !has_written {
                names.extend(step.action.stores().map(str::to_owned));
            }
            has_written |= self.seen.requests_of(at).iter().any(|sent| self.seen.is_lasting(sent) && !sent.held_back);
        }
        names
    }

    /// Whether the skill has left what it was taught by the step at `at`, and no person answers for that.
    fn is_guessing_at(&self, at: usize) -> bool {
        !self.guide.is_given && self.seen.first_change.is_some_and(|first| first <= at)
    }

    /// Picks the lasting writes that the current step may not make, once the skill has left what it was taught.
    fn unknown_writes(&self, values: &Values) -> Option<RequestFilter> {
        let resettable = self.seen.resettable.as_ref().filter(|_| self.is_guessing_at(self.current))?;
        Some(resettable.unknown_writes(self.version.known_writes(self.current, &self.guide.fingerprints), values))
    }

    fn limits_at(&self, at: usize, values: &Values) -> Option<StepLimits> {
        let guessed = self.version.is_guessed(at);
        let follows_guess = at > 0 && self.version.is_guessed(at - 1);
        if !guessed && !follows_guess {
            return None;
        }
        let taught = self.version.taught_at(at, values, &self.guide.fingerprints);
        Some(StepLimits { red_lines: self.guide.red_lines.clone(), taught, guessed })
    }

    fn note_page(&mut self, page: &mut dyn Page) {
        self.seen.before.insert(self.current, Arc::new(TrialPage::of(page).unwrap_or_default()));
    }

    fn note_requests(&mut self, page: &mut dyn Page) {
        let requests = requests_of(page);
        self.seen.knows_requests = requests.is_some();
        self.seen.requests.entry(self.current).or_default().extend(requests.unwrap_or_default());
    }

    /// Looks at the page on which the replay has ended, and after a `failure` explores it. Truth must have been read.
    pub fn end(
        mut self,
        failure: Option<&Failure>,
        values: &Values,
        app_url: Option<&str>,
        page: &mut dyn Page,
    ) -> Watched {
        if !self.version.skill.uses_page() {
            return self.seen;
        }
        self.note_requests(page);
        self.seen.end = Arc::new(TrialPage::of(page).unwrap_or_default());
        if let Some(failure) = failure {
            let failed = crate::facts::case::failed_at(&self.version.skill, failure);
            let scene = Scene::new(&self.version, &self.seen, failed, values, &self.guide.fingerprints);
            let explored = explore(&scene, failure.cause, &self.guide, app_url, page);
            (self.seen.explored, self.seen.findings) = (explored.how, explored.findings);
        }
        let_all_through(page);
        self.seen
    }
}

/// Ends the holding back of requests that a [`Watch`] has begun.
pub fn let_all_through(page: &mut dyn Page) {
    if let Some(wire) = page.wire() {
        wire.handle_with(None);
    }
}
