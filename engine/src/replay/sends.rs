//! Judges a step's `sends` by the requests on the wire. A computer with no wire, such as the mock, has none to judge.

use super::{Cause, Replay, Stop};
use crate::computer::{PageRequest, RequestStatus};
use crate::names::quoted;
use crate::terms::Sends;
use crate::{Trouble, Values};

/// The most requests that a failure shows.
const MAX_SHOWN: usize = 4;

/// A step with a `sends` that has begun.
#[derive(Clone, Copy)]
pub(super) struct Sender {
    at: usize,
    /// The number of the first request since then.
    first_request: usize,
}

/// A `sends` with the values of its case.
struct Expected<'a> {
    sends: &'a Sends,
    values: &'a Values,
    app_url: Option<&'a str>,
    /// Without those that are blank, which leave nothing to look for.
    has: Vec<String>,
}

impl<'a> Expected<'a> {
    fn new(sends: &'a Sends, values: &'a Values, app_url: Option<&'a str>) -> Self {
        let has = sends.has.iter().flat_map(|has| has.iter()).map(|value| value.render(values));
        Self { sends, values, app_url, has: has.filter(|value| !value.trim().is_empty()).collect() }
    }

    /// Those of `requests` that it speaks of.
    fn among<'r>(&self, requests: &'r [PageRequest]) -> Vec<&'r PageRequest> {
        if let Some(pattern) = &self.sends.request {
            let fits = pattern.matcher(self.values, self.app_url);
            return requests.iter().filter(|request| fits(request)).collect();
        }
        let carries = |request: &&PageRequest| self.has.iter().any(|value| request.carries(value));
        let carriers: Vec<&PageRequest> = requests.iter().filter(carries).collect();
        // The page that a write leads to often has a value in its address, which says nothing of the write.
        if self.has.is_empty() || carriers.iter().any(|request| request.may_write()) {
            let pool = if self.has.is_empty() { requests.iter().collect() } else { carriers };
            return pool.into_iter().filter(|request| request.may_write()).collect();
        }
        carriers
    }

    fn is_right(&self, status: RequestStatus) -> bool {
        match (status, self.sends.status) {
            (RequestStatus::Answered(status), Some(wanted)) => status == wanted,
            (RequestStatus::Answered(status), None) => status < 400,
            (RequestStatus::NeedsNoAnswer, wanted) => wanted.is_none(),
            (RequestStatus::Open | RequestStatus::Failed, _) => false,
        }
    }

    fn subject(&self) -> String {
        self.sends.request.as_ref().map_or("request".into(), |pattern| pattern.in_words(self.values))
    }

    fn wrong_count(&self, count: usize) -> Option<String> {
        let wanted = self.sends.count.filter(|wanted| *wanted != count)?;
        let times = if count == 1 { "once".into() } else { format!("{count} times") };
        Some(format!("the {} was sent {times}, and `count` is {wanted}", self.subject()))
    }

    /// What is wrong with the step's `requests` so far.
    fn unmet(&self, requests: &[PageRequest]) -> Option<String> {
        let own = self.among(requests);
        if self.sends.count == Some(0) {
            return self.wrong_count(own.len());
        }
        if let Some(value) = self.has.iter().find(|value| !own.iter().any(|request| request.carries(value))) {
            return Some(format!("no {} carried {}", self.subject(), quoted(value)));
        }
        if own.is_empty() {
            return Some(format!("no {} was sent", self.subject()));
        }
        // A request that the page has tried again, as after renewing its login, counts by its last try.
        for (at, request) in own.iter().enumerate().filter(|(_, request)| !self.is_right(request.status)) {
            let is_repeated_by = |later: &&PageRequest| {
                let has_its_values = self.has.iter().all(|value| later.carries(value) || !request.carries(value));
                later.method == request.method && later.address() == request.address() && has_its_values
            };
            if !own[at + 1..].iter().any(is_repeated_by) {
                let wanted = self.sends.status.map(|status| format!(", and `status` is {status}"));
                return Some(format!("{} {}{}", request.route(), request.status, wanted.unwrap_or_default()));
            }
        }
        self.wrong_count(own.len())
    }
}

/// What a failure says of the requests that a step did send: its writes, or else its latest reads.
fn what_was_sent(requests: &[PageRequest]) -> String {
    let has_write = requests.iter().any(PageRequest::may_write);
    let shown: Vec<&PageRequest> = requests.iter().filter(|request| request.may_write() == has_write).collect();
    if shown.is_empty() {
        return "; nothing was sent".into();
    }
    let left_out = shown.len().saturating_sub(MAX_SHOWN);
    let lines: String = shown[left_out..].iter().map(|request| format!("; sent {}", request.in_words())).collect();
    if left_out == 0 { lines } else { format!("{lines}; and {left_out} more before those") }
}

impl Replay<'_, '_> {
    /// Notes where the current step's requests begin, if it has a `sends`.
    pub(super) fn begin_sending(&mut self) -> Result<(), Trouble> {
        if self.step().sends.is_some()
            && let Some(wire) = self.computer.page.wire()
        {
            wire.watch_bodies();
            self.senders.push(Sender { at: self.current.at, first_request: wire.request_count()? });
        }
        Ok(())
    }

    fn requests_from(&mut self, first: usize) -> Result<Vec<PageRequest>, Trouble> {
        self.computer.page.wire().map_or(Ok(Vec::new()), |wire| wire.requests_from(first))
    }

    /// Whether the current step holds only if it sends something, which is a reaction too.
    pub(super) fn awaits_request(&self) -> bool {
        let is_judged = self.senders.last().is_some_and(|sender| sender.at == self.current.at);
        is_judged && self.step().sends.as_ref().is_some_and(|sends| sends.count != Some(0))
    }

    /// What the current step has yet to send, and the lines that tell what it has sent.
    pub(super) fn unsent(&mut self) -> Result<Option<(String, String)>, Trouble> {
        let sender = self.senders.last().filter(|sender| sender.at == self.current.at).copied();
        let Some((sender, sends)) = sender.zip(self.step().sends.as_ref()) else { return Ok(None) };
        let requests = self.requests_from(sender.first_request)?;
        let unmet = Expected::new(sends, &self.values, self.plan.app_url).unmet(&requests);
        Ok(unmet.map(|why| (why, what_was_sent(&requests))))
    }

    /// Judges each `count` again. A request that a later step's own `sends` speaks of is that step's.
    pub(super) fn count_again(&mut self) -> Result<(), Stop> {
        let plan = self.plan;
        let sends_of = |sender: &Sender| Some((*sender, plan.steps[sender.at].sends.as_ref()?));
        let senders: Vec<(Sender, &Sends)> = self.senders.iter().filter_map(sends_of).collect();
        if senders.iter().all(|(_, sends)| sends.count.is_none()) {
            return Ok(());
        }
        self.let_timers_run()?;
        for (place, (sender, sends)) in senders.iter().enumerate().filter(|(_, (_, sends))| sends.count.is_some()) {
            let mut requests = self.requests_from(sender.first_request)?;
            for (later, later_sends) in senders[place + 1..].iter().rev() {
                let theirs = Expected::new(later_sends, &self.values, plan.app_url);
                let since: Vec<PageRequest> =
                    requests.iter().filter(|request| request.number >= later.first_request).cloned().collect();
                let claimed: Vec<usize> = theirs.among(&since).iter().map(|request| request.number).collect();
                requests.retain(|request| !claimed.contains(&request.number));
            }
            let expected = Expected::new(sends, &self.values, plan.app_url);
            if let Some(why) = expected.wrong_count(expected.among(&requests).len()) {
                let stop =
                    Cause::NoEffect.because(format!("by the end of the case, {why}{}", what_was_sent(&requests)));
                self.records[sender.at].status = super::Status::Failed;
                return Err(self.blame(sender.at, stop));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Template;
    use crate::source::OneOrMany;

    fn post(path: &str, body: &str, status: RequestStatus) -> PageRequest {
        PageRequest { status, ..PageRequest::new("POST", &format!("http://app{path}")).with_body(body.into()) }
    }

    #[test]
    fn a_value_counts_only_in_a_write_that_was_answered_well() {
        let sends = Sends { has: Some(OneOrMany(vec![Template::literal("Ann")])), ..Sends::default() };
        let values = Values::new();
        let unmet = |requests: &[PageRequest]| Expected::new(&sends, &values, None).unmet(requests);
        let [good, bad] = [200, 500].map(|status| post("/save", "name=Ann", RequestStatus::Answered(status)));
        let statistics = post("/statistics", "name=Ann", RequestStatus::Answered(200));

        assert_eq!(unmet(&[bad.clone(), good.clone()]), None);
        assert_eq!(unmet(&[good, bad.clone()]).as_deref(), Some("POST /save was answered with 500"));
        assert_eq!(unmet(&[bad, statistics]).as_deref(), Some("POST /save was answered with 500"));
        assert_eq!(
            unmet(&[post("/save", "name=Ann", RequestStatus::Open)]).as_deref(),
            Some("POST /save has no answer")
        );
        let other = post("/save", "name=Anna", RequestStatus::Answered(200));
        assert_eq!(unmet(&[other]).as_deref(), Some("no request carried \"Ann\""));
    }
}
