//! `teachreplay evolve`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Diagnostic, Trouble};
use teachreplay_evolve::{
    Budget, CaseRunner, Ending, Event, Fingerprints, Generation, Model, Outcome, Patch, RedLines, Search, Standing,
    Store, parse_patches, summary,
};
use teachreplay_reports::{counted, explain};

use super::common::{Given, Jobs, SUITES, Where, prepare_out, refuse_live};
use super::{Refusal, destination, note, say};
use crate::evolve::{SuiteTrials, skill_files};
use crate::output::Inputs;
use crate::run::{Hints, path_word};
use crate::{Exit, Overrides, Settings, Suite, output};

/// Where the summary goes, under the output folder, unless `--markdown` names a file.
const SUMMARY: &str = "evolve/summary.md";

const EXAMPLES: &str = "\
Exit status: 0 if every case passes, as it is or with the proved candidates; else 1.

Examples:
  teachreplay evolve suites --markdown evolve.md     search; the skills' files stay as they are
  teachreplay evolve suites --accept --apply         write the proved candidates";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("mode").args(["dry_run", "patch", "status", "show", "accept", "reject", "rollback"])))]
pub(super) struct Arguments {
    /// A suite or a folder of them
    #[arg(default_value = SUITES)]
    path: PathBuf,
    /// Diagnose and propose only
    #[arg(long)]
    dry_run: bool,
    /// Take the patch in this file through the same gates and proof
    #[arg(long, value_name = "F")]
    patch: Option<PathBuf>,
    /// List the generations
    #[arg(long)]
    status: bool,
    /// Show one generation
    #[arg(long, value_name = "GEN")]
    show: Option<u64>,
    /// Accept the proved candidate
    #[arg(long)]
    accept: bool,
    /// With --accept, also write it to the skill's file
    #[arg(long, requires = "accept")]
    apply: bool,
    /// Reject the proved candidate, so that it is not proposed again
    #[arg(long)]
    reject: bool,
    /// Take back the last candidate that was applied, or else the one that waits
    #[arg(long)]
    rollback: bool,
    /// Also ask the model at TEACHREPLAY_MODEL_URL
    #[arg(long)]
    model: bool,
    /// Never guess at a control whose name has these words
    #[arg(long, value_name = "WORDS")]
    red_line: Vec<String>,
    /// Guess on apps that the suite does not start too: that at its `url`, or one that a page leads to
    #[arg(long)]
    allow_live: bool,
    /// The most guesses that are run for one skill
    #[arg(long, value_name = "N", default_value_t = Budget::default().iterations, help_heading = "Budgets")]
    max_iterations: usize,
    /// Stop searching after this long, even in the middle of a trial [default: 10 for each skill]
    #[arg(long, value_name = "N", help_heading = "Budgets")]
    max_minutes: Option<u64>,
    /// The most questions to the model
    #[arg(long, value_name = "N", default_value_t = Budget::default().model_calls, help_heading = "Budgets")]
    max_model_calls: usize,
    /// The most lines that a candidate adds and removes
    #[arg(long, value_name = "N", default_value_t = Budget::default().diff_lines, help_heading = "Budgets")]
    max_diff_lines: usize,
    #[command(flatten)]
    jobs: Jobs,
    /// Write the diagnosis and the outcome for each skill to this file
    #[arg(long, value_name = "F")]
    json: Option<PathBuf>,
    /// Write the summary for a pull request to this file [default: evolve/summary.md under --out]
    #[arg(long, value_name = "F")]
    markdown: Option<PathBuf>,
    /// Keep the generations in this folder
    #[arg(long, value_name = "DIR", default_value = output::DEFAULT)]
    out: PathBuf,
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    place: Where,
}

impl Arguments {
    /// What the person has decided of a candidate.
    fn standing(&self) -> Standing {
        if self.rollback {
            Standing::RolledBack
        } else if self.reject {
            Standing::Rejected
        } else if self.apply {
            Standing::Applied
        } else {
            Standing::Accepted
        }
    }

    fn budget(&self) -> Budget {
        Budget {
            iterations: self.max_iterations,
            time: self
                .max_minutes
                .map_or(Budget::default().time, |minutes| Duration::from_secs(minutes.saturating_mul(60))),
            model_calls: self.max_model_calls,
            diff_lines: self.max_diff_lines,
        }
    }
}

fn print(text: &str) {
    say(&explain::plain(text));
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let decides = arguments.status || arguments.accept || arguments.reject || arguments.rollback;
    let overrides = Overrides { without_env: decides || arguments.show.is_some(), ..arguments.given.overrides()? };
    let suites = Suite::load_all(std::slice::from_ref(&arguments.path), &overrides)?;
    let store = Store::new(&arguments.out);
    if let Some(number) = arguments.show {
        show(&store.get(number)?);
        return Ok(Exit::Success);
    }
    if !decides {
        return search(arguments, &suites, &store, &overrides);
    }
    let files = skill_files(suites.iter().flat_map(|suite| &suite.cases));
    if arguments.status {
        files.iter().for_each(|file| list_generations(file, &store));
        return Ok(Exit::Success);
    }
    Ok(decide(arguments, &files, &store))
}

fn show(generation: &Generation) {
    print(&summary::generation_lines(generation));
    print(&summary::diagnosis(&generation.diagnosis));
    print(&summary::change(generation));
    for case in &generation.run {
        print(&format!("{:<7} {}\n", case.verdict, case.id));
    }
}

fn list_generations(file: &Path, store: &Store) {
    let generations = store.of_skill(file);
    let waiting = store.waiting(file).map(|it| format!("; generation {} waits", it.number)).unwrap_or_default();
    print(&format!(
        "{}: {}{waiting}\n",
        teachreplay_evolve::short_path(file),
        counted(generations.len(), "generation")
    ));
    for generation in generations {
        print(&summary::generation_lines(&generation));
    }
}

fn decide(arguments: &Arguments, files: &[PathBuf], store: &Store) -> Exit {
    let standing = arguments.standing();
    let mut generations = Vec::new();
    for file in files {
        let last_applied = store.of_skill(file).into_iter().rfind(|it| it.standing == Standing::Applied);
        generations.extend(last_applied.filter(|_| arguments.rollback).or_else(|| store.waiting(file)));
    }
    if generations.is_empty() {
        note("there is no proved candidate\n");
        return Exit::Failed;
    }
    // A repair may span several files, which were proved together.
    if let Err(error) = generations.iter().try_for_each(|generation| generation.can_become(standing)) {
        super::refuse(&[error]);
        return Exit::Failed;
    }
    for generation in generations {
        match store.decide(generation, standing) {
            Ok(it) => print(&format!(
                "generation {} of {} is {standing}\n",
                it.number,
                teachreplay_evolve::short_path(&it.skill)
            )),
            Err(error) => {
                super::refuse(&[error]);
                return Exit::Failed;
            }
        }
    }
    if arguments.accept && !arguments.apply {
        note("the skill's file is as it was; --accept --apply writes it\n");
    }
    Exit::Success
}

fn search(arguments: &Arguments, suites: &[Suite], store: &Store, overrides: &Overrides) -> Result<Exit, Refusal> {
    let hints = Arc::new(Hints::new(suites, overrides));
    let is_fenced = !arguments.allow_live && !arguments.dry_run;
    let settings = Settings { jobs: arguments.jobs.count, hints, is_fenced, ..arguments.place.settings() };
    refuse_live(suites, &settings, arguments.allow_live || arguments.dry_run, "guesses would act on it")?;
    let patches = arguments.patch.as_deref().map(read_patches).transpose()?;
    let mut trials = SuiteTrials::new(&arguments.path, suites, overrides, &settings)?;
    if patches.is_some() {
        trials.keep_one_skill().map_err(|error| error.help("name a suite that has only that one"))?;
    }
    let red_lines = RedLines::load(&arguments.path, &arguments.red_line)?;
    let model = arguments.model.then(Model::from_env).transpose()?;
    let mut inputs = Inputs::of_suites(suites);
    if let Some(patch) = &arguments.patch {
        inputs.add(patch);
    }
    let reports: Vec<&Path> =
        [&arguments.json, &arguments.markdown].into_iter().flatten().map(PathBuf::as_path).collect();
    destination::check(&reports, &arguments.out, &inputs)?;
    prepare_out(&arguments.out)?;
    if trials.skills().is_empty() {
        return Err(Trouble::Failed("none of its cases runs on this computer".into()).into());
    }

    let mut search = Search::new(&mut trials, store, &red_lines);
    search.budget = arguments.budget();
    search.shares_time = arguments.max_minutes.is_some();
    search.fingerprints = Arc::new(Fingerprints::new(&arguments.out));
    search.model = model.as_ref();
    search.patches = patches.clone();
    search.dry_run = arguments.dry_run;
    let outcome = search.run(&mut |event| print_event(event, arguments.dry_run));
    drop(trials);
    settings.cancel.check()?;
    let outcome = outcome.map_err(Trouble::Failed)?;
    print_outcome(&outcome, arguments, &settings);
    write_reports(&outcome, arguments)?;

    let is_note = |patch: &Patch| matches!(patch, Patch::AddKnownIssue { .. });
    let all_well = match patches {
        Some(patches) => !outcome.files.is_empty() && (outcome.is_green() || patches.iter().all(is_note)),
        None => outcome.is_green(),
    };
    Ok(if all_well { Exit::Success } else { Exit::Failed })
}

fn read_patches(path: &Path) -> Result<Vec<Patch>, Diagnostic> {
    let patches = parse_patches(Source::read(path)?.text());
    patches.map_err(|error| Diagnostic { message: format!("{}: {}", path.display(), error.message), ..error })
}

fn print_event(event: Event<'_>, dry_run: bool) {
    match event {
        Event::Began(skill) => note(&explain::plain(&format!("evolving {skill}\n"))),
        Event::Diagnosed(diagnosis, guesses) if dry_run => {
            note(&explain::plain(&(summary::diagnosis(diagnosis) + &summary::guesses(guesses))));
            // A program that reads a dry run gets patches which it can hand to --patch.
            if !std::io::stdout().is_terminal() {
                let proposals: Vec<_> = guesses.iter().map(|guess| json!({ "patches": guess.patches })).collect();
                print(&format!("{:#}\n", json!({ "diagnosis": diagnosis, "proposals": proposals })));
            }
        }
        Event::Diagnosed(diagnosis, _) => print(&summary::diagnosis(diagnosis)),
        Event::Judged(generation) => print(&summary::generation_lines(generation)),
        Event::Warning(text) => note(&explain::plain(&format!("warning: {text}\n"))),
    }
}

fn print_outcome(outcome: &Outcome, arguments: &Arguments, settings: &Settings) {
    let text = explain::plain(&summary::text(outcome));
    if arguments.dry_run {
        note(&text)
    } else {
        say(&text)
    }
    if !outcome.files.is_empty() {
        let options = Settings { out: Some(arguments.out.clone()), ..settings.clone() }.common_options(None);
        note(&format!("next: teachreplay evolve {} --accept --apply{options}\n", path_word(&arguments.path)));
    }
}

fn write_reports(outcome: &Outcome, arguments: &Arguments) -> Result<(), Diagnostic> {
    if let Some(path) = &arguments.json {
        destination::write(path, |out| writeln!(out, "{:#}", summary::json(outcome)))?;
    }
    let has_news = outcome.skills.iter().any(|skill| skill.ending != Ending::Sound);
    let by_default = (!arguments.dry_run && arguments.patch.is_none()).then(|| arguments.out.join(SUMMARY));
    if let Some(path) = arguments.markdown.clone().or(by_default) {
        destination::write(&path, |out| out.write_all(summary::markdown(outcome).as_bytes()))?;
        if has_news {
            note(&format!("summary: {}\n", path.display()));
        }
    }
    Ok(())
}
