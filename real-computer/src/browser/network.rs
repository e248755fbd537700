//! Follows requests, and adds the suite's headers and login to those that go to the app.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::connection::{Connection, text};
use super::events::MAX_NOTES;
use super::state::Request;

/// A request that may write counts as the case's own if it begins within this time of an action.
const AFTERMATH: Duration = Duration::from_secs(1);

pub(super) fn origin_of(url: &str) -> Option<String> {
    url::Url::parse(url)
        .ok()
        .map(|url| url.origin())
        .filter(url::Origin::is_tuple)
        .map(|origin| origin.ascii_serialization())
}

impl Connection {
    pub(super) fn on_network(&mut self, event: &str, params: &Value) {
        let (id, state) = (text(&params["requestId"]), &mut self.state);
        if event == "requestWillBeSent" {
            return self.on_request(id, params);
        }
        let Some(request) = state.requests.get(id) else { return };
        let is_left = state.frames.get(&request.frame).is_some_and(|frame| frame.fetching.is_some());
        if event == "loadingFailed" && params["canceled"] == true && is_left && request.kind != "Document" {
            return self.abandon(id);
        }
        let frame = state.frames.get_mut(&request.frame).filter(|frame| frame.fetching.as_deref() == Some(id));
        let (ended, problem) = match event {
            "responseReceived" => {
                let status =
                    params["response"]["status"].as_u64().and_then(|status| status.try_into().ok()).unwrap_or(0);
                frame.into_iter().for_each(|frame| frame.loaded = Some(Ok(status)));
                // A body that nobody reads may never be reported as finished; one that is read, the hooks follow.
                (matches!(request.kind.as_str(), "Fetch" | "Ping"), (status >= 400).then(|| format!("status {status}")))
            }
            "loadingFinished" => (true, None),
            "loadingFailed" => {
                let why = text(&params["errorText"]);
                if let Some(frame) = frame {
                    frame.loaded = frame.loaded.take().or(Some(Err(why.into())));
                    // Any other failure goes on to an error page.
                    if params["canceled"] == true {
                        frame.fetching = None;
                    }
                }
                (true, (params["canceled"] != true).then(|| why.to_owned()))
            }
            _ => return,
        };
        if let Some(why) =
            problem.filter(|_| state.case.failed_requests.len() < MAX_NOTES && !request.line.ends_with("/favicon.ico"))
        {
            state.case.failed_requests.push(format!("{}: {why}", request.line));
        }
        if ended {
            if request.kind == "Script"
                && state.frames.get(&request.frame).is_none_or(|frame| frame.parsed || frame.parent.is_some())
            {
                state.case.script_arrived = Some(Instant::now());
            }
            state.requests.remove(id);
            state.stirred = true;
        }
    }

    fn on_request(&mut self, id: &str, params: &Value) {
        let state = &mut self.state;
        let (url, method) = (text(&params["request"]["url"]), text(&params["request"]["method"]));
        let (frame, kind, loader) = (text(&params["frameId"]), text(&params["type"]), text(&params["loaderId"]));
        // A worker's script is reported as ended in the worker's session alone.
        if url.starts_with("data:") || loader.is_empty() || url.ends_with("/favicon.ico") {
            return;
        }
        if let Some(frame) = state.frames.get_mut(frame).filter(|_| kind == "Document") {
            (frame.fetching, frame.announced, frame.loaded) = (Some(id.into()), None, None);
        }
        let acted = state.action.at.is_some_and(|at| at.elapsed() < AFTERMATH);
        state.action.requested |= state.action.from_rest && matches!(kind, "Fetch" | "XHR" | "Ping" | "Document");
        // No hook sees `import()`, and no page loads scripts as a pastime.
        state.action.requested |= state.action.none_open && kind == "Script";
        let redirected = state.requests.get(id);
        let may_write = !matches!(method, "GET" | "HEAD") || redirected.is_some_and(|first| first.may_write);
        let writes = (may_write && (acted || kind == "Ping")) || redirected.is_some_and(|first| first.writes);
        // The browser remembers a password that stands in an address.
        state.case.tainted |= url::Url::parse(url).is_ok_and(|url| !url.username().is_empty());
        let line = format!("{method} {url}");
        let request = Request {
            frame: frame.into(),
            loader: loader.into(),
            kind: kind.into(),
            line,
            began: Instant::now(),
            may_write,
            writes,
        };
        state.requests.insert(id.into(), request);
    }

    /// Takes in that a request's page is gone. The browser reports no more of it, but the app may still be at work on it.
    pub(super) fn abandon(&mut self, id: &str) {
        let Some(request) = self.state.requests.remove(id) else { return };
        self.state.stirred = true;
        self.state.case.tainted |= matches!(request.kind.as_str(), "Ping" | "Fetch");
        let address = request.route().split_once(' ').map_or("", |(_, address)| address);
        let to_the_app = origin_of(address).is_some_and(|origin| self.state.case.origins.contains(&origin));
        if !request.may_write || !to_the_app || self.long_polls.contains(request.route()) {
            return;
        }
        // The answer to the next such request is intercepted, and so its end is known.
        if self.parting_addresses.insert(address.into()) {
            let params = self.interception().unwrap_or_default();
            for session in self.state.sessions.keys().cloned().collect::<Vec<_>>() {
                self.post(&session, "Fetch.enable", params.clone());
            }
        }
        self.state.abandoned.insert(id.into(), request.began);
    }

    /// Whether the suite has requests changed on their way.
    pub(super) fn changes_requests(&self) -> bool {
        !self.settings.headers.is_empty() || self.settings.basic_auth.is_some()
    }

    /// What `Fetch.enable` takes, if any request has to be changed on its way.
    pub(super) fn interception(&self) -> Option<Value> {
        let answer_to = |address: &String| json!({ "urlPattern": format!("{address}*"), "requestStage": "Response" });
        let mut patterns: Vec<Value> = self.parting_addresses.iter().map(answer_to).collect();
        if self.changes_requests() {
            let origin = self.settings.app_url.as_deref().and_then(origin_of);
            patterns.push(json!({ "urlPattern": origin.map_or_else(|| "*".into(), |origin| origin + "/*") }));
        }
        (!patterns.is_empty()).then(|| json!({ "patterns": patterns, "handleAuthRequests": self.changes_requests() }))
    }

    pub(super) fn on_paused(&mut self, session: &str, event: &str, params: &Value) {
        let id = &params["requestId"];
        if event == "authRequired" {
            // A login that was refused would be refused for ever.
            let first = self.state.case.challenged.insert(text(id).into());
            let response = match self.settings.basic_auth.as_ref().filter(|_| first) {
                Some((user, password)) => {
                    json!({ "response": "ProvideCredentials", "username": user, "password": password })
                }
                None => json!({ "response": "CancelAuth" }),
            };
            return self.post(
                session,
                "Fetch.continueWithAuth",
                json!({ "requestId": id, "authChallengeResponse": response }),
            );
        }
        if params.get("responseStatusCode").or(params.get("responseErrorReason")).is_some() {
            let request = text(&params["networkId"]);
            self.state.stirred |= self.state.abandoned.remove(request).is_some();
            self.state.requests.get_mut(request).into_iter().for_each(|request| request.may_write = false);
            return self.post(session, "Fetch.continueRequest", json!({ "requestId": id }));
        }
        if text(&params["request"]["url"]).ends_with(super::session::BLANK_PATH) {
            let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
            return self.post(
                session,
                "Fetch.fulfillRequest",
                json!({ "requestId": id, "responseCode": 200, "responseHeaders": headers, "body": "" }),
            );
        }
        let ours = &self.settings.headers;
        let sent =
            params["request"]["headers"].as_object().into_iter().flatten().map(|(name, value)| (name, text(value)));
        let kept = sent.filter(|(name, _)| !ours.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        let all = kept.chain(ours.iter().map(|(name, value)| (name, value.as_str())));
        let headers: Vec<Value> = all.map(|(name, value)| json!({ "name": name, "value": value })).collect();
        self.post(session, "Fetch.continueRequest", json!({ "requestId": id, "headers": headers }));
    }
}
