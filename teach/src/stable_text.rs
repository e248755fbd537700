//! Finds the words of a text that will be the same on every replay.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::secrets::looks_random;
use teachreplay_engine::{Template, Values};

use crate::compile::Flow;
use crate::redaction;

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

/// Whether a word is likely to differ from run to run.
pub(crate) fn is_volatile(word: &str) -> bool {
    VOLATILE.is_match(word) || looks_random(word)
}

/// The longest run of words in `text` of which none is volatile. The values of inputs become references, and stay.
///
/// With `Kim` as the input `name`, `Order 17 was sent to Kim` gives `was sent to {{name}}`.
pub(crate) fn stable_text(text: &str, flow: &Flow) -> Option<Template> {
    let secrets = redaction::marked_names(text);
    let may_change = |word: &&str| {
        let word = Template::parse(word);
        let own = word.render(&Values::new());
        word.names().iter().any(|name| secrets.contains(name)) || is_volatile(&own) || flow.echoes(&own)
    };
    let written = flow.references.template(text).to_string();
    let words: Vec<&str> = written.split(' ').collect();
    let mut longest = String::new();
    for run in words.split(may_change) {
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
