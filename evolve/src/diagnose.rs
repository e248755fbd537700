//! What a red case says about the app, and which kind of patch could answer it.

use serde::{Deserialize, Serialize};
use teachreplay_engine::replay::Cause;
use teachreplay_reports::{Truth, Verdict, explain};

use crate::facts::case::CaseRun;
use crate::guesses::Proposal;
use crate::patches::Patch;

/// The most failed requests and console lines in a diagnosis.
const MAX_BROWSER_NOTES: usize = 5;

/// The most characters that are told of each part of a check.
const MAX_FINDING: usize = 120;

/// A kind of patch, or none. A patch that removes a step or rewords a condition counts as `EditStep`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Fix {
    EditStep,
    InsertStep,
    ReorderStep,
    AdjustTimeout,
    AddKnownIssue,
    /// The skill is not what is broken, or nothing could prove a repair.
    NoSafeFix,
}

/// Why a case is red.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Its id.
    pub case: String,
    /// The number of the step that failed.
    pub step: Option<usize>,
    /// Why that failed.
    pub cause: Option<Cause>,
    /// What was seen.
    pub evidence: Vec<String>,
    /// From 0 to 1: how well the best proposal fits the page. It orders guesses, and proves nothing.
    pub confidence: f64,
    /// The kind of the best proposal.
    pub fix: Fix,
}

/// Why no patch can mend this case, if none can.
pub(crate) fn why_unfixable(case: &CaseRun) -> Option<&'static str> {
    let result = &case.result;
    if result.verdict == Verdict::Error {
        return Some("the computer or the app is in trouble");
    }
    if !case.should_succeed {
        return Some("a case that should fail does not fail as it should, which is for a person to look at");
    }
    if !case.has_truth {
        return Some("the case has no ground truth, so nothing could prove a repair");
    }
    match result.failure.as_ref().map(|failure| failure.cause) {
        None if result.truth == Truth::Vacuous => Some("its ground truth proves nothing"),
        None => Some("every step worked and the machine disagrees: the app itself is broken"),
        // More time may be all that it needs.
        Some(_) if case.was_cut_short() => None,
        Some(Cause::CommandFailed) => Some("a command failed, and commands are never changed"),
        Some(Cause::NavigationFailed) if !case.seen.knows_requests => {
            Some("a page does not load: the app itself is broken")
        }
        Some(_) => None,
    }
}

/// The first check of a case that does not hold, as a remark in brackets.
pub(crate) fn broken_check(case: &CaseRun) -> String {
    let in_brief = |text: &str| {
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_FINDING).collect::<String>()
    };
    match case.result.checks.iter().find(|check| !check.held) {
        Some(check) => format!(
            " ({}: expected {}, found {})",
            in_brief(&check.source),
            in_brief(&check.expected),
            in_brief(&check.found)
        ),
        None => String::new(),
    }
}

impl Diagnosis {
    /// Of a red case, with the best proposal for it.
    pub(crate) fn new(case: &CaseRun, best: Option<&Proposal>) -> Self {
        let failure = case.result.failure.as_ref();
        let mut diagnosis = Self {
            case: case.result.id.clone(),
            step: failure.and_then(|failure| failure.step),
            cause: failure.map(|failure| failure.cause),
            evidence: evidence_of(case),
            confidence: 0.0,
            fix: Fix::NoSafeFix,
        };
        if let Some(best) = best
            && let Some((patch, _)) = best.patches.first()
        {
            let percent = (best.score.clamp(0.0, 1.0) * 100.0).round();
            diagnosis.confidence = percent / 100.0;
            diagnosis.fix = kind_of(patch);
        }
        diagnosis
    }
}

fn evidence_of(case: &CaseRun) -> Vec<String> {
    let mut evidence = Vec::new();
    match &case.result.failure {
        Some(failure) => {
            evidence.push(failure.message.clone());
            evidence.extend(failure.candidates.iter().map(|candidate| format!("nearby: {candidate}")));
        }
        None => evidence.push(explain::headline(&case.result)),
    }
    if let Some(browser) = &case.result.evidence {
        let notes = browser.failed_requests.iter().chain(&browser.console);
        evidence.extend(notes.take(MAX_BROWSER_NOTES).cloned());
    }
    if let Some(why) = why_unfixable(case) {
        evidence.push(why.into());
    }
    evidence
}

fn kind_of(patch: &Patch) -> Fix {
    match patch {
        Patch::EditStep(_) | Patch::RemoveStep { .. } | Patch::Reword { .. } => Fix::EditStep,
        Patch::InsertStep(_) => Fix::InsertStep,
        Patch::ReorderStep { .. } => Fix::ReorderStep,
        Patch::AdjustTimeout { .. } => Fix::AdjustTimeout,
        Patch::AddKnownIssue { .. } => Fix::AddKnownIssue,
    }
}
