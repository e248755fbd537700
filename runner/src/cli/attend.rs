//! Following a demonstration until it ends: that of a person at the terminal, or that of an agent.

use std::io::{BufRead, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::secrets::Secrets;
use teachreplay_real_computer::Program;
use teachreplay_reports::explain;

use super::common::interrupt;
use super::note;
use crate::agent::{Account, Brief, Ending, variables_for};
use crate::teach::Teaching;

/// How soon a typed line, or Ctrl-C, is noticed.
const ATTENTION: Duration = Duration::from_millis(50);

const HOW_TO_FINISH: &str =
    "To end, press Finish in the page's panel, or Ctrl-D in this terminal (in the browser, that makes a bookmark).";

pub(super) struct Person {
    typed: mpsc::Receiver<Option<String>>,
}

impl Person {
    pub fn at_terminal() -> Self {
        Self { typed: typed_lines() }
    }

    /// Listens to the browser and to the terminal, until either ends the demonstration.
    pub fn attend(&self, teaching: &mut Teaching, printer: &mut StepPrinter) -> Result<(), Trouble> {
        note(&format!("Recording {}. Type shell commands here.\n{HOW_TO_FINISH}\n", teaching.trajectory().id));
        let mut wait = Duration::ZERO;
        while !interrupt().is_cancelled() && teaching.listen(wait)? {
            teaching.show_panel()?;
            printer.print_settled(teaching);
            wait = Duration::ZERO;
            match self.typed.try_recv() {
                Ok(Some(line)) if line.is_empty() || line.starts_with('#') => {}
                Ok(Some(command)) => {
                    let output = teaching.shell(&command)?.tail();
                    printer.print_all(teaching);
                    print_output(&secrets_of(teaching).redact_and_mask(&output));
                }
                Err(mpsc::TryRecvError::Empty) => wait = ATTENTION,
                Ok(None) | Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        Ok(())
    }

    /// Offers a person at a terminal to verify the new suite.
    pub fn wants_to_verify(&self) -> bool {
        if !std::io::stdin().is_terminal() || interrupt().is_cancelled() {
            return false;
        }
        note("Replay it once to verify it? That does the task a second time. [y/N] ");
        while !interrupt().is_cancelled() {
            match self.typed.recv_timeout(ATTENTION) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                answer => return answer.ok().flatten().is_some_and(|answer| answer.to_lowercase().starts_with('y')),
            }
        }
        false
    }
}

/// Records the work of `command` until that ends. Gives what speaks against its having done the task, if anything does.
pub(super) fn attend_agent(
    teaching: &mut Teaching,
    printer: &mut StepPrinter,
    command: &str,
    timeout: Duration,
) -> Result<Option<String>, Trouble> {
    let id = teaching.trajectory().id.clone();
    note(&format!("Recording {id}, until the agent ends.\n"));
    let (cdp, url) = teaching.let_agent_in()?;
    // There is no skill yet to say what the task is, but whoever runs this may.
    let task = std::env::var("TEACHREPLAY_TASK").unwrap_or_else(|_| id.replace('-', " "));
    let inputs = serde_json::json!({});
    let mut program = Program::start(command, variables_for(Brief { cdp, url, task, inputs }), timeout);
    let account = loop {
        if let Some(ended) = program.ended() {
            break Account::of(ended?)?;
        }
        if interrupt().is_cancelled() {
            return Ok(Some("the agent was interrupted".into()));
        }
        if !teaching.listen(ATTENTION)? {
            // It has closed its last tab, and may still have work of its own to end.
            std::thread::sleep(ATTENTION);
        }
        printer.print_settled(teaching);
    };
    if account.ending == Ending::Claimed {
        return Ok(None);
    }
    printer.print_all(teaching);
    print_output(&account.tail(&secrets_of(teaching)));
    Ok(Some(format!("the agent {}", account.ending_in_words)))
}

fn secrets_of(teaching: &Teaching) -> Secrets {
    Secrets::new(teaching.secrets().into_iter().map(|(_, value)| value))
}

fn print_output(output: &str) {
    for line in explain::plain(output).lines() {
        note(&format!("      {line}\n"));
    }
}

/// The lines of standard input, trimmed, as they come, and `None` for its end. A terminal goes on after that.
fn typed_lines() -> mpsc::Receiver<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for _ in 0..2 {
            for bytes in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
                sender.send(Some(line)).ok();
            }
            sender.send(None).ok();
        }
    });
    receiver
}

/// Prints each step as it is recorded, and again if it has become another.
#[derive(Default)]
pub(super) struct StepPrinter {
    printed: Vec<String>,
}

impl StepPrinter {
    /// Holds the last steps back while further keys or a click may still change them.
    fn print_settled(&mut self, teaching: &mut Teaching) {
        self.print_up_to(teaching.settled_count(), teaching);
    }

    pub fn print_all(&mut self, teaching: &mut Teaching) {
        self.print_up_to(teaching.trajectory().steps.len(), teaching);
    }

    fn print_up_to(&mut self, count: usize, teaching: &mut Teaching) {
        let steps: Vec<String> = teaching.trajectory().steps.iter().map(ToString::to_string).collect();
        let unchanged = self.printed.iter().zip(&steps).take_while(|(printed, step)| printed == step).count();
        if unchanged == steps.len() && unchanged < self.printed.len() {
            note(&format!("      step {} is taken back\n", unchanged + 1));
        }
        self.printed.truncate(unchanged);
        for step in steps.into_iter().take(count).skip(unchanged) {
            note(&explain::plain(&format!("{:>4}. {step}\n", self.printed.len() + 1)));
            self.printed.push(step);
        }
        for warning in teaching.warnings() {
            note(&format!("warning: {warning}\n"));
        }
    }
}
