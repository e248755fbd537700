//! What a red case says about the app, and which kind of patch could answer it.

use std::fmt;

use serde::{Deserialize, Serialize};
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::replay::Cause;
use teachreplay_reports::{Truth, Verdict, explain};

use crate::facts::case::CaseRun;
use crate::guesses::Proposal;
use crate::patches::Patch;

/// The most failed requests and console lines in a diagnosis.
const MAX_BROWSER_NOTES: usize = 5;

/// The most characters that are told of each part of a check.
const MAX_FINDING: usize = 120;

/// A kind of patch, or none. A patch that removes a step, or changes a condition or a `sends`, counts as `EditStep`.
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

/// Why no patch can mend a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unfixable {
    Trouble,
    ShouldFail,
    NoEvidence,
    Vacuous,
    /// Its steps are as they were taught, and have sent what they typed.
    AppBroken,
    /// With what each `changes` check has found, and the line that it needs.
    OutgrownTruth(String),
    /// It has no truth, and several controls send its values. With the words for that.
    RivalWrites(String),
    CommandFailed,
    PageDoesNotLoad,
}

impl fmt::Display for Unfixable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Trouble => "the computer or the app is in trouble",
            Self::ShouldFail => "a case that should fail does not fail as it should, which is for a person to look at",
            Self::NoEvidence => {
                "the case has no ground truth and no `sends` that is judged, so nothing could prove a repair"
            }
            Self::Vacuous => "its ground truth proves nothing",
            Self::AppBroken => "every step worked and the machine disagrees: the app itself is broken",
            Self::OutgrownTruth(advice) | Self::RivalWrites(advice) => advice,
            Self::CommandFailed => "a command failed, and commands are never changed",
            Self::PageDoesNotLoad => "a page does not load, and this computer cannot look for another",
        })
    }
}

/// Why no patch can mend this case, if none can.
pub(crate) fn why_unfixable(case: &CaseRun) -> Option<Unfixable> {
    let result = &case.result;
    if result.verdict == Verdict::Error {
        return Some(Unfixable::Trouble);
    }
    if !case.should_succeed {
        return Some(Unfixable::ShouldFail);
    }
    if !case.has_truth && case.last_sender().is_none() && case.login.is_none() {
        return Some(Unfixable::NoEvidence);
    }
    if let Some(routes) = case.seen.rival_routes().filter(|_| case.seen.goes_by_values_alone) {
        let routes = Vec::from_iter(routes).join(" and by ");
        let advice = format!(
            "the page can send the values by {routes}, and nothing tells which does the task; add a truth check"
        );
        return Some(Unfixable::RivalWrites(advice));
    }
    match result.failure.as_ref().map(|failure| failure.cause) {
        None if result.truth == Truth::Vacuous => Some(Unfixable::Vacuous),
        None if !case.outgrown_checks().is_empty() => Some(Unfixable::OutgrownTruth(advice_for_truth(case))),
        None if case.is_patched || may_have_missed(case) => None,
        None => Some(Unfixable::AppBroken),
        // More time may be all that it needs.
        Some(_) if case.was_cut_short() => None,
        Some(Cause::CommandFailed) => Some(Unfixable::CommandFailed),
        Some(Cause::NavigationFailed) if !case.seen.knows_requests => Some(Unfixable::PageDoesNotLoad),
        Some(_) => None,
    }
}

/// Whether steps that have all worked may still have missed the task: no write has carried what one typed, or one picks
/// its element by a number.
fn may_have_missed(case: &CaseRun) -> bool {
    let counts = case.skill.steps.iter().any(|step| step.action.target().is_some_and(|target| target.nth.is_some()));
    counts || (case.seen.knows_requests && case.seen.typed.iter().any(|typed| !case.seen.is_carried(typed)))
}

/// For `changes` checks that the app has outgrown. Whether what it has added is harmless is for a person to say.
fn advice_for_truth(case: &CaseRun) -> String {
    let mut advice = format!(
        "every step worked{}, and truth would hold but for tables or columns that it does not name. evolve never edits truth",
        if case.is_patched { " with a guess" } else { "" }
    );
    for check in case.outgrown_checks() {
        let place = check.place.as_ref().map_or(check.source.clone(), |place| place.to_string());
        let line = Entries::of("ignore", Value::list(check.ignore_to_hold.iter().map(|name| Value::text(name))));
        advice.extend(check.found.lines().map(|line| format!("\n  {line}")));
        advice += &format!("\n  if that is as it should be, give the check at {place} this line: {}", line.to_line());
    }
    advice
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
    // The advice for truth is long, and is told where the search stops.
    if let Some(why) = why_unfixable(case).filter(|why| !matches!(why, Unfixable::OutgrownTruth(_))) {
        evidence.push(why.to_string());
    }
    evidence
}

fn kind_of(patch: &Patch) -> Fix {
    match patch {
        Patch::EditStep(_) | Patch::RemoveStep { .. } | Patch::Reword { .. } | Patch::EditSends { .. } => Fix::EditStep,
        Patch::InsertStep(_) => Fix::InsertStep,
        Patch::ReorderStep { .. } => Fix::ReorderStep,
        Patch::AdjustTimeout { .. } => Fix::AdjustTimeout,
        Patch::AddKnownIssue { .. } => Fix::AddKnownIssue,
    }
}
