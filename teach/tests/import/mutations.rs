//! Damages sample files at random. Whatever comes of them is an error with a reason, or a skill that loads.
//!
//! `TEACHREPLAY_ROUNDS` sets how many damaged copies of each file are tried.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};
use teachreplay_teach::import::{convert, read};
use teachreplay_teach::{Trajectory, compile};

use crate::{file_of, text_of};

const ROUNDS: u64 = 25;
#[rustfmt::skip]
const AWKWARD_TEXTS: &[&str] = &[
    "", " ", "\n", "\0", "\"", "'", "\\", "{{", "{{x}}", "${", "${x}", "${KEY_", "${KEY_CTRL}+", "[secret:x]", "[secret:",
    "+", "=", "//", "İ", "👍🏽", "\u{202e}", "aria/", "aria/[role=", "text/", "xpath/", "pierce/", "css=", "linkText=",
    "index=9", "handle=${}", "http://", "about:blank", "password", "$(", "«masked by the computer»",
];

fn samples(folder: &str, endings: &[&str]) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(folder);
    let mut files: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| endings.iter().any(|ending| file.to_string_lossy().ends_with(ending)));
    files.sort();
    assert!(!files.is_empty());
    files
}

/// Adds the JSON pointer of every value inside `value`.
fn collect_pointers(value: &Value, pointer: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        let own = format!("{pointer}/{key}");
        collect_pointers(child, &own, all);
        all.push(own);
    }
}

fn damage_one_value(file: &mut Value, random: &mut Rng) {
    let mut pointers = Vec::new();
    collect_pointers(file, "", &mut pointers);
    let (Some(place), Some(other)) = (random.choice(&pointers), random.choice(&pointers)) else { return };
    let other = file.pointer(other).unwrap().clone();
    let awkward = *random.choice(AWKWARD_TEXTS).unwrap();
    let of_another_type = [json!(null), json!(-1), json!(1e300), json!(u64::MAX), json!(false), json!([]), json!({})];
    match (random.u8(..6), file.pointer_mut(place).unwrap()) {
        (0, value) => *value = other,
        (1, value) => *value = random.choice(of_another_type).unwrap(),
        (2, Value::String(text)) => text.push_str(awkward),
        (3, Value::String(text)) => text.insert_str(0, awkward),
        (_, Value::Array(items)) => random.shuffle(items),
        (_, Value::Object(fields)) => fields.retain(|_, _| random.u8(..4) > 0),
        (_, value) => *value = awkward.into(),
    }
}

/// Calls `check` with each damaged copy of each file. At least some must be of use, or nothing was tested.
fn for_damaged_copies(files: &[PathBuf], check: impl Fn(&Path) -> bool) {
    let rounds = std::env::var("TEACHREPLAY_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    for file in files {
        let whole: Value = serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
        let mut skills = 0;
        for seed in 0..rounds {
            let mut random = Rng::with_seed(seed);
            let mut copy = whole.clone();
            for _ in 0..random.u8(1..6) {
                damage_one_value(&mut copy, &mut random);
            }
            // The harness shows this only for a failure.
            println!("{}, seed {seed}", file.display());
            skills += u64::from(check(file_of(&copy.to_string()).path()));
        }
        assert!(skills > 0, "no copy of {} gave a skill", file.display());
    }
}

#[test]
fn a_damaged_recording_gives_a_skill_that_loads_or_says_why_not() {
    for_damaged_copies(&samples("imports", &[".recording.json", ".side"]), |file| {
        let mut gave_a_skill = false;
        for recording in read(file).unwrap_or_default() {
            let imported = convert(recording, None).unwrap();
            match &imported.skill {
                Some(skill) => gave_a_skill = !text_of(skill).is_empty(),
                None => assert!(!imported.missing.is_empty()),
            }
        }
        gave_a_skill
    });
}

#[test]
fn a_damaged_trajectory_gives_a_skill_that_loads_or_an_error() {
    for_damaged_copies(&samples("stored/5d2a93b", &[".trajectory.json"]), |file| {
        let compiled = Trajectory::load(file).and_then(|trajectory| compile(&trajectory));
        compiled.is_ok_and(|compiled| !text_of(&compiled.skill).is_empty())
    });
}
