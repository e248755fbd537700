//! `sends`: what a step's requests have to carry.

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::{Position, Url};

use super::RequestLine;
use crate::computer::PageRequest;
use crate::source::{Declared, Diagnostic, Node, OneOrMany, Shape, Value};
use crate::template::Piece;
use crate::{Template, Values, declare};

declare! {
    /// What a step has to send.
    #[derive(Clone, Debug, Default)]
    pub struct Sends {
        /// The requests that count, as in "DELETE /api/tags/*". `*` stands for any text.
        pub request: Option<RequestPattern>,
        /// The values that they carry.
        pub has: Option<OneOrMany<Template>>,
        /// How many there are. It is judged again when the case ends.
        pub count: Option<usize>,
        /// The status of their answers; any below 400 unless given.
        pub status: Option<u16> = status,
    }
}

pub(super) fn status(node: &Node) -> Result<u16, Diagnostic> {
    let status = node.number(0)?;
    if !(200..600).contains(&status) {
        return Err(node.error("a status is a number from 200 to 599").help("write it like status = 204"));
    }
    Ok(status)
}

impl Value for Sends {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let sends = if node.is_table() {
            Self::from_node(node, "a `sends`")?
        } else {
            Self { has: Some(OneOrMany::read(node)?), ..Self::default() }
        };
        if sends.has.as_ref().is_some_and(|has| has.is_empty()) {
            return Err(node.error("this lists no value").help("write it like sends = [\"{{title}}\"]"));
        }
        Ok(sends)
    }

    fn shape() -> Shape {
        Shape::Either(vec![OneOrMany::<Template>::shape(), Shape::table::<Self>()])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        Declared::collect_templates(self, all);
    }
}

/// A method and an address in which `*` stands for any text.
#[derive(Clone, Debug)]
pub struct RequestPattern(pub RequestLine);

impl Value for RequestPattern {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let line = RequestLine::read(node)?;
        let address = line.url.to_string();
        if !["/", "*", "http://", "https://", "{{"].iter().any(|start| address.starts_with(start)) {
            let error = node.error("the address is a path of the app or a whole URL");
            return Err(error.help("write it like request = \"POST /api/items/*\""));
        }
        Ok(Self(line))
    }

    fn shape() -> Shape {
        Shape::Text
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        self.0.collect_templates(all);
    }
}

impl RequestPattern {
    /// As in `POST /api/items/*`.
    pub fn in_words(&self, values: &Values) -> String {
        format!("{} {}", self.0.method, self.0.url.render(values))
    }

    /// Gives the test of whether a request fits. A path fits only the app at `app_url`, if there is one.
    pub fn matcher(&self, values: &Values, app_url: Option<&str>) -> impl Fn(&PageRequest) -> bool + use<> {
        let (method, app_url) = (self.0.method.clone(), app_url.map(str::to_owned));
        let mut pattern = String::from("(?s)^");
        let mut has_query = false;
        for piece in self.0.url.pieces(values) {
            match piece {
                Piece::Text(text) => {
                    has_query |= text.contains('?');
                    let parts: Vec<String> = text.split('*').map(|part| regex::escape(&decoded(part))).collect();
                    pattern += &parts.join(".*");
                }
                Piece::Value(value) => pattern += &regex::escape(&value),
            }
        }
        let pattern = Regex::new(&(pattern + "$")).ok();
        let is_path = self.0.url.render(values).starts_with('/');
        move |request| {
            let Ok(url) = Url::parse(&request.url) else { return false };
            if request.method != method || (is_path && app_url.as_ref().is_some_and(|app| !request.goes_to(app))) {
                return false;
            }
            let start = if is_path { Position::BeforePath } else { Position::BeforeScheme };
            let address = decoded(&url[start..Position::AfterPath]);
            let fits = |address: &str| pattern.as_ref().is_some_and(|pattern| pattern.is_match(address));
            if !has_query {
                return fits(&address);
            }
            // In a query, a `+` is a space as a rule.
            let query = url.query().unwrap_or_default();
            [query, &query.replace('+', " ")].iter().any(|query| fits(&format!("{address}?{}", decoded(query))))
        }
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_by_method_path_and_any_query_that_it_has() {
        let values = Values::from([("tag".into(), "a b*".into())]);
        for (address, url, fits) in [
            ("/tags/*", "http://app/tags/7?x=1", true),
            ("/tags/*", "http://other/tags/7", false),
            ("/tags", "http://app/tags/7", false),
            ("/tags/{{tag}}", "http://app/tags/a%20b*", true),
            ("/tags/{{tag}}", "http://app/tags/a%20bc", false),
            ("/tags?name={{tag}}", "http://app/tags?name=a+b*", true),
            ("/tags?name=*", "http://app/tags", false),
            ("http://other/*", "http://other/tags", true),
            ("*", "http://other/tags", true),
        ] {
            let pattern = RequestPattern(RequestLine { method: "POST".into(), url: Template::parse(address) });
            let matcher = pattern.matcher(&values, Some("http://app"));
            assert_eq!(matcher(&PageRequest::new("POST", url)), fits, "{address} and {url}");
            assert!(!matcher(&PageRequest::new("PUT", url)));
        }
    }
}
