//! What a browser makes of the parts that a `Set-Cookie` header leaves open.

use cookie::Cookie;
use cookie::time::OffsetDateTime;
use url::Url;

/// Its path, for a cookie with which `url` has answered.
pub fn path_of<'a>(url: &'a Url, cookie: &'a Cookie<'_>) -> &'a str {
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    cookie.path().or(folder).unwrap_or("/")
}

/// Its `Domain`, if it has one. A dot in front makes it count for the hosts below that domain too.
pub fn domain_of(url: &Url, cookie: &Cookie<'_>) -> Option<String> {
    let dot = if url.domain().is_some() { "." } else { "" };
    Some(format!("{dot}{}", cookie.domain()?))
}

/// When it ends, in seconds since 1970. That is never 0 or less, which would stand for the end of the browser.
pub fn expiry_of(cookie: &Cookie<'_>) -> Option<i64> {
    let by_age = cookie.max_age().map(|age| OffsetDateTime::now_utc().saturating_add(age));
    Some(by_age.or(cookie.expires_datetime())?.unix_timestamp().max(1))
}
