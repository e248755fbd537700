//! `teachreplay debug`.

use std::path::PathBuf;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::{Report, Verdict, explain};

use super::common::{Given, Where};
use super::{Refusal, note, say};
use crate::debug::{Debugged, debug};
use crate::run::RunPlan;
use crate::{Case, Exit, Overrides, Settings, Suite};

/// The most cases that an error lists.
const MAX_LISTED: usize = 12;

const EXAMPLES: &str = "\
It waits before the first step, and stays open at a failure and at the end. An empty line does the next step, and
`help` lists the other commands. In the window, a click on an element prints its target.

Examples:
  teachreplay debug suites/report.suite.toml october
  teachreplay debug suites/report.suite.toml october --profile staging";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A suite, or a folder of them
    suite: PathBuf,
    /// The case's name or id, or words that only its id contains
    filter: Option<String>,
    /// Show no window
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    place: Where,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let overrides = Overrides { retries: Some(0), ..arguments.given.overrides()? };
    let suites = Suite::load_all(std::slice::from_ref(&arguments.suite), &overrides)?;
    let settings = Settings { headed: !arguments.headless, on_waiting: Some(note), ..arguments.place.settings() };
    let cases = RunPlan::new(settings.clone()).select(suites.into_iter().flat_map(|suite| suite.cases).collect());
    let case = only_case(&cases, arguments.filter.as_deref().unwrap_or_default())?;
    let settings = Settings { browsers: vec![case.browser], ..settings };
    if settings.computers_for(&case.suite)?.is_mock() && case.suite.mock.is_none() {
        return Err(Diagnostic::new("the suite has no mock").into());
    }
    note(&explain::plain(&format!(
        "debugging {}: an empty line does the next step; `help` lists the commands\n",
        case.id
    )));

    let Debugged { mut result, was_left, was_helped } = debug(case, &overrides, &settings, !arguments.headless)?;
    if settings.cancel.is_cancelled() {
        return Ok(Exit::Interrupted);
    }
    // What went wrong in the teardown follows on a line of its own.
    if was_left && result.message.as_ref().is_none_or(|message| !message.contains('\n')) {
        say("the case was left before its end, and has no verdict\n");
        return Ok(Exit::Success);
    }
    result.evidence = None;
    if result.verdict == Verdict::Passed {
        say(&explain::plain(&format!("ok {}\n", result.id)));
    } else {
        say(&explain::red_case(&result));
    }
    if was_helped {
        say("steps were tried, skipped or read again, so only `teachreplay run` gives this case's own verdict\n");
    }
    Ok(Exit::of(&Report::new(vec![result], String::new(), 0)))
}

fn only_case<'a>(cases: &'a [Case], filter: &str) -> Result<&'a Case, Diagnostic> {
    let with = |fits: &dyn Fn(&Case) -> bool| -> Vec<&Case> { cases.iter().filter(|case| fits(case)).collect() };
    let ending = format!("::{filter}");
    let tiers = [
        with(&|case| case.id == filter),
        with(&|case| case.id.ends_with(&ending)),
        with(&|case| case.id.contains(filter)),
    ];
    let (message, listed) = match tiers.into_iter().find(|fitting| !fitting.is_empty()) {
        Some(fitting) if fitting.len() == 1 => return Ok(fitting[0]),
        Some(fitting) => (format!("`debug` opens one case, and {} fit", fitting.len()), fitting),
        None => (format!("no case has `{filter}` in its id"), with(&|_| true)),
    };
    let ids: Vec<&str> = listed.iter().take(MAX_LISTED).map(|case| case.id()).collect();
    let more = if listed.len() > MAX_LISTED { "\n…" } else { "" };
    Err(Diagnostic::new(message).help(format!("name one of these after the suite:\n{}{more}", ids.join("\n"))))
}
