//! Reads the person's lines on a thread of its own, since the browser needs attention meanwhile.

use std::io::{BufRead, IsTerminal, stdin, stdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use rustix::termios::{self, OptionalActions, Termios};
use rustyline::error::ReadlineError;
use rustyline::{DefaultEditor, ExternalPrinter};

use crate::console::say;

const PROMPT: &str = "debug> ";

pub(super) enum Typed {
    Line(String),
    NothingYet,
    End,
}

pub(super) struct Prompt {
    /// A line is read only when one is asked for, so that the terminal is as usual while steps run.
    ask_tx: Sender<()>,
    lines_rx: Receiver<String>,
    is_asking: bool,
    terminal: Option<Terminal>,
}

struct Terminal {
    /// Prints above the line that is being typed.
    printer: Box<dyn ExternalPrinter + Send>,
    /// The editor changes these while it reads.
    modes: Termios,
}

impl Prompt {
    pub fn new() -> Self {
        let (ask_tx, ask_rx) = mpsc::channel();
        let (lines_tx, lines_rx) = mpsc::channel();
        let (mut editor, terminal) = open_terminal().unzip();
        std::thread::spawn(move || {
            while ask_rx.recv().is_ok() {
                let line = editor.as_mut().map_or_else(read_plainly, read_with);
                if line.is_none_or(|line| lines_tx.send(line).is_err()) {
                    break;
                }
            }
        });
        Self { ask_tx, lines_rx, is_asking: false, terminal }
    }

    /// Asks for a line unless it has, and waits for it up to `longest`.
    pub fn poll(&mut self, longest: Duration) -> Typed {
        if !std::mem::replace(&mut self.is_asking, true) {
            self.ask_tx.send(()).ok();
        }
        match self.lines_rx.recv_timeout(longest) {
            Ok(line) => {
                self.is_asking = false;
                Typed::Line(line)
            }
            Err(RecvTimeoutError::Timeout) => Typed::NothingYet,
            Err(RecvTimeoutError::Disconnected) => {
                self.is_asking = false;
                Typed::End
            }
        }
    }

    pub fn print(&mut self, text: &str) {
        match self.terminal.as_mut().filter(|_| self.is_asking) {
            Some(terminal) => terminal.printer.print(text.into()).unwrap_or_default(),
            None => say(text),
        }
    }

    /// Stops waiting for the line that is being typed.
    pub fn abandon(&mut self) {
        if let Some(terminal) = self.terminal.take().filter(|_| self.is_asking) {
            termios::tcsetattr(stdin(), OptionalActions::Now, &terminal.modes).ok();
            // The editor has turned bracketed paste on.
            say("\u{1b}[?2004l\n");
        }
    }
}

fn open_terminal() -> Option<(DefaultEditor, Terminal)> {
    if !stdout().is_terminal() {
        return None;
    }
    let modes = termios::tcgetattr(stdin()).ok()?;
    let mut editor = DefaultEditor::new().ok()?;
    let printer = Box::new(editor.create_external_printer().ok()?);
    Some((editor, Terminal { printer, modes }))
}

/// The history stays in memory, since a step that is tried may hold a password.
fn read_with(editor: &mut DefaultEditor) -> Option<String> {
    loop {
        match editor.readline(PROMPT) {
            Ok(line) => {
                editor.add_history_entry(&line).ok();
                return Some(line);
            }
            Err(ReadlineError::Interrupted) => say("to end, type quit or press Ctrl-D\n"),
            Err(_) => return None,
        }
    }
}

fn read_plainly() -> Option<String> {
    let bytes = stdin().lock().split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
