//! Real computers: Chromium or Firefox, and a POSIX shell, on this machine or on one reached by SSH.
//!
//! This crate observes and acts. It knows nothing of suites or verdicts.

#[cfg(not(unix))]
compile_error!("teachreplay's real computers need a Unix system; on Windows, build it in WSL");

mod browser;
mod browser_name;
mod host;
mod program;
mod shell;
pub mod ssh;
mod tunnel;

use std::sync::Arc;

pub use browser::WebDriver;
use browser::{BrowserPage, Launcher, Start};
pub use browser_name::BrowserName;
use host::{Host, LocalHost};
pub use program::{Ended, Program};
use shell::{ShellMachine, Station};
use teachreplay_engine::{Cancel, Computer, Trouble};

/// Where a computer is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// This machine.
    Local,
    /// A machine reached by SSH: app, browser and commands all run there.
    Ssh(ssh::Destination),
    /// A browser that is already running, at this `http://` or `ws://` address. Commands run on this machine.
    Cdp(String),
    /// A server, such as Selenium Grid, that starts a browser for each worker. Commands run on this machine.
    WebDriver(WebDriver),
}

/// How a computer is opened.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Shows the browser's window.
    pub headed: bool,
    /// The browser program on the computer, in place of `TEACHREPLAY_BROWSER` and the search for one.
    pub browser: Option<String>,
    /// Starts the browser at once, beside the app, rather than when it is first needed.
    pub eager: bool,
    /// Whether a person has to see that window, so that a virtual display will not do.
    pub attended: bool,
    /// Runs the browser on this machine even where the rest is on another, and reaches the app through a tunnel.
    pub browser_here: bool,
    /// Gives the teacher's browser a DevTools port, so that a program can demonstrate.
    pub has_port: bool,
    /// Ends every wait.
    pub cancel: Cancel,
}

/// Opens one worker's computer. All that it starts ends when it is dropped, or when this process dies.
pub fn open(address: &Address, browser: BrowserName, options: &Options) -> Result<Computer, Trouble> {
    let start = match address {
        Address::Cdp(_) if browser != BrowserName::Chromium => {
            return Err(Trouble::Failed(format!("a cdp: computer has no {browser}; use `local` or `ssh://`")));
        }
        Address::Cdp(url) => Start::Attach(url.clone()),
        Address::WebDriver(server) => Start::Borrow(server.clone()),
        Address::Local | Address::Ssh(_) => Start::Launch,
    };
    let host: Arc<dyn Host> = match address {
        Address::Ssh(destination) => Arc::new(ssh::Link::open(destination, &options.cancel)?),
        Address::Local | Address::Cdp(_) | Address::WebDriver(_) => Arc::new(LocalHost),
    };
    let search = browser::search_script(browser, options);
    let station = Station::open(host.clone(), &search, options.cancel.clone())?;
    let apart = options.browser_here && !host.is_local();
    let here = apart.then(|| Station::open(Arc::new(LocalHost), &search, options.cancel.clone())).transpose()?;
    let browser_station = here.as_ref().unwrap_or(&station);
    let launcher =
        Launcher::new(browser_station.host.clone(), browser_station.home().clone(), browser, options.clone());
    let page = BrowserPage::new(launcher, start)?;
    Ok(Computer { page: Box::new(page), machine: Box::new(ShellMachine::new(station, here)) })
}
