//! Proposes `changes` checks from what a task has changed on the machine.
//!
//! Each database and folder gets up to two. One holds for any values: it has what follows the inputs. The other holds
//! `when` the inputs are the demonstrated ones, and has every value that lasts.
//!
//! | file | job |
//! |---|---|
//! | `search.rs` | finds where the inputs are stored |
//! | `rows.rs`, `cells.rs`, `files.rs` | say what a check has of a table, of a row, and of a file |
//! | `check.rs` | writes a check |

mod cells;
mod check;
mod files;
mod rows;
mod search;

pub use check::ProposedCheck;

use teachreplay_engine::Template;
use teachreplay_ground_truth::difference::Presence;

use crate::changes::{Changes, Noise, Store, StoreKind};
use crate::compile::{Flow, Origin};
use crate::redaction::NamedSecret;
use check::{Draft, Reason, Scope};
use search::{Search, Standing};

/// Up to so many rows or files that hold no input are expected for any values.
const FEW: usize = 2;

/// The truth that is proposed for a suite.
#[derive(Clone, Debug, Default)]
pub struct ProposedTruth {
    /// Those for any values come first.
    pub checks: Vec<ProposedCheck>,
    /// The files that the task made.
    pub created: Vec<String>,
    /// The files that it changed or removed.
    pub changed: Vec<String>,
    /// Likewise the SQLite databases.
    pub databases: Vec<String>,
    /// The inputs that are stored in no form that a check can follow.
    pub unchecked: Vec<String>,
    /// The tables in which more rows have changed than a check lists.
    pub large_tables: Vec<String>,
    /// The tables and files that hold an input, and in which a check has to allow any other change.
    pub loose: Vec<String>,
    /// The files that have changed and cannot be read, if there is no check for that reason.
    pub unread_files: Vec<String>,
}

/// What is known of the task beside its changes.
pub(crate) struct Task<'a> {
    pub flow: &'a Flow,
    /// Each input that is no secret, with its value.
    pub inputs: Vec<(String, String)>,
    /// Whether each case will begin with the data that the task began with.
    pub is_reset: bool,
    /// Whether it drags something, so that a stored number may be a place on the screen.
    pub has_drag: bool,
}

/// The checks for the `changes` of a replay that had these `inputs`, each with its name and its value.
///
/// `varying` are the values of its case that are other in each run, such as a unique name or an id that `setup` has read.
/// A check refers to them, and no `when` has them.
pub fn checks_of_replay(
    changes: &Changes,
    mut inputs: Vec<(String, String)>,
    varying: &[(String, String)],
    secrets: &[String],
) -> Vec<ProposedCheck> {
    let mut changes = changes.clone();
    changes.mask(&secrets.iter().map(|value| NamedSecret::new("stored", value)).collect::<Vec<_>>());
    let mut flow = Flow::default();
    for (name, value) in &inputs {
        flow.add(name, value, Origin::Typed);
    }
    for (name, value) in varying.iter().filter(|named| !inputs.contains(named)) {
        flow.add(name, value, Origin::Read);
    }
    inputs.retain(|named| !varying.contains(named));
    propose_truth(&changes, &Task { flow: &flow, inputs, is_reset: false, has_drag: false }).checks
}

pub(crate) fn propose_truth(changes: &Changes, task: &Task<'_>) -> ProposedTruth {
    let has_lists = !task.flow.lists().is_empty();
    let not_found = if has_lists { Search::new(changes, task).lists_not_found() } else { Vec::new() };
    let mut flow = task.flow.clone();
    flow.given.retain(|given| !not_found.contains(&given.name.as_str()));
    let task = &Task { flow: &flow, inputs: task.inputs.clone(), ..*task };
    let search = Search::new(changes, task);
    let mut truth = ProposedTruth { unchecked: search.inputs_not_found(), ..ProposedTruth::default() };
    for list in not_found.iter().map(ToString::to_string) {
        if !truth.unchecked.contains(&list) {
            truth.unchecked.push(list);
        }
    }
    for store in &changes.stores {
        let large =
            store.tables.iter().filter(|it| it.has_more && search.standing_of(store, &it.name) == Standing::Data);
        truth.large_tables.extend(large.map(|table| table.name.clone()));
    }
    let drafts = |scope, search| changes.stores.iter().map(|store| draft(store, scope, search)).collect::<Vec<_>>();
    let mut general = drafts(Scope::AnyValues, &search);
    for draft in &mut general {
        draft.keep_one_entry_for_all_items(task.flow);
    }
    // A check of the demonstrated values has each item by its own words, beside what else its row holds.
    let mut without_items = task.flow.clone();
    without_items.given.retain(|given| given.origin != Origin::Item);
    let task_without_items = Task { flow: &without_items, inputs: task.inputs.clone(), ..*task };
    let search_without_items = has_lists.then(|| Search::new(changes, &task_without_items));
    let exact = drafts(Scope::Demonstrated, search_without_items.as_ref().unwrap_or(&search));

    let opaque = opaque_files(changes, &search);
    if !exact.iter().any(|draft| draft.is_telling) || (search.lacks_all_typed() && !opaque.is_empty()) {
        truth.unread_files = opaque;
        return truth;
    }
    truth.loose = exact.iter().flat_map(|draft| draft.loose.clone()).collect();
    let has_general = general.iter().any(|draft| draft.is_telling);
    for ((store, general), exact) in changes.stores.iter().zip(general).zip(exact) {
        if changes.is_partial && exact.is_empty() {
            continue;
        }
        if task.inputs.is_empty() || (has_general && general.says_the_same_as(&exact)) {
            truth.checks.push(exact.into_check(store, &[], &search));
            continue;
        }
        if has_general {
            truth.checks.push(general.into_check(store, &[], &search));
        }
        truth.checks.push(exact.into_check(store, &task.inputs, &search));
    }
    for store in &changes.stores {
        truth.checks.extend(store.files.iter().filter_map(|file| files::check_of_columns(store, file, &search)));
        truth.note_what_to_reset(store, &search);
    }
    truth.checks.sort_by_key(|check| check.has_when);
    truth
}

fn draft(store: &Store, scope: Scope, search: &Search<'_>) -> Draft {
    let mut draft = Draft::new(scope);
    for table in &store.tables {
        rows::add(&mut draft, store, table, search);
    }
    for file in &store.files {
        files::add(&mut draft, store, file, search);
    }
    for cache in &store.caches {
        draft.ignore(&Template::literal(cache).to_string(), Reason::NamedSo);
    }
    // What is ignored of a table that has changed is decided with its rows.
    let is_decided = |noise: &&Noise| noise.part.is_none() && store.tables.iter().any(|table| table.name == noise.name);
    for noise in store.noise.iter().filter(|noise| !is_decided(noise)) {
        draft.ignore_noise(store, noise);
    }
    draft
}

/// The files of data that have changed in a way that no check can describe.
fn opaque_files(changes: &Changes, search: &Search<'_>) -> Vec<String> {
    let mut paths = Vec::new();
    for store in &changes.stores {
        for file in store.files.iter().filter(|file| search.standing_of(store, &file.path) == Standing::Data) {
            if file.gains.is_empty() && !files::is_telling_by_itself(file, search) {
                paths.push(store.path_of(&file.path));
            }
        }
    }
    paths.dedup();
    paths
}

impl ProposedTruth {
    /// The environment variables that its checks take the URLs of databases from.
    pub fn variables(&self) -> Vec<String> {
        let mut variables: Vec<String> = self.checks.iter().filter_map(|check| check.variable.clone()).collect();
        variables.sort();
        variables.dedup();
        variables
    }

    fn note_what_to_reset(&mut self, store: &Store, search: &Search<'_>) {
        let is_of_task = |name: &str| search.standing_of(store, name) != Standing::Noise;
        if store.kind == StoreKind::Database && store.tables.iter().any(|table| is_of_task(&table.name)) {
            self.databases.push(store.source.clone());
        }
        for file in store.files.iter().filter(|file| is_of_task(&file.path) && !file.path.contains('*')) {
            let path = store.path_of(&file.path);
            match file.presence {
                Presence::Added => self.created.push(search.task.flow.references.template(&path).to_string()),
                Presence::Removed | Presence::Stays => self.changed.push(path),
            }
        }
    }
}
