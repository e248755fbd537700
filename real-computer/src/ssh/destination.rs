use std::io::BufReader;
use std::path::{Path, PathBuf};

use ssh2_config::{ParseRule, SshConfig};
use teachreplay_engine::secrets::mask_credentials;

/// A machine, and how to log in to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    /// Its name or address, after any alias is resolved.
    pub host: String,
    /// The port of its sshd.
    pub port: u16,
    /// Who logs in.
    pub user: String,
    /// The only key to try, if one is named.
    pub identity: Option<PathBuf>,
    /// The files with the keys of known hosts. A key that is accepted goes into the first.
    pub known_hosts: Vec<PathBuf>,
    /// The keys to try after the agent's, where no `identity` is named.
    pub(super) fallback_keys: Vec<PathBuf>,
}

fn home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

impl Destination {
    /// Reads `[ssh://][user@]host[:port]`. What that leaves open comes from `~/.ssh/config`, where the host may be an
    /// alias.
    pub fn parse(text: &str) -> Result<Self, String> {
        let invalid = || format!("`{}` is not of the form ssh://[user@]host[:port]", mask_credentials(text));
        let url = url::Url::parse(&format!("ssh://{}", text.trim_start_matches("ssh://"))).map_err(|_| invalid())?;
        if url.password().is_some() {
            return Err("a password does not belong in an SSH address; use a key or the agent".into());
        }
        let alias =
            url.host_str().filter(|_| matches!(url.path(), "" | "/")).ok_or_else(invalid)?.trim_matches(['[', ']']);
        let config = read_config(&home().join(".ssh/config"))?.query(alias);
        let other = |key: &str| config.unsupported_fields.get(key).or_else(|| config.ignored_fields.get(key));
        let proxies = config.proxy_jump.iter().chain(other("proxycommand")).flatten();
        if proxies.into_iter().any(|proxy| proxy != "none") {
            return Err(format!(
                "~/.ssh/config reaches `{alias}` through a proxy, which is not supported; forward a port with `ssh -L` and use that"
            ));
        }
        let user = Some(url.username().replace("%40", "@")).filter(|user| !user.is_empty()).or(config.user.clone());
        let known_hosts =
            other("userknownhostsfile").map(|files| files.iter().map(|file| Self::expand(file.as_ref())).collect());
        let default_keys = || ["id_ed25519", "id_ecdsa", "id_rsa"].map(|name| home().join(".ssh").join(name)).to_vec();
        Ok(Self {
            host: config.host_name.as_deref().map_or_else(|| alias.into(), |name| name.replace("%h", alias)),
            port: url.port().or(config.port).unwrap_or(22),
            user: user.or_else(own_name).ok_or_else(|| format!("say who logs in, as in ssh://user@{alias}"))?,
            identity: None,
            known_hosts: known_hosts
                .unwrap_or_else(|| vec![home().join(".ssh/known_hosts"), "/etc/ssh/ssh_known_hosts".into()]),
            fallback_keys: config
                .identity_file
                .as_ref()
                .map_or_else(default_keys, |keys| keys.iter().map(|key| Self::expand(key)).collect()),
        })
    }

    /// A path with a leading `~` replaced by the home folder.
    pub fn expand(path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.into(), |rest| home().join(rest))
    }
}

fn read_config(path: &Path) -> Result<SshConfig, String> {
    let Ok(file) = std::fs::File::open(path) else { return Ok(SshConfig::default()) };
    let rules = ParseRule::ALLOW_UNKNOWN_FIELDS | ParseRule::ALLOW_UNSUPPORTED_FIELDS;
    SshConfig::default()
        .parse(&mut BufReader::new(file), rules)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn own_name() -> Option<String> {
    let asked =
        || std::process::Command::new("id").arg("-un").output().ok().and_then(|id| String::from_utf8(id.stdout).ok());
    std::env::var("USER").ok().or_else(asked).map(|name| name.trim().to_owned()).filter(|name| !name.is_empty())
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        write!(f, "ssh://{}@{host}:{}", self.user, self.port)
    }
}
