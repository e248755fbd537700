//! What a red case says about the app, and which kind of patch could answer it.

use serde::{Deserialize, Serialize};
use teachreplay_engine::replay::Cause;
use teachreplay_reports::{Truth, Verdict, explain};

use crate::{Observed, Patch};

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
pub(crate) fn hopeless(seen: &Observed) -> Option<String> {
    let result = &seen.result;
    let why = match &result.failure {
        _ if result.verdict == Verdict::Error => "the computer or the app is in trouble",
        _ if !seen.should_succeed => {
            "a case that should fail does not fail as it should, which is for a person to look at"
        }
        _ if result.truth == Truth::Unchecked => "the case has no ground truth, so nothing could prove a repair",
        None if result.truth == Truth::Vacuous => "its ground truth proves nothing",
        None => "every step worked and the machine disagrees: the app itself is broken",
        Some(failure) => match failure.cause {
            Cause::OptionMissing => "the value is not among the options, and values are never changed",
            Cause::CommandFailed if !failure.message.contains("was ended after") => {
                "a command failed, and commands are never changed"
            }
            Cause::NavigationFailed if !failure.message.contains("still loading") => {
                "a page does not load: the app itself is broken"
            }
            _ => return None,
        },
    };
    Some(why.into())
}

impl Diagnosis {
    /// Of a red case, with the best proposal for it and that one's score.
    pub(crate) fn new(seen: &Observed, best: Option<(f64, &Patch)>) -> Self {
        let failure = seen.result.failure.as_ref();
        let mut evidence =
            vec![failure.map_or_else(|| explain::headline(&seen.result), |failure| failure.message.clone())];
        evidence.extend(
            failure.iter().flat_map(|failure| &failure.candidates).map(|candidate| format!("nearby: {candidate}")),
        );
        let notes =
            seen.result.evidence.iter().flat_map(|evidence| evidence.failed_requests.iter().chain(&evidence.console));
        evidence.extend(notes.take(5).cloned().chain(hopeless(seen)));
        Self {
            case: seen.result.id.clone(),
            step: failure.and_then(|failure| failure.step),
            cause: failure.map(|failure| failure.cause),
            evidence,
            confidence: best.map_or(0.0, |(score, _)| (score.clamp(0.0, 1.0) * 100.0).round() / 100.0),
            fix: match best {
                None => Fix::NoSafeFix,
                Some((_, Patch::EditStep { .. })) => Fix::EditStep,
                Some((_, Patch::InsertStep { .. })) => Fix::InsertStep,
                Some((_, Patch::ReorderStep { .. })) => Fix::ReorderStep,
                Some((_, Patch::AdjustTimeout { .. })) => Fix::AdjustTimeout,
                Some((_, Patch::AddKnownIssue { .. })) => Fix::AddKnownIssue,
            },
        }
    }
}
