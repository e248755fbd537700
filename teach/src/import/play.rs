//! Plays foreign steps into a teach session. On a live app each is also done, so that the next finds its page.

use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::document::Value;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Stop, resolve_url};
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::{DialogAnswer, Observation, Screen, Sighting};
use teachreplay_engine::{Computer, Trouble};

use super::translation::{Content, ForeignStep, Locator, Recording, Translation, id_from};
use crate::compile::{compile, literal_step};
use crate::draft::SkillDraft;
use crate::perform::{let_settle, perform, skill_of_step};
use crate::session::TeachSession;
use crate::trajectory::{RecordedAction, RecordedStep, RecordedTarget, Trajectory};

/// The roles on which a click changes `checked`.
const TOGGLES: [&str; 3] = ["checkbox", "radio", "switch"];

/// What became of one recording.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// What the other tool calls it.
    pub title: String,
    /// The skill, unless there is nothing to make one of.
    pub skill: Option<SkillDraft>,
    /// The steps that were left out to no harm, each with the reason.
    pub needless: Vec<String>,
    /// The steps that matter and are missing, each with the reason.
    pub missing: Vec<String>,
}

/// The app that was recorded, and a computer to do the steps on.
pub struct LiveApp<'a> {
    computer: &'a mut Computer,
    url: &'a str,
}

/// Why a step was not carried over.
enum NotPlayed {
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

/// What a locator has led to.
struct Found {
    target: RecordedTarget,
    /// The element, if the live app showed it.
    element: Option<Element>,
}

struct Player<'a> {
    session: TeachSession,
    app: Option<LiveApp<'a>>,
    /// The origin that the recording began on. Addresses on it become paths, which work on any copy of the app.
    recorded_on: Option<String>,
    /// The address of the last `goto`.
    last_url: String,
}

/// Makes a skill of a recording. With an `app`, its steps are done there once.
pub fn convert(recording: Recording, app: Option<LiveApp<'_>>) -> Result<Imported, Trouble> {
    match recording.0 {
        Content::Skill { skill, missing } => Ok(checked(*skill, missing)),
        Content::Steps { title, base_url, steps } => {
            let app_url = app.as_ref().map(|app| app.url);
            let player = Player {
                session: TeachSession::new(Trajectory::new(&id_from(&title)), app_url),
                app,
                recorded_on: origin_of(base_url.as_deref(), &steps),
                last_url: String::new(),
            };
            player.play_all(title, &steps)
        }
    }
}

/// Keeps a skill that was translated as a whole, if it loads.
fn checked(skill: SkillDraft, missing: Vec<String>) -> Imported {
    let mut imported = Imported { title: skill.id.clone(), missing, ..Imported::default() };
    match skill.document().load(&skill.id).and_then(|loaded| loaded.check_names(&[])) {
        Ok(()) => imported.skill = Some(skill),
        Err(error) => imported.missing.push(error.message),
    }
    imported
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

/// How a dialog is answered, if that is the next thing that matters in `later` steps.
fn answer_in(later: &[ForeignStep]) -> Option<DialogAnswer> {
    let next = later.iter().find(|step| !matches!(step.translation, Translation::Needless(_)))?;
    match &next.translation {
        Translation::Answer(answer) => Some(answer.clone()),
        _ => None,
    }
}

impl Player<'_> {
    fn play_all(mut self, title: String, steps: &[ForeignStep]) -> Result<Imported, Trouble> {
        let mut imported = Imported { title, ..Imported::default() };
        for (at, ForeignStep { label, translation }) in steps.iter().enumerate() {
            if let Translation::Needless(why) = translation {
                imported.needless.push(format!("{label}: {why}"));
                continue;
            }
            match self.play(translation, answer_in(&steps[at + 1..])) {
                Ok(()) => {}
                Err(NotPlayed::Missing(why)) => imported.missing.push(format!("{label}: {why}")),
                Err(NotPlayed::Trouble(trouble)) => return Err(trouble),
            }
        }

        let mut trajectory = self.session.trajectory();
        if trajectory.end.url.is_empty() {
            trajectory.end = Screen { url: self.last_url, lines: Vec::new() };
        }
        match compile(&trajectory) {
            Ok(compiled) => imported.skill = Some(compiled.skill),
            Err(error) if imported.missing.is_empty() => imported.missing.push(error.message),
            // The steps that are missing say why.
            Err(_) => {}
        }
        if let (Some(skill), Some(origin)) = (&mut imported.skill, self.recorded_on) {
            skill.notes.push(format!("Recorded on {origin}: give that, or your app's address, as --url or [app] url."));
        }
        Ok(imported)
    }

    /// `dialog` is the answer to the dialog that the step will open.
    fn play(&mut self, translation: &Translation, dialog: Option<DialogAnswer>) -> Result<(), NotPlayed> {
        match translation {
            Translation::Action(action) => self.record(action.clone(), None, dialog),
            Translation::OnElement(locator, action_on) => {
                let found = self.find(locator)?;
                self.record(action_on(found.target), found.element, dialog)
            }
            Translation::Drag { from, to } => {
                let target = self.find(from)?.target;
                let to = self.find(to)?.target;
                self.record(RecordedAction::Drag { target, to }, None, dialog)
            }
            Translation::Shown(screen) => {
                self.session.observe(Observation::Shown(screen.clone()));
                Ok(())
            }
            Translation::Answer(answer) => {
                self.session.observe(Observation::Answered(answer.clone()));
                Ok(())
            }
            Translation::Needless(_) => Ok(()),
            Translation::Impossible(why) => Err(NotPlayed::Missing(why.clone())),
        }
    }

    /// The target for a locator: by what the live app shows, or else by the words that were recorded.
    fn find(&mut self, locator: &Locator) -> Result<Found, NotPlayed> {
        let seen = match &mut self.app {
            Some(app) => app.look_up(locator)?,
            None => None,
        };
        let located = seen.as_ref().and_then(|seen| locate(&seen.element, &seen.page));
        let element = seen.map(|seen| seen.element);
        if let Some(target) = located.as_ref().map(RecordedTarget::from).or_else(|| locator.target.clone()) {
            return Ok(Found { target, element });
        }
        let selector = locator.selectors.first().map(|chain| chain.join(" ")).unwrap_or_default();
        Err(NotPlayed::Missing(if self.app.is_none() {
            format!("it has only a selector, `{selector}`; give --url to find its role and name")
        } else if element.is_some() {
            format!("`{selector}` finds an element that no role, name or text singles out")
        } else {
            format!("`{selector}` finds nothing on the page")
        }))
    }

    /// Adds a step to the session, and does it if there is a live app.
    fn record(
        &mut self,
        action: RecordedAction,
        element: Option<Element>,
        dialog: Option<DialogAnswer>,
    ) -> Result<(), NotPlayed> {
        let element = element.unwrap_or_default();
        let label = action.target().map(RecordedTarget::label).unwrap_or_default();
        let is_secret = element.password || label.to_lowercase().contains("password");
        let Some(mut action) = as_done_on(action, &element) else { return Ok(()) };
        if let RecordedAction::Goto { url } = &mut action {
            *url = self.relative(url);
            self.last_url = url.clone();
        }
        self.session.record_imported(action.clone(), is_secret);

        let Some(app) = &mut self.app else { return Ok(()) };
        // Commands from a file that is only being converted are not run, and nor is anything but the app visited.
        match &action {
            RecordedAction::Run { .. } => return Ok(()),
            RecordedAction::Goto { url } if resolve_url(None, url).is_ok() => {
                return Err(NotPlayed::Missing(format!("{url} is not on the app of --url")));
            }
            _ => {}
        }
        let failure = app.try_step(&RecordedStep { dialog, ..action.into() })?;
        if let Some(page) = app.computer.page.teachable() {
            self.session.observe(Observation::Shown(page.screen()?));
        }
        match failure {
            None => Ok(()),
            // The reason may quote the value.
            Some(_) if is_secret => Err(NotPlayed::Missing("it is in the skill, but failed on the app".into())),
            Some(why) => Err(NotPlayed::Missing(format!("it is in the skill, but failed on the app: {why}"))),
        }
    }

    /// An address on the recorded app as a path; any other as it is.
    fn relative(&self, url: &str) -> String {
        match self.recorded_on.as_deref().and_then(|origin| url.strip_prefix(origin)) {
            Some("") => "/".into(),
            Some(path) if path.starts_with('/') => path.into(),
            _ => url.into(),
        }
    }
}

/// The action as a skill says it for that `element`, which is blank if it was not seen. `None` if it needs no step.
fn as_done_on(action: RecordedAction, element: &Element) -> Option<RecordedAction> {
    let is_list = |target: &RecordedTarget| {
        let was_seen = !element.role.is_empty();
        element.kind == Kind::Select || (!was_seen && target.has_role(&["combobox"]))
    };
    match action {
        // Recorders note the value of an option, and a skill names its label.
        RecordedAction::Fill { target, value } if is_list(&target) => {
            let option = element.options.iter().find(|option| option.value == value);
            let label = option.map_or(value, |option| option.label.clone());
            Some(RecordedAction::Select { target, values: vec![label] })
        }
        RecordedAction::Click { target } if TOGGLES.contains(&element.role.as_str()) => {
            if element.checked == Some(true) && element.role != "radio" {
                Some(RecordedAction::Uncheck { target })
            } else {
                Some(RecordedAction::Check { target })
            }
        }
        // `select` opens the list by itself.
        RecordedAction::Click { .. } if element.kind == Kind::Select => None,
        other => Some(other),
    }
}

impl<'a> LiveApp<'a> {
    /// The app at `url`, as `computer` reaches it.
    pub fn new(computer: &'a mut Computer, url: &'a str) -> Self {
        Self { computer, url }
    }

    /// The element that a locator's selectors find: at once, or else when the page has settled.
    fn look_up(&mut self, locator: &Locator) -> Result<Option<Sighting>, Trouble> {
        if locator.selectors.is_empty() {
            return Ok(None);
        }
        if let Some(seen) = self.look_up_now(locator)? {
            return Ok(Some(seen));
        }
        let_settle(self.computer)?;
        self.look_up_now(locator)
    }

    /// Where a name was recorded too, an element with another name is not the one.
    fn look_up_now(&mut self, locator: &Locator) -> Result<Option<Sighting>, Trouble> {
        let Some(page) = self.computer.page.teachable() else { return Ok(None) };
        let name = locator.target.as_ref().and_then(|target| target.name.as_deref()).unwrap_or_default();
        for selector in &locator.selectors {
            if let Some(seen) = page.sight(selector)?
                && seen.element.name.contains(name)
            {
                return Ok(Some(seen));
            }
        }
        Ok(None)
    }

    /// Does a step. Gives the reason if it failed.
    fn try_step(&mut self, step: &RecordedStep) -> Result<Option<String>, Trouble> {
        let timeout = Value::text(&format!("{}s", DEFAULT_TIMEOUT.as_secs() / 2));
        let skill = match literal_step(step).and_then(|step| skill_of_step(step.with("timeout", timeout))) {
            Ok(skill) => skill,
            Err(error) => return Ok(Some(error.message)),
        };
        match perform(self.computer, &skill, Some(self.url), None) {
            Ok(()) => Ok(None),
            Err(Stop::Failed(failure)) => Ok(Some(format!("{}: {}", failure.cause, failure.message))),
            Err(Stop::Trouble(trouble)) => Err(trouble),
        }
    }
}
