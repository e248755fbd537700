//! When two names mean the same, when a text holds some words, and when a field holds a value.

use std::borrow::Cow;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use crate::tokens::shows_text;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static MARKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[*＊]|[*＊:.…!?：。！？]$|\( ?(?:required|optional) ?\)$|^\((?:required|optional)\)"));
/// Up to three digits, so that a year in brackets is not taken for a count.
static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[(\[（] ?[0-9]{1,3}\+? ?[)\]）]$"));
/// Pictures of any kind, and the signs that serve as one when they stand apart from the words.
static ICON: LazyLock<Regex> = LazyLock::new(|| {
    let picture = r"[[\p{So}\p{Co}\p{Extended_Pictographic}\p{Emoji_Modifier}←-⇿⟰-⟿]--[°℃℉№①-⓿❶-➓]]+";
    pattern(&format!(r"^({picture})|({picture})$|^([+<>‹›«»×]) (\pL)|(\pL) ([<>‹›«»×])$"))
});
/// A number with a decimal mark, perhaps with a currency around it.
static DECIMAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\D*(?:[0-9][0-9, ]*\.[0-9]{1,2}|[0-9][0-9. ]*,[0-9]{1,2}|0?[.,][0-9]+)\D*$"));

/// `text` with runs of white space as one space, no invisible characters, and composed accents.
pub fn tidy(text: &str) -> String {
    let single = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic());
    if text.split(' ').all(single) {
        return text.into();
    }
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_ascii() {
        return words;
    }
    let visible: String = words.chars().filter(|c| !is_invisible(*c)).nfc().collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a character only says where a line may break, or which way a text runs.
fn is_invisible(c: char) -> bool {
    let is_of_direction =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_of_direction || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// The words of a name in lower case: `api` and `key` for `apiKey`, `API_KEY` and `--api-key`.
pub fn words_in(name: &str) -> Vec<String> {
    name.to_snake_case().split_terminator('_').map(Into::into).collect()
}

/// Like [`words_in`], for the names of secrets. A digit only stands between words: `pass` for `pass2`. And no word
/// begins after a capital, since `APIkey` is no `ap` and `ikey`.
pub(crate) fn words_without_digits(name: &str) -> Vec<String> {
    static CAPITALS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\p{Lu})(\p{Lu}+)").expect("a fixed pattern"));
    let name = name.replace(char::is_numeric, " ");
    words_in(&CAPITALS.replace_all(&name, |run: &Captures<'_>| run[1].to_owned() + &run[2].to_lowercase()))
}

/// A name taken apart into what it means and its icons.
#[derive(Debug)]
pub struct Meaning {
    /// In lower case, without decoration.
    pub words: String,
    icons: String,
    /// The digits of a number in brackets at its end, which may be a badge.
    count: Option<String>,
}

impl Meaning {
    /// Takes the decoration off `name`.
    pub fn of(name: &str) -> Self {
        if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') {
            return Self { words: tidy(name).to_ascii_lowercase(), icons: String::new(), count: None };
        }
        let straight = |c| match c {
            '‘' | '’' | 'ʼ' => Some('\''),
            '“' | '”' | '„' => Some('"'),
            '\u{fe0e}' | '\u{fe0f}' | '\u{200d}' => None,
            _ => Some(c),
        };
        let whole: String = tidy(name).to_lowercase().chars().filter_map(straight).collect();
        let (mut words, mut icons) = (whole.clone(), String::new());
        let mut count = None;
        loop {
            let before = words.len();
            words = MARKS.replace(&words, "").trim().to_owned();
            if count.is_none()
                && let Some(found) = COUNT.find(&words)
            {
                count = Some(found.as_str().matches(char::is_numeric).collect());
                words = words[..found.start()].trim().to_owned();
            }
            if let Some(found) = ICON.captures(&words) {
                icons.extend([1, 2, 3, 6].into_iter().filter_map(|group| found.get(group)).map(|icon| icon.as_str()));
                words = ICON.replace(&words, "$4$5").trim().to_owned();
            }
            if words.len() == before {
                break;
            }
        }
        // Decoration with nothing to decorate is the name itself.
        if words.is_empty() {
            Self { words: whole, icons: String::new(), count: None }
        } else {
            Self { words, icons, count }
        }
    }

    /// Whether the two differ only in decoration. An icon may come or go, but not be exchanged.
    pub fn same(&self, other: &Self) -> bool {
        let icons = self.icons == other.icons || self.icons.is_empty() || other.icons.is_empty();
        icons && unspaced(&self.words).eq(unspaced(&other.words))
    }

    /// Whether the two have the same icons and the same count.
    pub(crate) fn has_signs_of(&self, other: &Self) -> bool {
        self.icons == other.icons && self.count == other.count
    }

    /// Whether a target with this name may mean an element named `found`. `Inbox` may mean `Inbox (3)`, but the number
    /// in `Invoice (2)` is a part of what was asked for.
    pub(crate) fn is_met_by(&self, found: &Self) -> bool {
        self.same(found) && (self.count.is_none() || self.count == found.count)
    }
}

/// Spaces carry meaning only between digits.
fn unspaced(words: &str) -> impl Iterator<Item = char> {
    let digit = |c: Option<char>| c.is_some_and(char::is_numeric);
    let keeps = move |at: usize| digit(words[..at].chars().next_back()) && digit(words[at + 1..].chars().next());
    words.char_indices().filter(move |&(at, c)| c != ' ' || keeps(at)).map(|(_, c)| c)
}

/// Where `words` stand in `text` as whole words: `Ann` is not in `Anna` or `Ann-Marie`, nor `12` in `12.5`.
pub fn whole_words<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(words).map(|(at, _)| at).filter(move |&at| {
        !words.is_empty()
            && !runs_on(words.chars().next(), text[..at].chars().rev())
            && !runs_on(words.chars().next_back(), text[at + words.len()..].chars())
    })
}

fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let letter = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || is_combining_mark(c));
    let digit = |c: Option<char>| c.is_some_and(char::is_numeric);
    letter(edge)
        && match beyond.next() {
            Some('-' | '_' | '.' | '@' | '\'' | '’') => letter(beyond.next()),
            Some(',' | ':') => digit(edge) && digit(beyond.next()),
            next => letter(next),
        }
}

/// Whether a field that shows `found` holds `value`. A mask may add separators, but none that changes a number.
pub fn holds_value(value: &str, found: &str) -> bool {
    let plain = |text: &str| text.replace("\r\n", "\n").replace('\u{a0}', " ");
    let (value, found) = (plain(value), plain(found));
    if value == found {
        return true;
    }
    let mut wanted = value.chars().peekable();
    let only_separators = found.chars().all(|c| wanted.next_if_eq(&c).is_some() || !c.is_alphanumeric());
    let numeric = value.starts_with(|c: char| c.is_ascii_digit());
    let gained_point = DECIMAL.is_match(&found) && value.chars().all(|c| c.is_ascii_digit());
    let gained_sign = numeric && found.chars().take_while(|c| !c.is_ascii_digit()).any(|c| matches!(c, '-' | '−'));
    (only_separators && wanted.next().is_none() && !gained_point && !gained_sign) || padded(&value, &found)
}

/// Whether `found` is the number `value` with zeros after its decimal point, as in `12.5` and `$12.50`, or `1234,5`
/// and `1.234,50 €`.
fn padded(value: &str, found: &str) -> bool {
    let is_padded = |(point, grouping): (char, char)| {
        let is_added = |c: &char| *c == grouping || c.is_whitespace() || matches!(c, '$' | '€' | '£' | '¥');
        let bare: String = found.chars().filter(|c| !is_added(c)).collect();
        let zeros = bare.strip_prefix(value).and_then(|rest| match value.contains(point) {
            true => Some(rest),
            false => rest.strip_prefix(point).filter(|decimals| decimals.len() < 3),
        });
        let is_number = !value.contains(grouping) && value.replace(point, ".").parse::<f64>().is_ok();
        is_number && zeros.is_some_and(|zeros| !zeros.is_empty() && zeros.bytes().all(|b| b == b'0'))
    };
    [('.', ','), (',', '.')].into_iter().any(is_padded)
}

/// `text` in double quotes for a message, cut if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 2000;
    let mut shown: String = text.chars().take(LONGEST).collect();
    if shown.len() < text.len() {
        // Cut between words, so that no half of a secret is left that redaction would not know.
        shown.truncate(shown.rfind(char::is_whitespace).unwrap_or(0));
        shown.push('…');
    }
    quoted_whole(&shown)
}

/// As in `["a", "b"]`, with only the first of many.
pub(crate) fn listed(texts: &[impl AsRef<str>]) -> String {
    const MAX_LISTED: usize = 12;
    let mut listed: Vec<String> = texts.iter().take(MAX_LISTED).map(|text| quoted(text.as_ref())).collect();
    if texts.len() > MAX_LISTED {
        listed.push(format!("and {} more", texts.len() - MAX_LISTED));
    }
    format!("[{}]", listed.join(", "))
}

/// `text` as a string of TOML, in which every character can be seen.
pub fn quoted_whole(text: &str) -> String {
    visible(&serde_json::Value::from(text).to_string()).into()
}

/// `text` with each character that shows nothing, needs an icon font or passes for a space written as TOML does: `\u200b`. Line ends and
/// tabs stay. So does what joins letters or pictures, unless it follows a character of ASCII, which needs none.
pub fn visible(text: &str) -> Cow<'_, str> {
    static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"[[\p{Cc}\p{Cf}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\x{fffe}\x{ffff}]--[ \n\t]]")
    });
    if text.bytes().all(|byte| byte.is_ascii_graphic() || b" \n\t".contains(&byte)) {
        return text.into();
    }
    UNSEEN.replace_all(text, |found: &Captures<'_>| {
        let follows_ascii = text[..found.get_match().start()].chars().next_back().is_none_or(|c| c.is_ascii());
        match found[0].chars().next().unwrap_or_default() {
            '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}' if !follows_ascii => found[0].to_owned(),
            c @ ..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
            c => format!("\\U{:08x}", u32::from(c)),
        }
    })
}

/// A longer text is no name that a person would use.
pub(crate) const MAX_NAME_LENGTH: usize = 80;

/// Whether `words` stand in `text`, and not from inside a word or number.
pub fn has_words(text: &str, words: &str) -> bool {
    whole_words(text, words).next().is_some()
}

/// Whether a name is nothing but characters of an icon font, which have no meaning outside that font.
pub(crate) fn is_glyph(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_whitespace() || ('\u{e000}'..='\u{f8ff}').contains(&c))
}

/// Whether a text has two letters in a row, as a number, a price or a date has not. In some scripts one is a word.
pub fn has_a_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2 || word.chars().count() > 1)
}
