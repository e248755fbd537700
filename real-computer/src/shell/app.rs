//! The app under test: its port, its start, and whether it still lives.

use std::time::{Duration, Instant};

use teachreplay_engine::computer::App;
use teachreplay_engine::{Machine, Trouble};

use super::ShellMachine;

/// Below the range from which systems give out ports for outgoing connections.
const PORTS: std::ops::Range<u16> = 20_000..32_000;
const LOOPBACK: [&str; 2] = ["127.0.0.1", "[::1]"];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const JOB: &str = "sapp_";

impl ShellMachine {
    pub(super) fn claim_port(&mut self) -> Result<(), Trouble> {
        for _ in 0..100 {
            self.port = fastrand::u16(PORTS);
            let (claim, _) = self.station.ask(&format!("tr_claim {}", self.port))?;
            if !claim.is_empty() && !self.answers(LOOPBACK[0], self.port)? {
                return Ok(());
            }
        }
        Err(Trouble::Failed("found no free port on the computer; is its /tmp writable?".into()))
    }

    pub(super) fn answers(&self, host: &str, port: u16) -> Result<bool, Trouble> {
        let connected = self.station.host.connect(host, port, CONNECT_TIMEOUT);
        self.check_connection()?;
        Ok(connected.is_ok())
    }

    pub(super) fn launch(&mut self, app: &App<'_>) -> Result<(), Trouble> {
        let call = format!("exec >/dev/null; tr_job {JOB} out; echo $? >\"$tr_work.exit\"");
        self.station.spawn(app.start, &self.env, &call)?;
        let started = Instant::now();
        let mut waiting = format!("nothing listened on $PORT ({})", self.port);
        // Nothing announces that a port has opened, so it is tried, less often as time goes by.
        while started.elapsed() < app.timeout {
            for host in LOOPBACK {
                if self.app_host.is_none() && self.answers(host, self.port)? {
                    self.app_host = Some(host);
                }
            }
            match (self.app_host.and(self.app_url()), app.ready) {
                (Some(_), None) => return Ok(()),
                (Some(url), Some(path)) => {
                    let left = app.timeout.saturating_sub(started.elapsed()).max(Duration::from_millis(100));
                    let address = format!("{url}{}", path.trim_start_matches('/'));
                    let answer = super::get(self.station.host.clone(), &address, &[], left);
                    self.check_connection()?;
                    match answer {
                        Ok(response) if response.status < 400 => return Ok(()),
                        Ok(response) => waiting = format!("{path} answered with status {}", response.status),
                        Err(why) => waiting = format!("{path} did not answer: {why}"),
                    }
                }
                // A start command that exits with 0 may have left the app in the background.
                (None, _) => {
                    let (code, _) =
                        self.station.ask("tr_code=; read -r tr_code <\"$tr_work.exit\"; tr_reply \"$tr_code\"")?;
                    if !code.is_empty() && code != "0" {
                        return Err(self.app_trouble(&format!("the app exited with {code} before it listened")));
                    }
                }
            }
            self.pause((started.elapsed() / 20).clamp(Duration::from_millis(4), Duration::from_millis(100)))?;
        }
        if !self.station.host.forwards() {
            waiting.push_str("; this machine's sshd forbids the forwarding that reaches the app (AllowTcpForwarding)");
        }
        Err(self.app_trouble(&format!("the app was not ready after {:?}: {waiting}", app.timeout)))
    }

    pub(super) fn confirm_alive(&mut self) -> Result<(), Trouble> {
        match self.app_host {
            Some(host) if !self.answers(host, self.port)? => Err(self.app_trouble("the app no longer answers")),
            _ => self.station.tell(format!("tr_trim {JOB}")),
        }
    }

    /// Trouble with the app, with the end of what it printed.
    fn app_trouble(&mut self, what: &str) -> Trouble {
        match self.station.ask(&format!("tail -n 20 \"$tr_root/io/{JOB}.out\" | tail -c 8000; tr_reply")) {
            Ok((_, printed)) => Trouble::Failed(format!("{what}\n{printed}").trim_end().into()),
            Err(trouble) => trouble,
        }
    }
}
