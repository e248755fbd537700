//! Which requests only read. A method does not tell: many apps read by POST, and a link such as "Approve" writes by GET.
//!
//! A request is a read if a page sends it on loading, if it is a GraphQL query, or if the machine was the same after it.
//! It is a write if the machine was not. Until there is such evidence, its method stands.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use parking_lot::{Mutex, MutexGuard};
use regex::Regex;
use teachreplay_engine::Values;
use teachreplay_engine::computer::{PageRequest, fields_in};
use teachreplay_engine::names::has_words;

use crate::facts::writes::{PASSING_FIELD, WriteShape, by_names};

/// An id, a time or a token.
static WORD_WITH_A_DIGIT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w-]*\d[\w-]*").expect("a fixed pattern"));

/// Tells what changes on the machine that the app runs on.
pub trait Data {
    /// The names of the tables and files that differ from when this was last asked. `None` if that cannot be told.
    fn changes(&mut self) -> Option<Vec<String>>;
}

/// What a search has found out about the requests of one app. Its trials share it.
#[derive(Default)]
pub(crate) struct Reads(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// Whether requests only read. That holds for the very same request alone, as one digit may choose another operation.
    verdicts: HashMap<WriteShape, bool>,
    /// The errands of the writes. A link that writes to one record does to the next.
    writing_errands: HashSet<String>,
    /// Whether one that looks like a write has turned out to read.
    reads_by_post: bool,
    /// The tables and files that change with no guess in place, as a log does.
    noise: Vec<String>,
}

/// What a request asks for, whichever record it is about.
fn errand_of(request: &PageRequest, values: &Values) -> String {
    let mut errand = format!("{} /{}", request.method, request.path_parts().join("/"));
    for (name, value) in request.fields().iter().filter(|(name, _)| !PASSING_FIELD.is_match(name)) {
        errand += &format!("\n{name}={value}");
    }
    WORD_WITH_A_DIGIT.replace_all(&by_names(&errand, values), "").into()
}

/// In GraphQL, only a `mutation` may write.
fn is_graphql_query(request: &PageRequest) -> bool {
    let fields = fields_in(&request.body);
    let mut documents = fields.iter().filter(|(name, _)| name.ends_with("/query")).map(|(_, text)| text).peekable();
    let is_query = |text: &String| {
        let begins_as_one = ["query", "{", "fragment"].iter().any(|start| text.trim_start().starts_with(start));
        begins_as_one && text.trim_end().ends_with('}') && !has_words(text, "mutation")
    };
    request.method == "POST" && documents.peek().is_some() && documents.all(is_query)
}

impl Reads {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock()
    }

    /// Whether it only reads, if there is evidence.
    pub fn verdict(&self, request: &PageRequest, values: &Values) -> Option<bool> {
        let known = self.known();
        let seen = known.verdicts.get(&WriteShape::of(request, values)).copied();
        let seen = seen.or(is_graphql_query(request).then_some(true));
        seen.or_else(|| known.writing_errands.contains(&errand_of(request, values)).then_some(false))
    }

    pub fn is_read(&self, request: &PageRequest, values: &Values) -> bool {
        self.verdict(request, values).unwrap_or(!request.may_write())
    }

    /// Takes in evidence. That of a write outweighs that of a read.
    pub fn learn(&self, request: &PageRequest, values: &Values, is_read: bool) {
        let mut known = self.known();
        *known.verdicts.entry(WriteShape::of(request, values)).or_insert(true) &= is_read;
        if !is_read {
            known.writing_errands.insert(errand_of(request, values));
        }
        known.reads_by_post |= is_read && request.may_write();
    }

    /// Takes in that the machine `has_changed`, or not, while these requests were sent.
    pub fn learn_from(&self, sent: &[PageRequest], values: &Values, has_changed: bool) {
        let mut untested = sent.iter().filter(|request| self.verdict(request, values).is_none());
        if !has_changed {
            untested.for_each(|request| self.learn(request, values, true));
            return;
        }
        // What follows a write loads its result.
        let first_write = untested.clone().find(|request| request.may_write());
        if let Some(write) = first_write.or_else(|| untested.next()) {
            self.learn(write, values, false);
        }
    }

    /// Takes in what has changed on the machine while the steps were as they were taught.
    pub fn learn_noise(&self, changes: Vec<String>) {
        let noise = &mut self.known().noise;
        noise.extend(changes);
        noise.sort();
        noise.dedup();
    }

    /// Whether any of these tables and files changes only by a write.
    pub fn show_a_write(&self, changes: &[String]) -> bool {
        changes.iter().any(|name| !self.known().noise.contains(name))
    }

    /// Whether the app has been seen to read by a method that may write.
    pub fn reads_by_post(&self) -> bool {
        self.known().reads_by_post
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(body: &str) -> PageRequest {
        PageRequest::new("POST", "http://app.test/api").with_body(body.into())
    }

    #[test]
    fn a_read_vouches_for_no_other_request() {
        let (reads, values) = (Reads::default(), Values::new());
        reads.learn(&post("op=1&id=7&csrf=a"), &values, true);
        assert!(reads.is_read(&post("op=1&id=7&csrf=b"), &values));
        assert!(!reads.is_read(&post("op=2&id=7&csrf=a"), &values));
    }

    #[test]
    fn graphql_says_itself_what_reads() {
        for (body, is_read) in [
            (r#"{"query":"query Run($id: ID) { run(id: $id) { name } }"}"#, true),
            (r#"[{"query":"{ a }"},{"query":"{ b }"}]"#, true),
            (r#"[{"query":"{ a }"},{"query":"mutation { b }"}]"#, false),
            (r#"{"query":"query A { a } mutation B { b }","operationName":"B"}"#, false),
            (r#"{"query":"query the index"}"#, false),
        ] {
            assert_eq!(Reads::default().is_read(&post(body), &Values::new()), is_read, "{body}");
        }
    }

    #[test]
    fn a_link_that_has_changed_the_machine_is_a_write_and_the_page_after_it_is_not() {
        let (reads, values) = (Reads::default(), Values::new());
        let get = |path: &str| PageRequest::new("GET", &format!("http://app.test{path}"));
        reads.learn_from(&[get("/approve?id=3"), get("/list")], &values, true);
        assert!(!reads.is_read(&get("/approve?id=4"), &values));
        assert!(reads.is_read(&get("/list"), &values));
    }
}
