use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::secrets::mask_credentials;

use super::config::{Config, account, home};
use super::route::Route;

const DEFAULT_KEYS: [&str; 3] = ["~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"];
const OWN_KNOWN_HOSTS: &str = ".ssh/known_hosts";
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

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
    pub(super) options: Box<SshOptions>,
}

/// What else OpenSSH's configuration says of a machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SshOptions {
    pub route: Route,
    pub connect_timeout: Duration,
    /// Its name in `known_hosts`, if that is not its address.
    pub host_key_alias: Option<String>,
    /// Whether a host key that is unknown is added, as `StrictHostKeyChecking accept-new` says.
    pub accepts_new_key: bool,
    /// The file of `RevokedHostKeys`.
    pub revoked_keys: Option<PathBuf>,
    /// The keys to try after the agent's, where no `identity` is named.
    pub keys: Vec<PathBuf>,
    /// Whether the agent is asked for those keys alone.
    pub identities_only: bool,
    /// Those beside the keys count too.
    pub certificates: Vec<PathBuf>,
    /// The socket of the agent, if one is to be asked.
    pub agent: Option<PathBuf>,
}

impl Destination {
    /// Reads `[ssh://][user@]host[:port]`. What that leaves open comes from OpenSSH's configuration, where the host may
    /// be an alias.
    pub fn parse(text: &str) -> Result<Self, String> {
        let invalid = || format!("`{}` is not of the form ssh://[user@]host[:port]", mask_credentials(text));
        let url = url::Url::parse(&format!("ssh://{}", text.trim_start_matches("ssh://"))).map_err(|_| invalid())?;
        if url.password().is_some() {
            return Err("a password does not belong in an SSH address; use a key or the agent".into());
        }
        let alias =
            url.host_str().filter(|_| matches!(url.path(), "" | "/")).ok_or_else(invalid)?.trim_matches(['[', ']']);
        let user = Some(url.username().replace("%40", "@")).filter(|user| !user.is_empty());
        let config = Config::of(alias, user.as_deref(), url.port())?;

        let user = user.or_else(|| config.get("user").map(Into::into)).or_else(|| Some(account()?.name));
        let tokens = Tokens {
            alias,
            host: config.get("hostname").unwrap_or(alias),
            port: url.port().or_else(|| config.get("port")?.parse().ok()).unwrap_or(22),
            user: &user.ok_or_else(|| format!("say who logs in, as in ssh://user@{alias}"))?,
        };
        Ok(Self {
            host: tokens.host.into(),
            port: tokens.port,
            user: tokens.user.into(),
            identity: None,
            known_hosts: known_hosts(&config),
            options: Box::new(SshOptions::read(&config, &tokens)),
        })
    }

    /// A path with a leading `~` replaced by the home folder.
    pub fn expand(path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.into(), |rest| home().join(rest))
    }
}

impl SshOptions {
    fn read(config: &Config, tokens: &Tokens<'_>) -> Self {
        let path = |text: &str| Destination::expand(with_variables(&tokens.put_into(text)).as_ref());
        let mut keys: Vec<PathBuf> = config.all("identityfile").map(path).collect();
        if config.get("hostname").is_none() {
            keys = DEFAULT_KEYS.map(path).into();
        }
        let route = match (config.get("proxyjump"), config.get("proxycommand")) {
            (Some(hops), _) => Route::Jump(tokens.put_into(hops)),
            (None, Some(command)) => Route::Command(tokens.put_into(command)),
            (None, None) => Route::Direct,
        };
        let agent = match config.get("identityagent") {
            None if config.says_none("identityagent") => None,
            None | Some("SSH_AUTH_SOCK") => std::env::var_os("SSH_AUTH_SOCK").map(Into::into),
            Some(text) => match text.strip_prefix('$').filter(|name| !name.starts_with('{')) {
                Some(variable) => std::env::var_os(variable).map(Into::into),
                None => Some(path(text)),
            },
        };
        let seconds = config.get("connecttimeout").and_then(|seconds| seconds.parse().ok());
        Self {
            route,
            connect_timeout: seconds.filter(|seconds| *seconds > 0).map_or(CONNECT_TIMEOUT, Duration::from_secs),
            host_key_alias: config.get("hostkeyalias").map(Into::into),
            accepts_new_key: matches!(config.get("stricthostkeychecking"), Some("accept-new" | "false")),
            revoked_keys: config.get("revokedhostkeys").map(path),
            keys,
            identities_only: config.get("identitiesonly") == Some("yes"),
            certificates: config.all("certificatefile").map(path).collect(),
            agent,
        }
    }
}

/// OpenSSH's default file is under the account's home. It stands for the one under `$HOME`.
fn known_hosts(config: &Config) -> Vec<PathBuf> {
    let of_account = account().map(|account| account.dir.join(OWN_KNOWN_HOSTS));
    let own = config.get("userknownhostsfile").unwrap_or("~/.ssh/known_hosts");
    let global = config.get("globalknownhostsfile").unwrap_or("/etc/ssh/ssh_known_hosts");
    let file = |word: &str| match Destination::expand(word.as_ref()) {
        path if Some(&path) == of_account.as_ref() => home().join(OWN_KNOWN_HOSTS),
        path => path,
    };
    [own, global].into_iter().flat_map(paths_in).map(|path| file(&path)).collect()
}

/// `ssh -G` prints a list of paths with spaces between them, and those inside them as they are.
fn paths_in(list: &str) -> Vec<String> {
    let words: Vec<&str> = list.split(' ').collect();
    words.chunk_by(|_, next| !next.starts_with(['/', '~'])).map(|words| words.join(" ")).collect()
}

/// `text` with the value of each `${NAME}` that the environment has.
fn with_variables(text: &str) -> String {
    let mut parts = text.split("${");
    let mut whole = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let filled = part.split_once('}').and_then(|(name, rest)| Some(std::env::var(name).ok()? + rest));
        whole += &filled.unwrap_or_else(|| format!("${{{part}"));
    }
    whole
}

/// What `%h` and its like stand for, which `ssh -G` leaves as they are.
struct Tokens<'a> {
    alias: &'a str,
    host: &'a str,
    port: u16,
    user: &'a str,
}

impl Tokens<'_> {
    fn put_into(&self, text: &str) -> String {
        let pairs = [
            ("%n", self.alias.to_owned()),
            ("%h", self.host.into()),
            ("%p", self.port.to_string()),
            ("%r", self.user.into()),
            ("%d", home().display().to_string()),
            ("%u", account().map(|account| account.name).unwrap_or_default()),
        ];
        let filled = |part: &str| pairs.iter().fold(part.to_owned(), |part, (token, value)| part.replace(token, value));
        text.split("%%").map(filled).collect::<Vec<_>>().join("%")
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        write!(f, "ssh://{}@{host}:{}", self.user, self.port)
    }
}
