//! The forms in which an app may store a value, other than as it was given.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use regex::Regex;
use teachreplay_engine::choices;
use teachreplay_engine::lists::yes_or_no;
use teachreplay_engine::names::tidy;

use super::Readings;
use super::readings::count_whole;
use crate::json::is_same_json;

choices! {
    /// What `as` says of a value.
    #[allow(missing_docs)]
    pub enum Form {
        Text = "text",
        Number = "number",
        Cents = "cents",
        Date = "date",
        DayFirstDate = "day-first-date",
        Json = "json",
        FileName = "file-name",
        Words = "words",
        YesOrNo = "yes-or-no",
    }
}

/// The ways to write a date that leave no doubt.
const DATES: [&str; 7] = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
/// In seconds.
const DAY: i64 = 24 * 3600;
/// Time zones differ by whole numbers of this.
const QUARTER_HOUR: i64 = 900;

static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?[a-zA-Z][^<>]*>"));
/// A number with a short unit or a currency on either side.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(-?)[^\d-]{0,4}?(-?)(\d(?:[\d.,'\s]*\d)?)\D{0,4}$"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?\d+(?:\.\d+)?"));
static TIME_AT_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:^|[ T])(\d\d?):(\d\d)(?::[\d.]+)? ?([ap]m)?(?:z|[+-][\d:]+| utc)?$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

impl Form {
    /// All of them, the strictest first.
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::Number,
        Self::Cents,
        Self::Date,
        Self::DayFirstDate,
        Self::Json,
        Self::FileName,
        Self::Words,
        Self::YesOrNo,
    ];

    /// The one with this [`Self::word`].
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|form| form.word() == word)
    }

    /// As a suite writes it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Cents => "cents",
            Self::Date => "date",
            Self::DayFirstDate => "day-first-date",
            Self::Json => "json",
            Self::FileName => "file-name",
            Self::Words => "words",
            Self::YesOrNo => "yes-or-no",
        }
    }

    /// Whether `stored` is `value` in this form.
    pub fn is(self, stored: &str, value: &str) -> bool {
        match self {
            Self::Text => {
                let without_tags = TAG.replace_all(stored, " ");
                let is_it = |text: &str| Readings::of(text).texts().any(|text| tidy(text) == tidy(value));
                is_it(stored) || is_it(&without_tags)
            }
            Self::Number | Self::Cents => {
                self.number_for(value).is_some_and(|number| number_in(stored) == Some(number))
            }
            Self::Date | Self::DayFirstDate => self.is_same_moment(stored, value),
            Self::Json => is_same_json(stored, value),
            Self::FileName => file_name(stored) == file_name(value),
            Self::Words => !words_of(value).is_empty() && words_of(stored) == words_of(value),
            Self::YesOrNo => yes_or_no(value).is_some() && yes_or_no(stored) == yes_or_no(value),
        }
    }

    /// How often `text` holds `value` in this form.
    pub(super) fn count(self, text: &str, value: &str) -> usize {
        match self {
            Self::YesOrNo => text.split(|c: char| !c.is_alphanumeric()).filter(|word| self.is(word, value)).count(),
            Self::Text => count_whole(&tidy(&TAG.replace_all(text, " ")), &tidy(value)),
            Self::Number | Self::Cents => {
                let Some(number) = self.number_for(value) else { return 0 };
                let mut spellings: Vec<&str> = NUMBER.find_iter(text).map(|found| found.as_str()).collect();
                spellings.retain(|spelling| spelling.parse() == Ok(number));
                spellings.sort_unstable();
                spellings.dedup();
                spellings.iter().map(|spelling| count_whole(text, spelling)).sum()
            }
            Self::Date | Self::DayFirstDate => match self.moment_in(value) {
                (Some(date), _) => text.matches(&date.to_string()).count(),
                (None, _) => 0,
            },
            Self::Json => match serde_json::from_str::<serde_json::Value>(value) {
                Ok(json) => count_whole(text, &json.to_string()),
                Err(_) => 0,
            },
            Self::FileName => count_whole(text, file_name(value)),
            Self::Words => count_whole(&words_of(text), &words_of(value)),
        }
    }

    fn number_for(self, value: &str) -> Option<f64> {
        let number = number_in(value)?;
        Some(if self == Self::Cents { (number * 100.0).round() } else { number })
    }

    /// The date and the time of day that a text has.
    fn moment_in(self, text: &str) -> (Option<Date>, Option<Time>) {
        let text = tidy(&text.replace(',', " "));
        let found = TIME_AT_END.captures(&text);
        let day = found.as_ref().map_or(&text[..], |time| &text[..time.get_match().start()]);
        let in_doubt = if self == Self::DayFirstDate { ["%d/%m/%Y", "%d-%m-%Y"] } else { ["%m/%d/%Y", "%m-%d-%Y"] };
        let mut dates = DATES.iter().chain(&in_doubt).filter_map(|format| Date::strptime(format, day).ok());
        let date = dates.find(|date| date.year() >= 1000);
        let time = found.filter(|_| day.is_empty() || date.is_some()).and_then(|found| {
            let hour: i8 = found[1].parse().ok()?;
            let hour = match found.get(3).map(|half| half.as_str().eq_ignore_ascii_case("pm")) {
                Some(is_late) => hour % 12 + 12 * i8::from(is_late),
                None => hour,
            };
            Time::new(hour, found[2].parse().ok()?, 0, 0).ok()
        });
        (date, time)
    }

    /// What `value` leaves out, such as the time of day, is not compared.
    fn is_same_moment(self, stored: &str, value: &str) -> bool {
        let (date, time) = self.moment_in(value);
        if let Some((date, stamp)) = date.zip(timestamp_in(stored)) {
            let meant = TimeZone::UTC.to_timestamp(date.to_datetime(time.unwrap_or_default()));
            let found = if time.is_some() { stamp.as_second() } else { day_of(stamp.as_second()) };
            return meant.is_ok_and(|meant| meant.as_second() == found);
        }
        let (stored_date, stored_time) = self.moment_in(stored);
        let says_something = date.is_some() || time.is_some();
        says_something && (date.is_none() || date == stored_date) && (time.is_none() || time == stored_time)
    }
}

/// The midnight in UTC of the day that a second since 1970 stands for. That may be the first or the last of that day in
/// any time zone.
fn day_of(second: i64) -> i64 {
    let in_that_day = match second.rem_euclid(QUARTER_HOUR) {
        0 => second + DAY / 2 - 1,
        rest if rest == QUARTER_HOUR - 1 => second - DAY / 2,
        _ => second,
    };
    in_that_day - in_that_day.rem_euclid(DAY)
}

/// Reads seconds or milliseconds since 1970.
fn timestamp_in(text: &str) -> Option<Timestamp> {
    let number: i64 = text.parse().ok()?;
    if text.len() > 11 { Timestamp::from_millisecond(number).ok() } else { Timestamp::from_second(number).ok() }
}

/// Reads `1,234.50`, `1.234,5 €` or `90 %`. A lone comma before three digits sets the thousands apart.
fn number_in(text: &str) -> Option<f64> {
    let found = AMOUNT.captures(text.trim())?;
    let digits = &found[3];
    let is_decimal_mark = |at: &usize| {
        let mark = &digits[*at..=*at];
        let is_of_thousands =
            mark == "," && digits.len() - at == 4 && !digits.contains('.') && !digits.starts_with('0');
        digits.matches(mark).count() == 1 && !is_of_thousands
    };
    let (whole, fraction) = digits.split_at(digits.rfind(['.', ',']).filter(is_decimal_mark).unwrap_or(digits.len()));
    let [whole, fraction] = [whole, fraction].map(|part| part.replace(|c: char| !c.is_ascii_digit(), ""));
    format!("{}{}{whole}.{fraction}", &found[1], &found[2]).parse().ok()
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// In lower case, with one space between them.
fn words_of(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::Form::*;

    #[test]
    fn a_form_allows_another_spelling_and_no_other_value() {
        for (form, value, same, other) in [
            (Text, "Tea & cake\nat five", "<p>Tea &amp; cake</p>\r\n<p>at five</p>", "Tea cake at five"),
            (Number, "1.234,5 €", "1234.50", "1.2345"),
            (Number, "$1,234", "1234", "1.234"),
            (Number, "-12,50", "-12.5", "12.5"),
            (Cents, "12.50", "1250", "12.5"),
            (Date, "03/04/2040", "2040-03-04 00:00:00", "2040-04-03"),
            (DayFirstDate, "03/04/2040", "2040-04-03", "2040-03-04"),
            (Date, "March 4, 2040 1:30 PM", "2040-03-04T13:30:00Z", "2040-03-04 01:30:00"),
            (Date, "2040-03-04", "2214432000", "2214518400"),
            (Date, "2040-03-04", "2214424800", "2214388800"),
            (Date, "2040-03-04", "2214518399", "2214431999"),
            (Date, "09:30", "09:30:00", "09:31:00"),
            (Json, r#"{"a": 1}"#, r#"{"a":1}"#, r#"{"a":2}"#),
            (FileName, "/tmp/a b.txt", "uploads/a b.txt", "b.txt"),
            (Words, "Fire drill", "fire_drill", "firedrill"),
        ] {
            assert!(form.is(same, value) && !form.is(other, value), "{value}");
        }
        assert!(!Date.is("soon", "soon") && !Number.is("many", "many") && !Words.is("-", "?"));
    }
}
