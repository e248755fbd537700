//! Between cookies as HTTP has them and as DevTools does.

use cookie::Cookie;
use cookie::time::OffsetDateTime;
use serde_json::{Value, json};
use url::Url;

use super::text;

/// The cookies of a `Network.getCookies` reply, each as `name=value`.
pub(super) fn pairs(reply: &Value) -> Vec<String> {
    let cookies = reply["cookies"].as_array().into_iter().flatten();
    cookies.map(|cookie| format!("{}={}", text(&cookie["name"]), text(&cookie["value"]))).collect()
}

/// Those of `Network.setCookie`, for a cookie with which `url` has answered.
pub(super) fn params(url: &Url, cookie: &Cookie<'_>) -> Value {
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let mut params = json!({
        "url": url.as_str(),
        "name": cookie.name(),
        "value": cookie.value(),
        "path": cookie.path().or(folder).unwrap_or("/"),
        "secure": cookie.secure() == Some(true),
        "httpOnly": cookie.http_only() == Some(true),
    });
    if let Some(domain) = cookie.domain() {
        // The dot makes it count for the hosts below that domain too.
        let dot = if url.domain().is_some() { "." } else { "" };
        params["domain"] = format!("{dot}{domain}").into();
    }
    if let Some(same_site) = cookie.same_site() {
        params["sameSite"] = same_site.to_string().into();
    }
    let by_age = cookie.max_age().map(|age| OffsetDateTime::now_utc().saturating_add(age));
    if let Some(end) = by_age.or(cookie.expires_datetime()) {
        // A time of 0 or less would stand for a cookie that lasts as long as the browser.
        params["expires"] = end.unix_timestamp().max(1).into();
    }
    params
}
