//! What a red case says about the app, and which kind of patch could answer it.

use serde::{Deserialize, Serialize};
use teachreplay_engine::replay::Cause;
use teachreplay_reports::{Truth, Verdict, explain};

use crate::patch::{Patch, Proposal};
use crate::trial::CaseRun;

/// The most failed requests and console lines in a diagnosis.
const MAX_BROWSER_NOTES: usize = 5;

/// A kind of patch, or none.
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
    if result.truth == Truth::Unchecked {
        return Some("the case has no ground truth, so nothing could prove a repair");
    }
    match result.failure.as_ref().map(|failure| failure.cause) {
        None if result.truth == Truth::Vacuous => Some("its ground truth proves nothing"),
        None => Some("every step worked and the machine disagrees: the app itself is broken"),
        Some(Cause::OptionMissing) => Some("the value is not among the options, and values are never changed"),
        // More time may be all that it needs.
        Some(_) if case.was_cut_short() => None,
        Some(Cause::CommandFailed) => Some("a command failed, and commands are never changed"),
        Some(Cause::NavigationFailed) => Some("a page does not load: the app itself is broken"),
        Some(_) => None,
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
            && let Some(patch) = best.patches.first()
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
        Patch::EditStep { .. } => Fix::EditStep,
        Patch::InsertStep { .. } => Fix::InsertStep,
        Patch::ReorderStep { .. } => Fix::ReorderStep,
        Patch::AdjustTimeout { .. } => Fix::AdjustTimeout,
        Patch::AddKnownIssue { .. } => Fix::AddKnownIssue,
    }
}
