//! Which values a request carries, and how a message shows them.

use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use crate::computer::{PageRequest, fields_in};
use crate::escapes::Escape;
use crate::names::{has_words, quoted, tidy};
use crate::secrets::{MASK, looks_random, mask_credentials, names_a_credential};

/// The most fields of one request that a message shows.
const MAX_SHOWN_FIELDS: usize = 12;
/// The same for a trace.
const MAX_TRACED_FIELDS: usize = 100;
/// A longer value is left out of a message and not cut, since the half of a secret could not be masked.
const MAX_SHOWN_VALUE: usize = 200;

/// A request with the texts in its address and its fields.
pub struct Carried<'a> {
    /// The request.
    pub request: &'a PageRequest,
    texts: Vec<String>,
}

impl Carried<'_> {
    /// See [`PageRequest::carries`].
    pub fn has(&self, value: &str) -> bool {
        let request = self.request;
        let mut whole = Vec::new();
        // What has the signs of a form or of JSON in it may be a whole field, or the whole body.
        if request.is_message() || value.contains(['=', '&', '{', '[']) {
            whole.extend(fields_in(&request.body).iter().flat_map(|(_, value)| readings_of(value)));
            whole.extend(readings_of(&request.body));
        }
        let mut lines = value.lines().map(tidy).filter(|line| !line.is_empty()).peekable();
        lines.peek().is_some() && lines.all(|line| self.texts.iter().chain(&whole).any(|text| holds(text, &line)))
    }
}

impl PageRequest {
    /// The names and values of its query and its body. A value that is JSON is taken apart too.
    pub fn fields(&self) -> Vec<(String, String)> {
        let query = Url::parse(&self.url).map(|url| url.query_pairs().into_owned().collect::<Vec<_>>());
        taken_apart(query.unwrap_or_default().into_iter().chain(fields_in(&self.body)))
    }

    /// The parts of its path, decoded.
    pub fn path_parts(&self) -> Vec<String> {
        let Ok(url) = Url::parse(&self.url) else { return Vec::new() };
        url.path().split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy().into()).collect()
    }

    /// Whether its address or its body has `value` as whole tokens. Each line of a value may stand by itself, as in the
    /// paragraphs of an editor.
    pub fn carries(&self, value: &str) -> bool {
        self.carried().has(value)
    }

    /// Decodes it once, to ask it for many values.
    pub fn carried(&self) -> Carried<'_> {
        let values = self.fields().into_iter().map(|(_, value)| value);
        let texts = values.chain([self.path_parts().join("/")]).flat_map(|text| readings_of(&text));
        Carried { request: self, texts: texts.collect() }
    }

    /// As in `POST /orders with name = "Ann", token = ***, which was answered with 200`.
    pub fn in_words(&self) -> String {
        let fields = self.fields();
        let mut shown: Vec<String> = fields.iter().take(MAX_SHOWN_FIELDS).map(field_in_words).collect();
        if fields.len() > MAX_SHOWN_FIELDS {
            shown.push(format!("and {} more", fields.len() - MAX_SHOWN_FIELDS));
        }
        if self.is_body_unknown {
            shown.push("a body that is too large to look through".into());
        }
        let with = if shown.is_empty() { String::new() } else { format!(" with {}", shown.join(", ")) };
        format!("{}{with}, which {}", self.shown_route(), self.status)
    }

    /// The fields of its body, as in `name = "Ann"`, for a trace.
    pub fn body_in_words(&self) -> Vec<String> {
        if self.is_body_unknown {
            return vec!["a body that the browser did not keep".into()];
        }
        let fields = taken_apart(fields_in(&self.body));
        let mut lines: Vec<String> = fields.iter().take(MAX_TRACED_FIELDS).map(field_in_words).collect();
        if fields.len() > MAX_TRACED_FIELDS {
            lines.push(format!("and {} more", fields.len() - MAX_TRACED_FIELDS));
        }
        lines
    }

    /// The `request` of a `sends` for it, as in `DELETE /api/tags/*`: the path up to its first part that may be another
    /// for another record, or for other values than those `given`.
    pub fn pattern(&self, given: &[&str], app: Option<&Origin>) -> String {
        let words =
            |text: &str| -> Vec<String> { text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect() };
        let given_words: Vec<String> = given.iter().flat_map(|it| words(it)).filter(|word| word.len() > 2).collect();
        let is_steady = |part: &&String| {
            let is_plain = part.chars().all(|c| c.is_ascii_alphabetic() || "-_.".contains(c)) && !looks_random(part);
            let is_a_version = part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
            (is_plain || is_a_version) && !words(part).iter().any(|word| given_words.contains(word))
        };
        let parts = self.path_parts();
        let mut steady: Vec<&str> = parts.iter().take_while(is_steady).map(String::as_str).collect();
        if steady.len() < parts.len() {
            steady.push("*");
        }
        let is_to_the_app = Url::parse(&self.url).is_ok_and(|url| Some(&url.origin()) == app);
        format!("{} {}/{}", self.method, if is_to_the_app { "" } else { "*" }, steady.join("/"))
    }

    /// Its [`Self::route`] without any part that may be a token.
    pub fn shown_route(&self) -> String {
        let route = self.route();
        let parts: Vec<&str> = route.split('/').map(|part| if looks_random(part) { MASK } else { part }).collect();
        parts.join("/")
    }
}

/// `fields`, with those of each value that is JSON in its place.
fn taken_apart(fields: impl IntoIterator<Item = (String, String)>) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, value) in fields {
        let is_json = value.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(&value).is_ok();
        if is_json {
            all.extend(fields_in(&value).into_iter().map(|(inner, value)| (format!("{name}{inner}"), value)));
        } else {
            all.push((name, value));
        }
    }
    all
}

fn field_in_words((name, value): &(String, String)) -> String {
    let name = name.trim_start_matches('/');
    if names_a_credential(name) || looks_random(value) {
        format!("{name} = {MASK}")
    } else if value.len() > MAX_SHOWN_VALUE {
        format!("{name} = [a long text]")
    } else {
        format!("{name} = {}", quoted(&mask_credentials(value)))
    }
}

/// A text as it stands, and with each kind of escape undone that a page may have put in.
fn readings_of(text: &str) -> Vec<String> {
    let undone = [Escape::Entity, Escape::Backslash, Escape::Percent].map(|escape| escape.undo(text.as_bytes()));
    let others = undone.into_iter().flatten().map(|undone| tidy(&String::from_utf8_lossy(&undone.bytes)));
    others.chain([tidy(text)]).collect()
}

fn holds(text: &str, line: &str) -> bool {
    // In a binary format, the length ahead of a text may be any letter. A number would be found there by chance.
    let is_binary = text.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    if is_binary && line.contains(char::is_alphabetic) {
        return text.contains(line);
    }
    let is_decimal = line.contains('.') && line.parse::<f64>().is_ok();
    let without_zeros = line.trim_end_matches('0').trim_end_matches('.');
    has_words(text, line) || (is_decimal && has_words(text, without_zeros))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_however_it_is_encoded_and_only_whole() {
        let multipart = "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nTea & cake\r\n--b--";
        for (value, query, body, is_carried) in [
            ("Zoë O'Neil", "", "name=Zo%C3%AB+O%27Neil", true),
            ("Zoë", "", r#"{"name":"Zo\u00eb"}"#, true),
            ("a b", "/a%20b", "", true),
            ("a b", "?q=a+b", "", true),
            ("Tea & cake", "", multipart, true),
            ("Tea & cake\nat five", "", r#"{"html":"<p>Tea &amp; cake</p><p>at&nbsp;five</p>"}"#, true),
            ("say \"hi\"", "", "data=%7B%22t%22%3A%22say+%5C%22hi%5C%22%22%7D", true),
            ("{\"a\": 1}", "", r#"{"value":"{\"a\": 1}"}"#, true),
            ("12.50", "", r#"{"amount":12.5}"#, true),
            ("12", "", r#"{"amount":12.5}"#, false),
            ("100", "", r#"{"amount":1}"#, false),
            ("Ann", "", "name=Anna", false),
            ("title", "", r#"{"title":""}"#, false),
            ("0", "", r#"{"items":["a"]}"#, false),
            ("a\nb", "", "text=a", false),
            ("", "", "text=", false),
        ] {
            let request = PageRequest::new("POST", &format!("http://app/save{query}")).with_body(body.into());
            assert_eq!(request.carries(value), is_carried, "{value:?} in {query} {body}");
        }
    }

    #[test]
    fn a_message_shows_no_token() {
        let request = PageRequest::new("POST", "http://app/a?csrf_token=abc").with_body(r#"{"name":"Ann"}"#.into());
        assert_eq!(
            request.in_words(),
            format!("POST /a with csrf_token = {MASK}, name = \"Ann\", which has no answer")
        );
    }
}
