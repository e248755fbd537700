//! What an answer leaves in a browser's HTTP cache, going by RFC 9111.

use std::time::{Duration, SystemTime};

use headers::{CacheControl, Date, HeaderMapExt, LastModified, Vary};
use ureq::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, ETAG, EXPIRES, LAST_MODIFIED,
    ORIGIN, SET_COOKIE,
};
use ureq::http::{HeaderMap, HeaderValue};

use crate::browser::driver::{Resource, Served};

/// `Last-Modified` counts whole seconds, so only of a file that is older than this does it show every later change.
const MIN_AGE: Duration = Duration::from_secs(2);
/// A browser keeps answers with these for good, even if they say nothing of it.
const LASTING_STATUSES: [u16; 4] = [300, 301, 308, 410];

#[derive(Debug, PartialEq)]
pub(super) enum Leaves {
    /// Nothing that a later request gets, unless that goes through the history or insists on the cache.
    Nothing,
    /// A static file, of which the app can be asked whether it has changed.
    File(Stamp),
    SomethingElse,
}

/// What tells one version of a file from another.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stamp {
    modified: HeaderValue,
    tag: Option<HeaderValue>,
    /// Unknown if the file came compressed.
    length: Option<HeaderValue>,
}

pub(super) fn leaves(served: &Served) -> Leaves {
    if is_never_reused(served) {
        return Leaves::Nothing;
    }
    let is_asset =
        matches!(served.resource, Resource::Script | Resource::Stylesheet | Resource::Image | Resource::Font);
    match Stamp::of(&served.headers) {
        Some(stamp) if is_asset && matches!(served.status, 200 | 304) => Leaves::File(stamp),
        _ => Leaves::SomethingElse,
    }
}

fn is_never_reused(Served { headers, status, resource, .. }: &Served) -> bool {
    let control = headers.typed_get::<CacheControl>();
    if control.as_ref().is_some_and(CacheControl::no_store) {
        return true;
    }
    let is_stale_at_once = match control {
        Some(control) if control.no_cache() => true,
        Some(control) if control.max_age().is_some() => control.max_age() == Some(Duration::ZERO),
        None if headers.contains_key(CACHE_CONTROL) => false,
        _ => !headers.contains_key(EXPIRES) && !LASTING_STATUSES.contains(status),
    };
    let has = |name, part| headers.get_all(name).iter().flat_map(HeaderValue::to_str).any(|it| it.contains(part));
    let may_serve_stale = has(CACHE_CONTROL, "stale-while-revalidate");
    let can_be_confirmed = headers.contains_key(ETAG) || headers.contains_key(LAST_MODIFIED);
    // What a page has prefetched is used for some minutes, whatever its headers say.
    let may_be_prefetched = *resource == Resource::Other && !has(CONTENT_TYPE, "text/event-stream");
    is_stale_at_once && !may_serve_stale && !can_be_confirmed && !may_be_prefetched
}

impl Stamp {
    /// `None` unless these are the headers of a file that has lain unchanged for a while, and is the same for everybody.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        let now = SystemTime::from(headers.typed_get::<Date>()?);
        let age = now.duration_since(headers.typed_get::<LastModified>()?.into()).ok()?;
        let is_private = headers.typed_get::<CacheControl>().is_some_and(|control| control.private());
        let is_harmless = |name: &str| ACCEPT_ENCODING == name || ORIGIN == name;
        let varies = headers.typed_get::<Vary>().is_some_and(|vary| !vary.iter_strs().all(is_harmless));
        if age < MIN_AGE || is_private || varies || headers.contains_key(SET_COOKIE) {
            return None;
        }
        Some(Self {
            modified: headers.get(LAST_MODIFIED)?.clone(),
            tag: headers.get(ETAG).cloned(),
            length: headers.get(CONTENT_LENGTH).filter(|_| !headers.contains_key(CONTENT_ENCODING)).cloned(),
        })
    }

    /// Whether `other` is of the same version, as far as this one tells.
    pub fn fits(&self, other: &Self) -> bool {
        let same_length = self.length.is_none() || self.length == other.length;
        self.modified == other.modified && self.tag == other.tag && same_length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "Last-Modified: Mon, 01 Jan 2024 00:00:00 GMT";
    const JUST_WRITTEN: &str = "Last-Modified: Tue, 02 Jan 2024 00:00:00 GMT";

    fn headers(lines: &[&str]) -> HeaderMap {
        let lines = lines.iter().chain(&["Date: Tue, 02 Jan 2024 00:00:01 GMT"]);
        let pairs = lines.map(|line| line.split_once(": ").unwrap());
        pairs.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn only_an_old_static_file_may_stay() {
        use Resource::{Document, Fetch, Image, Other, Script};
        for (resource, status, lines, expected) in [
            (Document, 200, &[][..], "nothing"),
            (Document, 302, &[], "nothing"),
            (Document, 200, &["Cache-Control: no-store", OLD], "nothing"),
            (Document, 200, &["Cache-Control: max-age=0, private", "Expires: 0"], "nothing"),
            (Other, 200, &["Content-Type: text/event-stream"], "nothing"),
            (Script, 200, &[OLD], "file"),
            (Image, 200, &[OLD, "Cache-Control: max-age=60", "Vary: Accept-Encoding, Origin"], "file"),
            (Document, 301, &[], "else"),
            (Document, 200, &[OLD], "else"),
            (Other, 200, &[], "else"),
            (Fetch, 200, &[OLD], "else"),
            (Fetch, 200, &["Cache-Control: no-cache", "ETag: \"1\""], "else"),
            (Fetch, 200, &["Cache-Control: max-age=0, stale-while-revalidate=60"], "else"),
            (Fetch, 200, &["Cache-Control: max-age=60s"], "else"),
            (Fetch, 200, &["Expires: Fri, 01 Jan 2100 00:00:00 GMT"], "else"),
            (Script, 200, &["Cache-Control: max-age=60, immutable"], "else"),
            (Script, 404, &[OLD], "else"),
            (Script, 200, &[JUST_WRITTEN], "else"),
            (Script, 200, &[OLD, "Vary: Cookie"], "else"),
            (Script, 200, &[OLD, "Vary: *"], "else"),
            (Script, 200, &[OLD, "Cache-Control: private"], "else"),
            (Script, 200, &[OLD, "Set-Cookie: a=1"], "else"),
        ] {
            let found = match leaves(&Served { url: String::new(), resource, status, headers: headers(lines) }) {
                Leaves::Nothing => "nothing",
                Leaves::File(_) => "file",
                Leaves::SomethingElse => "else",
            };
            assert_eq!(found, expected, "{status} with {lines:?}");
        }
    }

    #[test]
    fn a_file_is_the_same_by_its_time_its_tag_and_its_plain_length() {
        let stamp = |lines: &[&str]| Stamp::of(&headers(lines)).unwrap();
        let plain = stamp(&[OLD, "Content-Length: 5"]);
        assert!(plain.fits(&plain));
        assert!(stamp(&[OLD, "Content-Length: 3", "Content-Encoding: gzip"]).fits(&plain));
        assert!(!plain.fits(&stamp(&[OLD, "Content-Length: 6"])));
        assert!(!plain.fits(&stamp(&[OLD, "Content-Length: 5", "ETag: \"2\""])));
        assert!(!plain.fits(&stamp(&["Last-Modified: Sun, 31 Dec 2023 00:00:00 GMT", "Content-Length: 5"])));
    }
}
