//! What is to run, and how. The command line, the harness, the MCP server, `drift` and `evolve` all begin here.

use std::sync::Arc;

use teachreplay_engine::Diagnostic;
use teachreplay_real_computer::BrowserName;

use super::agents::with_agents;
use super::browsers::in_browsers;
use super::repeat::repeated;
use super::selection::{Selected, Selection};
use super::{Context, Fleet, Run, Settings, Share};
use crate::Case;
use crate::agent::Agent;

pub(crate) struct RunPlan {
    /// Which cases run: the filters and the shard.
    pub selection: Selection,
    /// How often each of them runs.
    pub repeat: usize,
    /// Who does each of them, after its skill has.
    pub agents: Vec<Arc<dyn Agent>>,
    /// Where they run, how many at once, and what makes one red.
    pub settings: Settings,
}

impl RunPlan {
    /// A plan to run every case once.
    pub fn new(settings: Settings) -> Self {
        Self { selection: Selection::default(), repeat: 1, agents: Vec::new(), settings }
    }

    /// The cases that it would run, each once.
    pub fn select(&self, cases: Vec<Case>) -> Vec<Case> {
        self.selection.apply(in_browsers(cases, &self.settings.browsers)).cases
    }

    /// Selects among `cases`, and finds the computer of each. Nothing is started yet.
    pub fn prepare(self, cases: Vec<Case>) -> Result<Run, Diagnostic> {
        let Self { selection, repeat, agents, mut settings } = self;
        settings.run_ignored |= selection.ignored || selection.include_ignored;
        if repeat > 1 {
            Arc::make_mut(&mut settings.hints).repeated = true;
        }
        let Selected { cases, positions, left_out } = selection.apply(in_browsers(cases, &settings.browsers));
        let cases = repeated(with_agents(cases, &agents), repeat)?;
        let runs_of_a_case = repeat * (1 + agents.len());
        Ok(Run {
            shares: share_out(&cases, &settings)?,
            cases,
            // All runs of a case share its position.
            positions: positions
                .into_iter()
                .flat_map(|position| std::iter::repeat_n(position, runs_of_a_case))
                .collect(),
            repeat,
            shard: selection.shard,
            left_out,
            context: Arc::new(Context::new(settings)),
        })
    }
}

/// Groups the cases by the computers and browsers that they run on.
fn share_out(cases: &[Case], settings: &Settings) -> Result<Vec<Share>, Diagnostic> {
    let mut shares: Vec<Share> = Vec::new();
    let mut first = 0;
    for of_suite in cases.chunk_by(|a, b| Arc::ptr_eq(&a.suite, &b.suite)) {
        let mut computers = settings.computers_for(&of_suite[0].suite)?;
        if of_suite.iter().any(|case| case.agent.is_some()) {
            computers.require_browser_to_lend()?;
        }
        let of_suite = first..first + of_suite.len();
        first = of_suite.end;
        for browser in BrowserName::ALL {
            computers.browser = browser;
            let indices: Vec<usize> = of_suite.clone().filter(|&at| cases[at].browser == browser).collect();
            match shares.iter_mut().find(|share| share.fleet.is(&computers)) {
                Some(share) => share.cases.extend(indices),
                None if indices.is_empty() => {}
                None => shares.push(Share { fleet: Arc::new(Fleet::new(computers.clone())), cases: indices }),
            }
        }
    }
    Ok(shares)
}
