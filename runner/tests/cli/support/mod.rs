//! A scratch project to run the binary in, and what tests start beside it.

pub mod browser;
pub mod database;
pub mod grid;
pub mod sshd;

use std::cell::Cell;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub fn repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path).canonicalize().unwrap().display().to_string()
}

/// The `[app]` that serves the page fixtures, and logs what they post.
pub fn pages_app() -> String {
    let pages = repository("fixtures/pages");
    format!("[app]\ncopy = ['{pages}']\nstart = 'python3 pages/server.py $PORT'\nbefore_each = 'rm -f log.txt'\n")
}

/// An app of the repository, running in the project's folder, with its address.
pub fn start_app(project: &Project, app: &str) -> (Running, String) {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let app = Command::new("python3").args([app, &port.to_string()]).current_dir(project.path("")).spawn();
    let app = Running(app.unwrap());
    wait_until("the app listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    (app, format!("http://127.0.0.1:{port}"))
}

/// The same for one that serves the project's `site/`, and adds what is posted to its `log.txt`.
pub fn live_site(project: &Project) -> (Running, String) {
    for file in ["server.py", "common.js"] {
        project.write(&format!("site/{file}"), std::fs::read(repository(&format!("fixtures/pages/{file}"))).unwrap());
    }
    project.write("log.txt", "");
    project.write("site/p.html", page("Welcome"));
    start_app(project, "site/server.py")
}

/// A page with this body, and with the fixtures' `save`.
pub fn page(body: &str) -> String {
    format!("<!doctype html><script src=/common.js></script><body>{body}")
}

/// A step that clicks the button with this name.
pub fn click(name: &str) -> String {
    format!("{{ click = {{ role = 'button', name = '{name}' }} }}")
}

/// The `[app]` with logins and an API. It writes `logins`, `notes` and `requests` in the project's folder.
pub fn team_app() -> String {
    format!("[app]\ncopy = ['{}']\nstart = 'python3 app.py $PORT'\n", repository("fixtures/team/app.py"))
}

/// A script that becomes a program of this machine, whatever PATH it is started with.
pub fn whole_path_script(program: &str) -> String {
    format!("PATH='{}' exec {program} \"$@\"", std::env::var("PATH").unwrap())
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(pid: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_raw(pid.try_into().unwrap()).unwrap(), signal).ok();
}

fn all_processes() -> impl Iterator<Item = (u32, String)> {
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| {
        let line = String::from_utf8_lossy(&std::fs::read(entry.path().join("cmdline")).ok()?).replace('\0', " ");
        Some((entry.file_name().to_str()?.parse().ok()?, line))
    })
}

/// Compares an output, without its folders, times and ports, with the next snapshot of the test that is running.
fn pin(output: &str) {
    thread_local!(static PINNED: Cell<usize> = const { Cell::new(0) });
    let number = PINNED.replace(PINNED.get() + 1) + 1;
    let test = std::thread::current().name().unwrap().replace("::", "/");
    let (file, test) = test.split_once('/').unwrap();
    let repository = regex::escape(&repository(""));
    let filters = vec![
        (r"/\S*/\.tmp\w{6}", "[project]"),
        (repository.as_str(), "[repository]"),
        (r"\d{8}T[\d.]+Z-\w+", "[run]"),
        (r"\b\d+(\.\d+)? ?m?s\b", "[time]"),
        (r"127\.0\.0\.1:\d+", "[address]"),
        // Cases end in any order.
        (r"(?m)^test .* \.\.\. .*\n", ""),
    ];
    insta::with_settings!({
        filters => filters,
        snapshot_path => format!("../snapshots/{file}"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(format!("{test}-{number}"), output) });
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    /// The report of the latest run.
    pub report: Value,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The report counts so many passes.
    #[track_caller]
    pub fn passes(self, count: u64) -> Self {
        assert_eq!(self.report["summary"]["passed"], count, "{}", self.stdout);
        self
    }

    /// A case of the report has this value at `pointer`.
    #[track_caller]
    pub fn has(self, pointer: &str, value: &str) -> Self {
        assert!(self.fields(pointer).contains(&value), "no {value:?} in {:?}", self.fields(pointer));
        self
    }

    /// The same for a part of a message, whose other parts differ from run to run.
    #[track_caller]
    pub fn mentions(self, pointer: &str, words: &str) -> Self {
        let fields = self.fields(pointer);
        assert!(fields.iter().any(|field| field.contains(words)), "no {words:?} in {fields:?}");
        self
    }

    fn fields(&self, pointer: &str) -> Vec<&str> {
        self.cases().iter().filter_map(|case| case.pointer(pointer)?.as_str()).collect()
    }

    /// Its whole standard output is as in the test's next snapshot.
    pub fn stdout_is_pinned(self) -> Self {
        pin(&self.stdout);
        self
    }

    /// The same for its standard error.
    pub fn stderr_is_pinned(self) -> Self {
        pin(&self.stderr);
        self
    }

    /// Its standard output has these words. Use it only where neither the report nor a snapshot will do.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in:\n{}", self.stdout);
        self
    }

    /// The same for standard error.
    #[track_caller]
    pub fn warns(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }

    pub fn cases(&self) -> &[Value] {
        self.report["cases"].as_array().unwrap()
    }

    pub fn column(&self, key: &str) -> Vec<&str> {
        self.cases().iter().map(|case| case[key].as_str().unwrap_or("null")).collect()
    }
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(project.path("tmp")).unwrap();
        project
    }

    /// A project with one suite, `suites/a.suite.toml`.
    pub fn with(suite: &str) -> Self {
        let project = Self::new();
        project.write("suites/a.suite.toml", suite);
        project
    }

    /// A project whose one case opens a page with this `body`, goes on with `steps`, and has these further `keys`.
    pub fn on_page(body: &str, steps: &str, keys: &str) -> Self {
        let app = pages_app().replace("']\nstart = '", "', 'p.html']\nstart = 'cp p.html pages/; ");
        let case = format!("[[case]]\nname = 'n'\nskill.step = [{{ goto = '/p.html' }}, {steps}]\n{keys}\n");
        let project = Self::with(&format!("timeout = '2s'\n{app}{case}"));
        project.write("suites/p.html", page(body));
        project
    }

    /// A project with the files of `init`, and a suite that runs on their mock.
    pub fn signup() -> Self {
        let project = Self::new();
        project.run(&["init"]).exits(0);
        std::fs::remove_file(project.path("teachreplay.toml")).unwrap();
        project.write("suites/signup.suite.toml", include_str!("../../../../fixtures/signup/on-the-mock.toml"));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
    }

    /// Writes a shell script that can be run.
    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A folder for PATH with the programs of BusyBox, and with `more` of this machine's own.
    pub fn bare_path(&self, more: &[&str]) -> String {
        std::fs::create_dir_all(self.path("bin")).unwrap();
        let installed = Command::new("busybox").args(["--install", "-s"]).arg(self.path("bin")).status();
        assert!(installed.expect("BusyBox is installed; see tools/run setup").success());
        for program in more {
            self.script(&format!("bin/{program}"), &whole_path_script(program));
        }
        self.path("bin").display().to_string()
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// A file that teachreplay wrote, without the line that names its schema.
    pub fn read_untied(&self, path: &str) -> String {
        self.read(path).strip_prefix("#:schema ").unwrap().split_once('\n').unwrap().1.into()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, self.read(path).replace(old, new));
    }

    /// The binary, with a home and a temporary folder of the project's own. `$PROJECT` is the project's folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_teachreplay"));
        command.args(arguments).current_dir(self.0.path()).env("PROJECT", self.0.path());
        command
            .env("TMPDIR", self.path("tmp"))
            .env("HOME", self.0.path())
            .env_remove("SSH_AUTH_SOCK")
            .env_remove("GITHUB_ACTIONS");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn finish(&self, child: Child) -> Ran {
        let output = child.wait_with_output().unwrap();
        let report = std::fs::read(self.path(".teachreplay/runs/latest/report.json")).unwrap_or_default();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let report = serde_json::from_slice(&report).unwrap_or_default();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            report,
        }
    }

    pub fn run_with(&self, env: &[(&str, &str)], arguments: &[&str]) -> Ran {
        self.finish(self.command(arguments).envs(env.iter().copied()).spawn().unwrap())
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with(&[], arguments)
    }

    /// The live processes that work in the temporary folder, with their command lines.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let folder = self.path("tmp").display().to_string();
        let inside =
            |pid: &u32| std::fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|cwd| cwd.starts_with(&folder));
        all_processes().filter(|(pid, line)| inside(pid) || line.contains(&folder)).collect()
    }

    /// Those, and the processes in their groups, such as a browser's renderers.
    pub fn process_groups(&self) -> Vec<(u32, String)> {
        let group = |pid: u32| {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
            stat.rsplit_once(") ")?.1.split(' ').nth(2).map(str::to_owned)
        };
        let groups: Vec<_> = self
            .processes()
            .iter()
            .filter_map(|(pid, _)| group(*pid))
            .filter(|it| Some(it) != group(std::process::id()).as_ref())
            .collect();
        all_processes().filter(|(pid, _)| group(*pid).is_some_and(|own| groups.contains(&own))).collect()
    }

    pub fn expect_nothing_left(&self) {
        wait_until("no process is left", || self.processes().is_empty());
        wait_until("no folder is left", || std::fs::read_dir(self.path("tmp")).unwrap().next().is_none());
    }

    /// The content of every file under `folder`.
    pub fn contents(&self, folder: &str) -> String {
        let entry = |entry: std::fs::DirEntry| match entry.path().is_dir() {
            true => self.contents(entry.path().to_str().unwrap()),
            false => String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap_or_default()).into(),
        };
        std::fs::read_dir(self.path(folder)).unwrap().flatten().map(entry).collect()
    }
}
