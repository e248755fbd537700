//! The same search through the items of version 0.1.

use std::sync::Arc;

use teachreplay_engine::replay::Cause;
use teachreplay_engine::skill::Target;
use teachreplay_engine::{Skill, Values};
use teachreplay_evolve::{Budget, CaseRun, CaseRunner, Evolution, Observed, RedLines, Trial};
use teachreplay_reports::CaseResult;

use crate::app::App;
use crate::{Project, unchanged_app};

struct OwnTrial(App);

impl Trial for OwnTrial {
    fn run(&mut self, skill: &Arc<Skill>, only: Option<&str>) -> Result<Vec<Observed>, String> {
        let observed = |run: CaseRun| Observed {
            result: run.result,
            should_succeed: true,
            pages: run.pages,
            ..Observed::default()
        };
        Ok(self.0.run(&Arc::new(skill.as_ref().into()), only)?.into_iter().map(observed).collect())
    }

    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String> {
        self.0.run_plain(&Arc::new(skill.as_ref().into()))
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

#[test]
fn a_trial_that_tells_of_a_slow_page_in_words_gets_it_more_time() {
    let project = Project::new();
    let mut app = unchanged_app();
    app.slow_start = Some((Cause::NavigationFailed, None));
    let evolution = Evolution {
        skill: Arc::new(Skill::load(&project.skill()).unwrap()),
        trial: &mut OwnTrial(app),
        store: &project.store,
        red_lines: &RedLines::default(),
        budget: Budget::default(),
        model: None,
        patches: None,
        dry_run: false,
        on_progress: &mut |_| {},
    };
    assert!(evolution.run().unwrap().best.unwrap().text.contains("timeout = \"4s\""));
}

#[test]
fn a_target_is_checked_against_red_lines() {
    let check = |name| RedLines::default().check("click", &Target::named("button", name), None, &Values::new(), &[]);
    assert_eq!(check("Next"), Ok(()));
    assert!(check("Delete").unwrap_err().starts_with("red line"));
}
