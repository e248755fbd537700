//! One proposed check, and how a suite writes it.

use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::{Template, lists};
use teachreplay_ground_truth::{ServerAddress, WatchedServer};

use super::search::Search;
use crate::changes::{Evidence, Noise, Store, StoreKind};
use crate::compile::{Flow, Origin, reference_to};

/// How long a replay waits for what an app writes after it has answered.
const WITHIN: &str = "5s";
/// A longer list has a line for each entry.
const MAX_LINE: usize = 90;

/// One truth check.
#[derive(Clone, Debug)]
pub struct ProposedCheck {
    entries: Entries,
    /// The names of the inputs that it looks for.
    pub(crate) inputs: Vec<String>,
    pub(crate) has_when: bool,
    /// For each table, the columns of its new rows that will differ, as in `orders: id, created_at`.
    pub(crate) left_out: Vec<String>,
    /// The environment variable that holds the URL of its database.
    pub(super) variable: Option<String>,
}

/// The values for which a check is to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    AnyValues,
    Demonstrated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Added,
    Changed,
    Removed,
}

/// Why a check ignores something.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Seen(Evidence),
    TimeOfTask,
    NothingLasts,
    DependsOnValues,
    ItemsDiffer,
    TooMany,
    NamedSo,
}

/// A check that is being put together.
pub(super) struct Draft {
    pub scope: Scope,
    groups: Vec<Group>,
    ignored: Vec<(String, Reason)>,
    /// Whether it says more than that something has changed.
    pub is_telling: bool,
    /// The tables and files that it has entries for, and ignores otherwise.
    pub loose: Vec<String>,
    /// Each table with the columns that it leaves out of its new rows.
    left_out: Vec<(String, Vec<String>)>,
}

struct Group {
    kind: Kind,
    name: String,
    entries: Vec<Value>,
}

impl ProposedCheck {
    /// That a download has left this file.
    pub(crate) fn of_download(file: &Template) -> Self {
        Self::of_file(file, Entries::of("file", file).with("exists", true))
    }

    pub(super) fn of_file(file: &Template, entries: Entries) -> Self {
        Self {
            entries,
            inputs: file.names().into_iter().map(Into::into).collect(),
            has_when: false,
            left_out: Vec::new(),
            variable: None,
        }
    }

    /// As a suite has it.
    pub fn entries(&self) -> Entries {
        self.entries.clone()
    }
}

impl Reason {
    fn in_words(self) -> &'static str {
        match self {
            Self::Seen(Evidence::PageLoads) => "it changed on mere page loads, or at the login",
            Self::Seen(Evidence::TwoRuns) => "two replays left it otherwise",
            Self::Seen(Evidence::OwnStore) => "this database has a check of its own",
            Self::TimeOfTask => "it got the time of the task",
            Self::NothingLasts => "it got only times, tokens or running numbers",
            Self::DependsOnValues => "it holds no input, and other values may change it otherwise",
            Self::ItemsDiffer => "the items of a list are not all stored alike in it",
            Self::TooMany => "more rows changed than are listed here",
            Self::NamedSo => "it holds no input, and is named like a log or a cache",
        }
    }
}

impl Draft {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            groups: Vec::new(),
            ignored: Vec::new(),
            is_telling: false,
            loose: Vec::new(),
            left_out: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Adds a row or a text under `name`, or with `None` the table or the file itself.
    pub fn add(&mut self, kind: Kind, name: &str, entry: Option<Value>) {
        match self.groups.iter_mut().find(|group| group.kind == kind && group.name == name) {
            Some(group) => group.entries.extend(entry),
            None => self.groups.push(Group { kind, name: name.into(), entries: entry.into_iter().collect() }),
        }
    }

    pub fn note_left_out(&mut self, table: &str, column: &str) {
        match self.left_out.iter_mut().find(|(name, _)| name == table) {
            Some((_, columns)) if columns.iter().any(|known| known == column) => {}
            Some((_, columns)) => columns.push(column.into()),
            None => self.left_out.push((table.into(), vec![column.into()])),
        }
    }

    /// Whether it has this key already.
    pub fn has(&self, kind: Kind, name: &str) -> bool {
        self.groups.iter().any(|group| group.kind == kind && group.name == name)
    }

    /// `name` is written as a template.
    pub fn ignore(&mut self, name: &str, reason: Reason) {
        if self.ignored.iter().all(|(earlier, _)| earlier != name) {
            self.ignored.push((name.into(), reason));
        }
    }

    pub fn ignore_noise(&mut self, store: &Store, Noise { name, part, evidence }: &Noise) {
        let mark = if store.kind == StoreKind::Database { '.' } else { ':' };
        let whole = part.as_ref().map_or(name.clone(), |part| format!("{name}{mark}{part}"));
        self.ignore(&Template::literal(&whole).to_string(), Reason::Seen(*evidence));
    }

    /// An entry that refers to a list stands for each of its items, and so far there is one for each. Where the items are
    /// not all stored alike, nothing can be said of other lists.
    pub fn keep_one_entry_for_all_items(&mut self, flow: &Flow) {
        let lists = flow.lists();
        let text_of = |entry: &Value| Entries::of("entry", entry.clone()).to_string();
        for mut group in std::mem::take(&mut self.groups) {
            let texts: Vec<String> = group.entries.iter().map(text_of).collect();
            let mut is_alike = true;
            let mut places = 0..;
            group.entries.retain(|entry| {
                let (text, at) = (text_of(entry), places.next().unwrap_or_default());
                let is_of =
                    |list: &str| [&text, &group.name].iter().any(|it| it.contains(&reference_to(list).to_string()));
                let Some((_, items)) = lists.iter().find(|(list, _)| is_of(list)) else { return true };
                let twins = |among: &[String]| among.iter().filter(|other| **other == text).count();
                is_alike &= twins(&texts) % items.len() == 0;
                twins(&texts[..at]) % items.len() == 0
            });
            if is_alike { self.groups.push(group) } else { self.ignore(&group.name, Reason::ItemsDiffer) }
        }
        self.is_telling &= !self.groups.is_empty();
    }

    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.claims(Entries::new()).to_string() == other.claims(Entries::new()).to_string()
    }

    /// `keys` with its entries and what it ignores.
    fn claims(&self, mut keys: Entries) -> Entries {
        for (kind, key) in [(Kind::Added, "added"), (Kind::Changed, "changed"), (Kind::Removed, "removed")] {
            let mut own = Entries::new();
            for group in self.groups.iter().filter(|group| group.kind == kind) {
                own.set(&group.name, list_of(&group.entries));
            }
            if self.groups.iter().any(|group| group.kind == kind) {
                keys.set(key, Value::dotted(own));
            }
        }
        if !self.ignored.is_empty() {
            let lines = self.ignored.iter().map(|(name, reason)| (Value::text(name), Some(reason.in_words())));
            keys.set("ignore", Value::lines(lines));
        }
        keys
    }

    /// It applies where the inputs have the values of `when`.
    pub fn into_check(mut self, store: &Store, when: &[(String, String)], search: &Search<'_>) -> ProposedCheck {
        let mut keys = Entries::new();
        if !when.is_empty() {
            let inputs =
                when.iter().fold(Entries::new(), |all, (name, value)| all.with(name, as_written(name, value, search)));
            keys.set("when", Entries::of("input", inputs));
        }
        let variable = match WatchedServer::parse(&store.source).map(|server| server.address) {
            Some(ServerAddress::Variable(name)) => Some(name),
            Some(ServerAddress::Url(_)) | None => None,
        };
        match &variable {
            Some(name) => keys.set("changes", Entries::of("env", Value::literal(name))),
            None => keys.set("changes", &source_of(store, search)),
        }
        if search.changes.is_partial {
            self.ignored.clear();
            keys.set("exact", false);
        }
        let claims = self.claims(Entries::new()).to_string();
        let mut entries = self.claims(keys);
        if !self.is_empty() {
            entries.set("within", Value::text(WITHIN));
        }
        let names = search.task.flow.given.iter().map(|given| given.name.clone());
        let inputs = names.filter(|name| claims.contains(&format!("{{{{{name}}}}}"))).collect();
        let left_out =
            self.left_out.iter().map(|(table, columns)| format!("{table}: {}", columns.join(", "))).collect();
        ProposedCheck { entries, inputs, left_out, has_when: !when.is_empty(), variable }
    }
}

/// The value of an input, as `when` has it.
fn as_written(name: &str, value: &str, search: &Search<'_>) -> Value {
    let given = search.task.flow.given.iter().find(|given| given.name.split('.').next() == Some(name));
    match (given.map(|given| given.origin), lists::parse(value), value.parse::<bool>()) {
        (Some(Origin::Item), Ok(items), _) => Value::list(&items),
        (Some(Origin::Switch), _, Ok(is_ticked)) => is_ticked.into(),
        _ => Value::literal(value),
    }
}

/// Only the name of a single file may follow an input.
fn source_of(store: &Store, search: &Search<'_>) -> Template {
    let name_start = store.source.rfind('/').map_or(0, |slash| slash + 1);
    let (folder, name) =
        store.source.split_at(if store.kind == StoreKind::File { name_start } else { store.source.len() });
    Template::parse(&format!("{}{}", Template::literal(folder), search.name_with_references(name)))
}

fn list_of(entries: &[Value]) -> Value {
    let on_one_line = Value::list(entries.iter().cloned());
    if entries.len() < 2 || Entries::of("list", on_one_line.clone()).to_string().len() <= MAX_LINE {
        return on_one_line;
    }
    Value::lines(entries.iter().map(|entry| (entry.clone(), None)))
}
