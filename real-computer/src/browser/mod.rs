//! The page: a browser behind a [`driver::Driver`]. This crate's README says how the parts fit.

mod act;
mod agent;
mod bidi;
mod cdp;
mod clipboard;
mod closed_roots;
mod device;
mod dialogs;
mod driver;
mod events;
mod files;
mod guest;
mod isolation;
mod launch;
mod look;
mod navigate;
mod network;
mod page;
mod picker;
mod process;
mod recorder;
mod running;
mod screenshot;
mod session;
mod state;
mod survey;
mod tabs;
mod trace;
mod transport;
mod users;
mod webdriver;
mod wire;

use teachreplay_engine::Trouble;

use crate::BrowserName;
use driver::Driver;
use running::Browser;

pub(crate) use launch::{Launcher, search_script};
pub use webdriver::WebDriver;

/// Whether a browser is started, or one that runs is used.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Launch,
    Attach(String),
    /// A WebDriver server starts it.
    Borrow(WebDriver),
}

impl Start {
    fn is_attach(&self) -> bool {
        !matches!(self, Self::Launch)
    }
}

/// A [`Page`] whose browser starts when it is first needed.
pub(crate) struct BrowserPage {
    launcher: Launcher,
    start: Start,
    browser: Option<Browser>,
    /// The worker's own, while `browser` is one that is lent.
    set_aside: Option<Browser>,
    /// The next one to lend, which starts while other work is done.
    spare: Option<Browser>,
}

impl BrowserPage {
    pub fn new(launcher: Launcher, start: Start) -> Result<Self, Trouble> {
        let mut page = Self { launcher, start, browser: None, set_aside: None, spare: None };
        if page.launcher.options.eager {
            page.launch()?;
        }
        Ok(page)
    }

    /// Starts a browser, and does not wait for it.
    fn launch(&mut self) -> Result<(), Trouble> {
        let session = self.borrow()?;
        let driver: Box<dyn Driver> = match (self.launcher.browser, &session) {
            (BrowserName::Chromium, session) => {
                let own = if let Start::Attach(address) = &self.start { Some(address.clone()) } else { None };
                let address = session.as_ref().map(webdriver::Session::cdp_address).transpose()?.or(own);
                Box::new(cdp::Cdp::start(address.as_deref(), &mut self.launcher)?)
            }
            (BrowserName::Firefox, None) => Box::new(bidi::Bidi::start(&mut self.launcher)?),
            (BrowserName::Firefox, Some(session)) => Box::new(bidi::Bidi::join(session)?),
        };
        let Launcher { host, home, profile, options, .. } = &self.launcher;
        let attached = self.start.is_attach();
        let process = process::Process::new(host.clone(), home.clone(), profile.clone(), attached, session);
        let clipboard = clipboard::Clipboard::new(attached || options.headed);
        self.browser = Some(Browser::new(driver, process, clipboard, options.cancel.clone()));
        Ok(())
    }

    /// The session of a browser that a WebDriver server starts, if this is such a one.
    fn borrow(&self) -> Result<Option<webdriver::Session>, Trouble> {
        let Start::Borrow(server) = &self.start else { return Ok(None) };
        let Launcher { browser, options, .. } = &self.launcher;
        let needs = match browser {
            BrowserName::Chromium => cdp::capabilities(options.headed),
            BrowserName::Firefox => bidi::capabilities(options.headed),
        };
        server.open(*browser, needs, &options.cancel).map(Some)
    }

    /// Lets go of the teacher's browser. The next one has no window, and is one of our own if the computer has any:
    /// somebody else's browser may have other clients, which answer dialogs too.
    fn leave_teacher(&mut self) {
        self.browser = None;
        self.launcher.hide_window();
        let teachers = std::mem::replace(&mut self.start, Start::Launch);
        if teachers.is_attach() && self.start_browser().is_err() {
            self.start = teachers;
        }
    }

    /// The browser, once it answers. One that ends as it starts, or is too old, gives way to the next.
    fn start_browser(&mut self) -> Result<&mut Browser, Trouble> {
        while self.browser.as_ref().is_none_or(|browser| browser.process.version.is_none()) {
            if self.browser.is_none() {
                self.launch()?;
            }
            let answer = self.running()?.require("give its version", |driver| driver.version());
            let why = match answer {
                Ok(version) => match self.launcher.objection_to(&version) {
                    Some(objection) => objection,
                    None => {
                        self.running()?.process.version = Some(version);
                        break;
                    }
                },
                Err(Trouble::Interrupted) => return Err(Trouble::Interrupted),
                Err(trouble) => trouble.to_string(),
            };
            self.browser = None;
            if self.start.is_attach() || self.launcher.host.lost().is_some() {
                return Err(Trouble::Lost(why));
            }
            self.launcher.note_failure(&why);
        }
        self.running()
    }

    fn running(&mut self) -> Result<&mut Browser, Trouble> {
        self.browser.as_mut().ok_or_else(|| Trouble::Failed("the page was used before it was reset".into()))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_devtools_protocol_stands_in_its_driver_alone() {
        let method = r#""[A-Z][A-Za-z]+\.[a-z][A-Za-z]+""#;
        let id = r"\b(session|target|object|loader|backendNode|executionContext|browserContext)Id\b";
        let indexed_json = r#"\w\["\w+"\]"#;
        let protocol = regex::Regex::new(&[method, id, indexed_json].join("|")).unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/browser");
        let mut found_in_driver = 0;
        for entry in walkdir::WalkDir::new(&source) {
            let path = entry.unwrap().into_path();
            // That file is a test, which reads the engine's JSON.
            if path.is_dir() || path.ends_with("agent/declarations.rs") {
                continue;
            }
            // Those are other protocols.
            if path.starts_with(source.join("bidi")) || path.ends_with("webdriver.rs") {
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            let Some(found) = protocol.find(&text) else { continue };
            assert!(path.starts_with(source.join("cdp")), "{} has {}", path.display(), found.as_str());
            found_in_driver += 1;
        }
        assert!(found_in_driver > 0, "the pattern no longer finds the protocol");
    }
}
