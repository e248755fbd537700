//! Decides on each request of a trial, as the browser holds it. A read goes on. After a guess, a write does only if it
//! shows that it is the task's own, so a wrong guess is found out with nothing written.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use teachreplay_engine::Values;
use teachreplay_engine::computer::{Handling, PageRequest, RequestFilter, RequestHandler};

use crate::facts::reads::Reads;
use crate::facts::sent::{Doubt, Hold, Write};
use crate::facts::writes::WriteShape;

/// What the writes of one step have to show.
#[derive(Default)]
pub(crate) struct Duty {
    /// What guessed steps have typed, each with its step. A write carries all of it.
    pub guessed_values: Vec<(usize, String)>,
    /// What no write has carried yet. That of a guess carries some of it.
    pub unsent_values: Vec<String>,
    /// All that was typed. A write that carries some of it is about the task.
    pub typed_values: Vec<String>,
    /// Picks the requests that the step is known to send.
    pub own_route: Option<RequestFilter>,
    /// What speaks against any other write.
    pub doubt: Option<Doubt>,
}

/// Which writes go on.
#[derive(Default)]
pub(crate) enum Rule {
    #[default]
    Any,
    Proven(Duty),
    None,
    /// The POSTs of scripts that are not known to write and carry none of these values, and the messages on sockets.
    /// Whoever sets this compares the machine afterwards.
    PossibleReads(Vec<String>),
}

pub(crate) struct Gatekeeper {
    reads: Arc<Reads>,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub values: Values,
    /// Picks the requests that would delete what the skill was not taught to.
    pub deleting: Option<RequestFilter>,
    /// Picks the writes that no reset would take back, and that the step is not known to make.
    pub lasting: Option<RequestFilter>,
    /// Picks the GETs that would last too if they wrote, as that of a button "Approve" may.
    pub lasting_loads: Option<RequestFilter>,
    pub writes: Vec<Write>,
    /// Whether it has held anything back.
    pub has_held: bool,
    rule: Rule,
    /// The position of the step that acted last.
    at: usize,
    /// How many writes there were before that.
    earlier_writes: usize,
    /// Whether that has only loaded a page.
    is_load: bool,
    /// The addresses of the pages that were asked for since then.
    loaded: Vec<String>,
    /// The GETs for pages and data that have gone out.
    known_loads: HashSet<WriteShape>,
}

fn picks(filter: Option<&RequestFilter>, request: &PageRequest) -> bool {
    filter.is_some_and(|picks| picks(request))
}

fn is_load(request: &PageRequest) -> bool {
    !request.may_write() && (request.is_for_page || request.is_for_data)
}

impl Duty {
    fn doubt_of(&self, request: &PageRequest) -> Option<Doubt> {
        let is_readable = !request.is_body_unknown && !request.body.contains(char::REPLACEMENT_CHARACTER);
        let carries_any = |values: &[String]| values.iter().any(|value| request.carries(value));
        if is_readable && let Some((at, _)) = self.guessed_values.iter().find(|(_, value)| !request.carries(value)) {
            return Some(Doubt::LacksGuessedValue(*at));
        }
        if carries_any(&self.unsent_values) || self.own_route.as_ref().is_some_and(|fits| fits(request)) {
            return None;
        }
        if is_readable && !self.unsent_values.is_empty() {
            return Some(Doubt::LacksEveryValue);
        }
        self.doubt.filter(|_| !carries_any(&self.typed_values))
    }
}

impl State {
    /// Says that the step at `at` is about to act, and which of its writes go on.
    pub fn begin_action(&mut self, at: usize, is_load: bool, rule: Rule) {
        (self.at, self.is_load, self.rule) = (at, is_load, rule);
        self.earlier_writes = self.writes.len();
        self.loaded.clear();
    }

    /// The same for a gesture of exploring, which comes after every step. Gives how many writes there have been.
    pub fn begin_gesture(&mut self, is_load: bool, rule: Rule) -> usize {
        self.begin_action(usize::MAX, is_load, rule);
        self.writes.len()
    }

    /// Whether a page sends it on loading, before any input.
    fn is_sent_on_loading(&self, request: &PageRequest) -> bool {
        let is_of_new_page = request.header("referer").is_some_and(|page| self.loaded.iter().any(|url| url == page));
        let has_page_come = (self.is_load && !self.loaded.is_empty()) || is_of_new_page;
        request.method == "POST" && !request.is_for_page && !request.is_routine && has_page_come
    }

    /// Why it may not be sent whatever the rule, if it is no known read.
    fn ban_of(&self, request: &PageRequest) -> Option<Hold> {
        if picks(self.deleting.as_ref(), request) {
            return Some(Hold::Deletes);
        }
        picks(self.lasting.as_ref(), request).then_some(Hold::Lasting)
    }

    /// Whether it is a GET that a guess has set off, and that may write for good. What follows a page or a write that was
    /// let through belongs to that.
    fn is_unknown_load(&self, request: &PageRequest) -> bool {
        let has_written = self.writes[self.earlier_writes..].iter().any(|it| it.hold.is_none() && !it.is_repeated);
        let is_in_doubt = is_load(request) && picks(self.lasting_loads.as_ref(), request);
        let is_first = !self.is_load && self.loaded.is_empty() && !has_written;
        is_in_doubt && is_first && !self.known_loads.contains(&WriteShape::of(request, &self.values))
    }

    /// Whether an earlier step has sent the same request, or has put something at the same address.
    fn is_repeated(&self, request: &PageRequest) -> bool {
        let is_alike = |earlier: &PageRequest| match request.method.as_str() {
            "PUT" | "PATCH" => earlier.method == request.method && earlier.url == request.url,
            _ => WriteShape::of(earlier, &self.values) == WriteShape::of(request, &self.values),
        };
        self.writes.iter().any(|earlier| earlier.at < self.at && earlier.hold.is_none() && is_alike(&earlier.request))
    }

    fn hold_of(&self, request: &PageRequest, is_known_write: bool, is_repeated: bool) -> Option<Hold> {
        if let Some(ban) = self.ban_of(request) {
            return Some(ban);
        }
        match &self.rule {
            Rule::Any => None,
            // An app that saves one thing after another would get no further than this.
            Rule::None | Rule::PossibleReads(_) if is_repeated && request.method == "PUT" => None,
            Rule::None => Some(Hold::Exploring),
            // A page is asked once for all its messages, so what they carry is not known here.
            _ if request.is_message() => None,
            Rule::PossibleReads(typed) => {
                let may_read = request.method == "POST" && !request.is_for_page && !is_known_write;
                (!may_read || typed.iter().any(|value| request.carries(value))).then_some(Hold::Exploring)
            }
            Rule::Proven(_) if is_repeated => None,
            // What follows the task's own write belongs to it.
            Rule::Proven(_)
                if self.writes.iter().any(|it| it.at == self.at && it.hold.is_none() && !it.is_repeated) =>
            {
                None
            }
            Rule::Proven(duty) => duty.doubt_of(request).map(Hold::Unproven),
        }
    }
}

impl Gatekeeper {
    pub fn new(reads: Arc<Reads>) -> Arc<Self> {
        Arc::new(Self { reads, state: Mutex::default() })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

impl RequestHandler for Gatekeeper {
    fn handle(&self, request: &PageRequest) -> Handling {
        let mut state = self.state();
        if state.is_sent_on_loading(request) && state.ban_of(request).is_none() {
            self.reads.learn(request, &state.values, true);
        }
        let verdict = self.reads.verdict(request, &state.values);
        let is_unknown_load = state.is_unknown_load(request);
        let is_read = !is_unknown_load && verdict.unwrap_or(!request.may_write());
        let is_repeated = !is_read && state.is_repeated(request);
        let hold = match (is_read, is_unknown_load) {
            (true, _) => None,
            (false, true) => Some(Hold::Lasting),
            (false, false) => state.hold_of(request, verdict.is_some(), is_repeated),
        };
        if !is_read && !request.is_message() {
            let at = state.at;
            state.writes.push(Write { at, request: request.clone(), hold, is_repeated });
        }
        if hold.is_some() {
            state.has_held = true;
            return Handling::Hold;
        }
        if is_load(request) {
            let shape = WriteShape::of(request, &state.values);
            state.known_loads.insert(shape);
        }
        if request.is_for_page {
            state.loaded.push(request.url.split('#').next().unwrap_or_default().into());
        }
        Handling::Send
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(path: &str, body: &str) -> PageRequest {
        PageRequest::new("POST", &format!("http://app.test{path}")).with_body(body.into())
    }

    fn is_sent(gatekeeper: &Gatekeeper, request: &PageRequest) -> bool {
        matches!(gatekeeper.handle(request), Handling::Send)
    }

    #[test]
    fn after_a_guess_a_write_has_to_carry_what_was_typed() {
        let duty = Duty {
            guessed_values: vec![(1, "Harvest".into())],
            unsent_values: vec!["Harvest".into(), "Early".into()],
            ..Duty::default()
        };
        assert_eq!(duty.doubt_of(&post("/save", "title=&text=Early")), Some(Doubt::LacksGuessedValue(1)));
        assert_eq!(duty.doubt_of(&post("/save", "title=Harvest")), None);
        let duty = Duty { guessed_values: Vec::new(), ..duty };
        assert_eq!(duty.doubt_of(&post("/assign", "to=bo")), Some(Doubt::LacksEveryValue));
        assert_eq!(duty.doubt_of(&post("/save", "\u{fffd}\u{1}")), None);
    }

    #[test]
    fn a_post_is_a_read_only_if_the_page_that_was_just_loaded_sends_it() {
        let gatekeeper = Gatekeeper::new(Arc::default());
        let from = |page: &str, request: PageRequest| PageRequest {
            headers: vec![("Referer".into(), format!("http://app.test{page}"))],
            ..request
        };
        gatekeeper.state().begin_action(0, false, Rule::None);
        assert!(is_sent(
            &gatekeeper,
            &PageRequest { is_for_page: true, ..PageRequest::new("GET", "http://app.test/b") }
        ));
        assert!(!is_sent(&gatekeeper, &from("/a", post("/archive", ""))));
        assert!(is_sent(&gatekeeper, &from("/b", post("/rows", "page=1"))));
        gatekeeper.state().begin_action(1, false, Rule::None);
        assert!(is_sent(&gatekeeper, &from("/b", post("/rows", "page=1"))));
        assert!(!is_sent(&gatekeeper, &from("/b", post("/archive", ""))));
    }
}
