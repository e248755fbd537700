//! A machine with one file, `f`, whose content follows a timetable on a virtual clock.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::time::Duration;

use teachreplay_engine::computer::{Output, Reply, Request};
use teachreplay_engine::finding::Finding;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::{Diagnostic, Machine, Trouble, Values};
use teachreplay_ground_truth::{Before, Check, Settings};

#[derive(Default)]
pub struct Desk {
    pub now: Duration,
    /// From which millisecond on the file has which content.
    pub timetable: Vec<(u64, Option<Vec<u8>>)>,
    /// Where this process finds the file, if it does.
    pub local: Option<PathBuf>,
    /// How long it takes to open a file.
    pub slowness: Duration,
    pub pauses: Vec<Duration>,
}

pub fn load(entries: &str) -> Result<Check, Diagnostic> {
    Check::load(&Node::parse(&Source::new("check", &entries.replace("; ", "\n")))?)
}

pub fn values() -> Values {
    [("v", "O'Neil"), ("key", "a/b~"), ("dots", "..."), ("blank", " \n"), ("glob", "*.eml"), ("why", "Why?")]
        .map(|(name, value)| (name.into(), value.into()))
        .into()
}

impl Desk {
    pub fn with(content: Option<&[u8]>) -> Self {
        Self { timetable: vec![(0, content.map(Into::into))], ..Self::default() }
    }

    fn content(&self) -> Option<Vec<u8>> {
        self.timetable.iter().rfind(|(from, _)| Duration::from_millis(*from) <= self.now)?.1.clone()
    }

    /// Reads a check on `before`, and then on this machine.
    pub fn judge(&mut self, check: &Check, before: &mut Self) -> Result<Finding, Trouble> {
        Ok(self.judge_all(std::slice::from_ref(check), before)?.remove(0))
    }

    pub fn judge_all(&mut self, checks: &[Check], before: &mut Self) -> Result<Vec<Finding>, Trouble> {
        let settings = Settings::new(Some("http://app.invalid/"), Duration::from_secs(2));
        let mut before = Before::read(before, checks, &values(), &settings)?;
        Ok(before.after(self, &values())?.findings)
    }
}

impl Machine for Desk {
    /// Prints the file, and exits with the number that the command is. `hang` and `flood` do that.
    fn run(&mut self, command: &Command, _: Duration) -> Result<Output, Trouble> {
        let exit = (command.script != "hang").then(|| command.script.parse().unwrap_or(0));
        let stdout = self.content().unwrap_or_default();
        Ok(Output { exit, stdout, stderr: Vec::new(), truncated: command.script == "flood" })
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        self.now += self.slowness;
        Ok(self.content().filter(|_| path == "f").map(|content| Box::new(Cursor::new(content)) as _))
    }

    fn local_path(&self, _: &str) -> Option<PathBuf> {
        self.local.clone()
    }

    /// Answers with the file, and with the status that the path is.
    fn request(&mut self, request: &Request) -> Result<Result<Reply, String>, Trouble> {
        let status = request.url.rsplit('/').next().and_then(|path| path.parse().ok());
        Ok(status.map(|status| Reply::new(status, self.content().unwrap_or_default())).ok_or("refused".into()))
    }

    fn now(&self) -> Duration {
        self.now
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        assert!(self.pauses.len() < 1000, "the check never ends");
        self.pauses.push(time);
        self.now += time;
        Ok(())
    }
}
