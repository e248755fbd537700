//! A one-page app with one case, which stands in for a suite and its computer.

use std::path::PathBuf;
use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::computer::{Element, Handle, Kind};
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::replay::{Cause, Failure, Reason, StepRecord};
use teachreplay_evolve::{CaseRun, CaseRunner, SkillCases, TrialPlan, Watched};
use teachreplay_reports::{CaseResult, Replay, Truth, Verdict};

const CASE: &str = "form::plain";

#[derive(Default)]
pub struct App {
    pub page: Vec<Element>,
    /// Its ground truth holds if the elements with these names were worked.
    needed: Vec<&'static str>,
    /// Makes the first step fail in this way unless it has a timeout of its own.
    pub slow_start: Option<(Cause, Option<Reason>)>,
    /// The name of each element that any run has worked.
    pub worked: Vec<String>,
    pub is_cancelled: bool,
}

impl App {
    /// `controls` are the role and the name of each element.
    pub fn new(controls: &[(&str, &str)], needed: &[&'static str]) -> Self {
        let mut page = Vec::new();
        for (number, (role, name)) in (1..).zip(controls) {
            let kind = if *role == "textbox" { Kind::Field } else { Kind::Other };
            let (role, name) = (role.to_string(), name.to_string());
            page.push(Element { handle: Handle(number), role, name, kind, ..Element::default() });
        }
        Self { page, needed: needed.into(), ..Self::default() }
    }

    fn name_of_target(&self, step: &Step) -> Option<String> {
        let pages = [self.page.clone()];
        let found = Wanted::of(step.action.target()?, &Values::new()).matches(&pages).elements;
        found.first().map(|element| element.name.clone())
    }

    pub fn replay(&mut self, skill: &Arc<Skill>) -> CaseRun {
        let mut run = CaseRun::new(skill.clone(), CaseResult::default());
        let mut result = CaseResult { id: CASE.into(), ..CaseResult::default() };
        let mut worked = Vec::new();
        for (number, step) in (1..).zip(&skill.steps) {
            result.steps.push(StepRecord { duration_ms: 1000, ..StepRecord::default() });
            let mut cause = None;
            if let Some((slow_cause, reason)) = self.slow_start.filter(|_| number == 1 && step.timeout.is_none()) {
                cause = Some(slow_cause);
                run.reason = reason;
            } else if let Some(name) = self.name_of_target(step) {
                worked.push(name);
            } else if step.action.target().is_some() {
                cause = Some(Cause::TargetMissing);
            }
            if let Some(cause) = cause {
                // The words of a message must decide nothing.
                let message = "still loading, was ended after, waited out".into();
                let step = Some(number);
                result.failure = Some(Failure {
                    cause,
                    step,
                    inner_step: None,
                    round: None,
                    step_id: None,
                    message,
                    candidates: vec![],
                    place: None,
                });
                break;
            }
        }
        let holds = self.needed.iter().all(|name| worked.iter().any(|worked| worked == name));
        result.replay = if result.failure.is_none() { Replay::Succeeded } else { Replay::Failed };
        result.truth = if holds { Truth::Held } else { Truth::Broken };
        result.verdict = if holds && result.failure.is_none() { Verdict::Passed } else { Verdict::Failed };
        self.worked.extend(worked);
        run.seen = Watched::from_outlines(&vec![self.page.clone(); result.steps.len()]);
        run.result = result;
        run
    }
}

/// An app, with the skill in one file.
pub struct Runner<'a> {
    pub app: &'a mut App,
    pub skill: PathBuf,
}

impl CaseRunner for Runner<'_> {
    fn skills(&self) -> Vec<SkillCases> {
        let mut skill = SkillCases::default();
        skill.files = vec![self.skill.canonicalize().unwrap()];
        skill.cases = vec![CASE.into()];
        vec![skill]
    }

    fn run(&mut self, plan: &TrialPlan) -> Result<Vec<CaseRun>, String> {
        let mut skill = Skill::parse(&plan.drafts.read(&self.skill).unwrap()).unwrap();
        for &at in plan.leave_out.iter().rev() {
            skill.steps.remove(at);
        }
        Ok(vec![self.app.replay(&Arc::new(skill))])
    }

    fn is_cancelled(&self) -> bool {
        self.app.is_cancelled
    }
}
