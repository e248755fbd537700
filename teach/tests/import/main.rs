//! Importing with no app at hand. The command line's tests import on one.

mod chrome;
mod mutations;
mod selenium;

use serde_json::Value;
use teachreplay_engine::model::Skill;
use teachreplay_engine::source::Source;
use teachreplay_teach::SkillDraft;
use teachreplay_teach::import::{Imported, convert, read};

fn file_of(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    file
}

fn import(recording: &Value) -> Imported {
    let mut recordings = read(file_of(&recording.to_string()).path()).unwrap();
    convert(recordings.remove(0), None).unwrap()
}

/// The text of its file, which has to load.
fn text_of(skill: &SkillDraft) -> String {
    let text = skill.document().to_string();
    let loaded = Skill::parse(&Source::new("imported.skill.toml", &text)).and_then(|skill| skill.check_names(&[]));
    assert!(loaded.is_ok(), "{loaded:?} in\n{text}");
    text
}

/// Each step on one line, without its id.
fn steps_of(imported: &Imported) -> Vec<String> {
    let text = text_of(imported.skill.as_ref().expect("a skill"));
    let one_line = |step: &str| {
        let lines = step.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("id = "));
        lines.collect::<Vec<_>>().join("; ")
    };
    text.split("[[step]]\n").skip(1).map(one_line).collect()
}

/// The labels of the steps that are missing, such as `step 2 (click)`.
fn missing_of(imported: &Imported) -> Vec<&str> {
    imported.missing.iter().map(|line| line.split(':').next().unwrap()).collect()
}

#[test]
fn a_typescript_skill_keeps_the_steps_that_load() {
    let imported = import(&serde_json::json!({ "skill": { "id": "x", "inputs": [{ "id": "no name" }], "steps": [
        { "kind": "navigate", "url": "/a" }, { "kind": "click", "match": {} }] } }));
    assert_eq!(steps_of(&imported), [r#"goto = "/a""#]);
    assert_eq!(imported.missing.len(), 3, "the input, the click and the success: {:?}", imported.missing);
}
