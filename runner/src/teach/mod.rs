//! Teaching: a computer with the recorder on, and the files that come of it.

pub(crate) mod files;

pub use files::{Taught, write_compiled};

use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::computer::{Element, Output};
use teachreplay_engine::model::{Skill, is_id};
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Replayer, Stop, outline, resolve_url};
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::{Source, io_reason};
use teachreplay_engine::teach::{Lesson, Observation, Teachable, Trajectory};
use teachreplay_engine::{Computer, Diagnostic, Trouble, Values};
use teachreplay_ground_truth::Snapshot;

use crate::Settings;
use crate::workshop::{Workshop, let_settle};

/// How long a command that is typed during a demonstration may run.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);

/// What to teach, and where. Begin with [`Assignment::new`], and set what differs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Assignment {
    /// The id of the skill, in kebab-case.
    pub id: String,
    /// The first page. With `suite`, it may be relative to that suite's app.
    pub url: String,
    /// The folder for the files.
    pub out: PathBuf,
    /// The suite whose app or mock is borrowed.
    pub suite: Option<PathBuf>,
    /// The files and folders on the computer whose changes are proposed as ground truth.
    pub watch: Vec<String>,
    /// The computer, and whether its browser is shown.
    pub settings: Settings,
    /// On a machine reached by SSH, runs the browser there, and not here through a tunnel.
    pub remote_browser: bool,
}

/// Why teaching could not begin.
#[derive(Debug, thiserror::Error)]
pub enum NotBegun {
    /// The assignment is wrong.
    #[error(transparent)]
    Invalid(Diagnostic),
    /// The computer is in trouble.
    #[error(transparent)]
    Trouble(Trouble),
}

/// A demonstration that is being recorded. Its trajectory is saved whenever it grows.
pub struct Teaching {
    computer: Computer,
    lesson: Lesson,
    app_url: Option<String>,
    watched: Option<(Vec<String>, Snapshot)>,
    file: PathBuf,
    saved: Trajectory,
}

fn recorder(computer: &mut Computer) -> Result<&mut dyn Teachable, Trouble> {
    computer.page.teachable().ok_or_else(|| Trouble::Failed("this computer cannot record".into()))
}

/// Replays one step, given as the lines of its table, whatever the page then shows.
pub(crate) fn perform(
    computer: &mut Computer,
    step: &str,
    app_url: Option<&str>,
) -> Result<Result<(), Stop>, Diagnostic> {
    let skill =
        Skill::parse(&Source::new("step", &format!("id = \"step\"\nsuccess = {{ url = \":\" }}\n[[step]]\n{step}")))?;
    skill.check_names(&[])?;
    Ok(Replayer::new(&skill, &Values::new(), app_url).replay(computer).outcome.ending)
}

impl Assignment {
    /// The skill `id`, beginning at `url`, to be written to the folder `out`.
    pub fn new(id: &str, url: &str, out: impl Into<PathBuf>) -> Self {
        Self {
            id: id.into(),
            url: url.into(),
            out: out.into(),
            suite: None,
            watch: Vec::new(),
            settings: Settings::default(),
            remote_browser: false,
        }
    }

    /// Where its trajectory goes.
    pub fn trajectory_file(&self) -> PathBuf {
        self.out.join(format!("{}.trajectory.json", self.id))
    }

    /// Opens the computer and the first page, and begins to record.
    pub fn begin(&self) -> Result<Teaching, NotBegun> {
        let workshop = self.workshop().map_err(NotBegun::Invalid)?;
        self.open(&workshop).map_err(NotBegun::Trouble)
    }

    fn workshop(&self) -> Result<Workshop, Diagnostic> {
        if !is_id(&self.id) {
            return Err(
                Diagnostic::new(format!("`{}` is not kebab-case", self.id)).help("write it like monthly-report")
            );
        }
        if self.suite.is_none() {
            resolve_url(None, &self.url).map_err(Diagnostic::new)?;
        }
        let mut workshop = Workshop::new(self.suite.as_deref(), &self.settings)?;
        for ending in files::ENDINGS {
            files::check_replaceable(&self.out.join(format!("{}{ending}", self.id)), &workshop.inputs())?;
        }
        (workshop.options.attended, workshop.options.browser_here) = (true, !self.remote_browser);
        std::fs::create_dir_all(&self.out)
            .map_err(|error| Diagnostic::new(format!("cannot write {}: {}", self.out.display(), io_reason(&error))))?;
        Ok(workshop)
    }

    fn open(&self, workshop: &Workshop) -> Result<Teaching, Trouble> {
        let (mut computer, stage) = workshop.open()?;
        let given = resolve_url(None, &self.url).ok();
        let first = match &given {
            Some(url) => computer.machine.expose(url)?,
            None => resolve_url(stage.browser.app_url.as_deref(), &self.url).map_err(Trouble::Failed)?,
        };
        let origin = |url: &str| {
            url::Url::parse(url)
                .ok()
                .map(|url| url.origin())
                .filter(url::Origin::is_tuple)
                .map(|it| it.ascii_serialization())
        };
        let borrowed = self.suite.as_deref().filter(|_| stage.app_url.is_some());
        let trajectory = Trajectory {
            url: given.as_deref().and_then(origin).filter(|_| borrowed.is_none()),
            suite: self.suite.as_deref().map(|suite| files::relative(suite, &self.out)),
            ..Trajectory::new(&self.id)
        };
        let app_url = if borrowed.is_some() { stage.browser.app_url.clone() } else { origin(&first) };
        // With no app in it, the work folder is empty, and a relative path can only mean one of the teacher's.
        let here = self.suite.is_none() && computer.machine.local_path("").is_some();
        let whole = |path: &String| {
            std::path::absolute(path)
                .ok()
                .filter(|it| here && path != "." && it.parent().is_some_and(Path::exists))
                .map_or_else(|| path.clone(), |it| it.display().to_string())
        };
        let watch: Vec<String> = self.watch.iter().map(whole).collect();
        let watched = (!watch.is_empty()).then(|| Snapshot::take(computer.machine.as_mut(), &watch)).transpose()?;
        recorder(&mut computer)?.record(stage.session.as_ref())?;
        match computer.page.goto(&first, DEFAULT_TIMEOUT * 3)? {
            Ok(..400) => {}
            Ok(status) => return Err(Trouble::Failed(format!("the first page answered with status {status}"))),
            Err(why) => return Err(Trouble::Failed(format!("the first page did not load: {why}"))),
        }
        // An earlier demonstration of this name is kept beside the new one.
        let earlier = self.trajectory_file();
        earlier
            .exists()
            .then(|| files::back_up(&earlier))
            .transpose()
            .map_err(|error| Trouble::Failed(format!("cannot keep {}: {}", earlier.display(), io_reason(&error))))?;
        let (lesson, watched) = (Lesson::new(trajectory, app_url.as_deref()), watched.map(|before| (watch, before)));
        let mut teaching =
            Teaching { computer, lesson, app_url, watched, file: self.trajectory_file(), saved: Trajectory::default() };
        teaching.listen(Duration::ZERO)?;
        Ok(teaching)
    }
}

impl Teaching {
    /// Takes in what the teacher has done, waiting up to `longest` for it. False once the teacher has closed the tab.
    pub fn listen(&mut self, longest: Duration) -> Result<bool, Trouble> {
        let Some(observed) = recorder(&mut self.computer)?.observe(longest)? else { return Ok(false) };
        let before = self.lesson.outline();
        // Of the page's text, only a new message or heading is a reason to write the file again.
        let acted = observed.iter().any(|observation| !matches!(observation, Observation::Shown(_)));
        observed.into_iter().for_each(|observation| self.lesson.observe(observation));
        if acted || self.lesson.outline() != before { self.save().map(|()| true) } else { Ok(true) }
    }

    fn save(&mut self) -> Result<(), Trouble> {
        self.saved = self.lesson.trajectory();
        self.saved
            .save(&self.file)
            .map_err(|error| Trouble::Failed(format!("cannot write {}: {}", self.file.display(), io_reason(&error))))
    }

    /// Lets the page finish, and takes in all that is left to observe.
    fn catch_up(&mut self) -> Result<(), Trouble> {
        if self.listen(Duration::ZERO)? {
            let_settle(&mut self.computer)?;
            recorder(&mut self.computer)?.screen()?;
            self.listen(Duration::ZERO)?;
            let screen = recorder(&mut self.computer)?.screen()?;
            self.lesson.observe(Observation::Shown(screen));
        }
        Ok(())
    }

    /// Runs a command on the computer, and records it as a step.
    pub fn shell(&mut self, command: &str) -> Result<Output, Trouble> {
        self.catch_up()?;
        let output = self.computer.machine.run(&Command::plain(command), COMMAND_TIMEOUT)?;
        self.lesson.ran(command, &output);
        self.save().map(|()| output)
    }

    /// Does a step in the teacher's place: the lines of a `[[step]]`, such as `click = { role = "button", name = "Save" }`.
    /// It is recorded as if the teacher had done it. The outer error is a step that does not load.
    pub fn perform(&mut self, step: &str) -> Result<Result<(), Stop>, Diagnostic> {
        let done = perform(&mut self.computer, step, self.app_url.as_deref())?;
        Ok(self.catch_up().map_err(Stop::from).and(done))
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
        std::mem::take(&mut self.lesson.warnings)
    }

    /// The name and value of each secret that was met. They are in no file.
    pub fn secrets(&self) -> Vec<(String, String)> {
        self.lesson.redacted().1
    }

    /// Ends the demonstration, and gives the path of its trajectory.
    pub fn finish(&mut self) -> Result<&Path, Trouble> {
        // A browser that the teacher has closed takes nothing from what was recorded.
        self.catch_up().ok();
        if let Some((paths, before)) = &self.watched {
            self.lesson.traced(before.changes(&Snapshot::take(self.computer.machine.as_mut(), paths)?));
        }
        self.save().map(|()| self.file.as_path())
    }
}
