//! Plays foreign steps into a demonstration. On a live app each is also done, so that the next finds its page.

mod blocks;
mod elements;
mod live;
mod step;
mod tabs;

pub use live::LiveApp;

use std::collections::HashSet;

use teachreplay_engine::computer::recording::{DialogAnswer, SeenPage};
use teachreplay_engine::replay::{Cause, resolve_url};
use teachreplay_engine::{Diagnostic, Trouble};

use super::translation::{Content, ForeignStep, Recording, Translation, id_from};
use crate::draft::SkillDraft;
use crate::perform::skill_of_step;
use crate::trajectory::RecordedAction;
use step::{Demonstration, Step};
use tabs::TabNames;

/// What became of one recording.
#[derive(Debug, Default)]
pub struct Imported {
    /// What the other tool calls it.
    pub title: String,
    /// The skill, which loads, unless there is nothing to make one of.
    pub skill: Option<SkillDraft>,
    /// The steps that were left out to no harm, each with the reason.
    pub needless: Vec<String>,
    /// The steps that matter and are missing, each with the reason.
    pub missing: Vec<String>,
}

/// Why a step was not carried over.
enum NotPlayed {
    /// It needs no step, for this reason.
    Needless(&'static str),
    /// For this reason; the next step may do better.
    Missing(String),
    /// The import has to end.
    Trouble(Trouble),
}

impl From<Trouble> for NotPlayed {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

impl From<String> for NotPlayed {
    fn from(why: String) -> Self {
        Self::Missing(why)
    }
}

impl From<&str> for NotPlayed {
    fn from(why: &str) -> Self {
        Self::Missing(why.into())
    }
}

impl From<Diagnostic> for NotPlayed {
    fn from(error: Diagnostic) -> Self {
        Self::Missing(error.message)
    }
}

/// A scroll that came since the last element was looked for.
struct Scrolled {
    in_a_list: bool,
}

struct Player<'a> {
    demonstration: Demonstration,
    app: Option<LiveApp<'a>>,
    /// The origin that the recording began on. Addresses on it become paths, which work on any copy of the app.
    recorded_on: Option<String>,
    tabs: TabNames,
    scrolled: Option<Scrolled>,
}

/// Makes a skill of a recording. With an `app`, its steps are done there once.
pub fn convert(recording: Recording, app: Option<LiveApp<'_>>) -> Result<Imported, Trouble> {
    match recording.0 {
        Content::Skill { skill, missing } => {
            let mut imported = Imported { title: skill.id.clone(), missing, ..Imported::default() };
            imported.keep_if_it_loads(*skill);
            Ok(imported)
        }
        Content::Steps { title, base_url, steps } => {
            let player = Player {
                demonstration: Demonstration::new(&id_from(&title), app.as_ref().map(LiveApp::url)),
                app,
                recorded_on: origin_of(base_url.as_deref(), &steps),
                tabs: TabNames::default(),
                scrolled: None,
            };
            player.play_all(title, &steps)
        }
    }
}

impl Imported {
    fn keep_if_it_loads(&mut self, skill: SkillDraft) {
        match skill.document().load(&skill.id).and_then(|loaded| loaded.check_names(&[])) {
            Ok(()) => self.skill = Some(skill),
            Err(error) => self.missing.push(error.message),
        }
    }
}

/// The origin of `base_url`, or else of the first whole address that a step goes to.
fn origin_of(base_url: Option<&str>, steps: &[ForeignStep]) -> Option<String> {
    let visited = steps.iter().filter_map(|step| match &step.translation {
        Translation::Action(RecordedAction::Goto { url }) => Some(url.as_str()),
        _ => None,
    });
    let first = base_url.into_iter().chain(visited).find_map(|url| url::Url::parse(url).ok())?;
    let origin = first.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

/// The answers to dialogs with which the `later` steps begin.
fn answers_in(later: &[ForeignStep]) -> Vec<DialogAnswer> {
    let mut answers = Vec::new();
    for step in later.iter().filter(|step| step.translation.matters()) {
        let Translation::Answer(answer) = &step.translation else { break };
        answers.push(answer.clone());
    }
    answers
}

impl Player<'_> {
    fn play_all(mut self, title: String, steps: &[ForeignStep]) -> Result<Imported, Trouble> {
        let mut imported = Imported { title, ..Imported::default() };
        for (at, step) in steps.iter().enumerate() {
            // The app cannot show what a branch that is passed over works on.
            let app = self.app.take_if(|_| self.demonstration.blocks.is_passed_over());
            let played = self.play(step, &steps[at + 1..]);
            self.app = self.app.take().or(app);
            match played {
                Ok(()) => {}
                Err(NotPlayed::Needless(why)) => imported.needless.push(format!("{}: {why}", step.label)),
                Err(NotPlayed::Missing(why)) => imported.missing.push(format!("{}: {why}", step.label)),
                Err(NotPlayed::Trouble(trouble)) => return Err(trouble),
            }
        }

        // The rounds of a loop have the same reasons.
        for reasons in [&mut imported.needless, &mut imported.missing] {
            let mut seen = HashSet::new();
            reasons.retain(|reason| seen.insert(reason.clone()));
        }
        match self.demonstration.compile() {
            Ok(mut skill) => {
                if let Some(origin) = self.recorded_on {
                    let note =
                        format!("Recorded on {origin}: give that, or your app's address, as --url or [app] url.");
                    skill.notes.push(note);
                }
                imported.keep_if_it_loads(skill);
            }
            Err(error) if imported.missing.is_empty() => imported.missing.push(error.message),
            // The steps that are missing say why.
            Err(_) => {}
        }
        Ok(imported)
    }

    fn play(&mut self, foreign: &ForeignStep, later: &[ForeignStep]) -> Result<(), NotPlayed> {
        let step = match &foreign.translation {
            Translation::Needless(why) => return Err(NotPlayed::Needless(why)),
            Translation::Impossible(why) => return Err(why.clone().into()),
            // The step that opens the dialog has taken it.
            Translation::Answer(_) | Translation::Round => return Ok(()),
            Translation::Input(input) => {
                self.demonstration.inputs.push(input.clone());
                return Ok(());
            }
            Translation::Begin(block) => {
                self.demonstration.begin(block.clone());
                return Ok(());
            }
            Translation::End => {
                self.demonstration.end();
                return Ok(());
            }
            Translation::Scrolled { in_a_list } => {
                self.scrolled = Some(Scrolled { in_a_list: *in_a_list });
                return Err(NotPlayed::Needless("a step scrolls to its target"));
            }
            Translation::Shown(page) => {
                self.demonstration.note_page(page.clone());
                return Ok(());
            }
            // An app that is there shows where it leads itself.
            Translation::Arrived(url) => {
                if self.app.is_none() {
                    self.demonstration.note_page(SeenPage { url: self.relative(url), ..SeenPage::default() });
                }
                return Ok(());
            }
            Translation::CloseTab if self.enter_tab_of(foreign)? => return self.close_tab(),
            Translation::CloseTab => return Err(NotPlayed::Needless("the tab has closed by itself")),
            Translation::Action(RecordedAction::Goto { url }) => {
                if let Some(name) = &foreign.tab
                    && !self.enter_tab(name)?
                {
                    self.open_tab(name)?;
                }
                RecordedAction::Goto { url: self.relative(url) }.into()
            }
            Translation::Action(action) => action.clone().into(),
            Translation::On(locator, work) => {
                self.enter_tab_of(foreign)?;
                self.step_on(locator, work)?
            }
            Translation::Expect(locator, expectation) => {
                self.enter_tab_of(foreign)?;
                let condition = self.condition(locator, expectation)?.into();
                return self.record(RecordedAction::Wait { condition }.into());
            }
            Translation::Drag { from, to } => {
                self.enter_tab_of(foreign)?;
                RecordedAction::Drag { target: self.find(from)?.target, to: self.find(to)?.target }.into()
            }
            Translation::Press(keys) => {
                self.enter_tab_of(foreign)?;
                RecordedAction::Press { keys: keys.to_string(), on: None }.into()
            }
            Translation::TypeAtFocus(text) => self.typing_at_focus(text)?,
            Translation::Go(direction) => {
                self.enter_tab_of(foreign)?;
                RecordedAction::Go { direction: direction.to_string() }.into()
            }
        };
        self.record(Step { dialogs: answers_in(later), picks: foreign.picks.clone(), ..step })
    }

    /// As [`Self::enter_tab`].
    fn enter_tab_of(&mut self, step: &ForeignStep) -> Result<bool, NotPlayed> {
        match &step.tab {
            Some(name) => self.enter_tab(name),
            None => Ok(true),
        }
    }

    /// Adds a step to the demonstration, and does it if there is a live app.
    fn record(&mut self, mut step: Step) -> Result<(), NotPlayed> {
        let written = step.as_written()?;
        // One step that does not load must not cost the whole skill.
        skill_of_step(written.clone())?;

        // Commands from a file that is only being converted are not run, and nor is anything but the app visited.
        let is_only_written = step.is_only_written || matches!(step.action, RecordedAction::Run { .. });
        let Some(app) = self.app.as_mut().filter(|_| !is_only_written) else {
            step.shows_nothing = step.may_show_nothing();
            self.demonstration.add(step);
            return Ok(());
        };
        if let RecordedAction::Goto { url } = step.action.clone()
            && leaves_the_app(app.url(), &url)
        {
            self.demonstration.add(step);
            return Err(format!("{url} is not on the app of --url").into());
        }

        let mut failure = app.try_step(written)?;
        // Other tools ask for no effect: a click beside a menu, or Control+c, may well have none.
        if step.needs_a_reaction() && failure.take_if(|failure| failure.cause == Cause::NoEffect).is_some() {
            step.shows_nothing = true;
        }
        let is_secret = step.is_secret;
        self.demonstration.add(step);
        if let Some(page) = app.read_page()? {
            self.demonstration.note_page(page);
        }
        match failure {
            None => Ok(()),
            // The reason may quote the value.
            Some(_) if is_secret => Err("it is in the skill, but failed on the app".into()),
            Some(failure) => {
                Err(format!("it is in the skill, but failed on the app: {}: {}", failure.cause, failure.message).into())
            }
        }
    }

    /// An address on the recorded app as a path; any other as it is.
    fn relative(&self, url: &str) -> String {
        match self.recorded_on.as_deref().and_then(|origin| url.strip_prefix(origin)) {
            Some("") => "/".into(),
            Some(path) if path.starts_with('/') && !path.starts_with("//") => path.into(),
            _ => url.into(),
        }
    }
}

/// Whether an address leads elsewhere than to the app, as a whole one may, and as `//host/path` does.
fn leaves_the_app(app_url: &str, address: &str) -> bool {
    let origin = |address: &str| Some(url::Url::parse(&resolve_url(Some(app_url), address).ok()?).ok()?.origin());
    origin(address) != origin("/")
}
