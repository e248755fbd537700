//! Generated drift: what each case of it came to, and the matrix of steps and kinds.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::explain::{BOLD, GREEN, RED, YELLOW};
use crate::model::words;
use crate::text::{counted, one_line};
use crate::{CaseResult, Truth};

words! {
    /// What became of a generated case.
    Outcome {
        /// The drift is harmless, and the skill succeeded with its truth held.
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
    /// The number of the step whose target it changes.
    pub step: usize,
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
        let all = || cases.iter().filter_map(|case| case.drift.as_ref());
        let count = |outcome| all().filter(|drift| drift.outcome == outcome).count();
        let [survived, brittle, caught, escaped] =
            [Outcome::Survived, Outcome::Brittle, Outcome::Caught, Outcome::Escaped].map(count);
        Self { generated: all().count(), survived, brittle, caught, escaped }
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { generated, survived, brittle, caught, escaped } = self;
        write!(f, "{generated} generated; {survived} survived; {brittle} brittle; {caught} caught; {escaped} escaped")?;
        match generated.saturating_sub(survived + brittle + caught + escaped) {
            0 => Ok(()),
            unjudged => write!(f, "; {unjudged} with no verdict"),
        }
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
pub const LEGEND: &str =
    "ok: survived; fail: caught by a failing step; truth: caught by ground truth; *: left the machine changed";

fn column(drift: &Generated) -> &str {
    if drift.kind == "rename" && drift.harmless { "relabel" } else { &drift.kind }
}

fn cell(case: &CaseResult, drift: &Generated) -> &'static str {
    match (drift.outcome, case.mismatch.is_some(), case.truth == Truth::Broken) {
        (Outcome::Survived, ..) => "ok",
        (Outcome::Caught, true, _) => "truth",
        (Outcome::Caught, false, true) => "fail*",
        (Outcome::Caught, false, false) => "fail",
        (Outcome::Brittle, ..) => "BRITTLE",
        (Outcome::Escaped, ..) => "ESCAPED",
        (Outcome::Error, ..) => "ERROR",
    }
}

/// One matrix for each base case.
pub fn matrices(cases: &[CaseResult]) -> Vec<Matrix> {
    let generated: Vec<(&CaseResult, &Generated)> =
        cases.iter().filter_map(|case| Some((case, case.drift.as_deref()?))).collect();
    let matrix = |group: &[(&CaseResult, &Generated)]| {
        let kinds = teachreplay_engine::drift::KINDS;
        let mut columns = [&kinds[..1], &["relabel"], &kinds[1..]].concat();
        columns.retain(|kind| group.iter().any(|(_, drift)| column(drift) == *kind));
        let mut rows = vec![std::iter::once("step").chain(columns.iter().copied()).map(str::to_owned).collect()];
        for step in group.chunk_by(|a, b| a.1.step == b.1.step) {
            // A step may be swapped with several others; the worst outcome stands for all.
            let of = |kind: &&str| {
                step.iter()
                    .filter(|(_, drift)| column(drift) == *kind)
                    .map(|(case, drift)| cell(case, drift))
                    .min()
                    .unwrap_or("-")
            };
            let name = one_line(&format!("{} {}", step[0].1.step, step[0].1.step_name));
            rows.push(std::iter::once(name).chain(columns.iter().map(of).map(str::to_owned)).collect());
        }
        Matrix { base: group[0].1.base.clone(), rows }
    };
    generated.chunk_by(|a, b| a.1.base == b.1.base).map(matrix).collect()
}

/// Rows as columns of even width, the first row in bold.
pub(crate) fn aligned(rows: &[Vec<String>], style: impl Fn(&str) -> anstyle::Style) -> String {
    let width = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|cell| cell.width()).max().unwrap_or(0);
    let line = |(number, row): (usize, &Vec<String>)| {
        let cell = |(at, cell): (usize, &String)| {
            let style = if number == 0 { BOLD } else { style(cell) };
            format!("{style}{cell}{style:#}{}", " ".repeat(width(at) - cell.width() + 2))
        };
        format!("  {}\n", row.iter().enumerate().map(cell).collect::<String>().trim_end())
    };
    rows.iter().enumerate().map(line).collect()
}

/// The matrices, what failures left changed, and the counts, for a terminal.
pub fn terminal(cases: &[CaseResult]) -> String {
    let style = |cell: &str| match cell {
        "ok" | "fail" | "truth" => GREEN,
        "fail*" => YELLOW,
        "BRITTLE" | "ESCAPED" | "ERROR" => RED,
        _ => anstyle::Style::new(),
    };
    let mut text: String = matrices(cases)
        .iter()
        .map(|matrix| format!("\n{}\n{}", one_line(&matrix.base), aligned(&matrix.rows, style)))
        .collect();
    text.push_str(&format!("  {LEGEND}\n"));
    let mut dirty: Vec<&CaseResult> =
        cases.iter().filter(|case| case.drift.as_ref().is_some_and(|drift| cell(case, drift) == "fail*")).collect();
    if !dirty.is_empty() {
        text.push_str(&format!(
            "\n{} failed and left the machine changed; the first of each step:\n",
            counted(dirty.len(), "case")
        ));
    }
    // What one step's cases left is mostly the same.
    dirty.dedup_by_key(|case| case.drift.as_ref().map(|drift| (drift.base.clone(), drift.step)));
    for (case, check) in
        dirty.iter().flat_map(|case| case.checks.iter().filter(|check| !check.held).map(move |check| (case, check)))
    {
        text.push_str(&format!("  {}\n", one_line(&format!("{}: {} is now {}", case.id, check.source, check.found))));
    }
    text + &format!("\ndrift: {}\n", Counts::of(cases))
}
