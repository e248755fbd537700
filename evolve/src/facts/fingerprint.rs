//! What each target was when its skill last passed: its tooltips, identifiers, neighbours and place, and the request
//! that it caused. After an upgrade, the element that has kept the most of these is tried first.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use teachreplay_engine::computer::{Element, PageRequest, Traits, without_query};
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Source, identity, write_whole};
use teachreplay_engine::{Page, Values};

use crate::facts::writes::WriteShape;
use crate::patches::candidate::Version;

/// Fingerprints that are younger than this are not taken again, so that a run pays for them seldom.
const FRESH_FOR: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fingerprint {
    pub role: String,
    pub name: String,
    pub traits: Traits,
    /// The method and path of the request that it caused; a write, if it caused one.
    request: Option<String>,
    /// The writes from its action to that of the next step with a target. `None` where they are not known.
    pub writes: Option<Vec<WriteShape>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    /// In seconds since 1970.
    taken: u64,
    #[serde(flatten)]
    fingerprint: Fingerprint,
}

/// Those of the steps in one file, by how their actions are written.
type OfFile = BTreeMap<String, Entry>;

/// A folder of fingerprints. The default has none, and keeps none.
#[derive(Default)]
pub struct Fingerprints {
    folder: Option<PathBuf>,
    /// What has been read or written so far, by the path that a step has for its file.
    files: Mutex<HashMap<PathBuf, OfFile>>,
}

/// Takes the fingerprints of one replay.
pub struct Fingerprinter {
    skill: Arc<Skill>,
    /// By the number of the step.
    taken: BTreeMap<usize, Fingerprint>,
    /// The same for their writes.
    writes: BTreeMap<usize, Vec<PageRequest>>,
}

fn key_of(step: &Step) -> String {
    let digest = Sha256::digest(format!("{} {}", step.action.name(), step.span.text()));
    format!("{digest:x}")[..16].into()
}

fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

/// As in `POST /items/*/edit`: the parts with digits name a record, and differ from run to run.
pub(crate) fn route_of(request: &PageRequest) -> String {
    let path = url::Url::parse(&request.url).map(|url| url.path().to_owned()).unwrap_or_default();
    let parts: Vec<&str> =
        path.split('/').map(|part| if part.contains(char::is_numeric) { "*" } else { part }).collect();
    format!("{} {}", request.method, parts.join("/"))
}

impl Fingerprints {
    /// Those under the output folder `out`.
    pub fn new(out: &Path) -> Self {
        Self { folder: Some(out.join("fingerprints")), ..Self::default() }
    }

    fn path_for(&self, source: &Source) -> Option<PathBuf> {
        // A project that is checked out somewhere else keeps its fingerprints.
        let file = identity(source.path());
        let project = identity(self.folder.as_ref()?.parent()?);
        let name = project.parent().and_then(|project| file.strip_prefix(project).ok()).unwrap_or(&file);
        let digest = Sha256::digest(name.as_os_str().as_encoded_bytes());
        Some(self.folder.as_ref()?.join(format!("{}.json", &format!("{digest:x}")[..16])))
    }

    /// One that cannot be read counts as empty: fingerprints only order guesses.
    fn with_file<T>(&self, source: &Source, work: impl FnOnce(&mut OfFile) -> T) -> T {
        let read = || serde_json::from_slice(&std::fs::read(self.path_for(source)?).ok()?).ok();
        let mut files = self.files.lock();
        work(files.entry(source.path().into()).or_insert_with(|| read().unwrap_or_default()))
    }

    pub(crate) fn of(&self, step: &Step) -> Option<Fingerprint> {
        self.with_file(step.span.source(), |file| file.get(&key_of(step)).map(|entry| entry.fingerprint.clone()))
    }

    /// Something to take the fingerprints of a replay of `skill`, unless they are fresh.
    pub fn taker_for(&self, skill: &Arc<Skill>) -> Option<Fingerprinter> {
        self.folder.as_ref()?;
        let is_fresh = |step: &Step| {
            let when_whole = |entry: &Entry| entry.fingerprint.writes.as_ref().map(|_| entry.taken);
            let taken = self.with_file(step.span.source(), |file| file.get(&key_of(step)).and_then(when_whole));
            taken.is_some_and(|taken| now().saturating_sub(taken) < FRESH_FOR.as_secs())
        };
        let acts = |step: &&Step| step.action.target().is_some() && step.group().is_none();
        let mut steps = skill.steps.iter().filter(acts).filter(|step| !step.may_be_skipped());
        (!steps.all(is_fresh)).then(|| Fingerprinter {
            skill: skill.clone(),
            taken: BTreeMap::new(),
            writes: BTreeMap::new(),
        })
    }

    /// Keeps what was taken of a replay that has passed, and has ended with `values`.
    pub fn keep(&self, taker: &Fingerprinter, values: &Values, secrets: &Secrets) -> std::io::Result<()> {
        let mut sources: Vec<&Arc<Source>> = Vec::new();
        for (number, mut fingerprint) in taker.taken.clone() {
            let step = &taker.skill.steps[number - 1];
            let writes = taker.writes.get(&number).into_iter().flatten();
            fingerprint.writes = Some(writes.map(|request| WriteShape::of(request, values)).collect());
            secrets.redact_all(&mut fingerprint, &[]).map_err(std::io::Error::other)?;
            let source = step.span.source();
            self.with_file(source, |file| file.insert(key_of(step), Entry { taken: now(), fingerprint }));
            if !sources.iter().any(|known| known.path() == source.path()) {
                sources.push(source);
            }
        }
        for source in sources {
            let Some(path) = self.path_for(source) else { continue };
            self.with_file(source, |file| write_whole(&path, |out| Ok(serde_json::to_writer(out, file)?)))?;
        }
        Ok(())
    }
}

impl Fingerprinter {
    /// Notes the element that step `number` is about to work on.
    pub fn target_found(&mut self, number: usize, element: &Element, page: &mut dyn Page) {
        if self.taken.contains_key(&number) {
            return;
        }
        let mut traits = page.inspecting().traits(element.handle).unwrap_or_default();
        traits.form = None;
        // The query of an address may hold a token.
        traits.address = traits.address.map(|address| without_query(&address).into());
        self.note_writes(page);
        let (role, name) = (element.role.clone(), element.name.clone());
        self.taken.insert(number, Fingerprint { role, name, traits, request: None, writes: None });
    }

    /// Gives the latest step with a target the writes that have been made since the last call. Gives all requests.
    pub fn note_writes(&mut self, page: &mut dyn Page) -> Vec<PageRequest> {
        let requests = crate::facts::page::requests_of(page).unwrap_or_default();
        if let Some(number) = self.taken.keys().next_back() {
            self.writes.entry(*number).or_default().extend(requests.iter().filter(|it| it.may_write()).cloned());
        }
        requests
    }

    /// Notes the request that step `number` has caused.
    pub fn step_ended(&mut self, number: usize, page: &mut dyn Page) {
        let requests = self.note_writes(page);
        let Some(fingerprint) = self.taken.get_mut(&number) else { return };
        fingerprint.request = requests.iter().find(|request| request.may_write()).or(requests.first()).map(route_of);
    }
}

impl Fingerprint {
    /// What the element said of itself, and the method of its request.
    pub fn spoken_words(&self) -> Vec<String> {
        let mut words = self.traits.descriptions.clone();
        words.push(self.name.clone());
        let markup = self.traits.classes.iter().chain(&self.request);
        if markup.into_iter().any(|it| teachreplay_engine::risk::red_line_in_markup(it).is_some()) {
            words.push("delete".into());
        }
        words
    }

    pub fn caused_one_of(&self, requests: &[PageRequest]) -> bool {
        self.request.as_ref().is_some_and(|route| requests.iter().any(|request| route_of(request) == *route))
    }
}

impl Version {
    /// What the step at `at` may write: what it did, or the step before it, whose write may come late. A new step may
    /// take over the write of the next.
    pub fn known_writes(&self, at: usize, fingerprints: &Fingerprints) -> Vec<WriteShape> {
        let taught = |at: usize| self.steps[at].origin.taught.as_ref().filter(|step| step.action.target().is_some());
        let previous = (0..at).rev().find_map(taught);
        let own = if self.is_inserted(at) { (at..self.steps.len()).find_map(taught) } else { taught(at) };
        let known = previous.into_iter().chain(own).filter_map(|step| fingerprints.of(step));
        known.flat_map(|fingerprint| fingerprint.writes.unwrap_or_default()).collect()
    }
}
