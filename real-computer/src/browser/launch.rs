//! Starting a browser on the computer: the first of those installed that does start.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::shell::quote;

use crate::host::{Host, Shell};
use crate::shell::Home;
use crate::{BrowserName, Options};

pub(super) const START_TIMEOUT: Duration = Duration::from_secs(45);
/// The file in a worker's folder that has the process id of a browser which is lent.
pub(super) const LENT: &str = "lent-browser";
const SANDBOX_HINT: &str = "if it found no sandbox, and none can work there, set TEACHREPLAY_BROWSER_ARGS=--no-sandbox";

pub(crate) struct Launcher {
    pub(super) host: Arc<dyn Host>,
    pub(super) home: Home,
    pub(super) browser: BrowserName,
    pub(super) options: Options,
    /// Whether the next browser is one to lend, beside the worker's own.
    pub(super) is_for_guest: bool,
    /// The program that was last started, and the folder of its profile.
    program: String,
    pub(super) profile: String,
    /// For each program that did not start, its path and why.
    failures: Vec<String>,
}

/// Shell text that defines `tr_browsers` and `tr_snap_folder`.
pub(crate) fn search_script(browser: BrowserName, options: &Options) -> String {
    let headed = match (options.headed, options.attended) {
        (false, _) => "",
        (true, false) => "anywhere",
        (true, true) => "on-screen",
    };
    let named = quote(options.browser.as_deref().unwrap_or_default());
    format!("tr_kind={} tr_named={named} tr_headed={headed}\n{}", browser.key(), include_str!("search.sh"))
}

impl Launcher {
    pub fn new(host: Arc<dyn Host>, home: Home, browser: BrowserName, options: Options) -> Self {
        Self {
            host,
            home,
            browser,
            options,
            is_for_guest: false,
            program: String::new(),
            profile: String::new(),
            failures: Vec::new(),
        }
    }

    /// Starts the next program with `arguments`. `driver_script` defines `tr_become`, which runs it.
    pub(super) fn launch(&mut self, driver_script: &str, arguments: &[&str]) -> Result<Shell, Trouble> {
        let host = self.host.as_ref();
        let mut shell = Shell::start(host)?;
        let arguments: Vec<String> = arguments.iter().copied().map(quote).collect();
        self.profile = format!("{}/profile-{}", self.home.root, shell.token);
        let settings = format!(
            "tr_token={} tr_home={} tr_mark={} tr_number={} tr_profile={} tr_role={}\nset -- {}\n",
            shell.token,
            quote(&self.home.root),
            self.home.token,
            self.failures.len() + 1,
            quote(&self.profile),
            if self.is_for_guest { LENT } else { "browser" },
            arguments.join(" "),
        );
        let search = search_script(self.browser, &self.options);
        shell.send(host, [&settings, &search, driver_script, include_str!("launch.sh")].concat())?;
        let reply = shell.reply(host, &self.options.cancel, START_TIMEOUT, &mut io::sink())?;
        let (outcome, program) = reply.split_once(' ').unwrap_or((&reply, ""));
        if outcome == "started" {
            self.program = program.into();
            return Ok(shell);
        }
        Err(Trouble::Lost(if outcome == "missing" { self.why_none(program) } else { self.why_no_display() }))
    }

    /// Has the next browser start with no window and no port.
    pub(super) fn hide_window(&mut self) {
        self.options.headed = false;
        self.options.has_port = false;
        self.failures.clear();
    }

    /// Takes in that the latest program did not start, so that the next is tried.
    pub(super) fn note_failure(&mut self, why: &str) {
        self.failures.push(format!("{}: {}", self.program, why.replace('\n', "\n  ")));
    }

    /// Why a browser that gives this name and version will not do, if it will not.
    pub(super) fn objection_to(&self, version: &str) -> Option<String> {
        let major: u32 = version.split(['/', '.']).nth(1)?.parse().ok()?;
        let oldest = self.browser.oldest_version();
        (major < oldest).then(|| format!("{version} is too old; {} {oldest} or later is needed", self.browser))
    }

    fn why_none(&self, named: &str) -> String {
        let mut lines = match (self.failures.as_slice(), named) {
            ([], "") => vec!["no browser was found on the computer".into()],
            ([], named) => vec![format!("no browser was found at {named}")],
            (failures, _) => [&["no browser would start; these were tried:".into()], failures].concat(),
        };
        if !self.failures.is_empty() && self.browser == BrowserName::Chromium {
            lines.push(SANDBOX_HINT.into());
        }
        lines.push(self.how_to_install());
        lines.join("\n")
    }

    fn how_to_install(&self) -> String {
        let (ways, variable) = match (self.browser, self.options.headed) {
            (BrowserName::Firefox, _) => {
                ("`apt-get install firefox-esr` on Debian, `brew install firefox` on macOS", "TEACHREPLAY_FIREFOX")
            }
            (BrowserName::Chromium, true) => {
                ("`npx playwright install chromium`, or on Debian `apt-get install chromium`", "TEACHREPLAY_BROWSER")
            }
            (BrowserName::Chromium, false) => (
                "`npx playwright install chromium`, or on Debian `apt-get install chromium-headless-shell`",
                "TEACHREPLAY_BROWSER",
            ),
        };
        format!("install {} with {ways}; or name one in {variable}", self.browser)
    }

    fn why_no_display(&self) -> String {
        if self.options.attended {
            let fix = "attach to a browser that you can see, with --computer cdp:URL";
            return format!("the computer has no display to show a browser on\n{fix}");
        }
        "the computer has no display, and no Xvfb to make one (on Debian: apt-get install xvfb)".into()
    }
}
