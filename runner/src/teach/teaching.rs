//! A demonstration while it is recorded.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use teachreplay_engine::computer::recording::{GestureKind, TeachEvent};
use teachreplay_engine::computer::{BrowserSettings, Element, Output, Session};
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Outcome, Stop, outline};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Cancel, Computer, Diagnostic, Page, Trouble, Values};
use teachreplay_teach::{
    Demonstrated, RecordedAction, RecordedStep, Rehearsed, Stage, TeachSession, Trajectory, compile, let_settle,
    perform, rehearse,
};

use super::files::cannot_write;
use super::watching::Watching;

/// How long a command that is typed during a demonstration may run.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
/// Each save works all the steps out anew. From this many on, it is followed by a pause of some times what it took.
const MANY_STEPS: usize = 30;
const PAUSE_PER_SAVE: u32 = 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// A demonstration that is being recorded. Its trajectory is saved as it grows.
pub struct Teaching {
    computer: Computer,
    session: TeachSession,
    setting: Setting,
    watching: Option<Watching>,
    file: PathBuf,
    /// What `file` is to hold.
    saved: Trajectory,
    /// How many of its steps no further gesture can change.
    settled_count: usize,
    /// Whether more has happened since.
    has_grown: bool,
    next_save: Instant,
    /// Why the file does not hold it, if the latest write has failed.
    write_error: Option<String>,
    /// Whether the teacher has been told of such a failure.
    has_told_of_error: bool,
}

/// What a replay of the demonstration's steps begins with.
pub(super) struct Setting {
    /// With the app's address as the teacher's browser reaches it.
    pub browser: BrowserSettings,
    pub login: Option<Session>,
    /// The attribute that holds its test ids, where a suite names one.
    pub test_id: Option<String>,
    pub skill_file: PathBuf,
    /// The values of the steps that were replayed before the teacher took over.
    pub earlier_values: Values,
}

fn is_only_shown(event: &TeachEvent) -> bool {
    matches!(event, TeachEvent::Page(_))
}

/// Whether an event tells what the teacher did, as opposed to what came of it.
fn is_teachers(event: &TeachEvent) -> bool {
    matches!(event, TeachEvent::Gesture(_) | TeachEvent::Result(_) | TeachEvent::Browsed(_) | TeachEvent::Went(_))
}

impl Teaching {
    /// Takes over a computer whose recorder is on.
    pub(super) fn start(
        computer: Computer,
        session: TeachSession,
        setting: Setting,
        watching: Option<Watching>,
        file: PathBuf,
    ) -> Result<Self, Trouble> {
        let mut teaching = Self {
            computer,
            session,
            setting,
            watching,
            file,
            saved: Trajectory::default(),
            settled_count: 0,
            has_grown: false,
            next_save: Instant::now(),
            write_error: None,
            has_told_of_error: false,
        };
        teaching.listen(Duration::ZERO)?;
        Ok(teaching)
    }

    /// Takes in what the teacher has done, waiting up to `longest` for it. False once the teacher has closed the tab,
    /// or pressed Finish.
    pub fn listen(&mut self, longest: Duration) -> Result<bool, Trouble> {
        let Some(mut events) = self.computer.page.recording()?.events(longest)? else { return Ok(false) };
        self.name_files_in_work_folder(&mut events);
        let has_acted = !events.iter().all(is_only_shown);
        let old_headlines = self.session.headlines();
        for event in events {
            self.session.take_in(event);
        }
        // Of the page's text, only a new message or heading is a reason to write the file again.
        self.has_grown |= has_acted || self.session.headlines() != old_headlines;
        if self.has_grown && Instant::now() >= self.next_save {
            self.save();
        }
        if let Some(watching) = &mut self.watching {
            watching.keep_up(self.computer.machine.as_mut(), &self.session);
        }
        Ok(!self.session.is_finished())
    }

    /// An uploaded file that the work folder has too, as it does one of `[app] copy`, goes by its name alone.
    fn name_files_in_work_folder(&mut self, events: &mut [TeachEvent]) {
        for event in events {
            let TeachEvent::Gesture(gesture) = event else { continue };
            let GestureKind::Upload(paths) = &mut gesture.kind else { continue };
            for path in paths {
                let name = path.rsplit('/').next().unwrap_or_default().to_owned();
                if matches!(self.computer.machine.locate(&name), Ok(Some(_))) {
                    *path = name;
                }
            }
        }
    }

    /// A write that fails ends nothing: the demonstration goes on, and the next write may work.
    fn save(&mut self) {
        let started = Instant::now();
        self.saved = self.session.trajectory();
        self.write_error = self.saved.save(&self.file).err().map(|error| cannot_write(&self.file, &error).message);
        self.settled_count = self.session.settled_count().min(self.saved.steps.len());
        self.has_grown = false;
        if self.saved.steps.len() >= MANY_STEPS {
            self.next_save = Instant::now() + (started.elapsed() * PAUSE_PER_SAVE).min(LONGEST_PAUSE);
        }
    }

    /// Refuses a demonstration that is not in its file, and puts it somewhere else: in a temporary file, or in the error.
    fn require_saved(&self) -> Result<(), Trouble> {
        let Some(why) = &self.write_error else { return Ok(()) };
        let elsewhere = tempfile::Builder::new().suffix(".trajectory.json").tempfile().and_then(|file| {
            self.saved.save(file.path())?;
            Ok(file.keep()?.1)
        });
        let file = self.file.display();
        let next = format!("as {file}, and run `teachreplay compile {file}`");
        Err(Trouble::Failed(match elsewhere {
            Ok(path) => {
                format!("{why}\nthe demonstration is in {}; once there is room, save it {next}", path.display())
            }
            Err(_) => format!("{why}\nthis is the demonstration; save it {next}\n{}", serde_json::json!(self.saved)),
        }))
    }

    /// Lets the page finish, and takes in all that is left to observe.
    fn catch_up(&mut self) -> Result<(), Trouble> {
        let is_open = self.listen(Duration::ZERO)? || self.session.is_finished();
        if !is_open {
            return Ok(());
        }
        let_settle(&mut self.computer)?;
        let events = self.last_events()?;
        events.into_iter().for_each(|event| self.session.take_in(event));
        self.save();
        Ok(())
    }

    /// All that is left to observe, and last what the page shows now.
    fn last_events(&mut self) -> Result<Vec<TeachEvent>, Trouble> {
        // Once the page has answered a question, all that it had to tell before has arrived.
        let page = self.computer.page.recording()?.read_page()?;
        let mut events = self.computer.page.recording()?.events(Duration::ZERO)?.unwrap_or_default();
        if !events.iter().any(|event| matches!(event, TeachEvent::Page(_))) {
            events.push(TeachEvent::Page(page));
        }
        Ok(events)
    }

    /// Runs a command on the computer, and records it as a step.
    pub fn shell(&mut self, command: &str) -> Result<Output, Trouble> {
        self.catch_up()?;
        let output = self.computer.machine.run(&Command::plain(command), COMMAND_TIMEOUT)?;
        self.session.record_command(command, &output);
        self.save();
        Ok(output)
    }

    /// Does a step in the teacher's place: the lines of a `[[step]]`, such as `click = { role = "button", name = "Save" }`.
    /// It is recorded as if the teacher had done it. The outer error is a step that does not load, or that
    /// a recording has no place for.
    pub fn perform(&mut self, step: &str) -> Result<Result<(), Stop>, Diagnostic> {
        let text = format!("id = \"step\"\nsuccess = {{ url = \":\" }}\n[[step]]\n{step}");
        let skill = Skill::parse(&Source::new("step", &text))?;
        skill.check_names(&[])?;
        if skill.steps.iter().any(Step::may_be_skipped) {
            return Err(Diagnostic::new("this step cannot be recorded").help("add it to the skill afterwards"));
        }
        let ending = self.perform_skill(&skill).ending;
        Ok(self.catch_up().map_err(Stop::from).and(ending))
    }

    fn perform_skill(&mut self, skill: &Skill) -> Outcome {
        perform(&mut self.computer, skill, self.setting.browser.app_url.as_deref(), self.setting.test_id.as_deref())
    }

    /// Does `skill`, which is `step` alone, in the teacher's place. If that works, the step is recorded as it is asked
    /// for; if not, as much of it as reached the page.
    pub(crate) fn replay(&mut self, mut step: RecordedStep, skill: &Skill) -> Result<(), Stop> {
        self.catch_up()?;
        let outcome = self.perform_skill(skill);
        let_settle(&mut self.computer)?;
        let mut events = self.last_events()?;
        if outcome.ending.is_ok() {
            if let Some(began) = events.iter().find(|event| matches!(event, TeachEvent::Time(_))) {
                self.session.take_in(began.clone());
            }
            if let (RecordedAction::Read { value, .. }, Some(name)) = (&mut step.action, skill.read_names().next()) {
                *value = outcome.values.get(name).cloned().unwrap_or_default();
            }
            self.session.record_step(step, outcome.elements.iter().flatten().any(|element| element.password));
            events.retain(|event| !is_teachers(event));
        }
        events.into_iter().for_each(|event| self.session.take_in(event));
        self.save();
        outcome.ending
    }

    /// Has the teacher's browser show the steps so far, with the tools for assertions.
    pub(crate) fn show_panel(&mut self) -> Result<(), Trouble> {
        let steps: Vec<String> = self.saved.steps.iter().map(ToString::to_string).collect();
        self.computer.page.recording()?.show_steps(&steps)
    }

    /// How many of the recorded steps no further gesture can change.
    pub(crate) fn settled_count(&self) -> usize {
        self.settled_count
    }

    /// The demonstration, and the paths that were watched, to compare a replay with.
    pub(crate) fn demonstrated(&self) -> (Demonstrated, Vec<String>) {
        (
            self.session.demonstrated(),
            self.watching.as_ref().map(|watching| watching.sources.clone()).unwrap_or_default(),
        )
    }

    pub(crate) fn page(&mut self) -> &mut dyn Page {
        self.computer.page.as_mut()
    }

    /// What an agent needs in order to demonstrate: the browser's DevTools address, and the app's.
    pub(crate) fn let_agent_in(&mut self) -> Result<(String, String), Trouble> {
        Ok((self.computer.page.lending()?.let_in(false)?, self.setting.browser.app_url.clone().unwrap_or_default()))
    }

    /// The elements of the teacher's page.
    pub fn elements(&mut self) -> Result<Vec<Element>, Trouble> {
        outline(self.computer.page.as_mut(), DEFAULT_TIMEOUT)
    }

    /// The demonstration so far, as it was last saved.
    pub fn trajectory(&self) -> &Trajectory {
        &self.saved
    }

    /// What could not be recorded as it was done, since the last call.
    pub fn warnings(&mut self) -> Vec<String> {
        let mut warnings = self.session.take_warnings();
        if let Some(why) = self.write_error.as_ref().filter(|_| !self.has_told_of_error) {
            warnings.push(format!("{why}; recording goes on, and each step tries again"));
        }
        self.has_told_of_error = self.write_error.is_some();
        warnings
    }

    /// Whether its file holds all of it.
    pub(crate) fn is_saved(&self) -> bool {
        self.write_error.is_none()
    }

    /// The name and value of each secret that was met. They are in no file.
    pub fn secrets(&self) -> Vec<(String, String)> {
        self.session.secrets().into_iter().map(|secret| (secret.name, secret.value)).collect()
    }

    /// Ends the demonstration, and gives the path of its trajectory.
    pub fn finish(&mut self) -> Result<&Path, Trouble> {
        // A browser that the teacher has closed takes nothing from what was recorded.
        self.catch_up().ok();
        let mut read = Ok(());
        if let Some(watching) = &mut self.watching {
            read = watching.end(self.computer.machine.as_mut());
            watching.tell(&mut self.session);
        }
        self.save();
        self.require_saved().and(read)?;
        Ok(&self.file)
    }

    /// After [`Self::finish`]: closes the teacher's tabs, replays the skill against the demonstration's traffic, and saves
    /// the trajectory with what it needed. `None` if there is nothing to rehearse: the skill works on no page or has a
    /// `todo`, or the computer keeps no traffic.
    pub fn rehearse(&mut self, cancel: &Cancel) -> Result<Option<Rehearsed>, Trouble> {
        match self.rehearse_and_save(cancel) {
            Err(Trouble::Failed(why) | Trouble::Lost(why)) if self.is_saved() => {
                let secrets = Secrets::new(self.secrets().into_iter().map(|(_, value)| value));
                let told = format!("the demonstration is kept, but could not be rehearsed: {why}");
                Err(Trouble::Failed(secrets.redact(&told)))
            }
            other => other,
        }
    }

    fn rehearse_and_save(&mut self, cancel: &Cancel) -> Result<Option<Rehearsed>, Trouble> {
        let works_the_page =
            self.saved.steps.iter().any(|step| step.action.target().is_some() || step.action.name() == "goto");
        if !works_the_page || !compile(&self.saved).is_ok_and(|compiled| compiled.todos.is_empty()) {
            return Ok(None);
        }
        let Some(traffic) = self.computer.page.recording()?.end() else { return Ok(None) };
        let stage = Stage {
            computer: &mut self.computer,
            settings: self.setting.browser.clone(),
            session: self.setting.login.as_ref(),
            test_id: self.setting.test_id.as_deref(),
            skill_file: &self.setting.skill_file,
            earlier_values: self.setting.earlier_values.clone(),
            cancel: cancel.clone(),
        };
        let rehearsed = rehearse(&mut self.session, traffic, stage)?;
        // A mend may have made an input of other words.
        if let Some(watching) = self.watching.as_ref().filter(|_| !rehearsed.mended.is_empty()) {
            watching.tell(&mut self.session);
        }
        self.save();
        self.require_saved()?;
        Ok(Some(rehearsed))
    }
}
