//! The method and the address of a request, as in `POST /api/items`.

use crate::source::{Diagnostic, Node, Shape, Value};
use crate::{Template, Values};

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What a `request` step asks for, or a `sends` waits for.
#[derive(Clone, Debug)]
pub struct RequestLine {
    /// As in `POST`.
    pub method: String,
    /// It may be relative to the app's address.
    pub url: Template,
}

impl Value for RequestLine {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let Some((method, url)) = node.string()?.trim().split_once(' ') else {
            let error = node.error("a request is a method and an address");
            return Err(error.help("write it like request = \"POST /api/items\""));
        };
        if !METHODS.contains(&method) {
            return Err(node.error(format!("`{method}` is not a method")).suggest(&method.to_uppercase(), METHODS));
        }
        Ok(Self { method: method.into(), url: Template::parse(url.trim_start()).at(node.span().clone()) })
    }

    fn shape() -> Shape {
        Shape::Text
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.push(&mut self.url);
    }
}

impl RequestLine {
    /// Whether a value makes a whole part of the path `..`, `.` or blank, and so sends the request to another path than
    /// the one that is written. No encoding prevents that: with a blank id, `DELETE /items/{{id}}` is about all items.
    pub(crate) fn is_misled_by(&self, values: &Values) -> bool {
        let mut with_plain_values = values.clone();
        for name in self.url.names() {
            if values.get(name).is_none_or(|value| is_no_segment(value)) {
                with_plain_values.insert(name.into(), "x".into());
            }
        }
        let found = self.url.render_url(values);
        let meant = self.url.render_url(&with_plain_values);
        segments(&found).zip(segments(&meant)).any(|(found, meant)| found != meant && is_no_segment(found))
    }
}

fn segments(address: &str) -> impl Iterator<Item = &str> {
    address.split(['?', '#']).next().unwrap_or_default().split('/')
}

fn is_no_segment(text: &str) -> bool {
    matches!(text, "" | "." | "..")
}
