//! Tells the values that will be other on the next run from those that last, and those that are found by chance.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};
use teachreplay_engine::secrets::looks_random;
use teachreplay_ground_truth::Form;

use crate::redaction::has_marker;

/// How far from the task's beginning a time may be and still be that of the task, in any time zone. In seconds.
const NEAR: i64 = 2 * 24 * 3600;
/// A date that is less than this much later may have been counted from the time of the task.
const FARTHEST: i64 = 400 * 24 * 3600;
/// A longer text has more in it than a time.
const LONGEST_TIME: usize = 40;
/// A value with fewer characters, or a number with no more digits than this, is in many places by chance.
const SHORTEST_DISTINCT: usize = 3;

static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\D)(20\d\d)[-/]?(\d\d)[-/]?(\d\d)"));
/// Its first ten digits may be the seconds since 1970.
static LONG_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{10}"));
static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d:\d\d:(?:0[1-9]|[1-5]\d)"));
/// Packed data, which may have a time in it.
static BASE64: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z0-9+/\n]{16,}(?:={1,2}\n?|\n)$"));
/// The port of an app that was started for the task, and the name of the browser.
static OF_THE_RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:localhost|127\.0\.0\.1):\d+|Mozilla/\d"));
/// A word of a file's name, with the letters that may stand ahead of a token, as in `sess_`.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"([A-Za-z]{3,}[_-])?[A-Za-z0-9_+-]+"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// Why a value will be another next time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// It is a time within the task.
    Time,
    /// It is a token, a later time or a long number, or has one of those in it.
    Other,
}

/// For a task that `began` at that second since 1970. If that is 0, any time may be the task's.
pub(crate) fn passing(text: &str, began: i64) -> Option<Passing> {
    if has_marker(text) || looks_random(text) || BASE64.is_match(text) || OF_THE_RUN.is_match(text) {
        return Some(Passing::Other);
    }
    let is_near = |second: &i64| began == 0 || (second - began).abs() <= NEAR;
    let days: Vec<i64> = DATE.captures_iter(text).filter_map(|date| second_of(&date)).collect();
    let numbers: Vec<i64> = LONG_NUMBER.find_iter(text).filter_map(|number| number.as_str().parse().ok()).collect();
    let year = Timestamp::from_second(began).map(|time| TimeZone::UTC.to_datetime(time).year().to_string());
    let has_this_year = year
        .is_ok_and(|year| text.parse::<f64>().is_err() && text.split(|c: char| !c.is_numeric()).any(|it| it == year));
    let is_other_spelling = days.is_empty() && (TIME_OF_DAY.is_match(text) || has_this_year);
    if days.iter().chain(&numbers).any(is_near) || is_other_spelling {
        return Some(if text.len() <= LONGEST_TIME { Passing::Time } else { Passing::Other });
    }
    (!numbers.is_empty() || days.iter().any(|day| (began..began + FARTHEST).contains(day))).then_some(Passing::Other)
}

/// Whether a time has seconds that a clock would give and a person would not. The end of a day is a person's.
pub(crate) fn has_odd_seconds(time: &str) -> bool {
    match time.get(..10).and_then(|start| start.parse::<i64>().ok()) {
        Some(seconds) => ![0, 59].contains(&(seconds % 60)),
        None => TIME_OF_DAY.is_match(time) && !time.contains("59:59"),
    }
}

fn second_of(date: &Captures<'_>) -> Option<i64> {
    let date = Date::new(date[1].parse().ok()?, date[2].parse().ok()?, date[3].parse().ok()?).ok()?;
    Some(TimeZone::UTC.to_timestamp(date.into()).ok()?.as_second())
}

/// Whether a value is so short that much else is the same by chance.
pub(crate) fn is_by_chance(value: &str) -> bool {
    let is_small_number = value.chars().all(|c| c.is_ascii_digit()) && value.len() <= SHORTEST_DISTINCT;
    is_small_number || value.trim().chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>() < SHORTEST_DISTINCT
}

/// Whether it makes sense to look for `value` in that form. `Room 12` is no amount, and `and/or` is no path.
pub(crate) fn may_have_form(value: &str, form: Form) -> bool {
    match form {
        Form::Number | Form::Cents => {
            !value.starts_with(char::is_lowercase) && !value.chars().nth(1).is_some_and(char::is_lowercase)
        }
        Form::FileName => value.starts_with(['/', '.']),
        Form::Json => value.starts_with(['{', '[']),
        Form::Words => value.contains(char::is_alphabetic),
        Form::Text | Form::Date | Form::DayFirstDate => true,
        // Only a box has it, and no value that was typed.
        Form::YesOrNo => false,
    }
}

/// A path with `*` for each token. One of the task's `values` is none.
pub(crate) fn without_tokens(path: &str, values: &[String]) -> String {
    let starred = WORD.replace_all(path, |word: &Captures<'_>| {
        let is_given = values.iter().any(|value| value.contains(&word[0]));
        if !looks_random(&word[0]) || is_given {
            return word[0].to_owned();
        }
        let start = word.get(1).map_or("", |start| start.as_str());
        let is_hex = start.chars().all(|c| !c.is_alphabetic() || c.is_ascii_hexdigit());
        format!("{}*", if is_hex { "" } else { start })
    });
    starred.into()
}

/// A path in which numbers, and the folders that are named after a hash, stand for any others too.
pub(crate) fn with_stars(path: &str) -> String {
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\{\{.*?\}\}|\.[A-Za-z]\w{0,3}$|[a-f\d]*\d[a-f\d]{4,}|\d+"));
    static STARS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\*(?:[-_:. T/]*\*)+"));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_of_hash = |folder: &str| folder.len() <= 2 && folder.chars().all(|c| c.is_ascii_hexdigit());
    let folders = folders.split('/').filter(|it| !it.is_empty()).map(|it| if is_of_hash(it) { "*" } else { it });
    let path = folders.chain([name]).collect::<Vec<_>>().join("/");
    let starred = NUMBERED.replace_all(&path, |found: &Captures<'_>| {
        if found[0].starts_with(['{', '.']) { found[0].to_owned() } else { "*".to_owned() }
    });
    STARS.replace_all(&starred, "*").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_the_task_passes_in_any_spelling_and_an_earlier_one_lasts() {
        let began = "2031-05-04T10:00:00Z".parse::<Timestamp>().unwrap().as_second();
        let stamps = [began.to_string(), format!("{began}123"), format!("{began}.5")];
        let others = ["2031-05-04 12:00:07", "20310504100007", "2031-05-03", "4 May 2031", "10:00:07"];
        for time in stamps.iter().map(String::as_str).chain(others) {
            assert_eq!(passing(time, began), Some(Passing::Time), "{time}");
        }
        for other in ["2031-06-03", "0.1234567891", "http://127.0.0.1:4711/a", "0cc175b9c0f1b6a831c399e269772661"] {
            assert_eq!(passing(other, began), Some(Passing::Other), "{other}");
        }
        for lasting in ["2020-01-01T09:00:07", "12.50", "2031", "2031.5", "2040-01-01", "09:30:00", "open"] {
            assert_eq!(passing(lasting, began), None, "{lasting}");
        }
    }

    #[test]
    fn a_path_keeps_its_words_and_loses_its_tokens_and_numbers() {
        for (path, pattern) in [
            ("sessions/sess_0cc175b9c0f1b6a831c399e269772661", "sessions/sess_*"),
            ("files/2031/05/310504100007_notes.mp3", "files/*_notes.mp3"),
            ("images/a/a7/{{name_2}}.png", "images/*/{{name_2}}.png"),
            ("order-17.json", "order-*.json"),
        ] {
            assert_eq!(with_stars(&without_tokens(path, &[])), pattern);
        }
    }
}
