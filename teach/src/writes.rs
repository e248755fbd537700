//! Compares the writes of a replay with those of the demonstration.
//!
//! What is another on every run, such as a token or a time, is left out of the comparison, unless the teacher gave it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::{MASK, looks_random, names_a_credential, names_a_secret};

use crate::session::Plan;
use crate::trajectory::RecordedAction;
use crate::truth::noise;

/// What stands for a part that is not compared.
const ANY: &str = "…";

static TIME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*").expect("a fixed pattern"));
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w+/=-]+").expect("a fixed pattern"));

/// Which server a replay has had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Server {
    /// The recording, whose ids and tokens are those of the demonstration.
    Recorded,
    /// The app, which has made new ones.
    Live,
}

/// A request, as far as it is compared.
#[derive(Clone, PartialEq)]
pub(crate) struct Shape {
    /// As in `POST /orders/…/items`.
    pub route: String,
    /// The names and values of its query and its body.
    pub fields: Vec<(String, String)>,
}

/// Gives requests their [`Shape`].
#[derive(Clone)]
pub(crate) struct Comparer {
    server: Server,
    /// What the teacher typed or chose.
    given: Vec<String>,
    /// The routes and names of the fields that have differed between two replays.
    passing: BTreeSet<(String, String)>,
}

/// Where a replay has written something else.
pub(crate) struct Difference {
    /// The place of the demonstration's step, unless the demonstration has no such write.
    pub step: Option<usize>,
    pub in_words: String,
    /// What the demonstration had in the field that differs.
    pub value: Option<String>,
}

/// Whether a request only reads, though its method may write: the page has made the same one by itself, or on two
/// occasions. `sent` has the requests of each step.
pub(crate) fn is_read(request: &PageRequest, sent: &[&[PageRequest]]) -> bool {
    let is_same =
        |other: &PageRequest| other.url == request.url && other.method == request.method && other.body == request.body;
    let is_routine = sent.iter().copied().flatten().any(|other| other.is_routine && is_same(other));
    is_routine || sent.iter().filter(|step| step.iter().any(is_same)).count() > 1
}

impl Comparer {
    pub fn new(plan: &Plan, server: Server) -> Self {
        let given = plan.steps.iter().flat_map(|planned| planned.step.action.values()).map(str::to_owned).collect();
        Self { server, given, passing: BTreeSet::new() }
    }

    /// It, for a replay that is given these values too.
    pub fn also_given(&self, values: impl Iterator<Item = String>) -> Self {
        Self { given: self.given.iter().cloned().chain(values).collect(), ..self.clone() }
    }

    fn is_given(&self, text: &str) -> bool {
        !text.is_empty() && self.given.iter().any(|value| value.contains(text))
    }

    pub fn route_of(&self, request: &PageRequest) -> String {
        let is_new_id = |part: &str| self.server == Server::Live && part.contains(|c: char| c.is_ascii_digit());
        let lasting =
            |part: &String| if is_new_id(part) && !self.is_given(part) { ANY.into() } else { self.lasting(part) };
        let path: Vec<String> = request.path_parts().iter().map(lasting).collect();
        format!("{} /{}", request.method, path.join("/"))
    }

    pub fn shape_of(&self, request: &PageRequest) -> Shape {
        let route = self.route_of(request);
        let mut fields = request.fields();
        for (name, value) in &mut fields {
            *name = self.lasting(name);
            let is_passing =
                self.passing.contains(&(route.clone(), name.clone())) || self.is_named_as_passing(name, value);
            *value = if is_passing { ANY.into() } else { self.lasting(value) };
        }
        Shape { route, fields }
    }

    /// One live replay cannot show which fields are new each time, so there their names have to tell.
    fn is_named_as_passing(&self, name: &str, value: &str) -> bool {
        let key = name.rsplit('/').find(|key| key.parse::<usize>().is_err()).unwrap_or_default();
        self.server == Server::Live && !self.is_given(value) && (names_a_secret(key) || noise::tells_a_time(key))
    }

    /// A text without the times, long numbers and random words that the teacher did not give.
    pub fn lasting(&self, text: &str) -> String {
        let keep_if_given = |found: &regex::Captures<'_>| {
            let word = &found[0];
            let digits = word.matches(|c: char| c.is_ascii_digit()).count();
            let is_hex_id = word.len() >= 12 && digits > 0 && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
            let changes = word.contains(':') || digits >= 6 || is_hex_id || looks_random(word);
            if changes && !self.is_given(word) { ANY.to_owned() } else { word.to_owned() }
        };
        WORD.replace_all(&TIME.replace_all(text, keep_if_given), keep_if_given).replace("\r\n", "\n")
    }

    /// Learns from two replays of the same skill which fields are new each time. Says whether it found any.
    pub fn learn_passing(&mut self, first: &[PageRequest], second: &[PageRequest]) -> bool {
        let known = self.passing.len();
        let mut others: Vec<Shape> = writes_among(second).map(|write| self.shape_of(write)).collect();
        let shapes: Vec<Shape> = writes_among(first).map(|write| self.shape_of(write)).collect();
        for shape in shapes {
            let same = others.iter().position(|other| *other == shape);
            let Some(place) = same.or(others.iter().position(|other| other.route == shape.route)) else { continue };
            let other = others.remove(place);
            for (name, value) in shape.fields.iter().filter(|field| !other.fields.contains(field)) {
                if !self.given.contains(value) {
                    self.passing.insert((shape.route.clone(), name.clone()));
                }
            }
        }
        self.passing.len() > known
    }

    /// Where `replayed` differs from what the steps of `plan` sent, in their order. `earlier` was sent before them.
    pub fn differences(&self, plan: &Plan, earlier: &[PageRequest], replayed: &[PageRequest]) -> Vec<Difference> {
        let sent: Vec<&[PageRequest]> = plan.steps.iter().map(|step| &step.sent[..]).collect();
        let mut unmatched: Vec<Shape> = writes_among(replayed).map(|write| self.shape_of(write)).collect();
        let mut missing = Vec::new();
        for (at, step) in plan.steps.iter().enumerate() {
            for (place, write) in step.sent.iter().enumerate().filter(|(_, write)| !write.is_message()) {
                let shape = self.shape_of(write);
                // A person types more slowly, so a draft or a search goes out more often.
                let is_superseded = || {
                    let later_steps = plan.steps[at + 1..].iter().flat_map(|later| &later.sent);
                    let mut later = step.sent[place + 1..].iter().chain(later_steps);
                    sets_a_field(&step.step.action)
                        && later.any(|later| self.supersedes(later, write, &step.step.action))
                };
                match unmatched.iter().position(|other| *other == shape) {
                    Some(same) => drop(unmatched.remove(same)),
                    None if is_read(write, &sent) || is_superseded() => {}
                    None => missing.push((at, shape)),
                }
            }
        }
        let mut differences = Vec::new();
        for (at, shape) in missing {
            let other = unmatched.iter().position(|other| other.route == shape.route).map(|at| unmatched.remove(at));
            differences.push(difference(at, &shape, other.as_ref()));
        }
        let demonstrated = earlier.iter().chain(sent.iter().copied().flatten());
        let routes: BTreeSet<String> = demonstrated.map(|write| self.route_of(write)).collect();
        for shape in unmatched.iter().filter(|shape| !routes.contains(&shape.route)) {
            let in_words = format!("the replay sent {}, and the demonstration did not", shape.route);
            differences.push(Difference { step: None, in_words, value: None });
        }
        differences
    }

    /// Whether a `later` write makes needless the `draft` that went out as a field was set.
    fn supersedes(&self, later: &PageRequest, draft: &PageRequest, action: &RecordedAction) -> bool {
        let has_the_value = action.values().iter().any(|value| later.carries(value));
        has_the_value
            || (self.route_of(later) == self.route_of(draft) && !action.values().iter().any(|it| draft.carries(it)))
    }
}

fn writes_among(requests: &[PageRequest]) -> impl Iterator<Item = &PageRequest> {
    requests.iter().filter(|request| request.may_write() && !request.is_message())
}

fn sets_a_field(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Fill { .. } | RecordedAction::Select { .. } | RecordedAction::Type { .. })
}

/// How a replay's request on the same route differs from that of the demonstration's step `at`.
fn difference(at: usize, demonstrated: &Shape, replayed: Option<&Shape>) -> Difference {
    let route = &demonstrated.route;
    let told = |in_words: String| Difference { step: Some(at), in_words, value: None };
    let Some(replayed) = replayed else {
        return told(format!("the demonstration sent {route}, and the replay did not"));
    };
    let missing = demonstrated.fields.iter().find(|field| !replayed.fields.contains(field));
    let extra = replayed.fields.iter().find(|field| !demonstrated.fields.contains(field));
    let Some((name, _)) = missing.or(extra) else { return told(format!("{route} had its values in another order")) };
    let value_in = |shape: &Shape| {
        let values = shape.fields.iter().filter(|(own, _)| own == name);
        let values: Vec<String> =
            values.map(|(_, value)| if names_a_credential(name) { MASK.into() } else { quoted(value) }).collect();
        if values.is_empty() { "nothing".into() } else { values.join(", ") }
    };
    let (theirs, ours) = (value_in(demonstrated), value_in(replayed));
    let in_words = format!("{route} had {theirs} as {name} in the demonstration, and {ours} in the replay");
    Difference { value: missing.map(|(_, value)| value.clone()), ..told(in_words) }
}
