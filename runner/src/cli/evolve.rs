//! `teachreplay evolve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use teachreplay_engine::model::Skill;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Diagnostic, Trouble};
use teachreplay_evolve::{
    Budget, Conclusion, Generation, Model, Patch, Progress, RedLines, Search, Standing, Store, parse_patches,
};
use teachreplay_reports::{counted, explain};

use super::common::{Given, Jobs, SUITES, Where, prepare_out, refuse_live};
use super::{Refusal, destination, note, say};
use crate::evolve::{SuiteTrial, inline_cases, skills};
use crate::output::Inputs;
use crate::run::{Hints, path_word};
use crate::{Exit, Overrides, Run, Settings, Suite, output};

const EXAMPLES: &str = "\
Exit status: 0 with a proved candidate, or with nothing to repair; else 1.

Examples:
  teachreplay evolve suites/report.suite.toml                      search; the skill's file stays as it is
  teachreplay evolve suites/report.suite.toml --accept --apply     write the proved candidate";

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
    /// Run even where the suite has a `url` or an absolute `goto`, and so guess on that live app
    #[arg(long)]
    allow_live: bool,
    /// The most guesses that are run
    #[arg(long, value_name = "N", default_value_t = Budget::default().iterations, help_heading = "Budgets")]
    max_iterations: usize,
    /// After this long, no further guess is begun
    #[arg(long, value_name = "N", default_value_t = Budget::default().time.as_secs() / 60, help_heading = "Budgets")]
    max_minutes: u64,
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
            time: Duration::from_secs(self.max_minutes.saturating_mul(60)),
            model_calls: self.max_model_calls,
            diff_lines: self.max_diff_lines,
        }
    }
}

fn print(text: &str) {
    say(&explain::plain(text));
}

fn line(generation: &Generation) -> String {
    let last = generation.patches.last().map(ToString::to_string).unwrap_or_default();
    format!("generation {:<3} {:<11} {last}\n{:27}{}\n", generation.number, generation.standing, "", generation.reason)
}

fn change(generation: &Generation) -> String {
    let updates: String =
        generation.to_update.iter().map(|case| format!("to update by hand, and not counted: {case}\n")).collect();
    format!("\n--- {}\n{}\n{updates}", generation.skill.display(), generation.diff)
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let decides = arguments.status || arguments.accept || arguments.reject || arguments.rollback;
    let overrides = Overrides { without_env: decides || arguments.show.is_some(), ..arguments.given.overrides() };
    let suites = Suite::load_all(std::slice::from_ref(&arguments.path), &overrides)?;
    let skills = skills(&suites)?;
    let store = Store::new(&arguments.out);
    if let Some(number) = arguments.show {
        let generation = store.get(number)?;
        let run: String = generation.run.iter().map(|case| format!("{:<7} {}\n", case.verdict, case.id)).collect();
        print(&format!("{}{:#}\n{}{run}", line(&generation), json!(generation.diagnosis), change(&generation)));
        return Ok(Exit::Success);
    }
    if decides {
        Ok(decide(arguments, &skills, &store))
    } else {
        search(arguments, &suites, &skills, &store, &overrides)
    }
}

fn decide(arguments: &Arguments, skills: &[Arc<Skill>], store: &Store) -> Exit {
    let mut any = false;
    for file in skills.iter().map(|skill| skill.span.source().path()) {
        let generations = store.of_skill(file);
        let waiting = store.waiting(file);
        if arguments.status {
            let best = waiting.map(|it| format!("; generation {} waits", it.number)).unwrap_or_default();
            print(&format!(
                "{}: {}{best}\n{}",
                file.display(),
                counted(generations.len(), "generation"),
                generations.iter().map(line).collect::<String>()
            ));
            continue;
        }
        let standing = arguments.standing();
        let last_applied = generations.into_iter().rfind(|generation| generation.standing == Standing::Applied);
        let generation = if arguments.rollback { last_applied.or(waiting) } else { waiting };
        let Some(generation) = generation else { continue };
        any = true;
        match store.decide(generation, standing) {
            Ok(generation) => print(&format!("generation {} of {} is {standing}\n", generation.number, file.display())),
            Err(error) => {
                super::refuse(&[error]);
                return Exit::Failed;
            }
        }
    }
    if arguments.accept && !arguments.apply && any {
        note("the skill's file is as it was; --accept --apply writes it\n");
    }
    if !any && !arguments.status {
        note("there is no proved candidate\n");
        return Exit::Failed;
    }
    Exit::Success
}

fn search(
    arguments: &Arguments,
    suites: &[Suite],
    skills: &[Arc<Skill>],
    store: &Store,
    overrides: &Overrides,
) -> Result<Exit, Refusal> {
    let hints = Arc::new(Hints::new(suites, overrides));
    let settings = Settings { jobs: arguments.jobs.count, hints, ..arguments.place.settings() };
    refuse_live(suites, &settings, arguments.allow_live || arguments.dry_run, "guesses would act on it")?;
    let patches = arguments.patch.as_deref().map(read_patches).transpose()?;
    if patches.is_some() && skills.len() > 1 {
        return Err(Diagnostic::new("these suites have several skills, and a patch is for one")
            .help("name a suite that has only that one")
            .into());
    }
    let red_lines = RedLines::load(&arguments.path, &arguments.red_line)?;
    let model = arguments.model.then(Model::from_env).transpose()?;
    let inline = Run::new(inline_cases(suites), settings.clone())?;
    let mut inputs = Inputs::of_suites(suites);
    if let Some(patch) = &arguments.patch {
        inputs.add(patch);
    }
    destination::check(arguments.json.as_deref().as_slice(), &arguments.out, &inputs)?;
    prepare_out(&arguments.out)?;

    let mut all_well = true;
    let mut outcomes = Vec::new();
    for skill in skills {
        let file = skill.span.source().path();
        note(&format!("evolving {}\n", file.display()));
        let mut trial = SuiteTrial::new(&arguments.path, suites, skill, overrides, &settings, &red_lines);
        let mut search = Search::new(skill.clone(), &mut trial, store, &red_lines);
        search.budget = arguments.budget();
        search.model = model.as_ref();
        search.patches = patches.clone();
        search.dry_run = arguments.dry_run;
        let conclusion = search.run(&mut |progress| print_progress(progress, arguments.dry_run));
        settings.cancel.check()?;
        let conclusion = conclusion.map_err(Trouble::Failed)?;
        print_conclusion(&conclusion, arguments, &settings);
        all_well &= conclusion.best.is_some() || (conclusion.sound && arguments.patch.is_none());
        outcomes.push(outcome(file, &conclusion));
    }
    for case in inline.execute(|_| {}).cases.iter().filter(|case| case.is_red()) {
        print(&format!("{} is red, and its skill stands in the suite, which evolve never changes\n", case.id));
        all_well = false;
    }
    if let Some(path) = &arguments.json {
        destination::write(path, |out| writeln!(out, "{:#}", json!({ "version": 1, "skills": outcomes })))?;
    }
    Ok(if all_well { Exit::Success } else { Exit::Failed })
}

fn read_patches(path: &Path) -> Result<Vec<Patch>, Diagnostic> {
    let patches = parse_patches(Source::read(path)?.text());
    patches.map_err(|error| Diagnostic { message: format!("{}: {}", path.display(), error.message), ..error })
}

fn print_progress(progress: Progress<'_>, dry_run: bool) {
    match progress {
        Progress::Diagnosed(diagnosis, proposals) if dry_run => {
            let proposals: Vec<_> = proposals.iter().map(|(_, patches)| json!({ "patches": patches })).collect();
            print(&format!("{:#}\n", json!({ "diagnosis": diagnosis, "proposals": proposals })));
        }
        Progress::Diagnosed(diagnosis, _) => print(&format!("diagnosis {}\n", json!(diagnosis))),
        Progress::Judged(generation) => print(&line(generation)),
        Progress::Warning(text) => note(&explain::plain(&format!("warning: {text}\n"))),
    }
}

fn print_conclusion(conclusion: &Conclusion, arguments: &Arguments, settings: &Settings) {
    if let Some(best) = &conclusion.best {
        print(&change(best));
    }
    let stopped = format!("stopped: {}\n", conclusion.reason);
    // The results of a dry run are JSON alone.
    if arguments.dry_run {
        note(&stopped);
    } else {
        print(&stopped);
    }
    if conclusion.best.is_some() {
        let options = Settings { out: Some(arguments.out.clone()), ..settings.clone() }.common_options(None);
        note(&format!("next: teachreplay evolve {} --accept --apply{options}\n", path_word(&arguments.path)));
    }
}

/// What `--json` says of one skill.
fn outcome(skill: &Path, conclusion: &Conclusion) -> serde_json::Value {
    let candidate = conclusion.best.as_ref().map(|best| {
        json!({ "number": best.number, "patches": best.patches, "diff": best.diff, "to_update": best.to_update })
    });
    json!({ "skill": skill, "diagnosis": conclusion.diagnosis, "candidate": candidate, "stopped": conclusion.reason })
}
