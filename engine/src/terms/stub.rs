//! `stub`: an answer in place of a server's. `replay/stubs.rs` gives it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::sends::{RequestPattern, status};
use crate::computer::Response;
use crate::json::JsonTemplate;
use crate::source::{Declared, Diagnostic, Entries, Node, Shape, Span, Value, read_limited};
use crate::{Template, Values, declare};

/// The largest file that a stub answers with, in bytes.
const MAX_FILE: u64 = 32 << 20;

declare! {
    struct StubKeys {
        /// The requests that it answers, as in "GET https://rates.example.com/*". `*` stands for any text.
        request: RequestPattern,
        /// The answer, as JSON.
        json: Option<JsonTemplate>,
        /// In place of `json`: the answer, as text.
        body: Option<Template>,
        /// In place of `json`: the path of a file with the answer.
        file: Option<PathBuf> = Node::existing_path,
        /// The status of the answer. Default: 200.
        status: Option<u16> = status,
        /// The headers of the answer.
        headers: Entries<Template>,
        /// How long the answer takes, as in "2s".
        delay: Option<Duration>,
        /// In place of an answer: the request fails, as with no network.
        offline: bool,
    }
}

/// Answers some of a page's requests, which then reach no server.
#[derive(Clone, Debug)]
pub struct Stub {
    /// Those that it answers.
    pub request: RequestPattern,
    /// Where it was written.
    pub span: Span,
    pub(crate) delay: Duration,
    /// `None` where it is `offline`.
    answer: Option<Answer>,
}

#[derive(Clone, Debug)]
struct Answer {
    status: u16,
    headers: Entries<Template>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Text(Template),
    Json(JsonTemplate),
    File { content: Arc<[u8]>, content_type: &'static str },
}

impl Value for Stub {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let table = node.table("a stub", StubKeys::KEYS)?;
        let keys = StubKeys::from_table(table)?;
        let bodies = ["json", "body", "file"];
        if keys.offline {
            table.only(&["json", "body", "file", "status", "headers"], &[], "offline")?;
        } else if bodies.iter().any(|key| table.get(key).is_some()) {
            table.one_of("answer", &bodies)?;
        }
        let body = match (keys.json, keys.file) {
            (Some(json), _) => Body::Json(json),
            (None, Some(path)) => {
                let content = read_limited(&path, MAX_FILE).map_err(|error| error.at(node.span()))?.into();
                Body::File { content, content_type: mime_guess::from_path(&path).first_raw().unwrap_or("text/plain") }
            }
            (None, None) => Body::Text(keys.body.unwrap_or_default()),
        };
        let answer = Answer { status: keys.status.unwrap_or(200), headers: keys.headers, body };
        Ok(Self {
            request: keys.request,
            span: node.span().clone(),
            delay: keys.delay.unwrap_or_default(),
            answer: (!keys.offline).then_some(answer),
        })
    }

    fn shape() -> Shape {
        Shape::Table { name: "Stub", keys: StubKeys::keys }
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        self.request.collect_templates(all);
        let Some(Answer { headers, body, .. }) = &mut self.answer else { return };
        headers.collect_templates(all);
        match body {
            Body::Text(text) => all.push(text),
            Body::Json(json) => json.collect_templates(all),
            Body::File { .. } => {}
        }
    }
}

impl Stub {
    /// Every string in it.
    pub fn templates(&self) -> Vec<Template> {
        let mut copy = self.clone();
        let mut all = Vec::new();
        copy.collect_templates(&mut all);
        all.into_iter().map(std::mem::take).collect()
    }

    /// Its answer, unless it is `offline`. The error is for a header that cannot be sent.
    pub(crate) fn response(&self, values: &Values) -> Result<Option<Response>, String> {
        let Some(answer) = &self.answer else { return Ok(None) };
        let (body, content_type) = match &answer.body {
            Body::Text(text) => (text.render(values).into_bytes().into(), "text/plain; charset=utf-8"),
            Body::Json(json) => (json.render(values).into_bytes().into(), "application/json"),
            Body::File { content, content_type } => (content.clone(), *content_type),
        };
        let mut response = Response { status: answer.status, headers: Vec::new(), body };
        for header in &answer.headers.0 {
            let (name, value) = (header.key.value.clone(), header.value.render(values));
            if !crate::computer::is_header(&name, &value) {
                return Err(format!("the stub at {} cannot send its header `{name}`", self.span.place()));
            }
            response.headers.push((name, value));
        }
        response.add_missing_header("Content-Type", content_type);
        Ok(Some(response))
    }
}
