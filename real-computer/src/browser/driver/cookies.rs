//! What a browser makes of the parts that a `Set-Cookie` header leaves open.

use cookie::Cookie;
use cookie::time::{Date, Month, OffsetDateTime};
use url::Url;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Reads a `Set-Cookie` header, with any date that a browser reads.
pub fn parse(header: &str) -> Option<Cookie<'_>> {
    let mut cookie = Cookie::parse(header).ok()?;
    let attributes = header.split(';').skip(1).filter_map(|attribute| attribute.split_once('='));
    let dates = attributes.filter(|(name, _)| name.trim().eq_ignore_ascii_case("expires"));
    if let Some(date) = dates.filter_map(|(_, date)| date_of(date)).last() {
        cookie.set_expires(date);
    }
    Some(cookie)
}

/// By RFC 6265, 5.1.1: each word is the first missing part that it can be, and a zone counts for nothing.
fn date_of(text: &str) -> Option<OffsetDateTime> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != ':') {
        let digits = word.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let clock: Vec<u8> =
            word.split(':').flat_map(|part| part.trim_end_matches(char::is_alphabetic).parse()).collect();
        let named = MONTHS.iter().position(|name| word.to_ascii_lowercase().starts_with(name));
        match (&clock[..], digits.len()) {
            (&[hour, minute, second], _) if time.is_none() => time = Some((hour, minute, second)),
            (_, 1 | 2) if day.is_none() => day = digits.parse::<u8>().ok(),
            _ if month.is_none() && named.is_some() => month = named,
            (_, 2..=4) if year.is_none() => year = digits.parse::<i32>().ok(),
            _ => {}
        }
    }
    let year = match year? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    let (hour, minute, second) = time?;
    let date = Date::from_calendar_date(year, Month::January.nth_next(month? as u8), day?).ok()?;
    Some(date.with_hms(hour, minute, second).ok()?.assume_utc())
}

/// Cookies, given by path, name and value, each as `name=value`. That of the longer path comes first, as in a browser.
pub fn pairs_in_order<'a>(cookies: impl Iterator<Item = [&'a str; 3]>) -> Vec<String> {
    let mut cookies: Vec<_> = cookies.collect();
    cookies.sort_by_key(|[path, ..]| std::cmp::Reverse(path.len()));
    cookies.iter().map(|[_, name, value]| format!("{name}={value}")).collect()
}

/// Its path, for a cookie with which `url` has answered.
pub fn path_of<'a>(url: &'a Url, cookie: &'a Cookie<'_>) -> &'a str {
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    cookie.path().or(folder).unwrap_or("/")
}

/// Its `Domain`, if it has one. A dot in front makes it count for the hosts below that domain too.
pub fn domain_of(url: &Url, cookie: &Cookie<'_>) -> Option<String> {
    // A name of one word, such as `localhost`, has no hosts below it that share its cookies.
    let dot = if url.domain().is_some_and(|host| host.contains('.')) { "." } else { "" };
    Some(format!("{dot}{}", cookie.domain()?))
}

/// When it ends, in seconds since 1970. That is never 0 or less, which would stand for the end of the browser.
pub fn expiry_of(cookie: &Cookie<'_>) -> Option<i64> {
    let by_age = cookie.max_age().map(|age| OffsetDateTime::now_utc().saturating_add(age));
    Some(by_age.or(cookie.expires_datetime())?.unix_timestamp().max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_as_a_browser_reads_it() {
        for date in [
            "Wed, 09 Jun 2021 10:18:14 GMT",
            "Wed, 9 Jun 2021 10:18:14 UTC",
            "Wednesday, 09-June-21 10:18:14 +0200",
            "Mon Jun  9 10:18:14 2021",
        ] {
            let header = format!("a=1; Path=/; expires={date}");
            assert_eq!(expiry_of(&parse(&header).unwrap()), Some(1_623_233_894), "{date}");
        }
        assert_eq!(expiry_of(&parse("a=1; Expires=soon").unwrap()), None);
    }

    #[test]
    fn the_cookie_of_the_longer_path_comes_first() {
        let cookies = [["/", "a", "wide"], ["/api", "a", "near"], ["/", "b", "wide"]];
        assert_eq!(pairs_in_order(cookies.into_iter()), ["a=near", "a=wide", "b=wide"]);
    }
}
