//! How alike two names are in meaning, as far as words can tell without a model. It only orders guesses.

use teachreplay_engine::names::{has_words, words_in};

/// The share in a likeness of the words that were lost. The rest is that of the words that were added.
const LOST_WORDS: f64 = 0.6;
// How alike two words are that are not the same.
const SAME_STEM: f64 = 0.8;
const SYNONYM: f64 = 0.7;
const PART_OF_A_WORD: f64 = 0.6;
/// Times the share of their pairs of letters that two words have in common, from the next figure on.
const MISSPELT: f64 = 0.8;
const LEAST_SHARED_LETTERS: f64 = 0.6;

/// How many characters of a text are looked at.
const MAX_LENGTH: usize = 300;

/// Words that apps exchange for one another. The names of common icons stand with what they mean.
#[rustfmt::skip]
const SYNONYMS: [&[&str]; 36] = [
    &["add", "new", "create", "plus", "insert", "make", "compose", "register"],
    &["edit", "modify", "change", "update", "pencil", "pen", "rename", "write"],
    &["delete", "remove", "trash", "bin", "erase", "destroy", "discard", "drop", "del"],
    &["save", "submit", "apply", "update", "ok", "done", "confirm", "create", "finish", "store", "commit", "send", "add"],
    &["yes", "ok", "okay", "confirm", "sure", "proceed", "continue", "accept", "agree"],
    &["next", "continue", "proceed", "forward", "login", "submit"],
    &["login", "signin", "logon", "authenticate", "enter", "unlock"],
    &["logout", "signout", "logoff", "exit"],
    &["signup", "register", "join"],
    &["search", "find", "filter", "query", "lookup", "magnifier", "magnify", "q"],
    &["setting", "preference", "option", "configuration", "configure", "config", "gear", "cog", "property", "manage"],
    &["download", "export", "save"],
    &["upload", "import", "attach", "browse", "choose"],
    &["run", "execute", "start", "play", "go", "launch", "trigger", "apply"],
    &["stop", "halt", "pause", "abort", "interrupt"],
    &["copy", "duplicate", "clone"],
    &["view", "show", "open", "detail", "eye", "preview", "inspect", "browse"],
    &["close", "dismiss", "hide", "time", "xmark"],
    &["refresh", "reload", "sync"],
    &["more", "menu", "action", "ellipsis", "dot", "kebab", "option", "overflow"],
    &["name", "title", "label", "subject", "heading", "caption", "summary"],
    &["description", "note", "comment", "detail", "about", "body", "content", "message", "text", "summary"],
    &["user", "username", "login", "account", "email", "member", "people", "profile"],
    &["email", "mail", "address"],
    &["password", "passphrase", "pass", "pwd", "secret", "token"],
    &["again", "confirm", "confirmation", "repeat", "retype", "verify"],
    &["folder", "directory", "dir", "collection", "group"],
    &["file", "document", "page"],
    &["tag", "label", "category", "keyword"],
    &["type", "kind", "category", "format"],
    &["url", "link", "address", "website"],
    &["enable", "enabled", "activate", "on", "active", "status", "state"],
    &["disable", "disabled", "deactivate", "off", "inactive", "status", "state"],
    &["amount", "total", "sum", "price", "cost"],
    &["star", "favorite", "favourite", "bookmark", "pin"],
    &["saved", "created", "added", "updated", "changed", "success", "successfully", "successful", "stored", "done"],
];
/// What a picture that stands in a name says.
#[rustfmt::skip]
const PICTURES: [(&str, &str); 11] = [
    ("+＋➕⊕", "add"), ("✏✎✐🖉🖊📝", "edit"), ("🗑🚮❌", "delete"), ("×✕✖✗", "close"), ("💾", "save"), ("✓✔✅", "ok"),
    ("🔍🔎", "search"), ("⚙🔧", "setting"), ("⋮⋯☰≡▾▼⌄", "more"), ("⬇📥", "download"), ("⬆📤", "upload"),
];
/// Phrases that are one word.
const PHRASES: [(&str, &str); 7] = [
    ("log in", "login"),
    ("sign in", "signin"),
    ("log out", "logout"),
    ("sign out", "signout"),
    ("sign up", "signup"),
    ("e mail", "email"),
    ("user name", "username"),
];
/// Words that say nothing of what a control is for.
const FILLERS: [&str; 22] = [
    "a", "an", "the", "or", "and", "to", "of", "for", "in", "as", "this", "your", "my", "is", "was", "has", "been",
    "btn", "button", "icon", "input", "please",
];

/// Words of a control that leads away from the task.
pub(crate) const RETREATS: [&str; 11] =
    ["cancel", "back", "log out", "logout", "sign out", "signout", "no", "help", "home", "previous", "quit"];
/// Words of one that makes a banner go away.
#[rustfmt::skip]
pub(crate) const DISMISSERS: [&str; 19] = [
    "accept", "agree", "allow", "got it", "ok", "okay", "close", "dismiss", "understood", "no thanks", "not now",
    "later", "skip", "reject", "decline", "continue", "get started", "×", "✕",
];
/// Words of one that shows more, and of its icon.
#[rustfmt::skip]
pub(crate) const OPENERS: [&str; 33] = [
    "more", "menu", "action", "option", "advanced", "show", "open", "expand", "detail", "edit", "add", "new", "create",
    "tool", "setting", "manage", "toggle", "dropdown", "ellipsis", "dot", "kebab", "caret", "chevron", "hamburger",
    "bar", "cog", "gear", "overflow", "plus", "filter", "sidebar", "collapse", "tab",
];
/// Words of one that says yes to a question, or goes on to the next page of a form.
#[rustfmt::skip]
pub(crate) const CONFIRMERS: [&str; 16] = [
    "confirm", "yes", "ok", "okay", "continue", "proceed", "submit", "send", "save", "finish", "done", "apply", "next",
    "create", "sure", "understand",
];
/// Words of a message which says that something did not work.
#[rustfmt::skip]
const COMPLAINTS: [&str; 20] = [
    "error", "errors", "failed", "failure", "invalid", "required", "wrong", "denied", "forbidden", "unable", "cannot",
    "can't", "could not", "couldn't", "not found", "incorrect", "must", "already", "exception", "not saved",
];

/// The words of a name, in lower case and in the singular. `newTable_names` has `new`, `table` and `name`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spelled = String::new();
        for c in text.chars().take(MAX_LENGTH) {
            match PICTURES.iter().find(|(pictures, _)| pictures.contains(c)) {
                Some((_, word)) => spelled += &format!(" {word} "),
                None => spelled.push(c),
            }
        }
        let mut spaced = format!(" {} ", words_in(&spelled).join(" "));
        for (phrase, word) in PHRASES {
            spaced = spaced.replace(&format!(" {phrase} "), &format!(" {word} "));
        }
        let mut words: Vec<String> = Vec::new();
        for word in spaced.split_whitespace().filter(|word| !FILLERS.contains(word)).map(singular) {
            if !words.contains(&word) {
                words.push(word);
            }
        }
        Self(words)
    }

    /// Those of all of `texts`.
    pub fn of_all<'a>(texts: impl IntoIterator<Item = &'a String>) -> Self {
        texts.into_iter().fold(Self::default(), |all, text| all.and(&Self::of(text)))
    }

    pub fn and(mut self, other: &Self) -> Self {
        for word in &other.0 {
            if !self.0.contains(word) {
                self.0.push(word.clone());
            }
        }
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|word| !other.0.contains(word));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// How much of what these words say is said by `other` too, from 0 to 1.
    pub fn found_in(&self, other: &Self) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        let best_match = |word: &str| other.iter().map(|theirs| word_likeness(word, theirs)).fold(0.0, f64::max);
        self.iter().map(best_match).sum::<f64>() / self.0.len() as f64
    }

    /// How alike the two are, from 0 to 1. A word that was lost counts for more than one that was added.
    pub fn likeness(&self, new: &Self) -> f64 {
        LOST_WORDS * self.found_in(new) + (1.0 - LOST_WORDS) * new.found_in(self)
    }
}

fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies").filter(|stem| stem.len() > 2) {
        return format!("{stem}y");
    }
    let is_plural = word.len() > 3 && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending));
    word.strip_suffix('s').filter(|_| is_plural).unwrap_or(word).into()
}

fn word_likeness(a: &str, b: &str) -> f64 {
    if a == b {
        return 1.0;
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    // `unpin` is the opposite of `pin`, and `deselect` of `select`.
    if ["un", "de", "dis"].iter().any(|prefix| long.strip_prefix(prefix) == Some(short)) {
        return 0.0;
    }
    let shared_start = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
    let are_synonyms = SYNONYMS.iter().any(|group| group.contains(&a) && group.contains(&b));
    // `signin` and `signup` begin alike, but are known to mean different things.
    let are_known = [a, b].iter().all(|word| SYNONYMS.iter().any(|group| group.contains(word)));
    if shared_start >= 4 && shared_start + 2 >= short.len() && (are_synonyms || !are_known) {
        return SAME_STEM;
    }
    if are_synonyms {
        return SYNONYM;
    }
    if short.len() >= 3 && long.len() > 5 && (long.starts_with(short) || long.ends_with(short)) {
        return PART_OF_A_WORD;
    }
    // This is for misspellings, and for scripts that have no spaces.
    let shared_letters = strsim::sorensen_dice(a, b);
    if shared_letters >= LEAST_SHARED_LETTERS { MISSPELT * shared_letters } else { 0.0 }
}

/// Whether a name has any of these words or phrases, in any case.
pub(crate) fn says_any(name: &str, phrases: &[&str]) -> bool {
    let name = name.to_lowercase();
    phrases.iter().any(|phrase| has_words(&name, phrase))
}

/// Whether a line of a page says that something did not work.
pub(crate) fn complains(line: &str) -> bool {
    says_any(line, &COMPLAINTS)
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn a_name_is_nearer_to_its_successor_than_to_its_rival() {
        for (old, successor, rival) in [
            ("new_table_name", "New table name", "Table filter"),
            ("Sign in", "Log in", "Sign up"),
            ("Edit", "✏️", "❌"),
            ("Pin", "Pin to top", "Unpin"),
            ("Preferences", "Settings", "References list"),
        ] {
            let likeness = |new| Words::of(old).likeness(&Words::of(new));
            assert!(likeness(successor) > likeness(rival), "{old}");
        }
    }
}
