//! Takes part in the replay of a trial: it notes the pages, keeps guesses within their limits, and ends waits early.

use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, PageRequest, RequestFilter, without_query};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Failure, ReplayHooks};
use teachreplay_engine::risk::GuessLimits;
use teachreplay_engine::{Page, Values};

use crate::facts::case::{CaseRun, failed_at};
use crate::facts::fingerprint::Fingerprints;
use crate::facts::page::{TrialPage, requests_of};
use crate::facts::reads::{Data, Reads};
use crate::facts::sent::Typed;
use crate::facts::steps::references_in;
use crate::facts::watched::{Explored, Exploring, Watched};
use crate::facts::writes::Resettable;
use crate::gates::limits::StepLimits;
use crate::gates::red_lines::{RedLines, Taught};
use crate::gates::requests::{Gatekeeper, Rule};
use crate::guesses::Scene;
use crate::patches::candidate::{Candidate, Home, Version, presses, sets_a_field, span_inside};
use crate::trial::duty::Writing;
use crate::trial::explore::explore;
use crate::trial::hands::{Hands, leave};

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
    /// How far the page of a red case is explored, and what need not be tried there again.
    pub(crate) exploring: Explored,
    pub(crate) writing: Writing,
    pub(crate) reads: Arc<Reads>,
    /// Whether a person has given the patches, and so answers for what they write.
    pub(crate) is_given: bool,
}

/// The steps that do not wait out their timeouts: those of one skill, from a position on.
#[derive(Clone)]
pub(crate) struct Hurry {
    pub skill: Home,
    pub from: usize,
    /// Whether that skill is a login. No step behind it has been reached yet, so those do not wait either.
    pub is_login: bool,
}

/// How a replay has ended.
pub struct Ended<'a> {
    /// Whether its case should have succeeded, and has not.
    pub is_red: bool,
    /// The failure of such a case, unless only its truth is against it.
    pub failure: Option<&'a Failure>,
    /// Whether its case has ground truth.
    pub has_truth: bool,
    /// With those that steps have read.
    pub values: &'a Values,
    /// What relative addresses are relative to.
    pub app_url: Option<&'a str>,
}

/// Watches one replay. Whoever runs the trial gives it to the replay as its hooks, and then calls [`Self::end`].
pub struct Watch {
    guide: Arc<Guide>,
    version: Version,
    hurry_from: Option<usize>,
    /// The last step that has begun, by its position.
    current: usize,
    /// The values as it began.
    values: Values,
    /// Whether it has yet to act.
    is_about_to_act: bool,
    gatekeeper: Arc<Gatekeeper>,
    seen: Watched,
}

impl Hurry {
    /// For the skill that `case` has replayed last.
    pub fn of(case: &CaseRun, from: usize) -> Option<Self> {
        Some(Self { skill: Home::of(span_inside(&case.skill)).ok()?, from, is_login: case.login.is_some() })
    }
}

impl Guide {
    /// The watch for a replay of `skill`, which was read through the trial's drafts. The error is a message.
    pub fn watch(self: &Arc<Self>, skill: &Arc<Skill>) -> Result<Watch, String> {
        let version = Version::new(self.candidate.clone(), skill.clone()).map_err(|error| error.message)?;
        let is_for_it = |hurry: &Hurry| Home::of(span_inside(skill)).is_ok_and(|home| home == hurry.skill);
        let hurry_from = match &self.hurry {
            Some(hurry) if is_for_it(hurry) => Some(hurry.from),
            Some(hurry) if hurry.is_login => Some(0),
            _ => None,
        };
        let seen = Watched { first_change: version.first_change(), ..Watched::default() };
        let (guide, gatekeeper) = (self.clone(), Gatekeeper::new(self.reads.clone()));
        let values = Values::new();
        Ok(Watch { guide, version, hurry_from, current: 0, values, is_about_to_act: false, gatekeeper, seen })
    }

    /// Whether the run is one of the search, and no proof or dry run.
    fn is_searching(&self) -> bool {
        self.exploring.how != Exploring::No || matches!(self.writing, Writing::Proven)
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
        self.values.clone_from(values);
        self.is_about_to_act = true;
        self.set_filters();
        if let Some(wire) = page.wire() {
            wire.handle_with(Some(self.gatekeeper.clone()));
        }
        let action = self.version.action(self.current);
        if action.target().is_none() && !matches!(action.name(), "wait" | "run" | "request") {
            self.before_action(page);
        }
    }

    fn target_found(&mut self, _number: usize, element: &Element, page: &mut dyn Page) {
        self.seen.acted_on.entry(self.current).or_insert_with(|| element.clone());
        self.before_action(page);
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

    /// Tells the gatekeeper what the current step may never send.
    fn set_filters(&mut self) {
        let (action, values) = (self.version.action(self.current), &self.values);
        let mut state = self.gatekeeper.state();
        state.values.clone_from(values);
        state.lasting = self.unknown_writes(values);
        // What a guess has set off may come a little later, while the skill only waits or reads.
        if presses(action) || sets_a_field(action) || matches!(action, Action::Goto(_) | Action::Drag(_)) {
            let side_deletes = &self.version.steps[self.current].origin.side_deletes;
            let limits = self.limits_at(self.current, values);
            state.deleting = limits.and_then(|limits| limits.forbidden_requests(side_deletes, values));
        }
    }

    /// Notes the page and what the current step types, and tells the gatekeeper what its writes have to show.
    fn before_action(&mut self, page: &mut dyn Page) {
        let (at, action) = (self.current, self.version.action(self.current));
        if !std::mem::take(&mut self.is_about_to_act) {
            return;
        }
        if !self.seen.before.contains_key(&at) && (at > 0 || action.target().is_some()) {
            self.seen.before.insert(at, Arc::new(TrialPage::of(page).unwrap_or_default()));
        }
        if matches!(action.name(), "read" | "scroll_to") {
            return;
        }
        if let (Some(value), Some(page)) = (self.version.typed_by(at, &self.values), self.seen.before(at)) {
            let page = without_query(&page.url).into();
            self.seen.typed.push(Typed { at, value, page });
        }
        self.seen.writes.clone_from(&self.gatekeeper.state().writes);
        let rule = self.guide.writing.rule_at(at, &self.version, &self.seen, &self.values, &self.guide.fingerprints);
        let mut state = self.gatekeeper.state();
        state.lasting_loads = self.unknown_loads();
        state.begin_action(at, matches!(action, Action::Goto(_)), rule);
    }

    /// Picks the GETs to an app that is not reset which a guessed press may not make. It may make that of its fingerprint,
    /// and any if its element has the words of the old one.
    fn unknown_loads(&self) -> Option<RequestFilter> {
        let at = self.current;
        let is_a_guess = self.is_guessing_at(at) && self.version.is_guessed(at) && presses(self.version.action(at));
        let name = self.seen.acted_on.get(&at).map_or("", Element::label);
        let is_in_doubt = is_a_guess && !self.version.has_old_words(at, name, &self.values);
        let resettable = self.seen.resettable.clone().filter(|_| is_in_doubt)?;
        let fingerprint = self.version.steps[at].origin.taught.as_ref().and_then(|it| self.guide.fingerprints.of(it));
        Some(Arc::new(move |request| {
            let is_known = fingerprint.as_ref().is_some_and(|it| it.caused_one_of(std::slice::from_ref(request)));
            !is_known && !resettable.resets(&request.url)
        }))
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

    /// A read by POST is left out, so that nothing takes it for a write.
    fn note_requests(&mut self, page: &mut dyn Page) {
        let requests = requests_of(page);
        self.seen.knows_requests = requests.is_some();
        let is_read_by_post = |it: &PageRequest| it.may_write() && self.guide.reads.is_read(it, &self.values);
        let requests = requests.unwrap_or_default().into_iter().filter(|request| !is_read_by_post(request));
        self.seen.requests.entry(self.current).or_default().extend(requests);
    }

    /// Looks at the machine ahead of the step at position `at`, if that is the first step or the first guess.
    pub fn before_step(&mut self, at: usize, data: &mut dyn Data) {
        let is_first_guess = self.seen.first_change == Some(at) && !self.seen.before.contains_key(&at);
        if (at == 0 || is_first_guess) && self.guide.is_searching() && self.version.skill.uses_page() {
            self.guide.reads.learn_noise(data.changes().unwrap_or_default());
        }
    }

    /// Learns from the machine which requests of the run have only read. Says whether it could be compared.
    fn compare_the_machine(&mut self, data: &mut dyn Data) -> bool {
        let Some(changes) = data.changes() else { return false };
        let (reads, seen) = (&self.guide.reads, &mut self.seen);
        let first_guess = seen.first_change.filter(|first| *first <= self.current);
        if changes.is_empty() && seen.is_reset(&seen.end.url) {
            // One that carries a value may be a write that the app has refused.
            let is_bare = |request: &&PageRequest| !seen.typed.iter().any(|typed| request.carries(&typed.value));
            let sent = seen.sent_writes().filter(|write| write.at >= first_guess.unwrap_or(0)).map(|it| &it.request);
            let posts = sent.filter(|request| request.method == "POST" && !request.is_for_page);
            posts.filter(is_bare).for_each(|request| reads.learn(request, &self.values, true));
        }
        match first_guess {
            Some(_) => seen.has_written_by_reading = reads.show_a_write(&changes),
            None => reads.learn_noise(changes),
        }
        true
    }

    /// Looks at the page on which the replay has ended, and explores it if the case is red. Truth must have been read.
    pub fn end(mut self, ended: &Ended<'_>, page: &mut dyn Page, data: &mut dyn Data) -> Watched {
        if !self.version.skill.uses_page() {
            return self.seen;
        }
        self.note_requests(page);
        self.seen.writes.clone_from(&self.gatekeeper.state().writes);
        self.seen.end = Arc::new(TrialPage::of(page).unwrap_or_default());
        if page.wire().is_none() {
            self.seen.explored = Explored::whole();
        } else if ended.is_red && self.guide.is_searching() {
            let can_compare = self.compare_the_machine(data);
            self.explore(ended, can_compare, page, data);
        }
        if self.gatekeeper.state().has_held {
            leave(page);
        }
        let_all_through(page);
        self.seen
    }

    fn explore(&mut self, ended: &Ended<'_>, can_compare: bool, page: &mut dyn Page, data: &mut dyn Data) {
        let (guide, steps) = (&self.guide, &self.version.skill);
        let taught = Taught { vocabulary: self.version.vocabulary(), ..Taught::default() };
        let limits = StepLimits { red_lines: guide.red_lines.clone(), taught, guessed: true };
        {
            let mut state = self.gatekeeper.state();
            state.deleting = limits.forbidden_requests(&[], ended.values);
            state.lasting = self.seen.resettable.as_ref().map(|it| it.unknown_writes(Vec::new(), ended.values));
            state.lasting_loads = self.seen.resettable.clone().map(Resettable::into_lasting);
            state.begin_gesture(false, Rule::None);
        }
        let names_a_request = steps.steps.iter().any(|step| step.sends.as_ref().is_some_and(|it| it.request.is_some()));
        self.seen.goes_by_values_alone = !ended.has_truth && !names_a_request;
        let all_sent = page.wire().and_then(|wire| wire.requests_from(0).ok()).unwrap_or_default();
        let has_hidden_reads = guide.reads.reads_by_post() || all_sent.iter().any(PageRequest::is_message);
        let may_test_posts = has_hidden_reads && can_compare && self.seen.is_reset(&self.seen.end.url);

        let failed = ended.failure.map_or(steps.steps.len(), |failure| failed_at(steps, failure));
        let scene = Scene::new(&self.version, &self.seen, failed, ended.values, &guide.fingerprints);
        let mut hands = Hands {
            page,
            data,
            gatekeeper: &self.gatekeeper,
            reads: &guide.reads,
            limits,
            values: ended.values,
            current: self.seen.end.clone(),
            has_written: false,
        };
        let cause = ended.failure.map(|failure| failure.cause);
        let explored = explore(&scene, cause, &guide.exploring, ended.app_url, may_test_posts, &mut hands);
        self.seen.has_written_by_reading |= hands.has_written;
        self.seen.explored = explored;
    }
}

/// Ends the holding back of requests that a [`Watch`] has begun.
pub fn let_all_through(page: &mut dyn Page) {
    if let Some(wire) = page.wire() {
        wire.handle_with(None);
    }
}
