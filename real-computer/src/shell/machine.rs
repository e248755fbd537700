use std::io::{ErrorKind, Read, Seek};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::{App, Listing, Output, Reply, Request};
use teachreplay_engine::shell::{Command, quote};
use teachreplay_engine::source::io_reason;
use teachreplay_engine::{Machine, Trouble};

use super::Station;
use crate::host::TICK;
use crate::tunnel::Tunnel;

/// A file from another machine is kept in memory up to this size, and on disk beyond it.
const SPOOL: usize = 4 << 20;
/// How long an interrupted run waits for the answer to a request. It may tell `teardown` what there is to remove.
const LAST_ANSWER: Duration = Duration::from_secs(2);
/// How often a folder is searched before that is given up.
const MAX_SEARCHES: usize = 3;

pub(crate) struct ShellMachine {
    pub(super) station: Station,
    /// The work folder.
    pub(super) work: String,
    pub(super) env: Vec<(String, String)>,
    pub(super) port: u16,
    /// The loopback address on which the app answered.
    pub(super) app_host: Option<&'static str>,
    /// What cleans up after the browser, where that runs on this machine and not on that one.
    browser_station: Option<Station>,
    tunnels: Vec<Tunnel>,
    folders: u64,
    opened: Instant,
}

impl ShellMachine {
    pub fn new(station: Station, browser_station: Option<Station>) -> Self {
        let opened = Instant::now();
        Self {
            station,
            work: String::new(),
            env: Vec::new(),
            port: 0,
            app_host: None,
            browser_station,
            tunnels: Vec::new(),
            folders: 0,
            opened,
        }
    }

    /// Trouble, if the run was cancelled or the computer can no longer be reached.
    pub(super) fn check_connection(&self) -> Result<(), Trouble> {
        self.station.cancel.check()?;
        match self.station.host.lost() {
            Some(why) => Err(Trouble::Lost(why)),
            None => Ok(()),
        }
    }

    /// The whole path, with a work folder begun if there is none yet.
    fn absolute(&mut self, path: &str) -> Result<String, Trouble> {
        if self.work.is_empty() {
            self.enter(&[], &[])?;
        }
        if path.contains('\0') {
            return Err(Trouble::Failed("a path cannot hold a NUL character".into()));
        }
        Ok(if path.starts_with('/') { path.into() } else { format!("{}/{path}", self.work) })
    }
}

impl Machine for ShellMachine {
    fn run(&mut self, command: &Command, timeout: Duration) -> Result<Output, Trouble> {
        self.absolute("")?;
        self.station.run(command, &self.env, timeout)
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        let whole = self.absolute(path)?;
        let unreadable = |why: &str| Trouble::Failed(format!("cannot read {path}: {why}"));
        const NO_FILE: &str = "it is not a regular file";
        if self.station.host.is_local() {
            return match std::fs::metadata(&whole) {
                Ok(found) if !found.is_file() => Err(unreadable(NO_FILE)),
                Ok(_) => match std::fs::File::open(&whole) {
                    Ok(file) => Ok(Some(Box::new(file))),
                    Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                    Err(error) => Err(unreadable(&io_reason(&error))),
                },
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
                Err(error) => Err(unreadable(&io_reason(&error))),
            };
        }
        let mut copy = tempfile::spooled_tempfile(SPOOL);
        match self.station.ask_into(&format!("tr_read {}", quote(&whole)), &mut copy)?.as_str() {
            "0" => copy.rewind().map(|()| Some(Box::new(copy) as _)).map_err(|error| unreadable(&io_reason(&error))),
            "missing" => Ok(None),
            "other" => Err(unreadable(NO_FILE)),
            _ => Err(unreadable("permission denied")),
        }
    }

    fn locate(&mut self, path: &str) -> Result<Option<String>, Trouble> {
        let whole = self.absolute(path)?;
        let (code, _) = self.station.ask(&format!("[ -e {} ]; tr_reply $?", quote(&whole)))?;
        Ok((code == "0").then_some(whole))
    }

    fn follow_links(&mut self, path: &str) -> Result<String, Trouble> {
        let whole = self.absolute(path)?;
        Ok(self.station.ask(&format!("tr_follow {}", quote(&whole)))?.0)
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        let until = Instant::now() + time;
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.station.cancel.check()?;
            std::thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    fn local_path(&self, path: &str) -> Option<PathBuf> {
        self.station.host.is_local().then(|| Path::new(&self.work).join(path))
    }

    fn request(&mut self, request: &Request) -> Result<Result<Reply, String>, Trouble> {
        self.check_connection()?;
        let (sender, answers) = mpsc::channel();
        let host = self.station.host.clone();
        let request = request.clone();
        std::thread::spawn(move || sender.send(super::http::request(host, &request)));
        let answer = loop {
            match answers.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) if self.station.cancel.is_cancelled() => {
                    break answers.recv_timeout(LAST_ANSWER);
                }
                Err(RecvTimeoutError::Timeout) => {}
                answer => break answer,
            }
        };
        if !matches!(answer, Ok(Ok(Ok(_)))) {
            self.check_connection()?;
        }
        answer.map_err(|_| Trouble::Failed("the request broke off".into()))?
    }

    fn connect(&mut self, host: &str, port: u16, timeout: Duration) -> Result<Result<UnixStream, String>, Trouble> {
        let stream = self.station.host.connect(crate::host::name_to_dial(host), port, timeout);
        self.check_connection()?;
        Ok(stream.map_err(|error| io_reason(&error)))
    }

    fn listens(&mut self, url: &str) -> Result<bool, Trouble> {
        let Ok(url) = url::Url::parse(url) else { return Ok(true) };
        let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) else { return Ok(true) };
        Ok(self.answers(host, port)? || !self.station.host.forwards())
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Trouble> {
        let whole = self.absolute(to)?;
        let folder = quote(whole.rsplit_once('/').map_or("/", |(folder, _)| folder));
        let script = format!("mkdir -p {folder} && mv -f {} {}", quote(from), quote(&whole));
        self.station.must(&format!("save the download as {to}"), &script)
    }

    fn enter(&mut self, files: &[PathBuf], env: &[(String, String)]) -> Result<(), Trouble> {
        self.folders += 1;
        self.app_host = None;
        let name = format!("work-{}", self.folders);
        self.work = format!("{}/{name}", self.station.home().root);
        let (code, printed) = self.station.ask(&format!("tr_enter {name}"))?;
        if code != "0" {
            return Err(Trouble::Failed(format!("cannot make a work folder: {printed}")));
        }
        self.claim_port()?;
        let port = self.port.to_string();
        self.env = env
            .iter()
            .map(|(name, value)| (name.clone(), value.replace("${PORT}", &port).replace("$PORT", &port)))
            .collect();
        self.env.push(("PORT".into(), port));
        self.copy_in(files)
    }

    fn start_app(&mut self, app: &App<'_>) -> Result<(), Trouble> {
        self.launch(app)
    }

    fn app_url(&self) -> Option<String> {
        Some(format!("http://{}:{}/", self.app_host.unwrap_or("127.0.0.1"), self.port))
    }

    fn expose(&mut self, address: &str) -> Result<String, Trouble> {
        let loopback = |url: &url::Url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let Some(mut url) = url::Url::parse(address).ok().filter(|url| self.browser_station.is_some() && loopback(url))
        else {
            return Ok(address.into());
        };
        let (name, port) = (url.host_str().unwrap_or_default().into(), url.port_or_known_default().unwrap_or(80));
        let tunnel = Tunnel::open(std::sync::Arc::downgrade(&self.station.host), name, port, None)
            .map_err(|error| Trouble::Failed(format!("cannot open a tunnel to the app: {}", io_reason(&error))))?;
        url.set_port(Some(tunnel.port)).ok();
        self.tunnels.push(tunnel);
        Ok(url.as_str().replacen("[::1]", "127.0.0.1", 1))
    }

    fn check_app(&mut self) -> Result<(), Trouble> {
        self.confirm_alive()
    }

    fn ignore_interrupt(&mut self, ignore: bool) -> Result<(), Trouble> {
        self.station.ignore_interrupt(ignore)
    }

    fn list(&mut self, path: &str) -> Result<Listing, Trouble> {
        let script = format!("tr_list {}", quote(&self.absolute(path)?));
        let unreadable = |why: &str| Trouble::Failed(format!("cannot list {path}: {why}"));
        // A folder that goes while it is searched fails the search too.
        for _ in 0..MAX_SEARCHES {
            let mut found = Vec::new();
            match self.station.ask_into(&script, &mut found)?.as_str() {
                "missing" => return Ok(Listing::Missing),
                "file" => return Ok(Listing::File),
                "0" => {
                    let found = String::from_utf8(found).map_err(|_| unreadable("a file's name is not in UTF-8"))?;
                    let paths = found.split('\0').filter_map(|path| path.strip_prefix("./"));
                    let mut files: Vec<String> = paths.map(Into::into).collect();
                    files.sort();
                    return Ok(Listing::Folder(files));
                }
                _ => {}
            }
        }
        Err(unreadable("a folder in it may not be read, or a link in it leads in a circle"))
    }
}
