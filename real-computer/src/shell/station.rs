//! The runner's side of `station.sh`.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::sync::Arc;
use std::time::{Duration, Instant};

use teachreplay_engine::computer::Output;
use teachreplay_engine::shell::{Command, quote};
use teachreplay_engine::{Cancel, Trouble};

use crate::host::{Host, NoReply, Shell, is_pause};

/// How much of a command's standard output is kept.
const OUTPUT_LIMIT: usize = 16 << 20;
/// Systems limit the size of an environment, so values beyond this reach a command's shell through a pipe.
const MAX_EXPORTED: usize = 64 << 10;
/// How long the shell may be silent over work of our own.
const SHELL_TIMEOUT: Duration = Duration::from_secs(60);
/// How often the output of a running command is measured.
const TRIM_EVERY: Duration = Duration::from_millis(250);
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(10);

/// A worker's folder on the computer, and the mark that makes a process one of the worker's.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    pub root: String,
    pub token: String,
}

pub(crate) struct Station {
    pub host: Arc<dyn Host>,
    /// What ends its waits: `cancel_of_run`, unless that is being ignored.
    pub cancel: Cancel,
    cancel_of_run: Cancel,
    shell: Shell,
    home: Home,
    jobs: u64,
    /// How many replies are owed. If one was given up on, the next would be taken for it.
    owed: u8,
    /// The job whose replies those are.
    running: Option<String>,
}

impl Station {
    /// `search` is the script that finds the browser, since the folder has to be one that the browser can see.
    pub fn open(host: Arc<dyn Host>, search: &str, cancel: Cancel) -> Result<Self, Trouble> {
        let shell = Shell::start(host.as_ref())?;
        let home = Home { root: String::new(), token: shell.token.clone() };
        let mut station =
            Self { host, cancel_of_run: cancel.clone(), cancel, shell, home, jobs: 0, owed: 0, running: None };
        let script =
            format!("tr_token={} tr_limit={OUTPUT_LIMIT}\n{search}{}", station.home.token, include_str!("station.sh"));
        // What comes before the reply is the banner of a login shell.
        let (said, banner) = station.ask(&script).map_err(|trouble| match trouble {
            Trouble::Lost(why) => Trouble::Lost(format!("cannot run `sh` on the computer: {why}")),
            other => other,
        })?;
        if !said.starts_with('/') {
            return Err(Trouble::Lost(format!("cannot make a work folder: {said} {banner}").trim().into()));
        }
        station.home.root = said;
        Ok(station)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Sends shell text that has no reply.
    pub fn tell(&mut self, script: impl AsRef<[u8]>) -> Result<(), Trouble> {
        self.shell.send(self.host.as_ref(), [script.as_ref(), b"\n"].concat())
    }

    /// Sends shell text, copies what it prints to `body`, and gives the argument of its `tr_reply`.
    pub fn ask_into(&mut self, script: &str, body: &mut dyn Write) -> Result<String, Trouble> {
        self.begin_request(1)?;
        self.tell(script)?;
        Ok(self.reply(SHELL_TIMEOUT, body)?)
    }

    /// Gives the argument of the script's `tr_reply`, and what it printed.
    pub fn ask(&mut self, script: &str) -> Result<(String, String), Trouble> {
        let mut body = Vec::new();
        let said = self.ask_into(script, &mut body)?;
        Ok((said, String::from_utf8_lossy(&body).trim().into()))
    }

    /// Runs commands of our own that have to succeed; `what` they do goes into the error.
    pub fn must(&mut self, what: &str, script: &str) -> Result<(), Trouble> {
        match self.ask(&format!("{{ {script}\n}} 2>&1 </dev/null; tr_reply $?"))? {
            (code, _) if code == "0" => Ok(()),
            (_, printed) => Err(Trouble::Failed(format!("cannot {what}: {printed}"))),
        }
    }

    fn begin_request(&mut self, replies: u8) -> Result<(), Trouble> {
        self.cancel.check()?;
        if self.owed > 0 {
            let why = self.host.lost().unwrap_or_else(|| "the shell on the computer is out of step".into());
            return Err(Trouble::Lost(why));
        }
        self.owed = replies;
        Ok(())
    }

    fn reply(&mut self, timeout: Duration, body: &mut dyn Write) -> Result<String, NoReply> {
        let said = self.shell.reply(self.host.as_ref(), &self.cancel, timeout, body)?;
        self.owed -= 1;
        if self.owed == 0 {
            self.running = None;
        }
        Ok(said)
    }

    pub fn ignore_interrupt(&mut self, ignore: bool) -> Result<(), Trouble> {
        if !ignore {
            self.cancel = self.cancel_of_run.clone();
            return Ok(());
        }
        self.cancel = Cancel::default();
        self.end_interrupted_job()
    }

    /// Ends the job whose replies were given up on, if there is one, and reads what is left of them.
    fn end_interrupted_job(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        while self.owed > 0 {
            // The job may not have begun at the first try.
            if let Some(job) = &self.running {
                self.tell(format!("tr_stop {job}"))?;
            }
            match self.reply(TRIM_EVERY, &mut std::io::sink()) {
                Err(NoReply::Timeout) if started.elapsed() < CLEANUP_TIMEOUT => {}
                Err(no_reply) => return Err(no_reply.into()),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Starts `call`, a function of the station, on a command in the background, so that the shell goes on reading.
    pub fn spawn(&mut self, command: &Command, env: &[(String, String)], call: &str) -> Result<(), Trouble> {
        let assigned = |(name, value): &(String, String)| format!("{}={}", quote(name), quote(value));
        let is_large = command.env.iter().map(|(_, value)| value.len()).sum::<usize>() > MAX_EXPORTED;
        let (exported, piped) = if is_large { (&[][..], &command.env[..]) } else { (&command.env[..], &[][..]) };
        let exports: String = env.iter().chain(exported).map(|it| format!("export {}; ", assigned(it))).collect();
        let values: String = piped.iter().map(|it| assigned(it) + "\n").collect();
        if [&exports, &values, &command.script].iter().any(|text| text.contains('\0')) {
            return Err(Trouble::Failed("a command cannot hold a NUL character".into()));
        }
        let settings = format!("{exports}tr_script={} tr_values={}", quote(&command.script), quote(&values));
        self.tell(format!("( trap - EXIT; {settings}; {call} ) &\njobs >/dev/null"))
    }

    pub fn run(&mut self, command: &Command, env: &[(String, String)], timeout: Duration) -> Result<Output, Trouble> {
        self.jobs += 1;
        let job = format!("s{}_", self.jobs);
        // One reply has its standard output, and the other its standard error.
        self.begin_request(2)?;
        if let Err(refused) = self.spawn(command, env, &format!("tr_run {job}")) {
            self.owed = 0;
            return Err(refused);
        }
        self.running = Some(job.clone());
        let started = Instant::now();
        let mut output = Output::default();
        let mut late = false;
        let kept = loop {
            let patience = if late { SHELL_TIMEOUT } else { TRIM_EVERY.min(timeout.saturating_sub(started.elapsed())) };
            match self.reply(patience, &mut output.stdout) {
                Err(NoReply::Timeout) if !late && started.elapsed() < timeout => self.tell(format!("tr_trim {job}"))?,
                Err(NoReply::Timeout) if !late => {
                    late = true;
                    self.tell(format!("tr_stop {job}"))?;
                }
                other => break other?,
            }
        };
        let code = self.reply(SHELL_TIMEOUT, &mut output.stderr)?;
        output.exit = code.parse().ok().filter(|_| !late);
        output.truncated = kept == "cut" || output.stdout.len() > OUTPUT_LIMIT;
        Ok(output)
    }
}

impl Drop for Station {
    /// The end of its input makes the shell clean up, and the end of its output says that it has.
    fn drop(&mut self) {
        let started = Instant::now();
        let stream = &mut self.shell.stream;
        stream.shutdown(Shutdown::Write).ok();
        while started.elapsed() < CLEANUP_TIMEOUT {
            match stream.read(&mut [0; 4096]) {
                Ok(1..) => {}
                Err(error) if is_pause(&error) => {}
                _ => break,
            }
        }
    }
}
