//! Lends a browser to a guest: another program, which works it over the DevTools protocol.
//!
//! The guest's connection goes through a tunnel of ours. That reaches a browser on another machine, and it can hold each
//! command until the case's drift is in force.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{BrowserSettings, Lending, Session};
use teachreplay_engine::source::io_reason;

use super::BrowserPage;
use super::driver::FrameId;
use super::running::Browser;
use super::state::{Action, Step};
use crate::BrowserName;
use crate::tunnel::{Gate, Tunnel};

/// The longest that a command is held. A new tab, for one, does not load until the guest has let it.
const MAX_HOLD: Duration = Duration::from_secs(1);

/// A command that waits at the gate until this is dropped.
type Held = mpsc::Sender<()>;
type Arrivals = Arc<Mutex<Vec<Held>>>;

#[derive(Default)]
pub(super) struct Guest {
    /// Whether the case runs in the default context, for a guest to work.
    pub is_expected: bool,
    tunnel: Option<Tunnel>,
    /// `None` unless commands are held.
    arrivals: Option<Arrivals>,
    /// Those that the next look is for.
    held: Vec<Held>,
    /// The frame of a dialog that is left to the guest. Its page answers no question meanwhile.
    pub dialog: Option<FrameId>,
}

impl Guest {
    /// Whether a guest can reach the browser.
    pub fn is_in(&self) -> bool {
        self.tunnel.is_some()
    }
}

impl Browser {
    fn begin_case_for_guest(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.guest.is_expected = true;
        self.settings = settings.clone();
        self.set_up_driver();
        self.driver.use_default_context(&self.process.downloads_folder());
        self.open_tab()?;
        self.wire.begin_case();
        if let Some(session) = session {
            self.restore_session(session)?;
        }
        self.state.step = Step::default();
        self.state.action = Action::default();
        Ok(())
    }

    fn new_gate(&mut self) -> Gate {
        let arrivals = self.guest.arrivals.insert(Arrivals::default()).clone();
        let wake = self.driver.waker();
        Arc::new(move || {
            let (held, released) = mpsc::channel();
            arrivals.lock().push(held);
            wake();
            released.recv_timeout(MAX_HOLD).ok();
        })
    }
}

impl Lending for BrowserPage {
    fn begin(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        if self.start.is_attach() || self.launcher.browser != BrowserName::Chromium {
            return Err(Trouble::Failed("only a Chromium that teachreplay starts can be lent".into()));
        }
        self.set_aside = std::mem::replace(&mut self.browser, self.spare.take());
        self.launcher.is_for_guest = true;
        self.start_browser()?.begin_case_for_guest(settings, session)
    }

    fn let_in(&mut self, holds_commands: bool) -> Result<String, Trouble> {
        let browser = self.running()?;
        let port = browser.process.devtools_port(&browser.cancel)?;
        let gate = holds_commands.then(|| browser.new_gate());
        let tunnel = Tunnel::open(Arc::downgrade(&browser.process.host), "127.0.0.1".into(), port, gate)
            .map_err(|error| Trouble::Failed(format!("cannot open a port to the browser: {}", io_reason(&error))))?;
        let address = format!("http://127.0.0.1:{}", tunnel.port);
        browser.guest.tunnel = Some(tunnel);
        // A tab that opens from now on is the guest's doing, and becomes the current one.
        browser.state.case.has_acted = true;
        browser.state.step = Step::default();
        Ok(address)
    }

    fn wait(&mut self, longest: Duration) -> Result<(), Trouble> {
        let browser = self.running()?;
        let has_news = |browser: &Browser| {
            let Some(arrivals) = &browser.guest.arrivals else { return false };
            !arrivals.lock().is_empty() || (browser.guest.dialog.is_none() && browser.state.is_worth_a_look())
        };
        browser.wait_until(longest, has_news)?;
        if let Some(arrivals) = &browser.guest.arrivals {
            browser.guest.held.append(&mut arrivals.lock());
        }
        if browser.guest.dialog.is_some() {
            browser.guest.held.clear();
        }
        Ok(())
    }

    fn let_through(&mut self) {
        if let Some(browser) = &mut self.browser {
            browser.guest.held.clear();
        }
    }

    fn tab_count(&self) -> usize {
        self.browser.as_ref().map_or(0, |browser| browser.state.tabs.len())
    }

    fn turn_to_next_tab(&mut self) {
        if let Some(browser) = self.browser.as_mut().filter(|browser| !browser.state.tabs.is_empty()) {
            browser.state.tabs.rotate_left(1);
        }
    }

    fn shut_out(&mut self) {
        let Some(browser) = &mut self.browser else { return };
        let gone = Guest { is_expected: browser.guest.is_expected, ..Guest::default() };
        if let Some(frame) = std::mem::replace(&mut browser.guest, gone).dialog {
            browser.driver.close_dialog(&frame, None);
        }
    }

    fn end(&mut self) {
        if !self.launcher.is_for_guest {
            return;
        }
        if let Some(lent) = self.browser.take() {
            lent.process.end();
            // One that does not start is told of when it is needed.
            self.launch().ok();
        }
        self.spare = std::mem::replace(&mut self.browser, self.set_aside.take());
        self.launcher.is_for_guest = false;
    }
}
