//! One replay of a skill against the recording.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{BrowserSettings, Element, PageRequest};
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::replay::{
    Cause, DEFAULT_TIMEOUT, Failure, Lacking, ReplayHooks, Replayed, Replayer, StepRecord, Stop, outline,
};
use teachreplay_engine::{Cancel, Diagnostic, Page, Trouble, Values};

use super::others::Other;
use super::playback::{Playback, Stray};
use super::{Rehearsal, Stage};
use crate::compile::{Compiled, compile};
use crate::session::{Mend, Plan, TeachSession};
use crate::writes::{Comparer, Shape};

/// What a page is given beyond the time that it had from the teacher.
const MARGIN: Duration = Duration::from_millis(1500);
/// The same with other values, beyond the time that it took with the teacher's.
const MARGIN_WITH_OTHERS: Duration = Duration::from_millis(300);
/// A teacher who paused for longer is not taken to have waited for the page.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// A demonstration with some mends, ready to be replayed.
#[derive(Clone)]
pub(super) struct Script {
    pub plan: Plan,
    pub compiled: Compiled,
    /// Without the steps that work on the machine, which are not done again.
    pub skill: Skill,
    pub values: Values,
    /// For each of those steps, the number in the file of the entry that it is, or is in.
    entry_numbers: Vec<usize>,
    /// The number of the step ahead of which the page's words are noted, each time.
    pub watched_step: Option<usize>,
}

/// What a replay came to. Steps are named by their places in the plan.
pub(super) struct Trial {
    pub miss: Option<Miss>,
    /// All that the page sent, each with its step.
    pub sent: Vec<(Option<usize>, PageRequest)>,
    pub strays: Vec<(Option<usize>, Stray)>,
    /// The element that each step worked on.
    pub elements: Vec<Option<Element>>,
    /// How long each step took.
    pub took: Vec<Duration>,
    /// How long the app had taken over the answers that each step got at once.
    pub waited: Vec<Duration>,
    /// What the page had to do without.
    pub gap: Option<String>,
    /// The words on the page ahead of the watched step.
    pub pages: Vec<HashSet<String>>,
}

/// How a replay has failed.
#[derive(Clone)]
pub(super) struct Miss {
    /// None for a step that was not taught this time.
    pub step: Option<usize>,
    pub kind: MissKind,
    /// The cause, and what was expected and found.
    pub in_words: String,
    /// The texts and addresses that the step or `[success]` waits for.
    pub awaited: Vec<String>,
    /// What the demonstration wrote, and the replay did not.
    pub unwritten: Option<String>,
}

/// In the order in which a replay gets to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MissKind {
    Target,
    /// The action itself, or the page's reaction to it.
    Action,
    Request,
    Then,
    Success,
    Write,
}

impl Script {
    pub fn new(session: &TeachSession, mends: &[Mend], stage: &Stage<'_>) -> Result<Self, Diagnostic> {
        let plan = session.plan(mends);
        let compiled = compile(&plan.trajectory)?;
        let mut skill = compiled.skill.document().load(stage.skill_file)?;
        let is_rehearsed = |step: &Step| !matches!(step.action, Action::Run(_) | Action::Request(_));
        let numbered = skill.steps.iter().zip(entry_numbers(&skill));
        let entry_numbers = numbered.filter(|(step, _)| is_rehearsed(step)).map(|(_, number)| number).collect();
        skill.retain_steps(is_rehearsed);
        let mut values = stage.earlier_values.clone();
        values.retain(|name, _| compiled.skill.inputs.iter().all(|input| input.name != *name));
        values.extend(plan.secrets.iter().map(|secret| (secret.name.clone(), secret.value.clone())));
        skill.complete(&mut values)?;
        Ok(Self { plan, compiled, skill, values, entry_numbers, watched_step: None })
    }

    /// The place in the plan of the skill's step with that number. For all steps of a group it is that of the first.
    pub fn place_of(&self, number: usize) -> Option<usize> {
        let (entry, numbers) = (self.entry_numbers.get(number - 1)?, &self.compiled.step_numbers);
        let last = numbers.iter().rposition(|first| first <= entry)?;
        let is_its_group =
            |place: &usize| numbers[*place] == numbers[last] && self.plan.steps[*place].step.group.is_some();
        Some((0..last).find(is_its_group).unwrap_or(last))
    }

    /// The time in the recording from a step to the next that the teacher took on the page.
    pub fn time_of(&self, place: usize) -> Range<Duration> {
        let began = self.plan.steps[place].began;
        let length = self.plan.steps[place].step.group.map_or(1, |group| group.length());
        let later = self.plan.steps.iter().skip(place + length).filter(|step| !step.step.is_popup);
        let next = later.map(|step| step.began).find(|later| *later > began);
        began..next.unwrap_or(Duration::MAX)
    }

    /// How long the teacher gave the page before a step, or after it if that was longer.
    fn pause_at(&self, place: usize, end: Duration) -> Duration {
        let own = self.time_of(place);
        let earlier = self.plan.steps[..place].iter().map(|step| step.began).rfind(|earlier| *earlier < own.start);
        let before = own.start - earlier.unwrap_or(own.start);
        before.max(own.end.min(end).saturating_sub(own.start)).min(LONGEST_PAUSE)
    }

    /// As in `step 3 (click button "Save")`.
    pub fn name_of(&self, place: usize) -> String {
        format!("step {} ({})", self.compiled.step_numbers[place], self.plan.trajectory.steps[place])
    }

    fn miss_of(&self, failure: &Failure, lacking: Option<Lacking>, values: &Values) -> Miss {
        let kind = match (failure.cause, lacking) {
            (Cause::SuccessUnmet, _) => MissKind::Success,
            (Cause::TargetMissing | Cause::TargetAmbiguous | Cause::TargetBlocked, _) => MissKind::Target,
            (_, Some(Lacking::Request)) => MissKind::Request,
            (_, Some(Lacking::Then)) => MissKind::Then,
            _ => MissKind::Action,
        };
        let (step, condition) = match self.skill.position_of_failure(failure) {
            Some(at) => (self.place_of(at + 1), self.skill.steps[at].then.as_ref()),
            None => (self.plan.steps.len().checked_sub(1), self.skill.success.as_ref()),
        };
        let texts = condition.into_iter().flat_map(|it| [&it.text, &it.no_text, &it.url]).flatten();
        let awaited = texts.map(|text| text.render(values)).collect();
        Miss { step, kind, in_words: format!("{}: {}", failure.cause, failure.message), awaited, unwritten: None }
    }
}

/// For each step of a skill, the number in its file of the outermost entry that it is in, or was brought in by.
fn entry_numbers(skill: &Skill) -> Vec<usize> {
    let (mut numbers, mut entries) = (Vec::new(), Vec::new());
    for step in &skill.steps {
        if step.inner_number().is_none() && entries.last() != Some(&step.entry) {
            entries.push(step.entry);
        }
        numbers.push(entries.len());
    }
    numbers
}

/// What the elements of a page say.
pub(super) fn words_on(page: &mut dyn Page) -> HashSet<String> {
    let elements = outline(page, DEFAULT_TIMEOUT).unwrap_or_default();
    elements.into_iter().map(|element| format!("{} {}", element.role, element.label())).collect()
}

impl Rehearsal<'_> {
    /// Replays a script in a clean browser. With `others`, it ends where the recording has no answer to their like.
    pub(super) fn replay(&mut self, script: &Script, others: &[Other]) -> Result<Trial, Trouble> {
        let Self { stage, traffic, .. } = self;
        stage.cancel.check()?;
        let viewport = stage.settings.viewport.or(script.skill.viewport.map(|viewport| viewport.0));
        let settings = BrowserSettings { is_cut_off: true, viewport, ..stage.settings.clone() };
        stage.computer.page.reset(&settings, stage.session)?;
        let comparer = self.comparer.also_given(others.iter().map(|other| other.other.clone()));
        let taught_from = script.plan.steps.first().map_or(Duration::MAX, |step| step.began);
        let playback = Arc::new(Playback::new(traffic.clone(), comparer.clone(), taught_from, !others.is_empty()));
        let no_wire = || Trouble::Failed("this computer cannot answer a page's requests".into());
        stage.computer.page.wire().ok_or_else(no_wire)?.handle_with(Some(playback.clone()));

        let steps = 0..script.plan.steps.len();
        let pauses: Vec<Duration> = steps.clone().map(|place| script.pause_at(place, self.ended) + MARGIN).collect();
        let mut skill = script.skill.clone();
        for (at, step) in skill.steps.iter_mut().enumerate() {
            let pause = script.place_of(at + 1).map(|place| pauses[place].max(DEFAULT_TIMEOUT));
            step.timeout = step.timeout.max(pause);
        }
        let brisk = |place: usize| self.took.get(place).map_or(pauses[place], |took| *took * 2 + MARGIN_WITH_OTHERS);
        let mut hooks = Hooks {
            script,
            playback: &playback,
            cancel: &stage.cancel,
            patience: if others.is_empty() { pauses.clone() } else { steps.clone().map(brisk).collect() },
            usual_strays: (!others.is_empty()).then_some(&self.usual_strays),
            comparer: &comparer,
            current: None,
            acted: None,
            first_requests: Vec::new(),
            strays: Vec::new(),
            pages: Vec::new(),
            took: vec![Duration::ZERO; steps.len()],
            waited: vec![Duration::ZERO; steps.len()],
        };
        let mut values = script.values.clone();
        values.extend(others.iter().map(|other| (other.name.clone(), other.other.clone())));
        let mut replayer = Replayer::new(&skill, &values, settings.app_url.as_deref());
        replayer.test_id = stage.test_id;
        let Replayed { outcome, lacking, .. } = replayer.replay(stage.computer, &mut hooks);
        stage.cancel.check()?;
        let miss = match outcome.ending {
            Ok(()) => None,
            Err(Stop::Failed(failure)) => Some(script.miss_of(&failure, lacking, &script.values)),
            Err(Stop::Trouble(trouble)) => return Err(trouble),
        };
        let gap = playback.state().gap();
        hooks.note_strays();
        hooks.leave_step(Duration::MAX..Duration::MAX);
        let requests = stage.computer.page.wire().ok_or_else(no_wire)?.requests_from(0)?;
        let Hooks { first_requests, strays, took, waited, pages, .. } = hooks;
        let step_of = |request: &PageRequest| first_requests.iter().rfind(|(first, _)| *first <= request.number)?.1;
        let sent = requests.into_iter().map(|request| (step_of(&request), request)).collect();
        let mut elements = vec![None; steps.len()];
        for (at, element) in outcome.elements.into_iter().enumerate().rev() {
            if let Some(place) = script.place_of(at + 1) {
                elements[place] = element;
            }
        }
        Ok(Trial { miss, sent, strays, elements, took, waited, gap, pages })
    }
}

impl Stray {
    /// Whether what the page shows after it can no longer be what the app would show.
    pub fn is_decisive(&self) -> bool {
        self.request.is_for_page || self.request.may_write()
    }
}

/// Keeps the playback at the time of the step that is running.
struct Hooks<'a> {
    script: &'a Script,
    playback: &'a Playback,
    cancel: &'a Cancel,
    patience: Vec<Duration>,
    /// With other values: the stray requests that any replay has. This one ends at another, if that is decisive.
    usual_strays: Option<&'a Vec<Shape>>,
    comparer: &'a Comparer,
    current: Option<usize>,
    /// The step whose time the playback has.
    acted: Option<usize>,
    /// The number of the first request of each step.
    first_requests: Vec<(usize, Option<usize>)>,
    strays: Vec<(Option<usize>, Stray)>,
    pages: Vec<HashSet<String>>,
    took: Vec<Duration>,
    waited: Vec<Duration>,
}

impl Hooks<'_> {
    fn note_strays(&mut self) {
        let new = std::mem::take(&mut self.playback.state().strays);
        let is_usual =
            |it: &Stray| self.usual_strays.is_some_and(|all| all.contains(&self.comparer.shape_of(&it.request)));
        let new: Vec<Stray> = new.into_iter().filter(|stray| !is_usual(stray)).collect();
        self.strays.extend(new.into_iter().map(|stray| (self.current, stray)));
    }

    fn leave_step(&mut self, next: Range<Duration>) {
        let waited = self.playback.state().go_to(next);
        if let Some(place) = self.acted {
            self.waited[place] = waited;
        }
    }

    fn act(&mut self, page: &mut dyn Page) {
        let Some(place) = self.current.filter(|place| !self.script.plan.steps[*place].key.prepares) else { return };
        if self.acted != Some(place) {
            self.leave_step(self.script.time_of(place));
            self.acted = Some(place);
            if let Some(wire) = page.wire() {
                wire.ask_again();
            }
        }
    }
}

impl ReplayHooks for Hooks<'_> {
    fn step_begins(&mut self, number: usize, _: &Values, page: &mut dyn Page) {
        self.note_strays();
        self.current = self.script.place_of(number);
        let count = page.wire().and_then(|wire| wire.request_count().ok());
        self.first_requests.push((count.unwrap_or_default(), self.current));
        if self.script.watched_step == Some(number) {
            self.pages.push(words_on(page));
        }
        if self.script.skill.steps[number - 1].action.target().is_none() {
            self.act(page);
        }
    }

    fn target_found(&mut self, _: usize, _: &Element, page: &mut dyn Page) {
        self.act(page);
    }

    fn permits(&mut self, _: usize, _: &Values) -> bool {
        let has_strayed = self.usual_strays.is_some() && self.strays.iter().any(|(_, stray)| stray.is_decisive());
        !has_strayed && !self.cancel.is_cancelled()
    }

    fn patience(&mut self, number: usize) -> Option<Duration> {
        let place = if number > self.script.skill.steps.len() { self.current } else { self.script.place_of(number) };
        place.map(|place| self.patience[place])
    }

    fn step_ended(&mut self, _: usize, record: &mut StepRecord, _: &mut dyn Page) {
        if let Some(place) = self.current.filter(|_| !record.is_group()) {
            self.took[place] += Duration::from_millis(record.duration_ms);
        }
    }
}
