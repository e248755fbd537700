//! The files with which a project begins.

use std::process::{Command, Stdio};

use teachreplay_engine::computer::{BrowserSettings, Element};
use teachreplay_engine::document::{Entries, SkillDocument, SuiteDocument, Value};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::quoted_whole;
use teachreplay_engine::replay::{Cause, DEFAULT_TIMEOUT};
use teachreplay_engine::secrets::mask_credentials;
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::{Cancel, Diagnostic, Trouble, targets};
use teachreplay_real_computer::{Address, Options};
use url::{Position, Url};

use crate::suite::project;

pub(crate) struct File {
    /// From the project's folder.
    pub path: &'static str,
    pub text: String,
}

fn file(path: &'static str, text: impl Into<String>) -> File {
    File { path, text: text.into() }
}

fn workflow() -> File {
    file(".github/workflows/teachreplay.yml", include_str!("../templates/workflow.yml"))
}

fn is_installed(program: &str) -> bool {
    let status = Command::new(program).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

/// A small app, in Python or else for Node.js, and a suite for it.
pub(crate) fn with_sample_app(place: AppPlace) -> Vec<File> {
    let mut settings = include_str!("../templates/signup-project.toml").to_owned();
    let mut server = file("suites/signup-app/server.py", include_str!("../templates/signup-app/server.py"));
    if !is_installed("python3") && is_installed("node") {
        settings = settings.replace("python3 signup-app/server.py", "node signup-app/server.mjs");
        server = file("suites/signup-app/server.mjs", include_str!("../templates/signup-app/server.mjs"));
    }
    let suite = file("suites/signup.suite.toml", include_str!("../templates/signup.suite.toml"));
    let others = vec![
        file("suites/signup.skill.toml", include_str!("../templates/signup.skill.toml")),
        file("suites/signup.csv", include_str!("../templates/signup.csv")),
        file("suites/signup.mock.toml", include_str!("../templates/signup.mock.toml")),
        file("suites/signup-app/signup.html", include_str!("../templates/signup-app/signup.html")),
        server,
        workflow(),
    ];
    place.with_app(settings, suite, others)
}

/// Where the `[app]` of the first suite goes.
#[derive(Clone, Copy)]
pub(crate) enum AppPlace {
    NewProject,
    /// There is a project or a suite already, whose app is another.
    Suite,
}

impl AppPlace {
    /// `settings` is the text of a new project, in which `[app]` is followed by an empty line.
    fn with_app(self, settings: String, mut suite: File, others: Vec<File>) -> Vec<File> {
        let mut files = Vec::new();
        match self {
            Self::NewProject => files.push(file(project::FILE, settings)),
            Self::Suite => {
                let app = settings.lines().skip_while(|line| *line != "[app]").take_while(|line| !line.is_empty());
                let app: Vec<String> = app.map(|line| line.replace("\"suites/", "\"")).collect();
                suite.text.push_str(&format!("\n{}\n", app.join("\n")));
            }
        }
        files.push(suite);
        files.extend(others);
        files
    }
}

/// A suite that opens the page at `address`, and changes nothing. `warn` is told if the page cannot be looked at.
pub(crate) fn for_own_app(
    address: &str,
    place: AppPlace,
    cancel: &Cancel,
    warn: impl Fn(&str),
) -> Result<Vec<File>, Diagnostic> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.ok_or_else(|| Diagnostic::new("--url is no web address").help("write it like http://localhost:3000"))?;
    if mask_credentials(address) != address {
        let fix = "leave it out, and give the suite's [browser] a `basic_auth` or `headers` from the environment";
        return Err(Diagnostic::new("--url holds a password or a token, which would be written to a file").help(fix));
    }
    let landmark = landmark_on(&url, cancel).unwrap_or_else(|trouble| {
        warn(&format!("the suite only checks that the page loads, because it could not be looked at: {trouble}"));
        None
    });

    let mut skill = SkillDocument::new("home");
    skill.set_description("Open the app");
    skill.add_step(Entries::of("goto", Value::literal(&url[Position::BeforePath..])));
    skill.set_success(match &landmark {
        Some(target) => Entries::of("visible", target),
        None => Entries::of("url", Value::literal(url.host_str().unwrap_or_default())),
    });
    let mut suite = SuiteDocument::new("home.skill.toml");
    suite.add_empty_line();
    suite
        .add_comment("This task writes nothing, so it has no ground truth. `teachreplay teach --watch` proposes that.");
    suite.add_comment("`--require-truth` turns these cases red: delete this suite once you have taught a task.");
    suite.add_case(Entries::of("name", Value::text("opens")));
    if let Some(target) = &landmark {
        let case = Entries::of("name", Value::text("a change is noticed"));
        let case = case.with("drift", Value::list([Entries::of("remove", target)]));
        suite.add_case(case.with("expect", Entries::of("fail", Value::text(&Cause::SuccessUnmet.to_string()))));
    }
    let skill = file("suites/home.skill.toml", skill.to_string());
    let address = quoted_whole(&url[..Position::BeforePath]);
    let settings = include_str!("../templates/own-app.toml").replace("\"URL\"", &address);
    Ok(place.with_app(settings, file("suites/home.suite.toml", suite.to_string()), vec![skill, workflow()]))
}

/// A heading, or else a control, by which the page at `url` is known.
fn landmark_on(url: &Url, cancel: &Cancel) -> Result<Option<Target>, Trouble> {
    let options = Options { cancel: cancel.clone(), ..Options::default() };
    let mut computer =
        teachreplay_real_computer::open(&Address::Local, teachreplay_real_computer::BrowserName::Chromium, &options)?;
    computer.page.reset(&BrowserSettings::default(), None)?;
    match computer.page.goto(url.as_str(), DEFAULT_TIMEOUT)? {
        Ok(..400) => {}
        Ok(status) => return Err(Trouble::Failed(format!("it answered with status {status}"))),
        Err(why) => return Err(Trouble::Failed(format!("it did not load: {why}"))),
    }
    let page = crate::inspect::when_drawn(&mut computer, DEFAULT_TIMEOUT)?;
    // A number is likely to be a count or a date, which will change.
    let is_steady = |element: &&Element| !element.name.is_empty() && !element.name.contains(char::is_numeric);
    let with_role = |role| page.iter().filter(move |element| element.role == role).filter(is_steady);
    let candidates = ["heading", "button", "link", "textbox"].into_iter().flat_map(with_role);
    let surveyed = SurveyedPage::of_outline(&page);
    let mut targets = candidates.filter_map(|element| targets::best(&surveyed, surveyed.place_of(element.handle)?));
    Ok(targets.find(|target| target.nth.is_none()).map(|target| target.literal()))
}
