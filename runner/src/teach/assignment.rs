//! What is to be taught, and how its recording begins.

use std::path::{Path, PathBuf};

use teachreplay_engine::computer::BrowserSettings;
use teachreplay_engine::model::is_id;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, resolve_url};
use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Computer, Diagnostic, Trouble, Values};
use teachreplay_teach::{TeachSession, Trajectory};

use super::earlier::Earlier;
use super::files;
use super::teaching::{Setting, Teaching};
use super::watching::Watching;
use crate::interactive::InteractiveSetup;
use crate::output::resolve;
use crate::suite::{Project, origin_of};
use crate::{Overrides, Settings, Suite};

/// What to teach, and where. Begin with [`Assignment::new`], and set what differs.
#[derive(Clone)]
pub struct Assignment {
    /// The id of the skill, in kebab-case.
    pub id: String,
    /// The first page. It may be relative to the app of `suite`, or else to that of the project in which `out` is.
    pub url: String,
    /// The folder for the files.
    pub out: PathBuf,
    /// The suite whose app or mock is borrowed.
    pub suite: Option<PathBuf>,
    /// The profile of the project whose app is taught on.
    pub profile: Option<String>,
    /// The files and folders on the computer whose changes are proposed as ground truth.
    pub watch: Vec<String>,
    /// The computer, and whether its browser is shown.
    pub settings: Settings,
    /// On a machine reached by SSH, runs the browser there, and not here through a tunnel.
    pub remote_browser: bool,
    /// A skill to replay first, such as a login. The new one will `use` it.
    pub after: Option<PathBuf>,
    /// The id or number of a step of the skill that is in `out` already. Those before it are replayed and kept.
    pub from_step: Option<String>,
    /// Whether a program demonstrates, over the DevTools protocol.
    pub(crate) is_for_agent: bool,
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

impl Assignment {
    /// The skill `id`, beginning at `url`, to be written to the folder `out`.
    pub fn new(id: &str, url: &str, out: impl Into<PathBuf>) -> Self {
        Self {
            id: id.into(),
            url: url.into(),
            out: out.into(),
            suite: None,
            profile: None,
            watch: Vec::new(),
            settings: Settings::default(),
            remote_browser: false,
            after: None,
            from_step: None,
            is_for_agent: false,
        }
    }

    /// Where its trajectory goes.
    pub(crate) fn trajectory_file(&self) -> PathBuf {
        self.out.join(format!("{}.trajectory.json", self.id))
    }

    /// Opens the computer and the first page, and begins to record.
    pub fn begin(&self) -> Result<Teaching, NotBegun> {
        let setup = self.prepare().map_err(NotBegun::Invalid)?;
        let earlier = self.earlier().map_err(NotBegun::Invalid)?;
        self.start_recording(&setup, earlier).map_err(NotBegun::Trouble)
    }

    fn earlier(&self) -> Result<Option<Earlier>, Diagnostic> {
        let own = self.out.join(format!("{}.skill.toml", self.id));
        match (&self.from_step, &self.after) {
            (Some(step), _) => Earlier::steps_before(&own, step).map(Some),
            (None, Some(skill)) if resolve(skill) == resolve(&own) => {
                Err(Diagnostic::new("a skill cannot begin after itself").help("to add steps to it, use --from"))
            }
            (None, Some(skill)) => Earlier::whole_skill(skill).map(Some),
            (None, None) => Ok(None),
        }
    }

    /// Refuses what is wrong with the assignment, before any computer is opened.
    fn prepare(&self) -> Result<InteractiveSetup, Diagnostic> {
        if !is_id(&self.id) {
            let error = Diagnostic::new(format!("`{}` is not kebab-case", self.id));
            return Err(error.help("write it like monthly-report"));
        }
        let overrides = Overrides { profile: self.profile.clone(), ..Overrides::default() };
        let app = Suite::app_at(&self.url, self.suite.as_deref(), &self.out, &overrides)?;
        if let Some(project) = &app.project
            && Project::file_for(&self.out).is_none_or(|own| resolve(&own) != resolve(project))
        {
            let (project, out) = (project.display(), self.out.display());
            let error =
                Diagnostic::new(format!("the suite has settings from {project}, which does not apply in {out}"));
            return Err(error.help("name a folder of that project with --out"));
        }
        let mut setup = InteractiveSetup::new(app, &self.settings)?;
        for ending in files::ENDINGS {
            files::check_replaceable(&self.out.join(format!("{}{ending}", self.id)), &setup.inputs())?;
        }
        // Only Chromium records. A skill that is taught there replays in any browser.
        setup.computers.browser = teachreplay_real_computer::BrowserName::Chromium;
        if self.is_for_agent {
            setup.computers.require_browser_to_lend()?;
        }
        setup.options.has_port = self.is_for_agent;
        setup.options.attended = !self.is_for_agent;
        setup.options.browser_here = !self.remote_browser;
        std::fs::create_dir_all(&self.out).map_err(|error| files::cannot_write(&self.out, &error))?;
        Ok(setup)
    }

    fn start_recording(&self, setup: &InteractiveSetup, earlier: Option<Earlier>) -> Result<Teaching, Trouble> {
        let (mut computer, app) = setup.open()?;
        let whole_url = resolve_url(None, &self.url).ok();
        let first_page = match &whole_url {
            Some(url) => computer.machine.expose(url)?,
            None => resolve_url(app.browser.app_url.as_deref(), &self.url).map_err(Trouble::Failed)?,
        };

        let mut trajectory = Trajectory::new(&self.id);
        trajectory.suite = self.suite.as_deref().map(|suite| files::relative(suite, &self.out));
        let is_in_a_file = self.suite.is_some() || (setup.suite.project.is_some() && !setup.suite.app.is_url_given);
        let suite_has_app = is_in_a_file && app.app_url.is_some();
        trajectory.own_app = suite_has_app && setup.starts_app();
        trajectory.kept = earlier.as_ref().and_then(|earlier| earlier.kept.clone());
        trajectory.after = self.after.as_deref().map(|skill| files::relative(skill, &self.out));
        if !suite_has_app {
            trajectory.url = whole_url.as_deref().and_then(origin_of);
        }
        // Through a tunnel, the browser has another address for the app than the suite will.
        let app_url = if suite_has_app { app.browser.app_url.clone() } else { origin_of(&first_page) };

        let watching = self.begin_watching(&mut computer, setup.starts_app())?;
        computer.page.recording()?.record(app.session.as_ref())?;
        let mut session = TeachSession::new(trajectory, app_url.as_deref());
        let mut earlier_values = Values::new();
        if let Some(earlier) = &earlier {
            earlier_values = earlier.replay(&mut computer, &mut session, app_url.as_deref(), app.test_id.as_deref())?;
        }
        // After another skill, an address with no path only says where the app is.
        let has_path = url::Url::parse(&first_page).is_ok_and(|url| &url[url::Position::BeforePath..] != "/");
        if earlier.is_none() || (has_path && self.from_step.is_none()) {
            match computer.page.goto(&first_page, DEFAULT_TIMEOUT * 3)? {
                Ok(..400) => {}
                Ok(status) => return Err(Trouble::Failed(format!("the first page answered with status {status}"))),
                Err(why) => return Err(Trouble::Failed(format!("the first page did not load: {why}"))),
            }
        }

        // An earlier demonstration of this name is kept beside the new one.
        let file = self.trajectory_file();
        if file.exists()
            && let Err(error) = files::back_up(&file)
        {
            return Err(Trouble::Failed(format!("cannot keep {}: {}", file.display(), io_reason(&error))));
        }
        let setting = Setting {
            browser: BrowserSettings { app_url, ..app.browser },
            login: app.session,
            test_id: app.test_id,
            skill_file: self.out.join(format!("{}.skill.toml", self.id)),
            earlier_values,
        };
        Teaching::start(computer, session, setting, watching, file)
    }

    fn begin_watching(&self, computer: &mut Computer, starts_app: bool) -> Result<Option<Watching>, Trouble> {
        if self.watch.is_empty() {
            return Ok(None);
        }
        let mut paths = self.watch.clone();
        // With no app in it, the work folder is empty, and a relative path can only mean one of the teacher's.
        let is_this_machine = computer.machine.local_path("").is_some();
        if is_this_machine && self.suite.is_none() && !starts_app {
            paths = paths.into_iter().map(in_current_folder).collect();
        }
        Watching::begin(computer.machine.as_mut(), paths).map(Some)
    }
}

/// A path as seen from the current folder, if the folder that it leads to exists. `.` stays the work folder.
fn in_current_folder(path: String) -> String {
    match std::path::absolute(&path) {
        Ok(whole) if path != "." && !path.contains("://") && whole.parent().is_some_and(Path::exists) => {
            whole.display().to_string()
        }
        _ => path,
    }
}
