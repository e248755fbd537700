//! Compares the writes of a replay with those of the demonstration.
//!
//! What may be another on every run, such as a token or a time, is left out of a request's [`Shape`], unless the teacher
//! gave it. The recording's ids stay what they were, so a rehearsal compares those as well.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::Regex;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::{MASK, looks_random, names_a_credential, names_a_secret};

use crate::changes::names::tells_a_time;
use crate::session::{Plan, PlannedStep};
use crate::trajectory::RecordedAction;

/// What stands for a part that is not compared.
const ANY: &str = "…";
/// A longer word is a token, and no record's id.
const LONGEST_ID: usize = 40;
/// A time may be cut to whole minutes.
const CLOCK_SLACK: i64 = 60;
/// A number is a time only if, as seconds or milliseconds since 1970, it is within ten years of now.
const NEAR_THE_CLOCK: i64 = 10 * 365 * 24 * 3600;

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
    /// The same for the parts in which only an id has differed.
    renewed: BTreeSet<(String, String)>,
    /// The routes with a part that has differed between two replays, each with [`ANY`] in its place.
    passing_routes: BTreeSet<String>,
    /// When the demonstration began, in seconds since 1970.
    began: i64,
}

/// Where a replay has written something else.
pub(crate) struct Difference {
    /// The place of the demonstration's step, unless the demonstration has no such write.
    pub step: Option<usize>,
    pub in_words: String,
    /// What the demonstration had in the field that differs.
    pub value: Option<String>,
}

/// Whether a request only reads, though its method may write: the page has made the same one by itself, or after two
/// different actions.
pub(crate) fn is_read(request: &PageRequest, steps: &[PlannedStep]) -> bool {
    let is_same =
        |other: &PageRequest| other.url == request.url && other.method == request.method && other.body == request.body;
    let is_routine = steps.iter().flat_map(|step| &step.sent).any(|other| other.is_routine && is_same(other));
    let mut causes = steps.iter().filter(|step| step.sent.iter().any(is_same)).map(|step| &step.step.action);
    let first = causes.next();
    is_routine || causes.any(|cause| Some(cause) != first || !presses(cause))
}

fn presses(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Click { .. } | RecordedAction::DoubleClick { .. } | RecordedAction::Press { .. })
}

/// The route that two have in common, if they differ in just one part of their paths.
pub(crate) fn common_route(one: &str, other: &str) -> Option<String> {
    let (one, other): (Vec<&str>, Vec<&str>) = (one.split('/').collect(), other.split('/').collect());
    let differing = one.iter().zip(&other).filter(|(a, b)| a != b).count();
    let parts: Vec<&str> = one.iter().zip(&other).map(|(a, b)| if a == b { *a } else { ANY }).collect();
    (one.len() == other.len() && one[0] == other[0] && differing == 1).then(|| parts.join("/"))
}

/// The parts of a request's path and its fields, each with what a message calls it.
fn parts_of(request: &PageRequest) -> impl Iterator<Item = (String, String)> {
    let path = request.path_parts().into_iter().enumerate();
    path.map(|(at, part)| (format!("part {} of its path", at + 1), part)).chain(request.fields())
}

/// The times in a text, and then its other words.
fn words_of(text: &str) -> Vec<String> {
    let times = TIME.find_iter(text).map(|time| time.as_str().to_owned());
    let rest = TIME.replace_all(text, " ");
    times.chain(WORD.find_iter(&rest).map(|word| word.as_str().to_owned())).collect()
}

/// The seconds since 1970 that a word stands for, if it is a time. Its zone is left out.
fn seconds_of(word: &str) -> Option<i64> {
    let Ok(number) = word.parse::<i64>() else {
        let time: DateTime = word.trim_end_matches('Z').parse().ok()?;
        return Some(TimeZone::UTC.to_timestamp(time).ok()?.as_second());
    };
    let now = Timestamp::now().as_second();
    [number, number / 1000].into_iter().find(|seconds| seconds.abs_diff(now) < NEAR_THE_CLOCK.unsigned_abs())
}

impl Comparer {
    pub fn new(plan: &Plan, server: Server) -> Self {
        let given = plan.steps.iter().flat_map(|planned| planned.step.action.values()).map(str::to_owned).collect();
        let length = plan.steps.last().map_or(0, |last| last.began.as_secs().cast_signed());
        let (passing, renewed, passing_routes) = Default::default();
        Self { server, given, passing, renewed, passing_routes, began: Timestamp::now().as_second() - length }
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
        let route = format!("{} /{}", request.method, path.join("/"));
        let stands_for_it = |known: &&String| common_route(known, &route).as_ref() == Some(*known);
        self.passing_routes.iter().find(stands_for_it).cloned().unwrap_or(route)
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
        self.server == Server::Live && !self.is_given(value) && (names_a_secret(key) || tells_a_time(key))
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

    /// Where two requests of one shape name another record or another time: that part, and what each has there.
    pub fn other_ids(&self, old: &PageRequest, new: &PageRequest) -> Vec<(String, String, String)> {
        let route = self.route_of(old);
        let mut found = Vec::new();
        for ((name, old), (_, new)) in parts_of(old).zip(parts_of(new)).filter(|(old, new)| old != new) {
            let key = (route.clone(), self.lasting(&name));
            if self.server == Server::Live || self.passing.contains(&key) || self.renewed.contains(&key) {
                continue;
            }
            let is_token = names_a_secret(name.rsplit('/').next().unwrap_or_default());
            let differs = |(old, new): &(String, String)| {
                old != new && !is_token && old.len() <= LONGEST_ID && !self.follows_the_clock(old, new)
            };
            found.extend(words_of(&old).into_iter().zip(words_of(&new)).find(differs).map(|it| (key.1, it.0, it.1)));
        }
        found
    }

    /// Whether `new` is a time that is later than `old` by no more than has passed since the demonstration began.
    fn follows_the_clock(&self, old: &str, new: &str) -> bool {
        let passed = Timestamp::now().as_second() - self.began + CLOCK_SLACK;
        seconds_of(old).zip(seconds_of(new)).is_some_and(|(old, new)| (0..=passed).contains(&(new - old)))
    }

    /// Learns from two replays of the same skill which parts of its writes are new each time.
    pub fn learn_passing(&mut self, first: &[PageRequest], second: &[PageRequest]) {
        let routes_in = |writes: &[PageRequest]| -> BTreeSet<String> {
            writes_among(writes).map(|write| self.route_of(write)).collect()
        };
        let (first_routes, second_routes) = (routes_in(first), routes_in(second));
        for route in first_routes.difference(&second_routes) {
            let mut others = second_routes.difference(&first_routes);
            self.passing_routes.extend(others.find_map(|other| common_route(route, other)));
        }
        let mut others: Vec<_> = writes_among(second).map(|write| (write, self.shape_of(write))).collect();
        let writes: Vec<_> = writes_among(first).map(|write| (write, self.shape_of(write))).collect();
        for (write, shape) in writes {
            let same = others.iter().position(|(_, other)| *other == shape);
            let Some(place) = same.or(others.iter().position(|(_, it)| it.route == shape.route)) else { continue };
            let (other_write, other) = others.remove(place);
            for (name, value) in shape.fields.iter().filter(|field| !other.fields.contains(field)) {
                if !self.given.contains(value) {
                    self.passing.insert((shape.route.clone(), name.clone()));
                }
            }
            for ((name, _), _) in parts_of(write).zip(parts_of(other_write)).filter(|(own, other)| own != other) {
                self.renewed.insert((shape.route.clone(), self.lasting(&name)));
            }
        }
    }

    /// Where `replayed` differs from what the steps of `plan` sent, in their order. `earlier` was sent before them.
    pub fn differences(&self, plan: &Plan, earlier: &[PageRequest], replayed: &[PageRequest]) -> Vec<Difference> {
        let mut unmatched: Vec<_> = writes_among(replayed).map(|write| (write, self.shape_of(write))).collect();
        let mut missing = Vec::new();
        for (at, step) in plan.steps.iter().enumerate() {
            for (place, write) in step.sent.iter().enumerate().filter(|(_, write)| !write.is_message()) {
                let shape = self.shape_of(write);
                let is_same = |(other, its_shape): &(&PageRequest, Shape)| {
                    *its_shape == shape && self.other_ids(write, other).is_empty()
                };
                match unmatched.iter().position(is_same) {
                    Some(same) => drop(unmatched.remove(same)),
                    None if is_read(write, &plan.steps) => {}
                    None => missing.push((at, place, write, shape)),
                }
            }
        }
        let extra: Vec<&PageRequest> = unmatched.iter().map(|(write, _)| *write).collect();
        missing.retain(|(at, place, ..)| !self.is_needless_draft(&plan.steps[*at..], *place, &extra));
        let mut differences = Vec::new();
        for (at, _, write, shape) in missing {
            let other = unmatched.iter().position(|(_, it)| it.route == shape.route).map(|at| unmatched.remove(at));
            differences.push(match other {
                Some((other, its_shape)) if its_shape == shape => self.difference_in_id(at, write, other),
                other => difference(at, &shape, other.as_ref().map(|(_, shape)| shape)),
            });
        }
        let demonstrated = earlier.iter().chain(plan.steps.iter().flat_map(|step| &step.sent));
        let routes: BTreeSet<String> = demonstrated.map(|write| self.route_of(write)).collect();
        for (write, shape) in &unmatched {
            if !routes.contains(&shape.route) {
                let in_words = format!("the replay sent {}, and the demonstration did not", shape.route);
                differences.push(Difference { step: None, in_words, value: None });
            } else if let Some(at) = self.saver_of(write, shape, plan) {
                let in_words = format!("the replay sent {} more often than the demonstration did", shape.route);
                differences.push(Difference { step: Some(at), in_words, value: None });
            }
        }
        differences
    }

    /// The step whose `sends` speaks of a write like this one, which it made by no mere typing.
    fn saver_of(&self, write: &PageRequest, shape: &Shape, plan: &Plan) -> Option<usize> {
        let saves = |planned: &PlannedStep| {
            let (step, sends) = (&planned.step, &planned.step.sends);
            let is_meant = sends.values.iter().any(|value| write.carries(value)) || sends.values.is_empty();
            let is_its_own = |own: &PageRequest| self.shape_of(own) == *shape && !is_read(own, &plan.steps);
            let mut candidates = planned.sent.iter().take(if sends.values.is_empty() { 1 } else { usize::MAX });
            !sends.is_empty() && !sets_a_field(&step.action) && is_meant && candidates.any(is_its_own)
        };
        plan.steps.iter().position(saves)
    }

    fn difference_in_id(&self, at: usize, demonstrated: &PageRequest, replayed: &PageRequest) -> Difference {
        let route = self.route_of(demonstrated);
        let (name, old, new) = self.other_ids(demonstrated, replayed).into_iter().next().unwrap_or_default();
        let in_words =
            format!("{route} had {} as {name} in the demonstration, and {} in the replay", quoted(&old), quoted(&new));
        Difference { step: Some(at), in_words, value: None }
    }

    /// Whether a replay may do without the write at `place` of the first of `steps`. A person types more slowly, so a draft
    /// or a search goes out more often. `extra` is what the replay alone has sent.
    fn is_needless_draft(&self, steps: &[PlannedStep], place: usize, extra: &[&PageRequest]) -> bool {
        let (own, later_steps) = (&steps[0], &steps[1..]);
        if !sets_a_field(&own.step.action) {
            return false;
        }
        let (draft, values) = (&own.sent[place], own.step.action.values());
        let has_the_value = |write: &PageRequest| values.iter().any(|value| write.carries(value));
        let is_on_its_route = |write: &PageRequest| self.route_of(write) == self.route_of(draft);
        let own_later = || own.sent[place + 1..].iter();

        // A step that gives the same value to another field says nothing of this one.
        let others = later_steps.iter().filter(|later| later.step.action.values() != values);
        if own_later().chain(others.flat_map(|later| &later.sent)).any(has_the_value) {
            return true;
        }
        let is_overtaken = own_later().chain(later_steps.iter().flat_map(|later| &later.sent)).any(is_on_its_route);
        let is_replaced = extra.iter().any(|write| is_on_its_route(write) && has_the_value(write));
        let begins = |value: &&str| value.char_indices().any(|(end, _)| draft.carries(&value[..end]));
        is_overtaken && !has_the_value(draft) && (!is_replaced || values.iter().any(begins))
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
