//! Chooses, from the text that an action made appear, words that will be there on every replay.

use std::sync::LazyLock;

use regex::Regex;

use super::{Line, References, Screen};
use crate::Template;
use crate::skill::toml_string;

/// Words that differ from run to run: ids, counts, dates and times.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let names = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|ago|[ap]\\.?m";
    Regex::new(&format!(r"\pN|^\W*(?i:{names})\W*$|^\W*[a-f]{{7,}}\W*$|\[secret:")).expect("a fixed pattern")
});
/// What a page says while it is still at work.
static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(…|\.\.\.)$|^(loading|saving|sending|submitting|processing|please wait)\b")
        .expect("a fixed pattern")
});
const MAX_WORDS: usize = 12;
/// Where more lines than this are new, one that is neither message nor heading is as likely to be data.
const FEW_LINES: usize = 3;

/// The longest run of words in `text` that holds nothing volatile, save the inputs' values.
pub(super) fn stable(text: &str, references: &References) -> Option<String> {
    let written = references.template(text).to_string();
    let references = Regex::new(r"\{\{[^{}]*\}\}").expect("a fixed pattern");
    let secret = |word: &str| {
        crate::teach::redaction::MARKER
            .captures_iter(text)
            .any(|found| word.contains(&format!("{{{{{}}}}}", &found[1])))
    };
    let words: Vec<&str> = written.split(' ').collect();
    let runs = words.split(|word| VOLATILE.is_match(&references.replace_all(word, "")) || secret(word));
    let runs = runs.map(|run| run[..run.len().min(MAX_WORDS)].join(" "));
    let letters = |run: &String| {
        run.chars().filter(|c| c.is_alphabetic()).map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>()
    };
    runs.rev().max_by_key(letters).filter(|run| letters(run) > 2)
}

fn text_condition<'a>(lines: impl Iterator<Item = &'a Line>, references: &References) -> Option<String> {
    let mut lasting = lines.filter(|line| !PASSING.is_match(&line.text));
    lasting.find_map(|line| stable(&line.text, references)).map(|text| format!("text = {}", toml_string(&text)))
}

fn url_condition(url: &str, references: &References) -> Option<String> {
    let path = url.split('?').next().unwrap_or_default();
    let steady = path
        .split_inclusive('/')
        .take_while(|part| !part.contains(|c: char| c.is_ascii_digit()) && !part.contains("[secret:"));
    let path: String = if url.starts_with('/') { steady.collect() } else { String::new() };
    // A condition is not encoded as an address is, but is also compared with the decoded one.
    (path.len() > 1).then(|| format!("url = {}", toml_string(&references.url(&path).to_string())))
}

/// What shows that an action worked, as an entry of a condition.
pub(super) fn then(appeared: &Screen, references: &References) -> Option<String> {
    let few = appeared.lines.len() <= FEW_LINES && appeared.url.is_empty();
    let telling = appeared.lines.iter().filter(|line| line.weight > 0 || few);
    text_condition(telling, references).or_else(|| url_condition(&appeared.url, references))
}

/// The best that can be said of the last page where no action made anything appear.
pub(super) fn at_rest(end: &Screen, references: &References) -> String {
    let headings = end.lines.iter().filter(|line| line.weight > 0);
    let found = text_condition(headings, references).or_else(|| url_condition(&end.url, references));
    found.unwrap_or_else(|| format!("url = {}", toml_string(&Template::literal("/").to_string())))
}
