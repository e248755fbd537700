//! The search, on an app that is a list of elements.

mod app;

use std::path::PathBuf;

use teachreplay_engine::computer::Unfinished;
use teachreplay_engine::replay::{Cause, Reason};
use teachreplay_evolve::{Diagnosis, Ending, Fix, Generation, RedLines, Search, Standing, Store, parse_patches};

use app::{App, Runner};

const SKILL: &str = r#"id = "form"

[[step]]
goto = "/form"

# The title comes first.
[[step]]
fill = { role = "textbox", name = "Title" }  # as taught
value = "Q4"

[[step]]
click = { role = "button", name = "Save" }

[success]
text = "Saved"
"#;

/// A skill's file, and the generations of it.
struct Project {
    folder: tempfile::TempDir,
    store: Store,
}

/// How the search for that skill ended.
struct Conclusion {
    sound: bool,
    best: Option<Generation>,
    diagnosis: Option<Diagnosis>,
    reason: String,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self { store: Store::new(folder.path()), folder };
        std::fs::write(project.skill(), SKILL).unwrap();
        project
    }

    fn skill(&self) -> PathBuf {
        self.folder.path().join("form.skill.toml")
    }

    fn search(&self, app: &mut App) -> Conclusion {
        self.search_with(app, |_| {})
    }

    fn search_with(&self, app: &mut App, configure: impl FnOnce(&mut Search<'_>)) -> Conclusion {
        let red_lines = RedLines::default();
        let mut runner = Runner { app, skill: self.skill() };
        let mut search = Search::new(&mut runner, &self.store, &red_lines);
        configure(&mut search);
        let mut outcome = search.run(&mut |_| {}).unwrap();
        let skill = outcome.skills.remove(0);
        let reason = skill.stopped();
        Conclusion {
            sound: skill.ending == Ending::Sound,
            best: outcome.files.pop(),
            diagnosis: skill.diagnosis,
            reason,
        }
    }

    fn standings(&self) -> Vec<Standing> {
        self.store.of_skill(&self.skill()).iter().map(|generation| generation.standing).collect()
    }
}

fn unchanged_app() -> App {
    App::new(&[("textbox", "Title"), ("button", "Save")], &["Title", "Save"])
}

fn app_with_a_renamed_field() -> App {
    App::new(&[("textbox", "Heading"), ("button", "Save")], &["Heading", "Save"])
}

#[test]
fn a_sound_skill_is_left_alone() {
    let project = Project::new();
    let conclusion = project.search(&mut unchanged_app());
    assert!(conclusion.sound && conclusion.best.is_none());
    assert_eq!(project.standings(), []);
}

#[test]
fn truth_decides_between_guesses_and_the_file_keeps_its_comments() {
    let project = Project::new();
    let controls = [("textbox", "Title note"), ("textbox", "Heading"), ("button", "Save")];
    let best = project.search(&mut App::new(&controls, &["Heading", "Save"])).best.unwrap();
    assert_eq!(best.text, SKILL.replace("\"Title\"", "\"Heading\""));
    assert_eq!(project.standings(), [Standing::Partial, Standing::Proved]);
}

#[test]
fn a_guess_that_gets_further_is_built_on() {
    let project = Project::new();
    let mut app = App::new(&[("textbox", "Heading"), ("button", "Keep")], &["Heading", "Keep"]);
    let best = project.search(&mut app).best.unwrap();
    assert_eq!(best.text, SKILL.replace("\"Title\"", "\"Heading\"").replace("\"Save\"", "\"Keep\""));
    assert_eq!(project.standings(), [Standing::Partial, Standing::Proved]);
}

#[test]
fn a_guess_that_truth_does_not_check_is_not_kept() {
    let project = Project::new();
    let conclusion = project.search(&mut App::new(&[("textbox", "Heading"), ("button", "Save")], &["Save"]));
    assert!(conclusion.best.is_none());
    assert!(project.store.get(1).unwrap().reason.contains("just as well without step 2"));
}

#[test]
fn a_control_behind_a_red_line_is_never_worked() {
    let project = Project::new();
    let mut app = App::new(&[("textbox", "Title"), ("button", "Delete all")], &["Delete all"]);
    assert!(project.search(&mut app).best.is_none());
    assert_eq!(project.standings(), [Standing::Refused]);
    assert_eq!(app.worked, ["Title"]);
}

#[test]
fn the_reason_of_a_failure_decides_whether_time_is_tried() {
    for (cause, reason, fix) in [
        (Cause::NavigationFailed, Some(Reason::StillLoading), Fix::AdjustTimeout),
        (Cause::NavigationFailed, None, Fix::NoSafeFix),
        (Cause::CommandFailed, Some(Reason::Command(Unfinished::TimedOut)), Fix::AdjustTimeout),
        (Cause::CommandFailed, Some(Reason::Command(Unfinished::NotFound)), Fix::NoSafeFix),
    ] {
        let mut app = unchanged_app();
        app.slow_start = Some((cause, reason));
        let conclusion = Project::new().search(&mut app);
        assert_eq!(conclusion.diagnosis.unwrap().fix, fix, "{reason:?}");
        let has_more_time = conclusion.best.is_some_and(|best| best.text.contains("\"/form\"\ntimeout = \"4s\"\n"));
        assert_eq!(has_more_time, fix == Fix::AdjustTimeout);
    }
}

#[test]
fn a_dry_run_a_spent_budget_and_an_interrupt_try_no_guess() {
    let project = Project::new();
    let mut app = app_with_a_renamed_field();
    assert_eq!(project.search_with(&mut app, |search| search.dry_run = true).reason, "a dry run tries nothing");
    let spent = project.search_with(&mut app, |search| search.budget.iterations = 0);
    assert_eq!(spent.reason, "the budget of 0 iterations is spent");
    app.is_cancelled = true;
    assert_eq!(project.search(&mut app).reason, "interrupted");
    assert!(app.worked.is_empty() && project.standings().is_empty());
}

#[test]
fn a_candidate_is_applied_taken_back_and_not_proposed_once_rejected() {
    let project = Project::new();
    let original = format!("\u{feff}{}", SKILL.replace('\n', "\r\n"));
    std::fs::write(project.skill(), &original).unwrap();
    let best = project.search(&mut app_with_a_renamed_field()).best.unwrap();
    let applied = project.store.decide(best, Standing::Applied).unwrap();
    assert_eq!(std::fs::read_to_string(project.skill()).unwrap(), original.replace("\"Title\"", "\"Heading\""));
    project.store.decide(applied, Standing::Rejected).unwrap();
    assert_eq!(std::fs::read_to_string(project.skill()).unwrap(), original);
    assert!(project.search(&mut app_with_a_renamed_field()).best.is_none());
}

#[test]
fn a_given_patch_meets_the_gates() {
    for (patch, refusal) in [
        (r#"{"kind": "edit-step", "step": 1, "target": {"name": "Home"}}"#, "that step has no target"),
        (r#"{"kind": "edit-step", "step": 3, "action": "fill"}"#, "cannot take the place of a `click`"),
        (r#"{"kind": "edit-step", "step": 3, "target": {"role": "tab"}}"#, "with no name"),
        (r#"{"kind": "edit-step", "step": 9, "dialog": "accept"}"#, "has no step `9`"),
        (r#"{"kind": "edit-step", "step": 3, "dialog": "maybe"}"#, "it does not load"),
        (r#"{"kind": "insert-step", "before": 4, "action": "run", "target": {"name": "x"}}"#, "can be inserted"),
        (r#"{"kind": "insert-step", "before": 4, "action": "click", "target": {"name": "Pay"}}"#, "red line"),
        (r#"{"kind": "insert-step", "after": 3, "action": "request", "value": "DELETE /"}"#, "can be inserted"),
        (r#"{"kind": "edit-step", "step": 1, "url": "//elsewhere.example/"}"#, "stays on its host"),
        (r#"{"kind": "edit-step", "step": 2, "options": ["Q3"]}"#, "never changed"),
        (r#"{"kind": "remove-step", "step": 1}"#, "never removed"),
        (r#"{"kind": "remove-step", "step": 2}"#, "would lose a part"),
        (r#"{"kind": "reword", "condition": {"visible": {"name": "Save"}}}"#, "holds before the action"),
        (r#"{"kind": "reorder-step", "step": 1, "before": 3}"#, "only a step with a target"),
        (r#"{"kind": "reorder-step", "step": 2, "before": 3}"#, "it changes nothing"),
        (r#"{"kind": "adjust-timeout", "step": 2, "timeout": "1h"}"#, "at most 5m"),
    ] {
        let project = Project::new();
        let patches = parse_patches(patch).unwrap();
        let conclusion = project.search_with(&mut unchanged_app(), |search| search.patches = Some(patches));
        assert!(conclusion.reason.contains(refusal), "{patch}: {}", conclusion.reason);
        assert_eq!(project.standings(), [Standing::Refused]);
    }
}

#[test]
fn patches_of_each_kind_apply_in_order() {
    let patches = r#"[
        {"kind": "edit-step", "step": 2, "target": {"role": "textbox", "name": "Heading"}},
        {"kind": "insert-step", "before": 2, "action": "check", "target": {"name": "Agree"}},
        {"kind": "reorder-step", "step": 3, "before": 2},
        {"kind": "adjust-timeout", "step": 4, "timeout": "20s"},
        {"kind": "add-known-issue", "note": "slow"}
    ]"#;
    let patches = parse_patches(patches).unwrap();
    let controls = [("textbox", "Heading"), ("checkbox", "Agree"), ("button", "Save")];
    let mut app = App::new(&controls, &["Heading", "Agree", "Save"]);
    let best = Project::new().search_with(&mut app, |search| search.patches = Some(patches.clone())).best.unwrap();
    assert_eq!(best.patches, patches);
    let places = ["slow", "Heading", "Agree", "20s"].map(|word| best.text.find(word).unwrap());
    assert!(places.is_sorted(), "{}", best.text);
}
