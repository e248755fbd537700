//! Between cookies as HTTP has them and as the `storage` module does.

use cookie::Cookie;
use serde_json::{Value, json};
use teachreplay_engine::computer::is_loopback;
use url::Url;

use super::text;
use crate::browser::driver::cookies::{domain_of, expiry_of, pairs_in_order, path_of};

/// Those of `cookies` that a browser sends to `url`, each as `name=value`.
pub(super) fn pairs_for(url: &Url, cookies: &Value) -> Vec<String> {
    let host = url.host_str().unwrap_or_default();
    let is_secure = url.scheme() == "https" || is_loopback(url);
    let is_sent = |cookie: &&Value| {
        let path = text(&cookie["path"]);
        let below_path = url.path().strip_prefix(path);
        let fits_path = below_path.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || path.ends_with('/'));
        covers(text(&cookie["domain"]), host) && fits_path && (is_secure || cookie["secure"] != true)
    };
    let sent = cookies.as_array().into_iter().flatten().filter(is_sent);
    pairs_in_order(sent.map(|it| [text(&it["path"]), text(&it["name"]), text(&it["value"]["value"])]))
}

fn covers(domain: &str, host: &str) -> bool {
    host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain))
}

/// A cookie with which `url` has answered. `None` if it is for another site.
pub(super) fn from_header(url: &Url, cookie: &Cookie<'_>) -> Option<Value> {
    let host = url.host_str()?;
    let domain = domain_of(url, cookie).unwrap_or(host.into());
    if !covers(&domain, host) {
        return None;
    }
    let mut params = json!({
        "name": cookie.name(),
        "value": { "type": "string", "value": cookie.value() },
        "domain": domain,
        "path": path_of(url, cookie),
        "secure": cookie.secure() == Some(true),
        "httpOnly": cookie.http_only() == Some(true),
    });
    if let Some(same_site) = cookie.same_site() {
        params["sameSite"] = same_site.to_string().to_lowercase().into();
    }
    if let Some(expiry) = expiry_of(cookie) {
        params["expiry"] = expiry.into();
    }
    Some(params)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_goes_only_to_its_own_hosts_and_paths() {
        let origin = Url::parse("https://app.example.com/a/login").unwrap();
        let headers =
            ["own=1", "wide=1; Domain=example.com; Path=/", "safe=1; Secure; Path=/", "x=1; Domain=example.org"];
        let cookies: Value =
            headers.iter().filter_map(|it| from_header(&origin, &Cookie::parse(*it).unwrap())).collect();
        for (url, sent) in [
            ("https://app.example.com/a/b", "own=1 wide=1 safe=1"),
            ("http://app.example.com/ab", "wide=1"),
            ("https://other.example.com/a", "wide=1"),
            ("https://notexample.com/", ""),
            ("https://example.org/a", ""),
        ] {
            assert_eq!(pairs_for(&Url::parse(url).unwrap(), &cookies).join(" "), sent, "{url}");
        }
    }
}
