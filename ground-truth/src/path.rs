//! A path names one file, as it is written. One that was meant as a shell pattern names none, so that `exists = false`
//! would always hold.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::{Template, Values};

const FIX: &str = "name one file, or let a shell expand it, as in command = \"ls out/*.eml\"";

/// What a shell would expand: `?`, `[ab]`, `{a,b}`, `~/` and `$HOME`. The name of a real file may have these too.
static SHELL_SYNTAX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\?|\[.+\]|\{.*(,|\.\.).*\}|^~\w*/|\$[A-Z_{(]").expect("a fixed pattern"));

/// Whether `path` is written with a `*`, which leaves no doubt.
pub(crate) fn is_glob(path: &Template) -> bool {
    path.render(&Values::new()).contains('*')
}

/// What to say of a path that is a pattern.
pub(crate) fn complaint(path: &Template, values: &Values) -> String {
    format!("{} is a glob or other shell pattern, but a check reads one file\n{FIX}", path.render(values))
}

/// Whether `path` looks like a pattern. A value that is only a part of it is data, as in `notes/Why?.txt`, save for a `*`.
pub(crate) fn is_pattern(path: &Template, values: &Values) -> bool {
    let rendered = path.render(values);
    if rendered.contains('*') {
        return true;
    }
    if path.sole_name().is_some() {
        return SHELL_SYNTAX.is_match(&rendered);
    }
    let placeholders = path.names().into_iter().map(|name| (name.into(), "x".into())).collect();
    SHELL_SYNTAX.is_match(&path.render(&placeholders))
}
