//! `{{today}}`, `{{today+7}}` and `{{today-1}}`.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::template::Values;

/// The name under which values have the date of their case. No file can spell it.
pub const TODAY: &str = "@today";

/// How many days from today a name stands for, if it is that of a day.
fn distance(name: &str) -> Option<i16> {
    match name.strip_prefix("today")? {
        "" => Some(0),
        signed if signed.starts_with(['+', '-']) => signed.parse().ok(),
        _ => None,
    }
}

/// Whether a name stands for a date, unless an input or a var has it.
pub fn is_day(name: &str) -> bool {
    distance(name).is_some()
}

/// The ISO date that a name stands for. An input or a var named `today` takes the place of the clock.
pub(super) fn date_named(name: &str, values: &Values) -> Option<String> {
    let days = Span::new().days(distance(name)?);
    let given = ["today", TODAY].into_iter().find_map(|name| values.get(name)?.parse::<Date>().ok());
    Some(
        given
            .unwrap_or_else(|| TimeZone::system().to_datetime(Timestamp::now()).date())
            .saturating_add(days)
            .to_string(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Template;

    #[test]
    fn days_count_from_the_date_of_the_case_unless_a_value_has_their_name() {
        let mut values = Values::from([(TODAY.into(), "2032-03-01".into())]);
        let days = Template::parse("{{today-1}} {{today}} {{ today+31 }} {{today+}}");
        assert_eq!(days.render(&values), "2032-02-29 2032-03-01 2032-04-01 {{today+}}");
        values.insert("today".into(), "2030-01-01".into());
        values.insert("today-1".into(), "mine".into());
        assert_eq!(days.render(&values), "mine 2030-01-01 2030-02-01 {{today+}}");
    }
}
