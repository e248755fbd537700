//! Between cookies as HTTP has them and as DevTools does.

use cookie::Cookie;
use serde_json::{Value, json};
use url::Url;

use super::text;
use crate::browser::driver::cookies::{domain_of, expiry_of, pairs_in_order, path_of};

/// The cookies of a `Network.getCookies` reply, each as `name=value`.
pub(super) fn pairs(reply: &Value) -> Vec<String> {
    let cookies = reply["cookies"].as_array().into_iter().flatten();
    pairs_in_order(cookies.map(|cookie| [text(&cookie["path"]), text(&cookie["name"]), text(&cookie["value"])]))
}

/// Those of `Network.setCookie`, for a cookie with which `url` has answered.
pub(super) fn params(url: &Url, cookie: &Cookie<'_>) -> Value {
    let mut params = json!({
        "url": url.as_str(),
        "name": cookie.name(),
        "value": cookie.value(),
        "path": path_of(url, cookie),
        "secure": cookie.secure() == Some(true),
        "httpOnly": cookie.http_only() == Some(true),
    });
    if let Some(domain) = domain_of(url, cookie) {
        params["domain"] = domain.into();
    }
    if let Some(same_site) = cookie.same_site() {
        params["sameSite"] = same_site.to_string().into();
    }
    if let Some(expiry) = expiry_of(cookie) {
        params["expires"] = expiry.into();
    }
    params
}
