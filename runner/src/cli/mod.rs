//! The command line.

mod again;
mod attend;
mod bench;
mod check;
mod common;
mod debug;
mod destination;
mod doctor;
mod drift;
mod environment;
mod evolve;
mod import;
mod init;
mod inspect;
mod mcp;
mod replay;
mod report;
mod run;
mod teach;
mod watch;

use clap::{CommandFactory, Parser, Subcommand};
use teachreplay_engine::Diagnostic;

use crate::Exit;
use crate::console::{note, refuse, say};

/// Teach a task once, replay it as a test suite, and check every verdict against ground truth.
#[derive(Parser)]
#[command(name = "teachreplay", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  teachreplay init                                          write a first suite
  teachreplay teach new-user --url http://localhost:3000    demonstrate a task
  teachreplay run                                           run every suite in suites/

Exit status: 0 all verdicts right; 1 a case failed; 2 bad usage or a bad file; 3 a case errored;
4 no case ran; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Run suites, and judge each case by ground truth
    Run(Box<run::Arguments>),
    /// Load and validate suites, skills and mocks; run nothing
    Check(check::Arguments),
    /// Open one case in a window, and go through it step by step
    Debug(debug::Arguments),
    /// Replay one skill with no suite, in its project if it has one
    Replay(replay::Arguments),
    /// Record a demonstration, and compile it to a skill and a suite
    Teach(teach::Arguments),
    /// Compile a recorded trajectory again
    Compile(teach::Compile),
    /// Turn another recorder's file into a skill
    Import(import::Arguments),
    /// Generate drift for every step, and see what a suite would miss
    Drift(drift::Arguments),
    /// Repair a skill after its app changed, and prove the repair against ground truth
    Evolve(evolve::Arguments),
    /// Run suites, and compute the verdict report
    Bench(bench::Arguments),
    /// Render, merge or compare saved JSON reports
    Report(report::Arguments),
    /// List a page's elements as targets, ready to paste
    Inspect(inspect::Arguments),
    /// Write a teachreplay.toml, a first suite and a CI workflow
    Init(init::Arguments),
    /// Check the suites, the browser and the SSH machines, and say how to fix each
    Doctor(doctor::Arguments),
    /// Serve teaching and replaying to an agent, over MCP on standard input and output
    Mcp(mcp::Arguments),
    /// Print the JSON Schema of a kind of file, for an editor
    #[command(after_help = "Example:\n  teachreplay schema suite > suite.schema.json")]
    Schema { format: crate::schema::Format },
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(teachreplay completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Why a command did not get to its result.
pub(crate) enum Refusal {
    /// Bad usage or bad files.
    Usage(Vec<Diagnostic>),
    /// Trouble with a computer.
    Trouble(teachreplay_engine::Trouble),
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Usage(vec![error])
    }
}

impl From<Vec<Diagnostic>> for Refusal {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::Usage(errors)
    }
}

impl From<teachreplay_engine::Trouble> for Refusal {
    fn from(trouble: teachreplay_engine::Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

impl Refusal {
    fn report(self) -> Exit {
        match self {
            Self::Usage(errors) => refuse(&errors),
            Self::Trouble(teachreplay_engine::Trouble::Interrupted) => Exit::Interrupted,
            Self::Trouble(trouble) => {
                refuse(&[Diagnostic::new(trouble.to_string())]);
                Exit::Errored
            }
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> Exit {
    let done = match Cli::parse().command {
        Command::Run(arguments) => run::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Debug(arguments) => debug::main(&arguments),
        Command::Replay(arguments) => replay::main(&arguments),
        Command::Teach(arguments) => teach::main(&arguments),
        Command::Compile(arguments) => teach::compile(&arguments),
        Command::Import(arguments) => import::main(&arguments),
        Command::Drift(arguments) => drift::main(&arguments),
        Command::Bench(arguments) => bench::main(&arguments),
        Command::Report(arguments) => report::main(&arguments),
        Command::Evolve(arguments) => evolve::main(&arguments),
        Command::Init(arguments) => init::main(&arguments),
        Command::Doctor(arguments) => doctor::main(&arguments),
        Command::Mcp(arguments) => mcp::main(&arguments),
        Command::Schema { format } => {
            say(&format!("{:#}\n", format.schema()));
            Ok(Exit::Success)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "teachreplay", &mut script);
            say(&String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
        Command::Inspect(arguments) => inspect::main(&arguments),
    };
    done.unwrap_or_else(Refusal::report)
}
