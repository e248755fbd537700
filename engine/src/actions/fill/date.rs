//! A day, and the ways in which pages write it.

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::actions) struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

/// The runs of digits in a text.
pub(super) fn numbers_in(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The month, from 1, that a word of `text` names. `names` has the page's own names for each month.
pub(super) fn month_named(text: &str, names: &[Vec<String>]) -> Option<u32> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).collect();
    let is_named = |month: &usize| {
        let own = names.get(*month).map_or(&[][..], Vec::as_slice);
        words.iter().any(|word| *word == MONTHS[*month] || own.iter().any(|name| name.trim_end_matches('.') == *word))
    };
    (0..12).find(is_named).map(|month| month as u32 + 1)
}

impl Date {
    /// Reads `2031-03-14`.
    pub fn from_iso(text: &str) -> Option<Self> {
        let [year, month, day] = numbers_in(text)[..] else { return None };
        let date = Self { year, month, day };
        let is_valid = (1..=12).contains(&month) && (1..=31).contains(&day);
        (is_valid && date.written("yyyy-mm-dd").as_deref() == Some(text)).then_some(date)
    }

    /// As a placeholder such as `MM/DD/YYYY` or `TT.MM.JJJJ` asks for it, if that is a format.
    pub fn written(self, format: &str) -> Option<String> {
        let mut text = format.trim().to_lowercase();
        let parts = [
            (&["yyyy", "jjjj", "aaaa"], format!("{:04}", self.year)),
            (&["dd", "tt", "jj"], format!("{:02}", self.day)),
        ];
        for (marks, digits) in parts {
            text = text.replacen(marks.iter().find(|mark| text.contains(**mark))?, &digits, 1);
        }
        let text = text.contains("mm").then(|| text.replacen("mm", &format!("{:02}", self.month), 1))?;
        (!text.contains(char::is_alphabetic)).then_some(text)
    }

    /// Whether `shown` may be this day. `03/04/2031` may be either of two.
    pub fn may_be(self, shown: &str, month_names: &[Vec<String>]) -> bool {
        let numbers = numbers_in(shown);
        let is_year = |number: u32| number == self.year || number == self.year % 100;
        match (&numbers[..], month_named(shown, month_names)) {
            (&[a, b], Some(month)) => {
                month == self.month && ((a == self.day && is_year(b)) || (a == self.year && b == self.day))
            }
            (&[year, month, day], None) if year == self.year => month == self.month && day == self.day,
            (&[a, b, year], None) => {
                is_year(year) && ([a, b] == [self.month, self.day] || [a, b] == [self.day, self.month])
            }
            _ => false,
        }
    }

    /// Whether `shown` is this day, and cannot be another.
    pub fn is_plainly_in(self, shown: &str) -> bool {
        let swapped = Self { month: self.day, day: self.month, ..self };
        self.may_be(shown, &[]) && (self.day > 12 || swapped == self || !swapped.may_be(shown, &[]))
    }

    /// Its month, counted from the year 0.
    pub fn month_number(self) -> i64 {
        i64::from(self.year) * 12 + i64::from(self.month)
    }
}

/// In ISO form.
impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn a_day_is_written_as_the_placeholder_asks() {
        let date = Date::from_iso("2031-03-04").unwrap();
        assert_eq!(date.written("MM/DD/YYYY").as_deref(), Some("03/04/2031"));
        assert_eq!(date.written("TT.MM.JJJJ").as_deref(), Some("04.03.2031"));
        assert_eq!(date.written("jj/mm/aaaa").as_deref(), Some("04/03/2031"));
        assert_eq!([date.written("Add a comment"), date.written("")], [None, None]);
        assert_eq!(["2031-3-4", "2031-13-01", "2031-03-04 10:00"].map(Date::from_iso), [None; 3]);
    }

    #[test]
    fn a_day_that_could_be_another_is_not_plain() {
        for (iso, shown, plain) in [
            ("2031-03-14", "14.03.2031", true),
            ("2031-03-14", "Mar 14, 2031", true),
            ("2031-03-04", "2031/3/4", true),
            ("2031-03-04", "03/04/2031", false),
            ("2031-03-14", "03/15/2031", false),
            ("2031-03-14", "Apr 14, 2031", false),
        ] {
            assert_eq!(Date::from_iso(iso).unwrap().is_plainly_in(shown), plain, "{iso} as {shown}");
        }
    }
}
