//! The manual holds against the binary: its examples load and run, its commands parse, and its links lead somewhere.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::browser::RunningBrowser;
use crate::support::{Project, repository};

/// Begins the comment of a block that goes at the end of its file.
const ADD_TO: &str = "add to ";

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
        let comment = self.body.lines().next()?.strip_prefix("# ")?.trim_start_matches(ADD_TO);
        (comment.ends_with(".toml") && !comment.contains(' ')).then_some(comment)
    }

    fn write_to(&self, project: &Project) {
        let Some(name) = self.file_name() else { return };
        let earlier = if self.body.starts_with(&format!("# {ADD_TO}")) { project.read(name) } else { String::new() };
        project.write(name, format!("{earlier}\n{}", self.body).trim_start());
    }
}

impl Page {
    fn read(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { text: std::fs::read_to_string(&path).unwrap(), path }
    }

    fn all() -> Vec<Self> {
        let is_searched = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
        };
        let files = walkdir::WalkDir::new(repository("")).into_iter().filter_entry(is_searched).map(Result::unwrap);
        files
            .filter(|file| file.path().extension().is_some_and(|it| it == "md"))
            .map(|it| Self::read(it.path()))
            .collect()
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
            block.write_to(&project);
        }
        project
    }

    /// The arguments of each `teachreplay` command in its shell blocks.
    fn commands(&self) -> Vec<Vec<String>> {
        let mut commands = Vec::new();
        for line in self.blocks().filter(|block| block.info == "sh").flat_map(|block| block.body.lines()) {
            let without_comment = line.split(" #").next().unwrap();
            for command in without_comment.split("&&") {
                if let Some(arguments) = command.trim().strip_prefix("teachreplay ") {
                    commands.push(shlex::split(arguments).unwrap());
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
    // The tutorial's files are run.
    for page in Page::all().into_iter().filter(|page| !page.path.ends_with("tutorial.md")) {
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
    let recipes = Page::read(repository("docs/guides/recipes.md"));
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
            arguments.push("--help".into());
            project.run(&Vec::from_iter(arguments.iter().map(String::as_str))).exits(0);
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
    Page::read(repository("docs/guides/mock.md"))
        .project()
        .run(&["run", "signup.suite.toml", "--require-truth"])
        .exits(0);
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

#[test]
fn every_example_loads() {
    Project::new().run(&["check", &repository("examples")]).exits(0);
    Project::new().run(&["check", &repository("examples/gitea"), "--profile", "second"]).exits(0);
}

/// Each line of a shell block is run, and each text block must be in what the last one has printed.
#[test]
fn the_tutorial_works_as_written() {
    let project = Project::new();
    let mut printed = String::new();
    for block in Page::read(repository("docs/start/tutorial.md")).blocks() {
        match block.info {
            "sh" => block.body.lines().for_each(|line| printed += &follow(line, &project)),
            "text" => assert!(std::mem::take(&mut printed).contains(block.body), "{}", block.body),
            _ if block.file_name().is_some() => block.write_to(&project),
            _ => assert!(project.read("suites/join.skill.toml").contains(block.body), "{}", block.body),
        }
    }
    assert!(project.read("junit.xml").contains("<testsuite "));
}

/// Does a line of the tutorial as its reader would, and gives what that prints.
fn follow(line: &str, project: &Project) -> String {
    let (line, status) = line.strip_suffix("   # red").map_or((line, 0), |line| (line, 1));
    let Some(words) = line.strip_prefix("teachreplay ") else {
        assert!(Command::new("sh").args(["-c", line]).current_dir(project.path("")).status().unwrap().success());
        return String::new();
    };
    let mut command = project.command(&words.split(' ').collect::<Vec<_>>());
    command.stdin(Stdio::piped());
    if words.starts_with("teach ") {
        let browser = RunningBrowser::start();
        let mut child = command.args(["--computer", &browser.computer()]).spawn().unwrap();
        crate::teach::await_recording(&mut child);
        browser.driver("/signup").click("input").types("Sam").click("button").sees("Welcome");
        return project.finish(child).exits(status).stdout;
    }
    let is_debugging = words.starts_with("debug ");
    let mut child = command.args(is_debugging.then_some("--headless")).spawn().unwrap();
    if is_debugging {
        child.stdin.as_mut().unwrap().write_all(b"continue\ninspect\nquit\n").unwrap();
    }
    project.finish(child).exits(status).stdout
}
