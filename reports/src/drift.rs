//! Generated drift: what each case of it came to, and the matrix of steps and kinds.

use serde::{Deserialize, Serialize};
use teachreplay_engine::drift::{FAULT_KINDS, KINDS};

use crate::benchmark::Rate;
use crate::explain::{GREEN, RED, YELLOW};
use crate::model::words;
use crate::text::{aligned, counted, one_line};
use crate::{CaseResult, Truth, Verdict};

words! {
    /// What became of a generated case.
    Outcome {
        /// The drift is harmless, and the skill succeeded with its truth held. Or it is a write fault that has left the data
        /// as a plain run does.
        Survived = "survived",
        /// The drift is harmless, and the skill did not.
        Brittle = "brittle",
        /// The drift is harmful, and a step failed or ground truth broke.
        Caught = "caught",
        /// The drift is harmful, and the case was green.
        Escaped = "escaped",
        /// The case got no verdict.
        #[default]
        Error = "error",
    }
}

/// The drift of a generated case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Generated {
    /// Its key in a suite.
    pub kind: String,
    /// The number of the step whose target or writes it changes.
    pub step: usize,
    /// If that step is a group, the number of the one in it, as in `2.1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inner_step: Option<String>,
    /// For `garble`, the input that it alters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// What became of it.
    pub outcome: Outcome,
    /// Whether a skill should survive it.
    pub harmless: bool,
    /// The id of the case that it was made from.
    pub base: String,
    /// That step's id, or else its action.
    pub step_name: String,
    /// As a suite would declare it.
    pub declaration: String,
    /// For one that escaped, the truth checks that would catch it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposed: Vec<String>,
}

impl Generated {
    /// The number of its very step, as in `3` or `2.1`.
    pub fn number(&self) -> String {
        self.inner_step.clone().unwrap_or_else(|| self.step.to_string())
    }

    /// Whether it is a fault in the writes of its step, and no change to the page.
    pub fn is_write_fault(&self) -> bool {
        FAULT_KINDS.contains(&self.kind.as_str())
    }
}

/// Of the write faults among `cases` that have put the checks to a test, those that were caught.
pub fn faults_caught(cases: &[CaseResult]) -> Rate {
    let faults = GeneratedCase::among(cases).into_iter().filter(|case| case.drift.is_write_fault());
    let cells = faults.map(|fault| fault.cell()).filter(|cell| matches!(cell, Cell::CaughtByTruth | Cell::Escaped));
    Rate::of(cells.map(|cell| cell == Cell::CaughtByTruth))
}

/// How many generated cases came to what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[allow(missing_docs)]
pub struct Counts {
    pub generated: usize,
    pub survived: usize,
    pub brittle: usize,
    pub caught: usize,
    pub escaped: usize,
}

impl Counts {
    /// Counts the generated ones among `cases`.
    pub fn of(cases: &[CaseResult]) -> Self {
        let mut counts = Self::default();
        for drift in cases.iter().filter_map(|case| case.drift.as_ref()) {
            counts.generated += 1;
            match drift.outcome {
                Outcome::Survived => counts.survived += 1,
                Outcome::Brittle => counts.brittle += 1,
                Outcome::Caught => counts.caught += 1,
                Outcome::Escaped => counts.escaped += 1,
                Outcome::Error => {}
            }
        }
        counts
    }

    /// Those of two runs together.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            generated: self.generated.saturating_add(other.generated),
            survived: self.survived.saturating_add(other.survived),
            brittle: self.brittle.saturating_add(other.brittle),
            caught: self.caught.saturating_add(other.caught),
            escaped: self.escaped.saturating_add(other.escaped),
        }
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { generated, survived, brittle, caught, escaped } = self;
        write!(f, "{generated} generated; {survived} survived; {brittle} brittle; {caught} caught; {escaped} escaped")?;
        let unjudged = generated.saturating_sub(survived + brittle + caught + escaped);
        if unjudged > 0 {
            write!(f, "; {unjudged} with no verdict")?;
        }
        Ok(())
    }
}

/// The generated cases of one base case, by step and kind.
#[derive(Debug, Serialize)]
pub struct Matrix {
    /// The id of the base case.
    pub base: String,
    /// The first row names the kinds, and the first cell of each other its step.
    pub rows: Vec<Vec<String>>,
}

/// What the words of a matrix mean.
const LEGEND: &str =
    "ok: survived; fail: caught by a failing step; truth: caught by ground truth; *: left the machine changed";
/// The same for the words that only write faults get.
const LEGEND_OF_FAULTS: &str = "same: left the data as a plain run does; page only: a step failed, but truth held";

pub(crate) fn legend(cases: &[CaseResult]) -> String {
    let has_faults = GeneratedCase::among(cases).iter().any(|case| case.drift.is_write_fault());
    if has_faults { format!("{LEGEND}\n  {LEGEND_OF_FAULTS}") } else { LEGEND.into() }
}

/// The column for a `rename` that is harmless.
const RELABEL: &str = "relabel";

/// What a cell of a matrix says of a case. Where it stands for several, it shows the one that is first here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Brittle,
    Error,
    Escaped,
    NotRun,
    CaughtByStep,
    /// A step failed, but the machine had changed by then.
    CaughtTooLate,
    Survived,
    CaughtByTruth,
    /// A write fault has left the data as a plain run does.
    Same,
}

impl Cell {
    fn word(self) -> &'static str {
        match self {
            Self::Brittle => "BRITTLE",
            Self::Error => "ERROR",
            Self::Escaped => "ESCAPED",
            Self::NotRun => "not run",
            Self::CaughtByStep => "fail",
            Self::CaughtTooLate => "fail*",
            Self::Survived => "ok",
            Self::CaughtByTruth => "truth",
            Self::Same => "same",
        }
    }
}

/// The style of a [`Cell::word`] on a terminal.
fn style_of(word: &str) -> anstyle::Style {
    match word.split(' ').next().unwrap_or_default() {
        "ok" | "fail" | "truth" => GREEN,
        "fail*" => YELLOW,
        "BRITTLE" | "ESCAPED" | "ERROR" => RED,
        _ => anstyle::Style::new(),
    }
}

struct GeneratedCase<'a> {
    result: &'a CaseResult,
    drift: &'a Generated,
}

impl<'a> GeneratedCase<'a> {
    fn among(cases: &'a [CaseResult]) -> Vec<Self> {
        cases.iter().filter_map(|result| Some(Self { result, drift: result.drift.as_deref()? })).collect()
    }

    fn column(&self) -> &str {
        if self.drift.kind == "rename" && self.drift.harmless { RELABEL } else { &self.drift.kind }
    }

    /// For a write fault that has escaped: its input, and whether the page noticed it.
    fn how_it_escaped(&self) -> Option<String> {
        let page_only = self.result.failure.is_some().then_some("page only");
        let remarks: Vec<&str> = self.drift.input.as_deref().into_iter().chain(page_only).collect();
        let has_escaped = self.drift.is_write_fault() && self.drift.outcome == Outcome::Escaped;
        (has_escaped && !remarks.is_empty()).then(|| remarks.join(": "))
    }

    fn cell(&self) -> Cell {
        match self.drift.outcome {
            Outcome::Survived if self.drift.is_write_fault() => Cell::Same,
            Outcome::Survived => Cell::Survived,
            Outcome::Caught if self.result.mismatch.is_some() => Cell::CaughtByTruth,
            Outcome::Caught if self.result.truth == Truth::Broken => Cell::CaughtTooLate,
            Outcome::Caught => Cell::CaughtByStep,
            Outcome::Brittle => Cell::Brittle,
            Outcome::Escaped => Cell::Escaped,
            Outcome::Error if self.result.verdict == Verdict::Skipped => Cell::NotRun,
            Outcome::Error => Cell::Error,
        }
    }
}

/// One matrix for each base case.
pub fn matrices(cases: &[CaseResult]) -> Vec<Matrix> {
    GeneratedCase::among(cases).chunk_by(|a, b| a.drift.base == b.drift.base).map(matrix).collect()
}

/// `cases` are all made from one base case.
fn matrix(cases: &[GeneratedCase<'_>]) -> Matrix {
    let mut columns = KINDS.to_vec();
    // Beside `decorate`, which it is like.
    columns.insert(1, RELABEL);
    columns.retain(|column| cases.iter().any(|case| case.column() == *column));

    let mut header = vec!["step".to_owned()];
    header.extend(columns.iter().map(ToString::to_string));
    let mut rows = vec![header];
    for of_step in cases.chunk_by(|a, b| a.drift.number() == b.drift.number()) {
        let drift = of_step[0].drift;
        let mut row = vec![one_line(&format!("{} {}", drift.number(), drift.step_name))];
        for column in &columns {
            // A step may be swapped with several others; the worst outcome stands for all.
            let own = || of_step.iter().filter(|case| case.column() == *column);
            let worst = own().map(GeneratedCase::cell).min();
            let mut remarks: Vec<String> = own().filter_map(GeneratedCase::how_it_escaped).collect();
            if worst == Some(Cell::CaughtByTruth) {
                let same = own().filter(|case| case.cell() == Cell::Same).filter_map(|case| case.drift.input.as_ref());
                remarks.extend(same.map(|input| format!("{input}: same")));
            }
            let word = worst.map_or("-", Cell::word);
            row.push(if remarks.is_empty() { word.into() } else { format!("{word} ({})", remarks.join(", ")) });
        }
        rows.push(row);
    }
    Matrix { base: cases[0].drift.base.clone(), rows }
}

/// The matrices, what failures left changed, and the counts, for a terminal.
pub fn terminal(cases: &[CaseResult]) -> String {
    let mut text = String::new();
    for matrix in matrices(cases) {
        text.push_str(&format!("\n{}\n{}", one_line(&matrix.base), aligned(&matrix.rows, style_of)));
    }
    format!("{text}  {}\n{}\ndrift: {}\n", legend(cases), left_changed(cases), Counts::of(cases))
}

/// What the cases that failed too late have left on the machine.
fn left_changed(cases: &[CaseResult]) -> String {
    let mut cases = GeneratedCase::among(cases);
    cases.retain(|case| case.cell() == Cell::CaughtTooLate);
    if cases.is_empty() {
        return String::new();
    }
    let count = counted(cases.len(), "case");
    let mut text = format!("\n{count} failed and left the machine changed; the first of each step:\n");
    // What one step's cases left is mostly the same.
    cases.dedup_by(|a, b| a.drift.base == b.drift.base && a.drift.number() == b.drift.number());
    for GeneratedCase { result, .. } in cases {
        for check in result.checks.iter().filter(|check| !check.held) {
            let line = format!("{}: {} is now {}", result.id, check.source, check.found);
            text.push_str(&format!("  {}\n", one_line(&line)));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_an_interrupt_kept_from_running_is_no_error() {
        let case = |kind: &str, verdict| {
            let drift = Generated { kind: kind.into(), step: 2, step_name: "save".into(), ..Generated::default() };
            CaseResult { verdict, drift: Some(Box::new(drift)), ..CaseResult::default() }
        };
        let cases = [case("remove", Verdict::Error), case("cover", Verdict::Skipped)];
        assert_eq!(matrices(&cases)[0].rows[1], ["2 save", "ERROR", "not run"]);
    }
}
