//! The examples of the manual load.

use crate::support::{Project, repository};

#[test]
fn every_file_that_a_page_shows_passes_check() {
    let docs = std::fs::read_dir(repository("docs"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_file());
    let mut checked = 0;
    for page in docs.chain([repository("README.md").into()]) {
        let (project, text) = (Project::new(), std::fs::read_to_string(&page).unwrap());
        let mut files = Vec::new();
        for (info, body) in text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let named = body
                .lines()
                .next()
                .and_then(|first| first.strip_prefix("# "))
                .filter(|name| name.ends_with(".toml") && !name.contains(' '));
            match (info.split_once(' '), named) {
                (Some(("csv", name)), _) => project.write(name, body),
                (None, Some(name)) if info == "toml" => {
                    project.write(name, body);
                    files.push(name);
                }
                _ if info == "toml" => drop(body.parse::<toml_edit::DocumentMut>().unwrap()),
                _ => {}
            }
        }
        for file in files.into_iter().filter(|file| !["Cargo.toml", "evolve.toml"].contains(file)) {
            project.run(&["check", file]).exits(0);
            checked += 1;
        }
    }
    assert!(checked > 5);
}
