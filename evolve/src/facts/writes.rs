//! Writes that no reset takes back. A guess may make one only if it is like one that its step made when it last passed.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use teachreplay_engine::Values;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{PageRequest, RequestFilter, fields_in};
use teachreplay_engine::replay::resolve_url;

/// A shorter value is in many texts by chance, so it counts only where it is all of one.
const SHORTEST_VALUE: usize = 3;

/// A time this close to the present is that of the request. Any other may tell a record.
const PRESENT: Duration = Duration::from_secs(5 * 60);
/// The same for a clock in any zone. A time on a whole minute is more likely that of an appointment.
const PRESENT_IN_ANY_ZONE: Duration = Duration::from_secs(15 * 60 * 60);

/// A date with its time, or the seconds or milliseconds since 1970.
static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)[\d:.+Z-]*|\b(\d{10})(?:\d{3})?\b").expect("a fixed pattern")
});
/// The fields whose values tell no record: what a form is given anew each time, and passwords, which no digest may hold.
pub(super) static PASSING_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[cx]srf|nonce|^_token$|(?:authenticity|form|verification)_?token|passw").expect("a fixed pattern")
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a fixed pattern"));

/// A write, without what differs from one case or run to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct WriteShape {
    /// As in `POST /items/*/edit`.
    route: String,
    /// The names in its query and its body.
    fields: BTreeSet<String>,
    /// A digest of its path and of the values in it that are not the case's. These say which record it acts on.
    record: String,
}

/// A write that a trial has made, or was kept from making.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TrialWrite {
    /// The id of the case.
    pub case: String,
    /// Its method and address, without the query.
    pub request: String,
    /// Whether it was not sent.
    pub held_back: bool,
    /// How often.
    pub times: usize,
}

/// The app that is reset between trials, if there is one. What is written anywhere else stays.
#[derive(Clone, Debug)]
pub struct Resettable(pub Option<String>);

impl Resettable {
    /// Whether what is written at this address is taken back.
    pub(crate) fn resets(&self, url: &str) -> bool {
        self.0.as_deref().is_some_and(|app_url| PageRequest::new("GET", url).goes_to(app_url))
    }

    pub(crate) fn is_lasting(&self, request: &PageRequest) -> bool {
        request.may_write() && !self.resets(&request.url)
    }

    /// Picks the requests to any other address.
    pub(crate) fn into_lasting(self) -> RequestFilter {
        Arc::new(move |request| !self.resets(&request.url))
    }

    /// The write that a `request` or a `run` may make, if no reset would take it back.
    pub(crate) fn lasting_write_of(&self, action: &Action, values: &Values) -> Option<PageRequest> {
        let write = match action {
            Action::Request(_) => {
                let subject = action.subject(values);
                let (method, address) = subject.split_once(' ')?;
                PageRequest::new(method, &resolve_url(self.0.as_deref(), address).unwrap_or(address.into()))
            }
            Action::Run(_) if self.0.is_none() => PageRequest::new("run", &action.subject(values)),
            _ => return None,
        };
        self.is_lasting(&write).then_some(write)
    }

    /// Picks the lasting writes that are like none of `known`.
    pub(crate) fn unknown_writes(&self, known: Vec<WriteShape>, values: &Values) -> RequestFilter {
        let (resettable, values) = (self.clone(), values.clone());
        Arc::new(move |request| resettable.is_lasting(request) && !known.contains(&WriteShape::of(request, &values)))
    }
}

impl WriteShape {
    pub fn of(request: &PageRequest, values: &Values) -> Self {
        let url = url::Url::parse(&request.url).ok();
        let parts = url.iter().flat_map(|url| url.path().split('/'));
        let parts: Vec<String> = parts
            .map(|part| by_names(&percent_encoding::percent_decode_str(part).decode_utf8_lossy(), values))
            .collect();
        let shape =
            parts.iter().map(|part| if part.contains(|c: char| c.is_numeric() || c == '{') { "*" } else { part });
        let route = format!("{} {}", request.method, shape.collect::<Vec<_>>().join("/"));

        let mut fields: Vec<(String, String)> = url.iter().flat_map(|url| url.query_pairs().into_owned()).collect();
        fields.extend(fields_in(&request.body));
        fields.sort();
        let mut digest = Sha256::new_with_prefix(parts.join("/"));
        for (name, value) in fields.iter().filter(|(name, _)| !PASSING_FIELD.is_match(name)) {
            digest.update(format!("\n{name}={}", without_the_present(&by_names(value, values))));
        }
        let fields = fields.iter().map(|(name, _)| NUMBER.replace_all(&by_names(name, values), "*").into()).collect();
        Self { route, fields, record: format!("{:x}", digest.finalize())[..16].into() }
    }

    /// As in `POST /items/*/edit`.
    pub fn route(&self) -> &str {
        &self.route
    }

    /// Whether the two go the same route with the same fields, for whichever records.
    pub fn is_of_a_kind(&self, other: &Self) -> bool {
        self.route == other.route && self.fields == other.fields
    }
}

/// As in `POST /notes/7/{title}`: a request's method and path, with the names of the case's values in their places.
pub(crate) fn route_by_names(request: &PageRequest, values: &Values) -> String {
    format!("{} /{}", request.method, by_names(&request.path_parts().join("/"), values))
}

fn without_the_present(text: &str) -> String {
    let is_within = |span: Duration, time: SystemTime| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) < span;
    let is_present = |found: &Captures<'_>| match found.get(1).map(|clock| clock.as_str()) {
        Some(clock) => {
            let span = if clock.ends_with(":00") { PRESENT } else { PRESENT_IN_ANY_ZONE };
            humantime::parse_rfc3339_weak(clock).is_ok_and(|time| is_within(span, time))
        }
        None => found[2].parse().is_ok_and(|seconds| is_within(PRESENT, UNIX_EPOCH + Duration::from_secs(seconds))),
    };
    let kept = |found: &Captures<'_>| if is_present(found) { String::new() } else { found[0].into() };
    MOMENT.replace_all(text, kept).into()
}

/// `text` with the name of each of the case's values in its place.
pub(super) fn by_names(text: &str, values: &Values) -> String {
    let mut longest_first: Vec<(&String, &String)> = values.iter().filter(|(_, value)| !value.is_empty()).collect();
    longest_first.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    let mut text = text.replace("\r\n", "\n");
    for (name, value) in longest_first {
        if value.len() >= SHORTEST_VALUE || text == *value {
            text = text.replace(value, &format!("{{{name}}}"));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(path: &str, body: &str, title: &str) -> WriteShape {
        let request = PageRequest::new("POST", &format!("http://app.test{path}")).with_body(body.into());
        WriteShape::of(&request, &[("title".into(), title.into())].into())
    }

    #[test]
    fn a_write_is_alike_with_other_values_and_not_on_another_record() {
        let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
        let taught = format!("title=Plan+a1&csrf_token=x&at={}&folder_key=1044512345", now - 60);
        let taught = shape("/notes/7", &taught, "Plan a1");
        for (path, body, is_alike) in [
            ("/notes/7", "csrf_token=y&title=Plan+b2&folder_key=1044512345", true),
            ("/notes/8", "title=Plan+b2&csrf_token=y&folder_key=1044512345", false),
            ("/notes/7", "title=Plan+b2&csrf_token=y&folder_key=1044598765", false),
            ("/notes/7", "name=Plan+b2&csrf_token=y&folder_key=1044512345", false),
            ("/books/7", "title=Plan+b2&csrf_token=y&folder_key=1044512345", false),
        ] {
            let body = &format!("{body}&at={now}");
            assert_eq!(shape(path, body, "Plan b2") == taught, is_alike, "{path} {body}");
        }
    }
}
