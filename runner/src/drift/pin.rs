//! Writes generated cases into their suite, as the plain cases that a person would have written.

use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::model::toml_string;
use teachreplay_engine::source::{Source, io_reason, write_whole};
use teachreplay_reports::{CaseResult, Verdict};
use toml_edit::{DocumentMut, Item, Table, Value};

use super::Mutant;
use crate::{Overrides, Suite};

/// Adds each mutant that was judged right, unless its suite has it already. Gives how many each file gained.
pub(crate) fn pin(
    mutants: &[Mutant],
    results: &[CaseResult],
    overrides: &Overrides,
) -> Result<Vec<(PathBuf, usize)>, Diagnostic> {
    let results = results.iter().filter(|result| result.drift.is_some());
    let right: Vec<(&Mutant, &CaseResult)> =
        mutants.iter().zip(results).filter(|(_, result)| result.verdict == Verdict::Passed).collect();
    let suites = right.chunk_by(|a, b| a.0.case.suite.path == b.0.case.suite.path);
    suites
        .map(|group| Ok((group[0].0.case.suite.path.clone(), add_to(&group[0].0.case.suite.path, group, overrides)?)))
        .collect()
}

fn cases_of(document: &DocumentMut) -> Vec<Table> {
    let cases = document.get("case").cloned().and_then(|item| item.into_array_of_tables().ok());
    cases.into_iter().flatten().collect()
}

fn add_to(path: &Path, pinned: &[(&Mutant, &CaseResult)], overrides: &Overrides) -> Result<usize, Diagnostic> {
    let failed = |why: String| Diagnostic::new(format!("cannot pin to {}: {why}", path.display()));
    let original = std::fs::read_to_string(path).map_err(|error| failed(io_reason(&error)))?;
    let source = Source::new(path, &original);
    let mut document: DocumentMut =
        source.text().parse().map_err(|error: toml_edit::TomlError| failed(error.message().into()))?;
    let cases = cases_of(&document);
    let named = |name: &str| cases.iter().find(|case| case.get("name").and_then(Item::as_str) == Some(name));
    let mut added: Vec<String> = Vec::new();
    for (mutant, result) in pinned {
        let base = named(&mutant.base.spec.name).ok_or_else(|| failed("it was edited meanwhile".into()))?;
        let name = format!("{}: {}", mutant.base.spec.name, mutant.title);
        added.extend(named(&name).is_none().then(|| case_text(&name, base, mutant, result)));
    }
    if added.is_empty() {
        return Ok(0);
    }
    let text = match document["case"].as_array_mut() {
        Some(list) => {
            for case in &added {
                let table =
                    case.parse::<DocumentMut>().map_err(|error| failed(error.message().into()))?.as_table().clone();
                list.push_formatted(Value::from(table.into_inline_table()).decorated("\n  ", ""));
            }
            document.to_string()
        }
        None => added.iter().fold(format!("{}\n", source.text().trim_end_matches('\n')), |text, case| {
            format!("{text}\n[[case]]\n{case}")
        }),
    };
    Suite::parse(&Source::new(path, &text), overrides)?;
    let text = if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    write_whole(path, |out| write!(out, "{mark}{text}")).map_err(|error| failed(io_reason(&error)))?;
    Ok(added.len())
}

/// The lines of a `[[case]]` that is `base` with the mutant's drift, and expects what came of it.
fn case_text(name: &str, base: &Table, mutant: &Mutant, result: &CaseResult) -> String {
    let skill = &mutant.base.spec.skill;
    let mut case = base.clone();
    for (column, value) in mutant.base.row.iter() {
        let key = if skill.input(column).is_some() { "inputs" } else { "vars" };
        case.entry(key).or_insert_with(|| toml_edit::value(toml_edit::InlineTable::new()))[column] =
            toml_edit::value(value);
    }
    let kept = ["skill", "inputs", "vars", "before", "timeout", "read_only", "truth"]
        .into_iter()
        .filter(|key| *key != "truth" || result.failure.is_none());
    let entry = |key: &str| {
        let mut value = case.get(key)?.clone().into_value().ok()?;
        value.decor_mut().clear();
        value.as_inline_table_mut().into_iter().for_each(|table| table.fmt());
        Some(format!("{key} = {value}\n"))
    };
    let mut text = format!("name = {}\n{}", toml_string(name), kept.filter_map(entry).collect::<String>());
    text.push_str(&format!("tags = [\"drift\"]\ndrift = [{}]\n", mutant.drift.declaration));
    match &result.failure {
        Some(failure) => {
            let step = failure.step_id.as_deref().map(toml_string).or(failure.step.map(|number| number.to_string()));
            text.push_str(&format!(
                "expect = {{ fail = \"{}\"{} }}\n",
                failure.cause,
                step.map(|step| format!(", step = {step}")).unwrap_or_default()
            ));
            let untouched =
                mutant.case.spec.truth_if_failed.iter().zip(&result.checks).filter(|(_, finding)| finding.held);
            let checks: Vec<String> =
                untouched.map(|(check, _)| format!("{{ {}, unchanged = true }}", check.source_entries())).collect();
            text.extend((!checks.is_empty()).then(|| format!("truth = [{}]\n", checks.join(", "))));
        }
        None => text.extend(result.mismatch.map(|mismatch| format!("expect = {{ mismatch = \"{mismatch}\" }}\n"))),
    }
    text
}
