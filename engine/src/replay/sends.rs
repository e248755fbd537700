//! Judges a step's `sends` by the requests on the wire. A computer with no wire, such as the mock, has none to judge.

use super::{Cause, Replay, Stop};
use crate::computer::{PageRequest, RequestStatus};
use crate::lists::spread_all;
use crate::names::quoted;
use crate::terms::Sends;
use crate::{Trouble, Values};

/// The most requests that a failure shows.
const MAX_SHOWN: usize = 4;

/// A step with a `sends` that has begun.
#[derive(Clone)]
pub(super) struct Sender {
    pub at: usize,
    /// Its place among the records.
    record: usize,
    /// The values as it began, with the items of its round.
    values: Values,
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
        let written = sends.has.as_deref().unwrap_or_default();
        // An item that does not fit leaves the reference to its list, which no request carries.
        let each = spread_all(written, values).unwrap_or_else(|_| written.into());
        let has = each.iter().map(|value| value.render(values));
        Self { sends, values, app_url, has: has.filter(|value| !value.trim().is_empty()).collect() }
    }

    /// Those of `requests` that it speaks of.
    fn among<'r>(&self, requests: &'r [PageRequest]) -> Vec<&'r PageRequest> {
        let mut own: Vec<&PageRequest> = match &self.sends.request {
            Some(pattern) => {
                let fits = pattern.matcher(self.values, self.app_url);
                requests.iter().filter(|request| fits(request)).collect()
            }
            None => self.without_a_pattern(requests),
        };
        // What the browser sends again to another address is still one request.
        let is_passed_on = |request: &PageRequest| matches!(request.status, RequestStatus::Answered(307 | 308));
        let has_later_twin = |request: &PageRequest, all: &[&PageRequest]| {
            all.iter().any(|it| it.number > request.number && it.method == request.method && it.body == request.body)
        };
        let all = own.clone();
        own.retain(|request| !(is_passed_on(request) && has_later_twin(request, &all)));
        own
    }

    /// The writes that carry a value, or else the reads that do. Those to the app's site come before any others.
    fn without_a_pattern<'r>(&self, requests: &'r [PageRequest]) -> Vec<&'r PageRequest> {
        let is_to_the_app = |request: &PageRequest| self.app_url.is_none_or(|app| request.goes_to_site_of(app));
        let carries = |it: &&PageRequest| self.has.is_empty() || self.has.iter().any(|value| it.carries(value));
        let mut own: Vec<&PageRequest> = requests.iter().filter(|it| it.may_write()).filter(carries).collect();
        if own.is_empty() && self.sends.has.is_some() {
            // What is read after a write often has a value in its address, which says nothing of that write.
            own = requests.iter().take_while(|it| !it.is_write_to(self.app_url)).filter(carries).collect();
        }
        let has_gone_to_the_app = |value: &String| own.iter().any(|it| is_to_the_app(it) && it.carries(value));
        if own.iter().any(|request| is_to_the_app(request)) && self.has.iter().all(has_gone_to_the_app) {
            own.retain(|request| is_to_the_app(request));
        }
        own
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
                return Some(format!("{} {}{}", request.shown_route(), request.status, wanted.unwrap_or_default()));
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
            let (at, values) = (self.current.at, self.values.clone());
            self.senders.push(Sender {
                at,
                record: self.latest_records[at],
                values,
                first_request: wire.request_count()?,
            });
        }
        Ok(())
    }

    /// The number that the page's next request is going to have.
    pub fn request_count(&mut self) -> Result<usize, Trouble> {
        self.computer.page.wire().map_or(Ok(0), |wire| wire.request_count())
    }

    /// Whether the page has sent the app a request that may write, from the one with that number on.
    pub fn has_written_since(&mut self, first: usize) -> Result<bool, Trouble> {
        let app_url = self.plan.app_url;
        Ok(self.requests_from(first)?.iter().any(|request| request.is_write_to(app_url)))
    }

    /// Undoes [`Self::begin_sending`] for a step that has not acted.
    pub(super) fn forget_sending(&mut self) {
        self.senders.pop_if(|sender| sender.record == self.latest_records[self.current.at]);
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
        let sender = self.senders.last().filter(|sender| sender.at == self.current.at);
        let Some((sender, sends)) = sender.zip(self.step().sends.as_ref()) else { return Ok(None) };
        let requests = self.requests_from(sender.first_request)?;
        let unmet = Expected::new(sends, &self.values, self.plan.app_url).unmet(&requests);
        Ok(unmet.map(|why| (why, what_was_sent(&requests))))
    }

    /// Judges each `count` again. A request that a later step's own `sends` speaks of is that step's.
    pub(super) fn count_again(&mut self) -> Result<(), Stop> {
        let plan = self.plan;
        let sends_of = |sender: &Sender| Some((sender.clone(), plan.steps[sender.at].sends.as_ref()?));
        let senders: Vec<(Sender, &Sends)> = self.senders.iter().filter_map(sends_of).collect();
        if senders.iter().all(|(_, sends)| sends.count.is_none()) {
            return Ok(());
        }
        self.let_timers_run()?;
        for (place, (sender, sends)) in senders.iter().enumerate().filter(|(_, (_, sends))| sends.count.is_some()) {
            let mut requests = self.requests_from(sender.first_request)?;
            for (later, later_sends) in senders[place + 1..].iter().rev() {
                let theirs = Expected::new(later_sends, &later.values, plan.app_url);
                let since: Vec<PageRequest> =
                    requests.iter().filter(|request| request.number >= later.first_request).cloned().collect();
                let claimed: Vec<usize> = theirs.among(&since).iter().map(|request| request.number).collect();
                requests.retain(|request| !claimed.contains(&request.number));
            }
            let expected = Expected::new(sends, &sender.values, plan.app_url);
            if let Some(why) = expected.wrong_count(expected.among(&requests).len()) {
                let stop =
                    Cause::NoEffect.because(format!("by the end of the case, {why}{}", what_was_sent(&requests)));
                self.records[sender.record].status = super::Status::Failed;
                return Err(self.blame_in_round(sender.at, sender.record, stop));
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

    fn judged(value: &str, count: Option<usize>, requests: &[(&str, &str, u16)]) -> Option<String> {
        let sends = Sends { has: Some(OneOrMany(vec![Template::literal(value)])), count, ..Sends::default() };
        let request = |(number, (method, url, status)): (usize, &(&str, &str, u16))| PageRequest {
            number,
            status: RequestStatus::Answered(*status),
            ..PageRequest::new(method, url)
        };
        let requests: Vec<PageRequest> = requests.iter().enumerate().map(request).collect();
        Expected::new(&sends, &Values::new(), Some("http://app")).unmet(&requests)
    }

    #[test]
    fn a_read_counts_unless_it_follows_a_write() {
        let (read, write) = (("GET", "http://app/list?q=Ann", 200), ("POST", "http://app/save", 200));
        assert_eq!(judged("Ann", None, &[read, write]), None);
        assert_eq!(judged("Ann", None, &[write, read]).as_deref(), Some("no request carried \"Ann\""));
        assert_eq!(judged("", None, &[("GET", "http://app/list?q=", 200)]), None);
        assert_eq!(judged("", None, &[]).as_deref(), Some("no request was sent"));
    }

    #[test]
    fn neither_another_site_nor_a_redirect_spoils_a_good_write() {
        let good = ("POST", "http://app/save?name=Ann", 200);
        assert_eq!(judged("Ann", Some(1), &[good, ("POST", "http://tracker/?name=Ann", 500)]), None);
        assert_eq!(judged("Ann", Some(1), &[("POST", "http://app/old?name=Ann", 307), good]), None);
        assert!(judged("Ann", Some(1), &[good, good]).is_some());
    }
}
