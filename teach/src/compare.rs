//! Compares a replay with the demonstration: the same requests with the same values, and the same change on the machine.
//!
//! What is another on every run, such as a token, an id or a time, is left out of the comparison, unless the teacher
//! gave it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::computer::fields_in;
use teachreplay_engine::computer::recording::SentRequest;
use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::{MASK, Secrets, looks_random, names_a_secret};
use teachreplay_ground_truth::Difference;

use crate::compile::compile;
use crate::redaction::has_marker;
use crate::trajectory::{RecordedAction, Trajectory};
use crate::truth::noise::Kind;
use crate::truth::{file_of, noise};

/// What stands for a part that is not compared.
const ANY: &str = "…";

static TIME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*").expect("a fixed pattern"));
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w+/=-]+").expect("a fixed pattern"));

/// What the teacher did, with what no file may hold.
pub struct Demonstrated {
    pub(crate) trajectory: Trajectory,
    /// For each step, what it sent to the app.
    pub(crate) sent: Vec<Vec<SentRequest>>,
    /// What was sent before the teacher took over.
    pub(crate) sent_earlier: Vec<SentRequest>,
    pub(crate) secrets: Secrets,
}

/// What a replay did.
pub struct Replayed {
    sent: Vec<SentRequest>,
    traces: Vec<Difference>,
}

impl Replayed {
    /// One that sent these requests, and left these traces in what was watched.
    pub fn new(sent: Vec<SentRequest>, traces: Vec<Difference>) -> Self {
        Self { sent, traces }
    }
}

/// A request, as far as it is compared.
#[derive(PartialEq)]
struct Write {
    /// As in `POST /orders/…/items`.
    route: String,
    /// The names and values of its query and its body.
    fields: Vec<(String, String)>,
}

impl Demonstrated {
    /// Where a replay did something else, in the order of the steps.
    pub fn differences(&self, replayed: &Replayed) -> Vec<String> {
        let mut differences = self.of_requests(&replayed.sent);
        if let Some(traces) = &self.trajectory.traces {
            differences.extend(self.of_traces(traces, &replayed.traces));
        }
        differences.iter().map(|text| self.secrets.redact(text)).collect()
    }

    fn of_requests(&self, replayed: &[SentRequest]) -> Vec<String> {
        let numbers = compile(&self.trajectory).map(|compiled| compiled.step_numbers).unwrap_or_default();
        let mut unmatched: Vec<Write> = replayed.iter().map(|request| self.write_of(request)).collect();
        let mut routes: BTreeSet<String> = self.sent_earlier.iter().map(|it| self.write_of(it).route).collect();
        let mut differences = Vec::new();
        for (at, (step, sent)) in self.trajectory.steps.iter().zip(&self.sent).enumerate() {
            let writes: Vec<Write> = sent.iter().map(|request| self.write_of(request)).collect();
            let is_typing = matches!(
                step.action,
                RecordedAction::Fill { .. } | RecordedAction::Select { .. } | RecordedAction::Type { .. }
            );
            for (place, write) in writes.iter().enumerate() {
                routes.insert(write.route.clone());
                if let Some(same) = unmatched.iter().position(|other| other == write) {
                    unmatched.remove(same);
                    continue;
                }
                // A person types more slowly, so a draft or a search goes out more often, and a poll does too.
                let is_superseded = is_typing && writes[place + 1..].iter().any(|later| later.route == write.route);
                if is_superseded || self.is_polled(write) {
                    continue;
                }
                let number = numbers.get(at).copied().unwrap_or(at + 1);
                let other =
                    unmatched.iter().position(|other| other.route == write.route).map(|at| unmatched.remove(at));
                differences.push(format!("step {number} ({}): {}", step.action, difference(write, other.as_ref())));
            }
        }
        let origins: Vec<Option<url::Origin>> =
            replayed.iter().map(|it| url::Url::parse(&it.url).ok().map(|url| url.origin())).collect();
        let to_the_app = |write: &&Write| {
            let own = replayed.iter().position(|request| self.write_of(request) == **write);
            own.is_some_and(|at| origins[at] == origins[0])
        };
        for write in unmatched.iter().filter(|write| !routes.contains(&write.route)).filter(to_the_app) {
            differences.push(format!("the replay sent {}, and the demonstration did not", write.route));
        }
        differences.dedup();
        differences
    }

    /// Whether the page sent this very request during several steps, and so by itself.
    fn is_polled(&self, write: &Write) -> bool {
        let senders = self.trajectory.steps.iter().zip(&self.sent);
        let mut senders = senders.filter(|(_, sent)| sent.iter().any(|request| self.write_of(request) == *write));
        let first = senders.next().map(|(step, _)| &step.action);
        senders.any(|(step, _)| Some(&step.action) != first)
    }

    fn write_of(&self, request: &SentRequest) -> Write {
        let Ok(url) = url::Url::parse(&request.url) else {
            return Write { route: request.method.clone(), fields: Vec::new() };
        };
        let is_id = |part: &str| part.contains(|c: char| c.is_ascii_digit()) && !self.is_given(part);
        let path: Vec<&str> = url.path().split('/').map(|part| if is_id(part) { ANY } else { part }).collect();
        let mut fields: Vec<(String, String)> = url.query_pairs().into_owned().collect();
        fields.extend(fields_in(&request.body));
        for (name, value) in &mut fields {
            *value = self.lasting(name, value);
            *name = self.lasting("", name);
        }
        Write { route: format!("{} {}", request.method, path.join("/")), fields }
    }

    fn is_given(&self, text: &str) -> bool {
        let mut values = self.trajectory.steps.iter().flat_map(|step| step.action.values());
        values.any(|value| value.contains(text)) || self.secrets.redact(text) == MASK
    }

    /// The value of the field `name`, without what is another on every run.
    fn lasting(&self, name: &str, value: &str) -> String {
        let key = name.rsplit('/').find(|key| key.parse::<usize>().is_err()).unwrap_or_default();
        let is_given = !value.is_empty() && self.is_given(value);
        if !is_given && (names_a_secret(key) || noise::tells_a_time(key)) {
            return ANY.into();
        }
        let keep_if_given = |found: &regex::Captures<'_>| {
            let word = &found[0];
            let digits = word.matches(|c: char| c.is_ascii_digit()).count();
            let is_hex_id = word.len() >= 12 && digits > 0 && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
            let changes = word.contains(':') || digits >= 6 || is_hex_id || looks_random(word);
            if changes && !self.is_given(word) { ANY.to_owned() } else { word.to_owned() }
        };
        WORD.replace_all(&TIME.replace_all(value, keep_if_given), keep_if_given).replace("\r\n", "\n")
    }

    /// Each change that holds something of the teacher's has to come again, and no table or file that changed stays out.
    fn of_traces(&self, demonstrated: &[Difference], replayed: &[Difference]) -> Vec<String> {
        let facts = |traces: &[Difference]| -> BTreeSet<String> {
            // A file with a random name has another in the replay.
            let data = traces.iter().filter(|trace| noise::kind_of(trace) == Kind::Data && !has_marker(file_of(trace)));
            data.flat_map(|trace| self.facts_of(trace)).collect()
        };
        let (theirs, ours) = (facts(demonstrated), facts(replayed));
        theirs
            .difference(&ours)
            .map(|fact| format!("on the machine: {fact} in the demonstration, and not in the replay"))
            .collect()
    }

    fn facts_of(&self, trace: &Difference) -> Vec<String> {
        let place = self.lasting("", file_of(trace).rsplit('/').next().unwrap_or_default());
        let is_value = |text: &str| {
            self.trajectory.steps.iter().any(|step| step.action.values().contains(&text.replace('\r', "").as_str()))
        };
        let given_cells = |cells: &[(String, String)], place: &str| -> Vec<String> {
            let cells = cells.iter().filter(|(_, text)| text.len() > 2 && is_value(text));
            cells.map(|(column, text)| format!("{place} got {} as {column}", quoted(text))).collect()
        };
        match trace {
            Difference::Row { table, cells, added: true, .. } => given_cells(cells, &format!("the table {table}")),
            Difference::Csv { cells, .. } => given_cells(cells, &place),
            // On an app that is not reset, the demonstration has written these already.
            _ if !self.trajectory.own_app => Vec::new(),
            Difference::Row { table, .. } => vec![format!("the table {table} changed")],
            Difference::Json { value, .. } if is_value(value) => vec![format!("{place} got {}", quoted(value))],
            Difference::Text { line, .. } => vec![format!("{place} got the line {}", quoted(&self.lasting("", line)))],
            Difference::Removed { .. } => vec![format!("{place} was removed")],
            Difference::Written { .. } | Difference::Json { .. } => vec![format!("{place} changed")],
        }
    }
}

/// How a replay's request on the same route differs from the demonstration's.
fn difference(demonstrated: &Write, replayed: Option<&Write>) -> String {
    let route = &demonstrated.route;
    let Some(replayed) = replayed else { return format!("the demonstration sent {route}, and the replay did not") };
    let missing = demonstrated.fields.iter().find(|field| !replayed.fields.contains(field));
    let extra = replayed.fields.iter().find(|field| !demonstrated.fields.contains(field));
    let Some((name, _)) = missing.or(extra) else { return format!("{route} had its values in another order") };
    let value_in = |write: &Write| {
        let values: Vec<String> =
            write.fields.iter().filter(|(own, _)| own == name).map(|(_, value)| quoted(value)).collect();
        if values.is_empty() { "nothing".into() } else { values.join(", ") }
    };
    format!(
        "{route} had {} as {name} in the demonstration, and {} in the replay",
        value_in(demonstrated),
        value_in(replayed)
    )
}
