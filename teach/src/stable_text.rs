//! Finds the words of a text that will be the same on every replay.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::teach::{References, redaction};
use teachreplay_engine::{Template, Values};

/// The most words that are kept.
const MAX_WORDS: usize = 12;
/// Fewer letters than this would be found on a page by chance.
const MIN_LETTERS: usize = 3;

/// Patterns for the words of dates and times.
const TIME_WORDS: [&str; 17] = [
    "jan(uary)?",
    "feb(ruary)?",
    "mar(ch)?",
    "apr(il)?",
    "may",
    "june?",
    "july?",
    "aug(ust)?",
    "sept?(ember)?",
    "oct(ober)?",
    "nov(ember)?",
    "dec(ember)?",
    "(mon|tues|wednes|thurs|fri|satur|sun)day",
    "today",
    "yesterday",
    "ago",
    r"[ap]\.?m",
];

/// A word that differs from run to run: it has a digit, tells a time, is a hexadecimal id or stands for a secret.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let time_words = TIME_WORDS.join("|");
    Regex::new(&format!(r"\pN|^\W*(?i:{time_words})\W*$|^\W*[a-f]{{7,}}\W*$|\[secret:")).expect("a fixed pattern")
});

/// The longest run of words in `text` of which none is volatile. The values of inputs become references, and stay.
///
/// With `Kim` as the input `name`, `Order 17 was sent to Kim` gives `was sent to {{name}}`.
pub(crate) fn stable_text(text: &str, references: &References) -> Option<Template> {
    let secrets = redaction::marked_names(text);
    let is_volatile = |word: &&str| {
        let word = Template::parse(word);
        let holds_a_secret = word.names().iter().any(|name| secrets.contains(name));
        holds_a_secret || VOLATILE.is_match(&word.render(&Values::new()))
    };
    let written = references.template(text).to_string();
    let words: Vec<&str> = written.split(' ').collect();
    let mut longest = String::new();
    for run in words.split(is_volatile) {
        let run = run[..run.len().min(MAX_WORDS)].join(" ");
        if letters(&run) > letters(&longest) {
            longest = run;
        }
    }
    (letters(&longest) >= MIN_LETTERS).then(|| Template::parse(&longest))
}

/// How many letters it has. One outside ASCII counts twice, since in some scripts two are a whole message.
fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).map(|c| if c.is_ascii() { 1 } else { 2 }).sum()
}
