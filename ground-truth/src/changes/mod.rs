//! The `changes` check: these rows and files were added, changed and removed, and nothing else was.
//!
//! | file | job |
//! |---|---|
//! | `load.rs` | reads its keys |
//! | `lists.rs` | has an entry stand for each item of a list |
//! | `rows/`, `files.rs` | judge the [`Difference`] of a database, and of a folder |
//! | `assign.rs` | gives each entry a row or a file of its own |
//! | `pattern.rs` | names with `*` in them |
//! | `form.rs`, `readings.rs` | the other spellings in which an app may store a value |
//! | `verdict.rs`, `mask.rs` | what is missing and what is extra, in words that hold no secret |

mod assign;
mod files;
mod form;
mod lists;
mod load;
mod mask;
mod pattern;
mod readings;
mod rows;
mod verdict;

pub use form::Form;
pub(crate) use load::ChangesKeys;
pub(crate) use mask::Mask;
pub use pattern::Pattern;
pub use readings::Readings;
pub(crate) use verdict::Verdict;

use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::{Template, Values};

use crate::difference::{DatabaseDifference, Difference, FileDifference};

#[derive(Clone, Debug)]
pub(crate) struct Changes {
    /// A path or a URL.
    pub source: Template,
    pub groups: Vec<Group>,
    pub ignore: Vec<Template>,
    /// Whether a difference that no entry names breaks it.
    pub is_exact: bool,
    /// Set where no suite has written it, and it only finds out what has changed.
    pub listing: Option<Listing>,
}

/// The tables or files whose changes are listed.
#[derive(Clone, Debug)]
pub(crate) enum Listing {
    All,
    /// Those that this query names.
    OfQuery(String),
    /// Those that this check reads.
    Of(Box<Changes>),
}

/// The entries under one key, such as `added.orders`. With none, it speaks of the table or the file itself.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    kind: Kind,
    name: Template,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Added,
    Changed,
    Removed,
}

/// Only the source shows whether `{ text = "a" }` is a text of a file or a row with that column.
#[derive(Clone, Debug)]
enum Entry {
    Text(Template),
    Row(Cells),
    Change { found_by: Cells, to: Cells },
}

type Cells = Vec<(String, Wanted)>;

/// What a column is to hold.
#[derive(Clone, Debug)]
enum Wanted {
    Is(Template, Option<Form>),
    Contains(Vec<Template>, Option<Form>),
    Any,
    /// So much more than before.
    By(Template),
}

/// A difference, wherever it is kept.
#[derive(Clone, Copy)]
pub(crate) enum Seen<'a> {
    NoSource,
    Database(&'a DatabaseDifference),
    Files(&'a [FileDifference]),
}

impl<'a> From<&'a Difference> for Seen<'a> {
    fn from(difference: &'a Difference) -> Self {
        match difference {
            Difference::NoSource => Self::NoSource,
            Difference::Database(database) => Self::Database(database),
            Difference::Files(files) => Self::Files(files),
        }
    }
}

impl Kind {
    fn key(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

impl Wanted {
    fn templates(&self) -> &[Template] {
        match self {
            Self::Is(value, _) | Self::By(value) => std::slice::from_ref(value),
            Self::Contains(parts, _) => parts,
            Self::Any => &[],
        }
    }
}

impl Entry {
    fn cells(&self) -> impl Iterator<Item = &(String, Wanted)> {
        let (first, second): (&[_], &[_]) = match self {
            Self::Text(_) => (&[], &[]),
            Self::Row(cells) => (cells, &[]),
            Self::Change { found_by, to } => (found_by, to),
        };
        first.iter().chain(second)
    }
}

impl Changes {
    /// Every string in it but its source.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all: Vec<&Template> = self.ignore.iter().collect();
        for Group { name, entries, .. } in &self.groups {
            all.push(name);
            for entry in entries {
                if let Entry::Text(text) = entry {
                    all.push(text);
                }
                all.extend(entry.cells().flat_map(|(_, wanted)| wanted.templates()));
            }
        }
        all
    }

    /// Whether its source is a URL, or a value that may be one.
    pub fn may_be_of_a_server(&self) -> bool {
        self.source.sole_name().is_some() || self.source.to_string().contains("://")
    }

    /// A check that the same source has not changed, apart from what this one ignores.
    pub fn as_unchanged(&self) -> Self {
        Self { groups: Vec::new(), is_exact: true, ..self.clone() }
    }

    /// A check that lists each change of `source` which is not in `ignore`, and holds if there is none.
    pub fn listing(source: &Template, ignore: &[Template], listing: Listing) -> Self {
        Self {
            source: source.clone(),
            groups: Vec::new(),
            ignore: ignore.into(),
            is_exact: true,
            listing: Some(listing),
        }
    }

    /// The keys of [`Self::as_unchanged`].
    pub fn unchanged_keys(&self) -> Entries {
        let mut keys = Entries::of("changes", &self.source);
        if !self.ignore.is_empty() {
            keys.set("ignore", Value::list(&self.ignore));
        }
        keys
    }

    /// Tells whether a table or a file has to be read for it. A value that is not known yet may be any.
    pub fn needs(&self, values: &Values) -> Box<dyn Fn(&str) -> bool> {
        if let Some(Listing::Of(check)) = &self.listing {
            return check.needs(values);
        }
        let named: Vec<Pattern> = self.groups.iter().map(|group| Pattern::of(&group.name, values)).collect();
        let ready = self.ignore.iter().filter(|name| name.is_ready(values));
        let ignored: Vec<Pattern> = ready.map(|name| Pattern::of(name, values)).collect();
        let has_columns = self.groups.iter().any(|group| group.entries.is_empty());
        let is_exact = self.is_exact;
        let query = if let Some(Listing::OfQuery(query)) = &self.listing { Some(query.clone()) } else { None };
        Box::new(move |name| {
            if let Some(query) = &query {
                return names_table(query, name);
            }
            // `added."orders.note" = []` names a column.
            let is_named = named.iter().any(|it| it.fits_loosely(name) || (has_columns && it.is_of_table(name)));
            is_named || (is_exact && !ignored.iter().any(|pattern| pattern.covers(name)))
        })
    }

    /// The error says what is wrong with the check, or why it cannot be judged.
    pub fn judge(&self, seen: Seen<'_>, values: &Values, mask: &Mask) -> Result<Verdict, String> {
        let mut verdict = self.compare(seen, values, mask)?;
        if verdict.holds() || verdict.unnamed.is_empty() || self.groups.is_empty() {
            return Ok(verdict);
        }
        let mut wider = self.clone();
        wider.ignore.extend(verdict.unnamed.iter().map(|name| Template::literal(name)));
        if wider.compare(seen, values, mask).is_ok_and(|verdict| verdict.holds()) {
            verdict.ignore_to_hold = wider.ignore.iter().map(Template::to_string).collect();
        }
        Ok(verdict)
    }

    fn compare(&self, seen: Seen<'_>, values: &Values, mask: &Mask) -> Result<Verdict, String> {
        let ignored: Vec<Pattern> = self.ignore.iter().map(|name| Pattern::of(name, values)).collect();
        let mut verdict = Verdict::new(self);
        match seen {
            Seen::Database(database) => rows::judge(self, database, values, &ignored, mask, &mut verdict)?,
            Seen::Files(files) => files::judge(self, files, values, &ignored, mask, &mut verdict)?,
            Seen::NoSource => {
                files::judge(self, &[], values, &ignored, mask, &mut verdict).unwrap_or_else(|_| verdict.lack_all())
            }
        }
        Ok(verdict)
    }
}

/// Whether `query` has the name of a table as a whole word, with or without its schema.
fn names_table(query: &str, table: &str) -> bool {
    let (query, table) = (query.to_lowercase(), table.to_lowercase());
    let name = table.rsplit('.').next().unwrap_or_default();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone =
        |at: usize| !query[..at].ends_with(is_in_word) && !query[at + name.len()..].starts_with(is_in_word);
    query.match_indices(name).any(|(at, _)| stands_alone(at))
}
