//! The computers that the workers of a run share: one, or a pool.

use std::sync::OnceLock;

use parking_lot::Mutex;
use teachreplay_real_computer::Address;

use crate::computers::Member;
use crate::{Case, Computers};

/// The most cases that one computer runs at once by default. A browser takes about a core to itself.
const MAX_DEFAULT_JOBS: usize = 8;
/// How many cases a machine of unknown size runs at once.
const REMOTE_JOBS: usize = 2;

/// A set of computers during a run.
pub(crate) struct Fleet {
    pub computers: Computers,
    pub browser: OnceLock<String>,
    down: Mutex<Vec<Down>>,
}

/// A member of a fleet that could not be opened.
struct Down {
    member: usize,
    /// Whether a browser was wanted of it. If so, it may still do for a case that needs none.
    with_page: bool,
    why: String,
}

impl Fleet {
    pub fn new(computers: Computers) -> Self {
        Self { computers, browser: OnceLock::new(), down: Mutex::default() }
    }

    /// Whether it is made of these very computers. One name may stand for others in another `computers.toml`.
    pub fn is(&self, other: &Computers) -> bool {
        let (own, others) = (self.computers.members.iter(), other.members.iter());
        let is_named_so = self.computers.name == other.name && self.computers.browser == other.browser;
        is_named_so && own.map(Member::address).eq(others.map(Member::address))
    }

    pub fn reason_to_skip<'a>(&self, case: &'a Case, run_ignored: bool) -> Option<&'a str> {
        if self.computers.is_mock() && case.suite.mock.is_none() {
            return Some("the suite has no mock");
        }
        let ignored = case.spec.ignore.as_deref().filter(|_| !run_ignored);
        ignored.or_else(|| case.agent.as_ref().and_then(|_| case.reason_to_keep_from_agents()))
    }

    pub fn default_jobs(&self, headed: bool) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_DEFAULT_JOBS);
        let by_default = |member: &Member| match member {
            Member::Real { address: Address::Ssh(_), .. } => REMOTE_JOBS,
            Member::Real { address: Address::WebDriver(server), .. } => {
                server.capacity(self.computers.browser).unwrap_or(REMOTE_JOBS).clamp(1, MAX_DEFAULT_JOBS)
            }
            _ => cores,
        };
        let each = |member: &Member| self.computers.jobs.unwrap_or_else(|| by_default(member));
        if headed { 1 } else { self.computers.members.iter().map(each).sum() }
    }

    /// Remembers the unknown host keys that have one of these fingerprints, and says so.
    pub fn accept_keys(&self, fingerprints: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        if fingerprints.is_empty() {
            return notes;
        }
        for machine in self.computers.members.iter().filter_map(Member::destination) {
            match teachreplay_real_computer::ssh::trust(machine, fingerprints) {
                Ok(Some(key)) => {
                    notes.push(format!("added the host key {} of {machine} to known_hosts", key.fingerprint))
                }
                Ok(None) => {}
                Err(why) => notes.push(why),
            }
        }
        notes
    }

    /// Keeps the other workers from trying a member that could not be opened.
    pub(super) fn mark_down(&self, member: usize, with_page: bool, why: &str) {
        let down = Down { member, with_page, why: why.into() };
        self.down.lock().push(down);
    }

    pub(super) fn why_down(&self, member: usize, uses_page: bool) -> Option<String> {
        let all = self.down.lock();
        let down = all.iter().find(|down| down.member == member && (uses_page || !down.with_page))?;
        Some(down.why.clone())
    }
}
