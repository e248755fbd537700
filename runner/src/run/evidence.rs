//! What a case leaves for a person to look at, with its secrets taken out.

use std::io;
use std::path::Path;
use std::time::Duration;

use teachreplay_engine::computer::{self, Element, Handle, Said};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{Cause, Failure, OUTLINE_LIMIT, outline};
use teachreplay_engine::secrets::{MASK, Secrets, mask_credentials};
use teachreplay_engine::source::{io_reason, write_whole};
use teachreplay_engine::{Computer, Page};
use teachreplay_reports::{CaseResult, Evidence, explain};

use super::Context;
use crate::Case;

const OUTLINE_TIMEOUT: Duration = Duration::from_secs(5);
/// The keys of a result that hold words of ours, or names from the suite, and never a value.
const FIXED: [&str; 14] = [
    "id",
    "agent",
    "outcome",
    "kind",
    "verdict",
    "replay",
    "truth",
    "mismatch",
    "cause",
    "status",
    "action",
    "suite",
    "file",
    "screenshot",
];

/// Makes a result fit to be shown.
pub(super) fn mask_secrets(result: &mut CaseResult, case: &Case, secrets: &Secrets) {
    for input in case.spec.skill.inputs.iter().filter(|input| input.secret) {
        result.inputs.insert(input.name.clone(), MASK.into());
    }
    let expected = std::mem::take(&mut result.expected);
    secrets.redact_all(result, &FIXED).expect("a result reads back as it was written");
    result.expected = expected;
}

/// Whether a step from position `at` on reads a secret off the page, where it may be showing already.
pub(super) fn will_read_a_secret(skill: &Skill, at: usize) -> bool {
    skill.steps[at..].iter().any(|step| step.action.stores_a_secret() && step.action.target().is_some())
}

/// What the page says that bears on a failure. Any new text does where something was expected of the page, and
/// otherwise only a complaint.
pub(crate) fn said_at(failure: &Failure, skill: &Skill, page: &mut dyn Page) -> Vec<(Said, Option<Handle>)> {
    if skill.position_of_failure(failure).is_some_and(|at| will_read_a_secret(skill, at)) {
        return Vec::new();
    }
    let was_expecting = matches!(failure.cause, Cause::NoEffect | Cause::SuccessUnmet);
    let mut all = page.inspecting().said().unwrap_or_default();
    all.retain(|(said, _)| failure.cause != Cause::CommandFailed && (was_expecting || said.is_a_complaint()));
    for (said, _) in &mut all {
        said.text = mask_credentials(&said.text);
    }
    all
}

/// The page at the end of a red case.
#[derive(Default)]
pub(super) struct LastPage {
    page: computer::Evidence,
    outline: Vec<Element>,
    said: Vec<Said>,
}

impl LastPage {
    /// A page that cannot be pictured changes no verdict.
    pub fn capture(
        computer: &mut Computer,
        case: &Case,
        failure: Option<&Failure>,
        near_misses: &[Handle],
        secrets: &Secrets,
    ) -> Self {
        if !case.spec.skill.uses_page() {
            return Self::default();
        }
        let outline = outline(computer.page.as_mut(), OUTLINE_TIMEOUT).unwrap_or_default();
        let said =
            failure.map(|failure| said_at(failure, &case.spec.skill, computer.page.as_mut())).unwrap_or_default();
        let (said, shown_by): (Vec<Said>, Vec<Option<Handle>>) = said.into_iter().unzip();
        let marked: Vec<Handle> = near_misses.iter().copied().chain(shown_by.into_iter().flatten()).collect();
        let mut page = computer.page.tracing().and_then(|it| it.evidence(&marked, secrets).ok()).unwrap_or_default();
        // A page puts tokens into these that no suite knows of.
        for line in page.console.iter_mut().chain(&mut page.failed_requests) {
            *line = mask_credentials(line);
        }
        Self { page, outline, said }
    }

    pub fn screenshot(&self) -> Option<&[u8]> {
        self.page.screenshot.as_deref()
    }

    /// Makes a result fit to be shown, and writes the evidence of a red one. The error is a warning.
    pub fn publish(
        self,
        result: &mut CaseResult,
        case: &Case,
        context: &Context,
        secrets: &Secrets,
    ) -> Result<(), String> {
        // A run may hold a million of these.
        result.steps.shrink_to_fit();
        for step in &mut result.steps {
            step.subject.shrink_to_fit();
        }
        result.checks.shrink_to_fit();
        if result.is_red() {
            let is_of_skill = case.agent.is_none();
            let can_be_debugged = is_of_skill && context.folder.is_some() && !result.steps.is_empty();
            result.evidence = Some(Box::new(Evidence {
                console: self.page.console.clone(),
                failed_requests: self.page.failed_requests.clone(),
                known_issues: case.spec.skill.known_issues.clone(),
                rerun: if is_of_skill { context.settings.rerun(case) } else { String::new() },
                debug: context.settings.debug(case).filter(|_| can_be_debugged),
                said: self.said.clone(),
                ..Evidence::default()
            }));
        }
        mask_secrets(result, case, secrets);
        let Some(folder) = context.folder.as_ref().filter(|_| result.is_red() && !result.steps.is_empty()) else {
            return Ok(());
        };
        let written = folder.of_case(&case.id).and_then(|folder| self.write(&folder, result, secrets));
        written.map_err(|error| format!("cannot keep the evidence of {}: {}", case.id, io_reason(&error)))
    }

    fn write(&self, folder: &Path, result: &mut CaseResult, secrets: &Secrets) -> io::Result<()> {
        let save = |name: &str, bytes: &[u8]| write_whole(&folder.join(name), |out| out.write_all(bytes));
        let check = |check: &teachreplay_engine::finding::Finding| {
            let state = if check.held { "held" } else { "broken" };
            format!("{} ({state})\n  expected: {}\n  found:    {}\n", check.source, check.expected, check.found)
        };
        let console = self.page.console.iter().chain(&self.page.failed_requests).map(|line| format!("{line}\n"));
        let texts = [
            ("failure.txt", explain::red_case(result)),
            ("steps.txt", explain::steps(result)),
            ("truth.txt", result.checks.iter().map(check).collect()),
            ("page.txt", secrets.redact(&crate::inspect::listing(&self.outline, OUTLINE_LIMIT, true))),
            ("console.txt", secrets.redact(&console.collect::<String>())),
        ];
        for (name, text) in texts.iter().filter(|(_, text)| !text.is_empty()) {
            save(name, explain::plain(text).as_bytes())?;
        }
        let evidence = result.evidence.get_or_insert_default();
        evidence.folder = Some(folder.display().to_string());
        if let Some(picture) = &self.page.screenshot {
            save("screenshot.png", picture)?;
            evidence.screenshot = Some(folder.join("screenshot.png").display().to_string());
        }
        Ok(())
    }
}
