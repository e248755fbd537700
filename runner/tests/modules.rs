//! In these crates, the modules use each other in one direction only: each may use those ahead of it in its list.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

const ENGINE: &str = "url_data escapes names secrets source references json keys shell finding computer carried garble drift risk \
    tokens surveyed records terms matching targets replay actions model replayer document";
const GROUND_TRUTH: &str = "number json path settings text table answer dialect query sqlite server difference changes check sources fetch judge novelty past evaluate";
/// `gates` stands ahead of `guesses`, so that nothing that refuses a guess can rest on how it was made.
const EVOLVE: &str = "patches facts gates guesses trial model diagnose judge masking store outcome search summary";

/// The module in which an item that `lib.rs` re-exports is defined.
fn module_of(name: &str) -> &str {
    match name {
        "Diagnostic" | "Template" | "Values" | "template" | "lists" | "days" | "declare" | "choices" => "source",
        "Cancel" | "Computer" | "Machine" | "Page" | "Trouble" => "computer",
        "Skill" => "model",
        module => module,
    }
}

/// The first name of each path that begins with `crate::`. A `pub use` only gives an item its public path, and unit
/// tests may use anything, so neither counts.
fn names_used(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Regex::new(r"(?m)^\s*//.*$|^pub use [^;]*;").unwrap().replace_all(code, "");
    let mut names = Vec::new();
    for found in Regex::new(r"\bcrate::(?:\{([^}]*)\}|(\w+))").unwrap().captures_iter(&code) {
        let paths = found.get(1).or(found.get(2)).unwrap().as_str();
        for path in paths.split(',').map(str::trim).filter(|path| !path.is_empty()) {
            names.push(path.split("::").next().unwrap().to_owned());
        }
    }
    names
}

#[track_caller]
fn assert_keeps_to(folder: &str, order: &str) {
    let place_of = |module: &str| {
        let place = order.split_whitespace().position(|known| known == module);
        place.unwrap_or_else(|| panic!("give `{module}` its place in the order of {folder}"))
    };
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
    let mut against_the_order = Vec::new();
    for entry in WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let file = entry.path().strip_prefix(&source).unwrap();
        let module = Path::new(file.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        for name in names_used(&fs::read_to_string(entry.path()).unwrap()) {
            if place_of(module_of(&name)) > place_of(module) {
                against_the_order.push(format!("{} uses `{name}`", file.display()));
            }
        }
    }
    assert_eq!(against_the_order, Vec::<String>::new());
}

#[test]
fn the_engine_has_no_circle() {
    assert_keeps_to("engine", ENGINE);
}

#[test]
fn ground_truth_has_no_circle() {
    assert_keeps_to("ground-truth", GROUND_TRUTH);
}

#[test]
fn evolve_flows_from_facts_to_proof() {
    assert_keeps_to("evolve", EVOLVE);
}
