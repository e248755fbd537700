//! A throwaway Selenium Grid on loopback: a hub, and two nodes that each run one browser at a time.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use super::wait_until;

pub struct Grid {
    port: u16,
    /// The hub, and then its nodes. Each leads a process group, with the browsers that it starts.
    servers: Vec<Child>,
    folder: tempfile::TempDir,
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn given(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run this with tools/run test-grid"))
}

impl Grid {
    pub fn start() -> Self {
        let mut grid = Self { port: free_port(), servers: Vec::new(), folder: tempfile::tempdir().unwrap() };
        let events = format!(
            "[events]\npublish = 'tcp://127.0.0.1:{}'\nsubscribe = 'tcp://127.0.0.1:{}'\n",
            free_port(),
            free_port()
        );
        grid.serve("hub", grid.port, &events);
        wait_until("the hub answers", || grid.status().is_some());
        let driver = |name: &str, stereotype: &str, program: &str| {
            format!(
                "[[node.driver-configuration]]\ndisplay-name = '{name}'\nmax-sessions = 1\nstereotype = '{stereotype}'\nwebdriver-executable = '{program}'\n"
            )
        };
        let chromium = r#"{"browserName": "chrome", "goog:chromeOptions": {"args": ["--no-sandbox"]}}"#;
        let firefox =
            format!(r#"{{"browserName": "firefox", "moz:firefoxOptions": {{"binary": "{}"}}}}"#, given("FIREFOX"));
        let drivers =
            driver("Chromium", chromium, &given("CHROMEDRIVER")) + &driver("Firefox", &firefox, &given("GECKODRIVER"));
        let node = format!("[node]\ndetect-drivers = false\nmax-sessions = 1\ngrid-url = '{}'\n", grid.url());
        for _ in 0..2 {
            grid.serve("node", free_port(), &format!("{events}{node}{drivers}"));
        }
        wait_until("both nodes are up", || grid.nodes().len() == 2);
        grid
    }

    fn serve(&mut self, role: &str, port: u16, settings: &str) {
        let file = self.folder.path().join(format!("{port}.toml"));
        std::fs::write(
            &file,
            format!("[server]\nhost = '127.0.0.1'\nport = {port}\n[logging]\ntracing = false\n{settings}"),
        )
        .unwrap();
        let mut command = Command::new("java");
        command.args(["-XX:TieredStopAtLevel=1", "-jar", &given("SELENIUM_SERVER"), role, "--config"]).arg(file);
        command.env("TMPDIR", self.folder.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        self.servers.push(command.process_group(0).spawn().expect("java is installed"));
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn computer(&self) -> String {
        format!("webdriver:{}", self.url())
    }

    fn status(&self) -> Option<Value> {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let text = agent.get(format!("{}/status", self.url())).call().ok()?.into_body().read_to_string().ok()?;
        serde_json::from_str(&text).ok()
    }

    fn nodes(&self) -> Vec<Value> {
        self.status().and_then(|status| status["value"]["nodes"].as_array().cloned()).unwrap_or_default()
    }

    /// How many browsers it has given out.
    pub fn sessions(&self) -> usize {
        let nodes = self.nodes();
        let slots = nodes.iter().flat_map(|node| node["slots"].as_array().unwrap());
        slots.filter(|slot| !slot["session"].is_null()).count()
    }

    /// Ends its last node and that node's browser, with no word to the hub.
    pub fn kill_a_node(&mut self) {
        end(&mut self.servers.pop().unwrap());
    }
}

fn end(server: &mut Child) {
    kill_process_group(Pid::from_child(server), Signal::KILL).ok();
    server.wait().ok();
}

impl Drop for Grid {
    fn drop(&mut self) {
        self.servers.iter_mut().for_each(end);
    }
}
