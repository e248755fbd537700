//! A truth check, once it is read. `load` has its keys.

mod lists;
mod load;
mod source_checks;

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use teachreplay_engine::document::Entries;
use teachreplay_engine::model::InputValues;
use teachreplay_engine::source::Span;
use teachreplay_engine::template::has_value;
use teachreplay_engine::{Template, Trouble, Values};

use crate::changes::Changes;
use crate::dialect::Dialect;
use crate::query::Query;
use crate::server;
use crate::text::Assertion;

/// A whole path, an address or a variable in a command.
static ELSEWHERE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|[\s=<])["']?[/~]|://|\$\{?[A-Z]"#).expect("a fixed pattern"));

/// One entry of `truth`: a source on the machine, and what must hold of it.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) source: Source,
    pub(crate) json: Option<Template>,
    pub(crate) exists: Option<bool>,
    pub(crate) text: Vec<Assertion>,
    pub(crate) count: Option<usize>,
    pub(crate) within: Option<Duration>,
    /// It applies only where these inputs have these values.
    pub(crate) when: InputValues,
    /// Whether a source that fails just as it did before the replay counts as unchanged.
    pub(crate) may_fail_as_before: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    File(Template),
    Csv { file: Template, cells: Vec<(String, Template)> },
    Sqlite { file: Template, query: Query, rows: Option<Vec<Vec<Template>>> },
    Server { dialect: Dialect, url: Template, query: Query, rows: Option<Vec<Vec<Template>>> },
    Command { command: Template, exit: u8 },
    Http { url: Template, headers: Vec<(String, Template)>, status: Option<u16> },
    Changes(Changes),
}

impl Check {
    /// Where it was written.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Every string in it.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all = self.source.templates();
        match &self.source {
            Source::Csv { cells, .. } => all.extend(cells.iter().map(|(_, value)| value)),
            Source::Sqlite { query, rows, .. } | Source::Server { query, rows, .. } => {
                all.extend(query.templates());
                all.extend(rows.iter().flatten().flatten());
            }
            Source::Changes(changes) => all.extend(changes.templates()),
            Source::File(_) | Source::Command { .. } | Source::Http { .. } => {}
        }
        all.extend(&self.json);
        all.extend(self.text.iter().filter_map(Assertion::template));
        all
    }

    /// Those of its `when`: a reference to each input, and its value.
    pub fn conditions(&self) -> impl Iterator<Item = &Template> {
        self.when.0.iter().flat_map(|(input, value)| [input, value])
    }

    /// Whether its `when` holds for these values, or it has none.
    pub fn applies_to(&self, values: &Values) -> bool {
        self.when.unmet(values).is_none()
    }

    /// The headers of its own that it sends, by name.
    pub fn headers(&self) -> &[(String, Template)] {
        match &self.source {
            Source::Http { headers, .. } => headers,
            _ => &[],
        }
    }

    /// The URL of the database server that it reads, if it reads one.
    pub fn server(&self) -> Option<&Template> {
        match &self.source {
            Source::Server { url, .. } => Some(url),
            Source::Changes(changes) if changes.may_be_of_a_server() => Some(&changes.source),
            _ => None,
        }
    }

    /// The password in that URL, in each of its spellings.
    pub fn passwords(&self, values: &Values) -> Vec<String> {
        self.server().map(|url| server::passwords(&url.render_url(values))).unwrap_or_default()
    }

    /// The error for a check that cannot be judged, and so neither holds nor breaks.
    pub(crate) fn unusable(&self, why: impl std::fmt::Display) -> Trouble {
        Trouble::Failed(format!("the truth check at {}: {why}", self.span.place()))
    }

    /// A check that the same source is as it was before the replay. A command that shows a file which the task would
    /// have made fails both before and after, and that is no change.
    pub fn as_unchanged(&self) -> Self {
        let mut text = vec![Assertion::Unchanged(true)];
        let source = match self.source.clone() {
            Source::Changes(changes) => {
                text.clear();
                Source::Changes(changes.as_unchanged())
            }
            Source::Csv { file, .. } => Source::File(file),
            Source::Sqlite { file, query, .. } => Source::Sqlite { file, query, rows: None },
            Source::Server { dialect, url, query, .. } => Source::Server { dialect, url, query, rows: None },
            other => other,
        };
        Self {
            source,
            json: None,
            exists: None,
            text,
            count: None,
            within: None,
            when: self.when.clone(),
            may_fail_as_before: true,
            span: self.span.clone(),
        }
    }

    /// The keys of [`Self::as_unchanged`], as a suite writes them.
    pub fn unchanged_keys(&self) -> Entries {
        let source = match &self.source {
            Source::Changes(changes) => return changes.unchanged_keys(),
            Source::File(file) | Source::Csv { file, .. } => Entries::of("file", file),
            Source::Command { command, exit } => Entries::of("command", command).with("exit", i64::from(*exit)),
            Source::Sqlite { file, query, .. } => query.add_to(Entries::of("sqlite", file)),
            Source::Server { dialect, url, query, .. } => query.add_to(Entries::of(dialect.key(), url)),
            Source::Http { url, headers, .. } => {
                let mut written = Entries::new();
                for (name, value) in headers {
                    written.set_quoted(name, value);
                }
                Entries::of("http", url).with("headers", written)
            }
        };
        source.with("unchanged", true)
    }

    /// The file or database that it reads, if it reads one.
    pub fn file(&self) -> Option<&Template> {
        match &self.source {
            Source::File(file) | Source::Csv { file, .. } | Source::Sqlite { file, .. } => Some(file),
            Source::Changes(changes) if !changes.may_be_of_a_server() => Some(&changes.source),
            _ => None,
        }
    }

    /// Whether what it reads lies in the work folder. A command runs there, and is taken to read there unless it names a
    /// whole path, an address or a variable other than `$PORT`.
    pub(crate) fn reads_work_folder(&self, values: &Values) -> bool {
        if let Source::Command { command, .. } = &self.source {
            let command = command.render(values).replace("/dev/null", "");
            return command.contains("PORT") || !ELSEWHERE.is_match(&command);
        }
        self.store(values).is_some_and(|store| !store.starts_with('/') && !store.contains("://"))
    }

    /// Its command, if it runs one.
    pub fn command(&self) -> Option<&Template> {
        match &self.source {
            Source::Command { command, .. } => Some(command),
            _ => None,
        }
    }

    /// The web address that it asks, if it asks one.
    pub fn address(&self) -> Option<&Template> {
        match &self.source {
            Source::Http { url, .. } => Some(url),
            _ => None,
        }
    }

    /// Whether it compares with what was there before the replay.
    pub fn compares(&self) -> bool {
        self.text.iter().any(|it| matches!(it, Assertion::Unchanged(_)))
    }

    /// Whether it says that something did not happen.
    pub(crate) fn is_negative(&self) -> bool {
        let no_rows = match &self.source {
            Source::Sqlite { rows, .. } | Source::Server { rows, .. } => rows.as_ref().is_some_and(Vec::is_empty),
            Source::Changes(changes) => changes.groups.is_empty(),
            _ => false,
        };
        let absent =
            |it: &Assertion| matches!(it, Assertion::NotContains(_) | Assertion::Unchanged(true) | Assertion::Lines(0));
        self.exists == Some(false) || self.count == Some(0) || no_rows || self.text.iter().any(absent)
    }
}

impl Assertion {
    fn template(&self) -> Option<&Template> {
        match self {
            Self::Equals(it) | Self::Contains(it) | Self::NotContains(it) | Self::Matches(it) | Self::Sha256(it) => {
                Some(it)
            }
            Self::Lines(_) | Self::Unchanged(_) => None,
        }
    }
}

impl Source {
    /// Its path, command or URL.
    pub fn subject(&self) -> &Template {
        match self {
            Self::File(file) | Self::Csv { file, .. } | Self::Sqlite { file, .. } => file,
            Self::Command { command, .. } => command,
            Self::Changes(changes) => &changes.source,
            Self::Server { url, .. } | Self::Http { url, .. } => url,
        }
    }

    /// The strings that it takes to fetch it.
    pub fn templates(&self) -> Vec<&Template> {
        let mut all = vec![self.subject()];
        if let Self::Http { headers, .. } = self {
            all.extend(headers.iter().map(|(_, value)| value));
        }
        all
    }
}

/// The first name in `templates` that has no value yet.
pub(crate) fn unread_name<'t>(templates: Vec<&'t Template>, values: &Values) -> Option<&'t str> {
    templates.into_iter().flat_map(Template::names).find(|name| !has_value(values, name))
}
