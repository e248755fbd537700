//! The manual holds against the binary: its examples load and run, its commands parse, and its links lead somewhere.

use std::path::{Path, PathBuf};

use crate::support::{Project, repository};

struct Page {
    path: PathBuf,
    text: String,
}

/// A fenced block of a page.
struct Block<'a> {
    /// What follows the opening fence, as in `toml` or `csv titles.csv`.
    info: &'a str,
    body: &'a str,
}

impl Block<'_> {
    /// The name of the file that it shows: in the comment that begins a TOML block, or after `csv`.
    fn file_name(&self) -> Option<&str> {
        if self.info != "toml" {
            return self.info.strip_prefix("csv ");
        }
        let comment = self.body.lines().next()?.strip_prefix("# ")?;
        (comment.ends_with(".toml") && !comment.contains(' ')).then_some(comment)
    }
}

impl Page {
    fn read(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { text: std::fs::read_to_string(&path).unwrap(), path }
    }

    fn all() -> Vec<Self> {
        let mut paths: Vec<PathBuf> =
            std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.is_file());
        paths.extend(
            ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "examples/README.md"].map(|path| repository(path).into()),
        );
        paths.into_iter().map(Self::read).collect()
    }

    fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let fenced = self.text.split("\n```").skip(1).step_by(2);
        fenced.filter_map(|block| block.split_once('\n')).map(|(info, body)| Block { info, body })
    }

    /// What stands outside its blocks.
    fn prose(&self) -> String {
        self.text.split("\n```").step_by(2).collect()
    }

    /// A project with the files that it shows.
    fn project(&self) -> Project {
        let project = Project::new();
        for block in self.blocks() {
            if let Some(name) = block.file_name() {
                project.write(name, block.body);
            }
        }
        project
    }

    /// The arguments of each `teachreplay` command in its shell blocks.
    fn commands(&self) -> Vec<Vec<&str>> {
        let mut commands = Vec::new();
        for line in self.blocks().filter(|block| block.info == "sh").flat_map(|block| block.body.lines()) {
            let without_comment = line.split(" #").next().unwrap();
            for command in without_comment.split("&&") {
                if let Some(arguments) = command.trim().strip_prefix("teachreplay ") {
                    commands.push(arguments.split_whitespace().collect());
                }
            }
        }
        commands
    }

    /// The anchors of its headings, as GitHub makes them.
    fn anchors(&self) -> Vec<String> {
        let prose = self.prose();
        let headings = prose.lines().filter(|line| line.starts_with('#'));
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
        };
        headings.map(anchor).collect()
    }
}

#[test]
fn every_file_that_a_page_shows_passes_check() {
    const NOT_OURS_TO_CHECK: [&str; 2] = ["Cargo.toml", "evolve.toml"];
    let mut checked = 0;
    for page in Page::all() {
        let project = page.project();
        for block in page.blocks().filter(|block| block.info == "toml") {
            block.body.parse::<toml_edit::DocumentMut>().unwrap();
            if let Some(file) = block.file_name().filter(|file| !NOT_OURS_TO_CHECK.contains(file)) {
                project.run(&["check", file]).exits(0);
                checked += 1;
            }
        }
    }
    assert!(checked > 5);
}

#[test]
fn every_recipe_is_steps_that_load() {
    let recipes = Page::read(repository("docs/recipes.md"));
    let project = Project::new();
    for block in recipes.blocks() {
        project.write("a.skill.toml", format!("id = 'a'\nsuccess.text = 'Done'\n{}", block.body));
        project.run(&["check", "a.skill.toml"]).exits(0);
    }
    assert!(recipes.blocks().count() > 5);
}

#[test]
fn every_command_that_a_page_shows_has_only_known_options() {
    let project = Project::new();
    let mut checked = 0;
    for page in Page::all() {
        for mut arguments in page.commands() {
            // An unknown option before it is still refused, and nothing runs.
            arguments.push("--help");
            project.run(&arguments).exits(0);
            checked += 1;
        }
    }
    assert!(checked > 10);
    project.run(&["run", "--no-such-option", "--help"]).exits(2);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for after_label in page.prose().split("](").skip(1) {
            let link = after_label.split(')').next().unwrap();
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !path.exists() || (!anchor.is_empty() && !has_heading(&path, anchor)) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn has_heading(path: &Path, anchor: &str) -> bool {
    Page::read(path).anchors().iter().any(|own| own == anchor)
}

#[test]
fn the_suite_on_the_page_of_the_mock_passes() {
    Page::read(repository("docs/mock.md")).project().run(&["run", "signup.suite.toml", "--require-truth"]).exits(0);
}

#[test]
fn the_suite_in_the_readme_passes_and_fails_as_shown() {
    let readme = Page::read(repository("README.md"));
    let project = readme.project();
    let app = repository("fixtures/report-app/app.py");
    let run =
        |more: &[&str]| project.run_with(&[("REPORT_APP", &app)], &[&["run", "report.suite.toml"], more].concat());
    run(&[]).exits(0).passes(2);

    project.edit("report.suite.toml", "rm -f latest.json", "echo renamed > variant");
    let red = run(&["october"]).exits(1);
    let shown = readme.blocks().find(|block| block.body.starts_with("FAIL")).unwrap();
    for line in shown.body.lines().filter(|line| !line.contains("evidence:")) {
        assert!(red.stdout.contains(line), "no {line:?} in:\n{}", red.stdout);
    }
}
