//! Which computer a suite runs on: `--computer`, the suite's own word, and `computers.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};
use teachreplay_engine::computer::without_query;
use teachreplay_engine::json::JsonTemplate;
use teachreplay_engine::secrets::MASK;
use teachreplay_engine::source::{Declared, Node, OneOrMany, Source, Written};
use teachreplay_engine::{Computer, Diagnostic, Trouble, declare};
use teachreplay_real_computer::ssh::Destination;
use teachreplay_real_computer::{Address, BrowserName, Options, WebDriver};

pub(crate) const FILE: &str = "computers.toml";

declare! {
    /// One entry of a `computers.toml`.
    pub(crate) struct ComputerKeys {
        /// A machine, as in "user@host:22". A list is a pool.
        ssh: Option<OneOrMany<Written<String>>>,
        /// The address of a browser that is already running. A list is a pool.
        cdp: Option<OneOrMany<Written<String>>>,
        /// The address of a WebDriver server, such as Selenium Grid.
        webdriver: Option<Written<String>>,
        /// For `webdriver`: what its browsers are to be like, as in { platformName = "linux" }.
        capabilities: Option<Written<JsonTemplate>>,
        /// How many cases each member runs at once, unless `--jobs` is given.
        jobs: Option<usize> = |node| node.number::<usize>(1),
        /// For `ssh`: the private key. Default: the agent, then the keys of `~/.ssh/config`.
        identity: Option<PathBuf> = path_from_home,
        /// For `ssh`: the file of known host keys.
        known_hosts: Option<PathBuf> = path_from_home,
        /// For `ssh`: the browser's program on that machine.
        browser: Option<String>,
        /// For `cdp` and `webdriver`: the name by which that browser reaches this machine.
        app_host: Option<String>,
    }
}

/// A path that may begin with `~`.
fn path_from_home(node: &Node) -> Result<PathBuf, Diagnostic> {
    let path = node.string()?;
    if path.starts_with('~') { Ok(Destination::expand(path.as_ref())) } else { node.path() }
}

impl ComputerKeys {
    fn addresses(&self) -> Result<Vec<Address>, Diagnostic> {
        let mut addresses = Vec::new();
        for url in self.cdp.as_deref().unwrap_or_default() {
            addresses.push(cdp(url).map_err(|error| error.at(&url.span))?);
        }
        if let Some(url) = &self.webdriver {
            addresses.push(webdriver(url, self.capabilities()?).map_err(|error| error.at(&url.span))?);
        }
        for machine in self.ssh.as_deref().unwrap_or_default() {
            let mut destination = Destination::parse(machine).map_err(|why| machine.span.error(why))?;
            destination.identity = self.identity.clone();
            if let Some(file) = &self.known_hosts {
                destination.known_hosts = vec![file.clone()];
            }
            addresses.push(Address::Ssh(destination));
        }
        Ok(addresses)
    }

    fn capabilities(&self) -> Result<Map<String, Value>, Diagnostic> {
        let Some(written) = &self.capabilities else { return Ok(Map::new()) };
        let Some(Value::Object(capabilities)) = written.literal() else {
            let error = written.span.error("capabilities are a table, with no references");
            return Err(error.help("write it like capabilities = { platformName = \"linux\" }"));
        };
        Ok(capabilities)
    }
}

/// Opens a computer for one worker.
type Open = dyn Fn() -> Result<Computer, Trouble> + Send + Sync;

/// One computer, or a pool of them, under one name.
#[derive(Clone)]
pub struct Computers {
    pub(crate) name: String,
    pub(crate) members: Vec<Member>,
    /// The name by which a browser elsewhere reaches the app on this machine.
    pub(crate) app_host: Option<String>,
    /// How many cases each member runs at once, unless `--jobs` says otherwise.
    pub(crate) jobs: Option<usize>,
    pub(crate) browser: BrowserName,
}

#[derive(Clone)]
pub(crate) enum Member {
    /// The mock of whichever suite is running.
    Mock,
    Real {
        address: Address,
        browser: Option<String>,
    },
    Custom(Arc<Open>),
}

impl Member {
    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Real { address, .. } => Some(address),
            Self::Mock | Self::Custom(_) => None,
        }
    }

    pub fn destination(&self) -> Option<&Destination> {
        match self {
            Self::Real { address: Address::Ssh(destination), .. } => Some(destination),
            _ => None,
        }
    }
}

impl Computers {
    /// A computer of one's own. `open` is called once for each worker.
    pub fn custom(name: &str, open: impl Fn() -> Result<Computer, Trouble> + Send + Sync + 'static) -> Self {
        Self::single(name, Member::Custom(Arc::new(open)))
    }

    fn single(name: &str, member: Member) -> Self {
        Self { name: name.into(), members: vec![member], app_host: None, jobs: None, browser: BrowserName::default() }
    }

    /// Reads `mock`, `local`, `ssh://…`, `cdp:URL`, `webdriver:URL`, or a name from the `computers.toml` at or above `near`.
    pub fn named(name: &str, near: &Path) -> Result<Self, Diagnostic> {
        let real = |address| Member::Real { address, browser: None };
        match name.split_once(':') {
            None if name == "mock" => Ok(Self::single(name, Member::Mock)),
            None if name == "local" => Ok(Self::single(name, real(Address::Local))),
            Some(("ssh", _)) => {
                Ok(Self::single(name, real(Address::Ssh(Destination::parse(name).map_err(Diagnostic::new)?))))
            }
            Some(("cdp", url)) => Ok(Self::single(&format!("cdp:{}", without_credentials(url)), real(cdp(url)?))),
            Some(("webdriver", url)) => {
                Ok(Self::single(&format!("webdriver:{}", without_credentials(url)), real(webdriver(url, Map::new())?)))
            }
            _ => Self::listed(name, near),
        }
    }

    fn listed(name: &str, near: &Path) -> Result<Self, Diagnostic> {
        let listed = match nearest_file(near) {
            Some(file) => Self::load_file(&file)?,
            None => Vec::new(),
        };
        if let Some(computers) = listed.iter().find(|computers| computers.name == name) {
            return Ok(computers.clone());
        }
        let mut known: Vec<&str> = listed.iter().map(|computers| computers.name.as_str()).collect();
        known.extend(["mock", "local", "ssh://host", "cdp:URL", "webdriver:URL"]);
        Err(Diagnostic::new(format!("there is no computer `{}`", without_credentials(name))).suggest(name, known))
    }

    /// Every computer of a `computers.toml`.
    pub(crate) fn load_file(path: &Path) -> Result<Vec<Self>, Diagnostic> {
        let root = Node::parse(&Source::read(path)?)?;
        root.entries()?.iter().filter(|entry| entry.key() != "version").map(Self::entry).collect()
    }

    fn entry(node: &Node) -> Result<Self, Diagnostic> {
        if matches!(node.key(), "mock" | "local") || node.key().contains(':') {
            return Err(node.key_span().error("this name means something else already").help("choose another"));
        }
        let table = node.table("a computer", ComputerKeys::KEYS)?;
        let address = table.one_of("address", &["ssh", "cdp", "webdriver"])?;
        let keys = ComputerKeys::from_table(table)?;
        let own_keys: &[&str] = match address.key() {
            "ssh" => &["identity", "known_hosts", "browser"],
            "cdp" => &["app_host"],
            _ => &["app_host", "capabilities"],
        };
        table.only(&["identity", "known_hosts", "browser", "app_host", "capabilities"], own_keys, address.key())?;
        let member = |address| Member::Real { address, browser: keys.browser.clone() };
        let members: Vec<Member> = keys.addresses()?.into_iter().map(member).collect();
        if members.is_empty() {
            return Err(address.error("this pool has no machine").help("list at least one"));
        }
        Ok(Self {
            name: node.key().into(),
            members,
            app_host: keys.app_host,
            jobs: keys.jobs,
            browser: BrowserName::default(),
        })
    }

    /// Opens one of its members. `mock` is that of the suite.
    pub(crate) fn open(
        &self,
        member: usize,
        mock: Option<&Arc<teachreplay_mock_computer::Mock>>,
        options: Options,
    ) -> Result<Computer, Trouble> {
        match &self.members[member] {
            Member::Mock => {
                mock.map(|mock| mock.computer()).ok_or_else(|| Trouble::Failed("the suite has no `mock`".into()))
            }
            Member::Real { address, browser } => {
                let options = Options { browser: browser.clone(), ..options };
                teachreplay_real_computer::open(address, self.browser, &options)
            }
            Member::Custom(open) => open(),
        }
    }

    pub(crate) fn is_local(&self) -> bool {
        self.members.iter().all(|member| matches!(member, Member::Real { address: Address::Local, .. }))
    }

    /// Refuses a computer on which no agent can get a browser of its own.
    pub(crate) fn require_browser_to_lend(&self) -> Result<(), Diagnostic> {
        let starts_browsers =
            |member: &Member| matches!(member, Member::Real { address: Address::Local | Address::Ssh(_), .. });
        if self.members.iter().all(starts_browsers) {
            return Ok(());
        }
        let error =
            Diagnostic::new(format!("each agent needs a browser of its own, and {} cannot start one", self.name));
        Err(error.help("use --computer local, or a machine over SSH"))
    }

    pub(crate) fn is_mock(&self) -> bool {
        matches!(self.members[..], [Member::Mock])
    }

    /// What reports call one of its members.
    pub(crate) fn member_name(&self, at: usize) -> String {
        match (&self.members[at], self.members.len()) {
            (Member::Real { address: Address::Ssh(destination), .. }, 2..) => format!("{} ({destination})", self.name),
            (Member::Real { address: Address::Cdp(url), .. }, 2..) => {
                format!("{} ({})", self.name, without_credentials(url))
            }
            _ => self.name.clone(),
        }
    }
}

pub(crate) fn nearest_file(near: &Path) -> Option<PathBuf> {
    let start = near.canonicalize().or_else(|_| std::path::absolute(near)).ok()?;
    start.ancestors().map(|folder| folder.join(FILE)).find(|file| file.is_file())
}

/// An address with one of these schemes. Without any, it is `http`.
fn address_with(schemes: &[&str], written: &str) -> Option<url::Url> {
    let whole = if written.contains("://") { written.to_owned() } else { format!("http://{written}") };
    url::Url::parse(&whole).ok().filter(|url| schemes.contains(&url.scheme()))
}

fn cdp(url: &str) -> Result<Address, Diagnostic> {
    let url = address_with(&["http", "https", "ws", "wss"], url).ok_or_else(|| {
        Diagnostic::new("this is not the address of a browser").help("write it like cdp:http://127.0.0.1:9222")
    })?;
    Ok(Address::Cdp(url.into()))
}

fn webdriver(url: &str, capabilities: Map<String, Value>) -> Result<Address, Diagnostic> {
    let url = address_with(&["http", "https"], url).ok_or_else(|| {
        Diagnostic::new("this is not the address of a WebDriver server")
            .help("write it like webdriver:http://grid.example.com:4444")
    })?;
    Ok(Address::WebDriver(WebDriver::new(url, capabilities)))
}

/// A browser farm's address holds its token.
fn without_credentials(url: &str) -> String {
    let url = without_query(url);
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}"),
        (None, Some((_, host))) => host.into(),
        _ => url.into(),
    }
}

/// A `--computer` as a hint shows it. The mask tells the reader what to put back in.
pub(crate) fn with_credentials_masked(name: &str) -> String {
    let Some((kind @ ("cdp" | "webdriver"), url)) = name.split_once(':') else { return name.into() };
    let (address, query) = url.split_once('?').map_or((url, String::new()), |(it, _)| (it, format!("?{MASK}")));
    let Some((user_info, host)) = address.rsplit_once('@') else { return format!("{kind}:{address}{query}") };
    let scheme = user_info.split_once("://").map(|(scheme, _)| format!("{scheme}://")).unwrap_or_default();
    format!("{kind}:{scheme}{MASK}@{host}{query}")
}
