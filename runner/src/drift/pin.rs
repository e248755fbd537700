//! Writes generated cases into their suite, as the plain cases that a person would have written.

use std::path::{Path, PathBuf};

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::{Entries, SuiteDocument, Value, rewrite};
use teachreplay_engine::finding::{Finding, Remark};
use teachreplay_engine::replay::Failure;
use teachreplay_engine::source::{Source, io_reason};
use teachreplay_ground_truth::Check;
use teachreplay_reports::{CaseResult, Verdict};

use super::Mutant;
use crate::{Case, Overrides, Suite};

/// The keys that a pinned case takes from the case that it was made from.
const COPIED_KEYS: [&str; 9] =
    ["skill", "session", "inputs", "vars", "before", "setup", "teardown", "timeout", "read_only"];

/// The same for one that stays with its table.
const TABLE_KEYS: [&str; 6] = ["table", "sheet", "delimiter", "summary_rows", "skip_columns", "row"];

/// What one suite file has gained.
pub(crate) struct Pinned {
    pub suite: PathBuf,
    pub new_cases: usize,
}

/// A generated case, and what came of it.
struct Judged<'a> {
    mutant: &'a Mutant,
    result: &'a CaseResult,
}

impl Judged<'_> {
    fn suite(&self) -> &Path {
        &self.mutant.case.suite.path
    }
}

/// Adds each mutant that was judged right, unless its suite has it already.
pub(crate) fn pin(
    mutants: &[Mutant],
    results: &[CaseResult],
    overrides: &Overrides,
) -> Result<Vec<Pinned>, Diagnostic> {
    let generated = results.iter().filter(|result| result.drift.is_some());
    let mut right = Vec::new();
    for (mutant, result) in mutants.iter().zip(generated) {
        // A pinned case has no recorded answers, so only a fault that truth has caught is sure to end alike. In a suite,
        // the source of a `changes` check has to be there.
        let lacks_a_source = |finding: &Finding| finding.remark == Some(Remark::NoFile);
        let has_sources =
            !mutant.case.spec.truth.iter().any(Check::is_of_changes) || !result.checks.iter().any(lacks_a_source);
        let is_steady = !mutant.drift.is_write_fault() || (result.mismatch.is_some() && has_sources);
        if result.verdict == Verdict::Passed && is_steady {
            right.push(Judged { mutant, result });
        }
    }
    let mut pinned = Vec::new();
    for of_one_suite in right.chunk_by(|a, b| a.suite() == b.suite()) {
        let suite = of_one_suite[0].suite();
        pinned.push(Pinned { suite: suite.into(), new_cases: add_to(suite, of_one_suite, overrides)? });
    }
    Ok(pinned)
}

/// Gives the number of cases that the suite at `path` did not have yet.
fn add_to(path: &Path, cases: &[Judged<'_>], overrides: &Overrides) -> Result<usize, Diagnostic> {
    let cannot_pin = |why: &str| Diagnostic::new(format!("cannot pin to {}: {why}", path.display()));
    let old_text = std::fs::read_to_string(path).map_err(|error| cannot_pin(&io_reason(&error)))?;
    let mut suite = SuiteDocument::parse(&Source::new(path, &old_text))?;
    let existing = suite.cases();
    let mut added = 0;
    for judged in cases {
        let base_name = &judged.mutant.base.spec.name;
        let base = existing.get(base_name).ok_or_else(|| cannot_pin("it was edited meanwhile"))?;
        let name = format!("{base_name}: {}", judged.mutant.title);
        if !existing.contains_key(&name) {
            suite.add_case(pinned_case(&name, base, judged)?);
            added += 1;
        }
    }
    if added > 0 {
        let new_text = suite.to_string();
        Suite::parse(&Source::new(path, &new_text), overrides)?;
        rewrite(path, &new_text).map_err(|error| cannot_pin(&io_reason(&error)))?;
    }
    Ok(added)
}

/// The case that is `base` with the mutant's drift, and expects what came of it.
fn pinned_case(name: &str, base: &Entries, Judged { mutant, result }: &Judged<'_>) -> Result<Entries, Diagnostic> {
    // A secret of a table stays there.
    let has_secret = mutant.base.row.iter().any(|(column, cell)| result.inputs.get(column) != Some(cell));
    let keeps_table = has_secret && base.has("table");
    let base = if keeps_table { base.clone() } else { with_its_row(base, &mutant.base) };
    let mut case = Entries::of("name", Value::text(name));
    for key in COPIED_KEYS {
        case.set_if_given(key, base.get(key));
    }
    if keeps_table {
        let label = mutant.base.id.rsplit_once(&format!("::{}::", mutant.base.spec.name));
        for key in TABLE_KEYS {
            case.set_if_given(key, base.get(key));
        }
        case.set_if_given("row", label.map(|(_, label)| Value::text(label)));
    }
    let failure = result.failure.as_ref().filter(|_| !mutant.drift.is_write_fault());
    if failure.is_none() {
        case.set_if_given("truth", base.get("truth"));
    }
    case.set("tags", Value::list([Value::text("drift")]));
    case.set("drift", Value::list([mutant.declaration.clone()]));
    if let Some(failure) = failure {
        case.set("expect", expectation_of(failure));
        let checks = unchanged_checks(mutant, result);
        if !checks.is_empty() {
            case.set("truth", Value::list(checks));
        }
    } else if let Some(mismatch) = result.mismatch {
        case.set("expect", Entries::of("mismatch", Value::text(&mismatch.to_string())));
    }
    Ok(case)
}

/// A case as it is `written`, with the row of its table or matrix that `case` ran with as `inputs` and `vars`.
fn with_its_row(written: &Entries, case: &Case) -> Entries {
    let mut entries = written.clone();
    for (column, cell) in &case.row {
        let key = if case.spec.skill.input(column).is_some() { "inputs" } else { "vars" };
        let values = entries.get(key).and_then(Value::into_entries).unwrap_or_default();
        // A number binds as a number in a query. Braces are text in a cell, but not in `inputs` or `vars`.
        let number = if case.row_numbers.contains(column) { Value::number(cell) } else { None };
        let value = number.unwrap_or_else(|| Value::literal(cell));
        entries.set(key, values.with(column, value));
    }
    entries
}

fn expectation_of(failure: &Failure) -> Entries {
    let mut expect = Entries::of("fail", Value::text(&failure.cause.to_string()));
    match failure.step_id.as_ref().or(failure.inner_step.as_ref()) {
        Some(id) => expect.set("step", Value::text(id)),
        None => expect.set_if_given("step", failure.step),
    }
    expect
}

/// A check for each source of truth that the failed replay has left as it was.
fn unchanged_checks(mutant: &Mutant, result: &CaseResult) -> Vec<Entries> {
    let mut checks = Vec::new();
    for (check, finding) in mutant.case.spec.truth_if_failed.iter().zip(&result.checks) {
        // In a suite, `unchanged` does not hold of a source that fails.
        if finding.held && finding.remark != Some(Remark::FailsAsBefore) {
            checks.push(check.unchanged_keys());
        }
    }
    checks
}
