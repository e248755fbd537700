//! The same search through the items of version 0.1.

use std::sync::Arc;

use teachreplay_engine::replay::Cause;
use teachreplay_engine::skill::Target;
use teachreplay_engine::{Skill, Values};
use teachreplay_evolve::{Budget, Evolution, Observed, RedLines, Trial, parse_patches};
use teachreplay_reports::CaseResult;

use crate::app::App;
use crate::{Project, unchanged_app};

struct OwnTrial(App);

impl Trial for OwnTrial {
    fn run(&mut self, skill: &Arc<Skill>, _: Option<&str>) -> Result<Vec<Observed>, String> {
        let result = self.0.replay(&Arc::new(skill.as_ref().into())).result;
        let pages = vec![self.0.page.clone(); result.steps.len()];
        Ok(vec![Observed { result, should_succeed: true, pages, ..Observed::default() }])
    }

    fn run_plain(&mut self, skill: &Arc<Skill>) -> Result<Vec<CaseResult>, String> {
        Ok(vec![self.0.replay(&Arc::new(skill.as_ref().into())).result])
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
fn each_kind_of_patch_still_applies() {
    let patches = r#"[
        {"kind": "edit-step", "step": 2, "target": {"role": "textbox", "name": "Heading"}},
        {"kind": "insert-step", "before": 2, "action": "check", "target": {"name": "Agree"}},
        {"kind": "reorder-step", "step": 3, "before": 2},
        {"kind": "adjust-timeout", "step": 4, "timeout": "20s"},
        {"kind": "add-known-issue", "note": "slow"}
    ]"#;
    let project = Project::new();
    let controls = [("textbox", "Heading"), ("checkbox", "Agree"), ("button", "Save")];
    let evolution = Evolution {
        skill: Arc::new(Skill::load(&project.skill()).unwrap()),
        trial: &mut OwnTrial(App::new(&controls, &["Heading", "Agree", "Save"])),
        store: &project.store,
        red_lines: &RedLines::default(),
        budget: Budget::default(),
        model: None,
        patches: Some(parse_patches(patches).unwrap()),
        dry_run: false,
        on_progress: &mut |_| {},
    };
    let best = evolution.run().unwrap().best.unwrap();
    assert_eq!(best.patches, parse_patches(patches).unwrap());
    let places = ["slow", "Heading", "Agree", "20s"].map(|word| best.text.find(word).unwrap());
    assert!(places.is_sorted(), "{}", best.text);
}

#[test]
fn a_target_is_checked_against_red_lines() {
    let check = |name| RedLines::default().check("click", &Target::named("button", name), None, &Values::new(), &[]);
    assert_eq!(check("Next"), Ok(()));
    assert!(check("Delete").unwrap_err().starts_with("red line"));
}
