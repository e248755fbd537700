//! OpenSSH's configuration for one machine, as `ssh -G` works it out.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use nix::unistd::{Uid, User};
use teachreplay_engine::source::io_reason;

pub(super) fn home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

/// The account that runs this process.
pub(super) fn account() -> Option<User> {
    User::from_uid(Uid::current()).ok()?
}

/// OpenSSH's client. It goes by the account's home, so it is told of a configuration under another `$HOME`.
pub(super) fn ssh_command() -> Command {
    let mut command = Command::new("ssh");
    let file = home().join(".ssh/config");
    if file.exists() && account().is_none_or(|account| account.dir != home()) {
        command.arg("-F").arg(file);
    }
    command
}

/// Lines of a keyword in lower case, and its value.
#[derive(Default)]
pub(super) struct Config(String);

impl Config {
    /// Without OpenSSH's client and without a configuration, it is empty.
    pub fn of(alias: &str, user: Option<&str>, port: Option<u16>) -> Result<Self, String> {
        let mut command = ssh_command();
        if let Some(user) = user {
            command.args(["-l", user]);
        }
        if let Some(port) = port {
            command.args(["-p", &port.to_string()]);
        }
        match command.args(["-G", "--", alias]).stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => Ok(Self(String::from_utf8_lossy(&output.stdout).into())),
            Ok(output) => {
                Err(format!("ssh cannot read its configuration: {}", String::from_utf8_lossy(&output.stderr).trim()))
            }
            Err(error) if error.kind() == ErrorKind::NotFound && !home().join(".ssh/config").exists() => {
                Ok(Self::default())
            }
            Err(error) => Err(format!("cannot run `ssh`, which reads ~/.ssh/config: {}", io_reason(&error))),
        }
    }

    /// The values of a keyword, other than `none`.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &str> {
        let values = self.0.lines().filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '));
        values.filter(|value| *value != "none")
    }

    pub fn says_none(&self, keyword: &str) -> bool {
        self.0.lines().any(|line| line.split_once(' ') == Some((keyword, "none")))
    }

    pub fn get(&self, keyword: &'static str) -> Option<&str> {
        self.all(keyword).next()
    }
}
