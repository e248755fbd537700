//! The engine's modules use each other in one direction only.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// A module may use only those before it.
const ORDER: &[&str] = &[
    "url_data",
    "escapes",
    "names",
    "secrets",
    "source",
    "references",
    "json",
    "keys",
    "shell",
    "finding",
    "computer",
    "drift",
    "risk",
    "tokens",
    "surveyed",
    "records",
    "terms",
    "matching",
    "targets",
    "replay",
    "actions",
    "model",
    "replayer",
    "document",
];

/// The module in which an item that `lib.rs` re-exports is defined.
fn module_of(name: &str) -> &str {
    match name {
        "Diagnostic" | "Template" | "Values" | "template" | "declare" | "choices" => "source",
        "Cancel" | "Computer" | "Machine" | "Page" | "Trouble" => "computer",
        "Skill" => "model",
        module => module,
    }
}

fn place_in_order(module: &str) -> usize {
    ORDER.iter().position(|known| *known == module).unwrap_or_else(|| panic!("give `{module}` its place in ORDER"))
}

fn files_of(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    fs::read_dir(path).unwrap().flat_map(|entry| files_of(&entry.unwrap().path())).collect()
}

/// The first name of each path that begins with `crate::`. A `pub use` only gives an item its public path, and unit
/// tests may use anything, so neither counts.
fn names_used(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]").next().unwrap();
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

#[test]
fn no_module_uses_a_later_one() {
    let mut against_the_order = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let own_place = place_in_order(module);
        for file in files_of(&path) {
            for name in names_used(&fs::read_to_string(&file).unwrap()) {
                if place_in_order(module_of(&name)) > own_place {
                    against_the_order.push(format!("{} uses `{name}`", file.display()));
                }
            }
        }
    }
    assert_eq!(against_the_order, Vec::<String>::new());
}
