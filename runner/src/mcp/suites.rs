//! The tools that list, replay, run and patch.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use teachreplay_engine::model::{Input, Skill};
use teachreplay_engine::{Diagnostic, Values};
use teachreplay_evolve::{Patch, RedLines, Search, Store};
use teachreplay_reports::{CaseResult, Event, Report, Verdict, explain, terminal};

use super::teaching::id_of;
use super::tools::Nothing;
use super::{Call, Reply};
use crate::evolve::SuiteTrials;
use crate::run::{Hints, RunPlan, path_word};
use crate::suite::SUFFIX;
use crate::{Case, Exit, Overrides, Settings, Suite, output};

/// The most cases that a result tells of one by one.
pub(super) const MAX_TOLD: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum GivenInputs {
    Object(serde_json::Map<String, Value>),
    Json(String),
}

impl GivenInputs {
    fn into_values(self) -> Result<Values, String> {
        let object = match self {
            Self::Object(object) => object,
            Self::Json(text) if text.trim().is_empty() => serde_json::Map::new(),
            Self::Json(text) => serde_json::from_str(&text).map_err(|_| "`inputs` is not a JSON object")?,
        };
        let mut values = Values::new();
        for (name, value) in object {
            let text = match value {
                Value::String(text) => text,
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                _ => return Err(format!("the input {name} must be a string")),
            };
            values.insert(name, text);
        }
        Ok(values)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[serde(deny_unknown_fields)]
pub(super) struct ReplayArguments {
    /// As list_skills or teach_compile gives it.
    skill_id: String,
    /// Values by input name, as an object or as a JSON string of one. The others keep their defaults.
    inputs: Option<GivenInputs>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RunArguments {
    /// The suite's file name in the folder; `.suite.toml` may be left out.
    suite: String,
    /// Only the cases whose id contains this.
    filter: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EvidenceArguments {
    /// The case's id; the first red one unless given.
    case: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PatchArguments {
    /// The suite whose skill is patched.
    suite: String,
    /// Applied in order.
    patches: Vec<Patch>,
}

/// The file that a client names, if it exists and is in the folder, also once links are followed.
pub(super) fn inside(call: &Call, name: &str) -> Result<PathBuf, String> {
    let folder = &call.state.config.folder;
    let path = folder.join(name);
    let within = folder.canonicalize().and_then(|folder| Ok(path.canonicalize()?.starts_with(folder)));
    if within.unwrap_or(false) { Ok(path) } else { Err(format!("there is no {name} in the skills folder")) }
}

fn suite_path(call: &Call, name: &str) -> Result<PathBuf, String> {
    inside(call, &format!("{}{SUFFIX}", name.trim_end_matches(SUFFIX)))
}

fn overrides(call: &Call) -> Overrides {
    Overrides {
        env: call.state.secrets.lock().clone(),
        profile: call.state.config.profile.clone(),
        ..Overrides::default()
    }
}

pub(super) fn settings(call: &Call) -> Settings {
    Settings {
        cancel: call.cancel.clone(),
        out: Some(call.state.config.out.clone()),
        ..call.state.config.settings.clone()
    }
}

fn load(path: PathBuf, overrides: &Overrides) -> Result<Vec<Suite>, String> {
    Suite::load_all(&[path], overrides).map_err(|errors| errors[0].to_string())
}

/// An input as a signature shows it, as in `month = "May"`.
fn parameter(input: &Input) -> String {
    if input.secret {
        format!("{} = <secret>", input.name)
    } else if let Some(default) = &input.default {
        format!("{} = {}", input.name, json!(default))
    } else {
        input.name.clone()
    }
}

/// A skill as text and as data.
pub(super) fn describe(skill: &Skill) -> (String, Value) {
    let parameters: Vec<String> = skill.inputs.iter().map(parameter).collect();
    let mut text = format!("{}({})", skill.id, parameters.join(", "));
    for risk in &skill.risks {
        text.push_str(&format!("\n  risk: {risk}"));
    }
    let input = |input: &Input| {
        let default = if input.secret { None } else { input.default.as_ref() };
        json!({ "name": input.name, "default": default, "secret": input.secret, "description": input.description })
    };
    let data = json!({
        "skillId": skill.id,
        "description": skill.description,
        "inputs": skill.inputs.iter().map(input).collect::<Vec<_>>(),
        "steps": skill.steps.len(),
        "risks": skill.risks,
    });
    (text, data)
}

pub(super) fn list(call: &Call, _: Nothing) -> Reply {
    let entries = std::fs::read_dir(&call.state.config.folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    let mut lines = Vec::new();
    let mut skills = Vec::new();
    for name in names.iter().filter(|name| name.ends_with(".skill.toml")) {
        let Ok(path) = inside(call, name) else { continue };
        let (line, data) = match Skill::load(&path) {
            Ok(skill) => describe(&skill),
            Err(error) => (format!("{name} does not load"), json!({ "file": name, "error": error.message })),
        };
        lines.push(line);
        skills.push(data);
    }
    let suites: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix(SUFFIX)).collect();
    let text = if lines.is_empty() {
        "There are no skills yet.".into()
    } else {
        format!("{}\nSuites: {}", lines.join("\n"), suites.join(", "))
    };
    Ok((text, json!({ "skills": skills, "suites": suites })))
}

/// The cases of the suite that a client names.
pub(super) fn cases_of(call: &Call, suite: &str) -> Result<Vec<Case>, String> {
    Ok(load(suite_path(call, suite)?, &overrides(call))?.into_iter().flat_map(|suite| suite.cases).collect())
}

fn execute_telling(call: &Call, plan: RunPlan, cases: Vec<Case>) -> Result<Report, String> {
    let tell = |case: &CaseResult| drop(call.progress.send(format!("{}: {}", case.id, case.verdict)));
    execute(plan, cases, &call.state.config.out, tell)
}

pub(super) fn execute(
    plan: RunPlan,
    cases: Vec<Case>,
    out: &Path,
    on_finished: impl Fn(&CaseResult),
) -> Result<Report, String> {
    let run = plan.prepare(cases).map_err(|error| error.to_string())?;
    output::create(out)
        .and_then(|()| output::begin_run(out))
        .map_err(|error| format!("cannot write {}: {error}", out.display()))?;
    let report = run.execute(|event| {
        if let Event::Finished(case) = event {
            on_finished(case);
        }
    });
    run.keep(&report).map_err(|error| format!("cannot keep the report: {error}"))?;
    Ok(report)
}

pub(super) fn brief(case: &CaseResult) -> Value {
    json!({
        "id": case.id,
        "ok": case.verdict == Verdict::Passed,
        "verdict": case.verdict,
        "replay": case.replay,
        "truth": case.truth,
        "mismatch": case.mismatch,
        "failure": case.failure,
        "message": case.message,
        "failed_checks": Vec::from_iter(case.checks.iter().filter(|check| !check.held)),
        "duration_ms": case.duration_ms,
    })
}

pub(super) fn replay(call: &Call, ReplayArguments { skill_id, inputs }: ReplayArguments) -> Reply {
    let id = id_of(&skill_id)?;
    let inputs = inputs.map(GivenInputs::into_values).transpose()?.unwrap_or_default();
    let file = inside(call, &format!("{id}.skill.toml"))?;
    let skill = Skill::load(&file).map_err(|error| error.to_string())?;
    let mut overrides = overrides(call);
    for (name, value) in &inputs {
        let input = skill.input(name).ok_or_else(|| skill.unknown_input(name).to_string())?;
        overrides.env.extend(input.env.clone().map(|variable| (variable, value.clone())));
    }
    // Its suite knows the app and the ground truth.
    let own_suite = suite_path(call, &id);
    let suite = match &own_suite {
        Ok(path) => load(path.clone(), &overrides)?.remove(0),
        Err(_) => Suite::of_skill(&file, None, &Overrides { set: inputs.clone(), ..overrides })
            .map_err(|error: Diagnostic| error.to_string())?,
    };
    let hints = Hints::new(std::slice::from_ref(&suite), &Overrides { set: inputs.clone(), ..Overrides::default() });
    let hints = if own_suite.is_ok() { hints } else { hints.of_replay(None) };
    let plain = |case: &Case| case.spec.is_plain() && case.spec.skill.id == skill.id;
    let mut case = suite.cases.into_iter().find(plain).ok_or("its suite has no case that should succeed")?;
    case.row.extend(inputs);
    let plan = RunPlan::new(Settings { hints: Arc::new(hints), ..settings(call) });
    let report = execute_telling(call, plan, vec![case])?;
    let result = &report.cases[0];
    let text = match result.verdict {
        Verdict::Passed => format!("The replay succeeded; ground truth: {}.", result.truth),
        _ => format!("The replay failed.\n{}", explain::plain(&explain::red_case(result))),
    };
    Ok((text, brief(result)))
}

pub(super) fn run(call: &Call, RunArguments { suite, filter }: RunArguments) -> Reply {
    let mut plan = RunPlan::new(settings(call));
    plan.selection.filters.extend(filter);
    let report = execute_telling(call, plan, cases_of(call, &suite)?)?;
    let mut cases: Vec<&CaseResult> = report.cases.iter().collect();
    cases.sort_by_key(|case| !case.is_red());
    cases.truncate(MAX_TOLD);
    let red: String = cases
        .iter()
        .filter(|case| case.is_red())
        .map(|case| format!("\n{}: {}", case.id, explain::headline(case)))
        .collect();
    let told: Vec<Value> = cases.into_iter().map(brief).collect();
    let data = json!({ "ok": Exit::of(&report) == Exit::Success, "summary": report.summary, "cases": told });
    Ok((explain::plain(&terminal::summary(&report)) + &red, data))
}

pub(super) fn evidence(call: &Call, EvidenceArguments { case }: EvidenceArguments) -> Reply {
    let latest = output::latest_report(&call.state.config.out).map_err(|error| error.message)?;
    let report = Report::load(&latest).map_err(|_| "nothing has run yet")?;
    let found = report.cases.iter().find(|result| case.as_ref().map_or(result.is_red(), |id| result.id == *id));
    let result = found.ok_or("the last run has no such case, or no red one")?;
    let folder = result.evidence.as_ref().and_then(|evidence| evidence.folder.as_ref());
    let page = folder
        .and_then(|folder| std::fs::read_to_string(PathBuf::from(folder).join("page.txt")).ok())
        .unwrap_or_default();
    let told = if result.is_red() { explain::red_case(result) } else { explain::steps(result) };
    Ok((
        format!("{}\nThe page had:\n{page}", explain::plain(&told)),
        json!({ "case": result, "elements": page.lines().collect::<Vec<_>>() }),
    ))
}

pub(super) fn patch(call: &Call, PatchArguments { suite, patches }: PatchArguments) -> Reply {
    let (config, path, overrides) = (&call.state.config, suite_path(call, &suite)?, overrides(call));
    let suites = load(path.clone(), &overrides)?;
    if let Some(live) = config.settings.live_app(&suites[0]).filter(|_| !config.allow_live) {
        let refusal = live.refusal(&suites[0], "a guess would act on it");
        return Err(refusal.help("the operator allows it with --allow-live").to_string());
    }
    let (store, red_lines) = (Store::new(&config.out), RedLines::load(&path, &[]).map_err(|error| error.to_string())?);
    let fenced = Settings { is_fenced: !config.allow_live, ..settings(call) };
    let mut trials = SuiteTrials::new(&path, &suites, &overrides, &fenced).map_err(|error| error.to_string())?;
    trials.keep_one_skill().map_err(|error| error.to_string())?;
    let mut search = Search::new(&mut trials, &store, &red_lines);
    search.patches = Some(patches);
    let outcome = search.run(&mut |_| _ = call.progress.send("judged".into()))?;
    let conclusion = outcome.skills.first().ok_or("none of its cases runs on this computer")?;
    let best = outcome.files.last();
    let text = match best {
        Some(best) => format!(
            "Proved as generation {}: {}. A person applies it with `teachreplay evolve {} --accept --apply{}`.",
            best.number,
            best.reason,
            path_word(&path),
            settings(call).common_options(None),
        ),
        None => format!("Not kept: {}.", conclusion.stopped()),
    };
    Ok((
        text,
        json!({ "proved": best.is_some(), "reason": conclusion.stopped(), "generation": best.map(|it| it.number), "diff": best.map(|it| &it.diff) }),
    ))
}
