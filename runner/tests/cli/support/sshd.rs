//! A throwaway sshd on a free loopback port, with fresh keys.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use super::{Project, Running, signal, wait_until};

pub struct Sshd {
    pub port: u16,
    server: Running,
}

pub fn keygen(project: &Project, name: &str, kind: &str, passphrase: &str) {
    let made =
        Command::new("ssh-keygen").args(["-q", "-t", kind, "-N", passphrase, "-f"]).arg(project.path(name)).status();
    assert!(made.expect("ssh-keygen is installed; see tools/run setup").success());
}

/// Makes a key that the project's machines accept.
pub fn authorize(project: &Project, name: &str, kind: &str, passphrase: &str) {
    keygen(project, name, kind, passphrase);
    project.write("authorized", project.read("authorized") + &project.read(&format!("{name}.pub")));
}

impl Sshd {
    /// A machine that knows the project's default key, and that the project knows. `config` comes first.
    pub fn start(project: &Project, config: &str) -> Self {
        if !project.path("host").exists() {
            project.write("authorized", "");
            project.write(".ssh/known_hosts", "");
            keygen(project, "host", "ed25519", "");
            authorize(project, ".ssh/id_ed25519", "ed25519", "");
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let home = project.path("").display().to_string();
        let settings = format!(
            "{config}\nListenAddress 127.0.0.1:{port}\nHostKey {home}host\nAuthorizedKeysFile {home}authorized\nPidFile none\n\
             StrictModes no\nUsePAM no\nPasswordAuthentication no\nSetEnv TMPDIR={home}tmp PROJECT={home} HOME={home}\n"
        );
        project.write(&format!("sshd-{port}"), settings);
        project.write(
            ".ssh/known_hosts",
            format!("{}[127.0.0.1]:{port} {}", project.read(".ssh/known_hosts"), project.read("host.pub")),
        );
        std::fs::create_dir_all("/run/sshd").ok();
        let server = Command::new("/usr/sbin/sshd")
            .args(["-D", "-f"])
            .arg(project.path(&format!("sshd-{port}")))
            .stdin(Stdio::null())
            .spawn();
        let server = Running(server.expect("sshd is installed; see tools/run setup"));
        wait_until("sshd listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { port, server }
    }

    pub fn address(&self) -> String {
        format!("ssh://127.0.0.1:{}", self.port)
    }

    /// Signals the server and the processes that hold its connections, but nothing that those have started.
    pub fn signal(&self, which: rustix::process::Signal) {
        let mut all = vec![self.server.0.id()];
        let mut next = 0;
        while let Some(&pid) = all.get(next) {
            let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
            let is_sshd = |child: &u32| {
                std::fs::read_to_string(format!("/proc/{child}/comm")).is_ok_and(|name| name.starts_with("sshd"))
            };
            all.extend(children.split_whitespace().filter_map(|child| child.parse().ok()).filter(is_sshd));
            next += 1;
        }
        all.into_iter().for_each(|pid| signal(pid, which));
    }
}
