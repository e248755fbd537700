//! The `network` module, which reports requests and pauses them.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use teachreplay_engine::computer::PageRequest;
use url::Url;

use super::{Bidi, Order, frame_id, text};
use crate::browser::driver::{
    Event, FrameId, LoadFailure, MAX_REQUEST_BODY, NavigationId, NewRequest, PauseId, RequestId, Requests, Resource,
    Resume,
};

/// Firefox's code for a request that it gave up.
const ABORTED: &str = "NS_BINDING_ABORTED";
const REDIRECTS: [u16; 5] = [301, 302, 303, 307, 308];

/// Firefox's intercepts are only ever added to. A request that is paused and no longer wanted is let go at once.
#[derive(Default)]
pub(super) struct Interceptor {
    /// The parameters of those that were added, as JSON.
    added: HashSet<String>,
    /// While it is set, requests for this path are wanted too.
    pub path: Option<String>,
    /// The requests that are paused at their answer.
    at_response: HashSet<PauseId>,
    /// Where the open requests that were redirected have gone. A challenge names only their first address.
    redirected: HashMap<RequestId, String>,
    /// The status of each redirect that has not been followed yet.
    redirect_statuses: HashMap<RequestId, u16>,
    collects_bodies: bool,
}

pub(super) fn load_failure(error: &str) -> LoadFailure {
    match error.trim_start_matches("Error: ") {
        ABORTED => LoadFailure::Aborted,
        code => LoadFailure::Failed(code.into()),
    }
}

fn header_entries(headers: &[(String, String)]) -> Value {
    headers.iter().map(|(name, value)| json!({ "name": name, "value": { "type": "string", "value": value } })).collect()
}

fn bytes_value(bytes: &[u8]) -> Value {
    json!({ "type": "base64", "value": BASE64_STANDARD.encode(bytes) })
}

impl Bidi {
    /// An event does not have the body of its request. Firefox keeps that until it is asked for.
    pub(super) fn collect_request_bodies(&mut self) {
        if std::mem::replace(&mut self.interception.collects_bodies, true) {
            return;
        }
        let params = json!({ "dataTypes": ["request"], "maxEncodedDataSize": MAX_REQUEST_BODY });
        self.post(Order::First, "network.addDataCollector", params);
    }

    fn awaits_body(&self, request: &Value) -> bool {
        self.interception.collects_bodies && request["bodySize"].as_u64().is_some_and(|size| size > 0)
    }

    /// Calls `next` with the body of a request, if Firefox has it.
    fn with_body(&mut self, id: &RequestId, next: impl FnOnce(&mut Self, Option<String>) + Send + 'static) {
        let params = json!({ "dataType": "request", "request": id.0 });
        self.send_then(Order::AtOnce, "network.getData", params, |bidi, reply| {
            let body = reply.ok().map(|reply| {
                let body = text(&reply["bytes"]["value"]);
                if reply["bytes"]["type"] == "base64" {
                    String::from_utf8_lossy(&BASE64_STANDARD.decode(body).unwrap_or_default()).into()
                } else {
                    body.to_owned()
                }
            });
            next(bidi, body);
        });
    }

    /// Has Firefox pause all that the set-up asks for. A password is always asked of the driver, or a dialog would open.
    pub(super) fn apply_interception(&mut self) {
        let mut wanted = vec![json!({ "phases": ["authRequired"] })];
        let before_sending = |pattern: Value| json!({ "phases": ["beforeRequestSent"], "urlPatterns": [pattern] });
        let on_host =
            |address: &str| Some(json!({ "type": "pattern", "hostname": Url::parse(address).ok()?.host_str()? }));
        match &self.setup.interception.requests {
            Requests::None => {}
            Requests::ToOrigin(origin) => wanted.extend(on_host(origin).map(before_sending)),
            Requests::All => wanted.push(json!({ "phases": ["beforeRequestSent"] })),
        }
        if let Some(path) = &self.interception.path {
            wanted.push(before_sending(json!({ "type": "pattern", "pathname": path })));
        }
        for address in self.setup.interception.responses.iter().filter_map(|address| Url::parse(address).ok()) {
            let pattern = json!({ "type": "pattern", "pathname": address.path() });
            wanted.push(json!({ "phases": ["responseStarted"], "urlPatterns": [pattern] }));
        }
        for params in wanted {
            if self.interception.added.insert(params.to_string()) {
                self.post(Order::First, "network.addIntercept", params);
            }
        }
    }

    fn is_to_be_paused(&self, url: &str) -> bool {
        match &self.setup.interception.requests {
            _ if self.interception.path.as_ref().is_some_and(|path| url.ends_with(path)) => true,
            Requests::None => false,
            Requests::ToOrigin(origin) => url.starts_with(&format!("{origin}/")),
            Requests::All => true,
        }
    }

    pub(super) fn on_network_event(&mut self, name: &str, params: &Value) {
        let frame = frame_id(&params["context"]);
        let request = RequestId(text(&params["request"]["request"]).into());
        let status = params["response"]["status"].as_u64().and_then(|status| status.try_into().ok()).unwrap_or(0);
        // Such a request goes on, under the same id.
        let is_redirect = REDIRECTS.contains(&status)
            && headers_of(&params["response"]).iter().any(|(name, _)| name.eq_ignore_ascii_case("location"));
        if name == "beforeRequestSent" && params["redirectCount"] != 0 {
            self.interception.redirected.insert(request.clone(), text(&params["request"]["url"]).into());
        } else if name == "fetchError" || (name == "responseCompleted" && !is_redirect && status != 401) {
            self.interception.redirected.remove(&request);
        }
        if name == "responseStarted" && is_redirect {
            self.interception.redirect_statuses.insert(request.clone(), status);
        }
        if name == "beforeRequestSent" && self.awaits_body(&params["request"]) {
            let (frame, id) = (frame.clone(), request.clone());
            self.with_body(&request, move |bidi, body| bidi.report(&frame, Event::RequestBody { request: id, body }));
        }
        let event = match name {
            "beforeRequestSent" => Some(Event::RequestStarted(self.read_request(request, &frame, params))),
            "responseStarted" if !is_redirect => {
                self.note_answer(&frame, params);
                Some(Event::ResponseReceived { request, status })
            }
            "responseCompleted" if !is_redirect => Some(Event::RequestFinished { request }),
            "fetchError" => {
                let failure = load_failure(text(&params["errorText"]));
                Some(Event::RequestFailed { request, canceled: matches!(failure, LoadFailure::Aborted), failure })
            }
            _ => None,
        };
        if let Some(event) = event {
            self.report(&frame, event);
        }
        if params["isBlocked"] == true {
            self.on_paused(name, params);
        }
    }

    fn read_request(&mut self, id: RequestId, frame: &FrameId, params: &Value) -> NewRequest {
        let request = &params["request"];
        let navigation = params["navigation"].as_str();
        let resource = match (text(&request["destination"]), text(&request["initiatorType"])) {
            ("document" | "iframe" | "frame", _) if navigation.is_some() => Resource::Document,
            ("script", _) => Resource::Script,
            ("style", _) => Resource::Stylesheet,
            ("image", _) => Resource::Image,
            ("font", _) => Resource::Font,
            (_, "fetch") => Resource::Fetch,
            (_, "xmlhttprequest") => Resource::XmlHttpRequest,
            (_, "beacon" | "ping") => Resource::Beacon,
            _ => Resource::Other,
        };
        if resource != Resource::Document {
            self.commit_first_document(frame);
        }
        let of_document = self.frames.get(frame).map(|frame| frame.committed.as_str());
        NewRequest {
            redirected_with: self.interception.redirect_statuses.remove(&id),
            id,
            frame: frame.clone(),
            navigation: NavigationId(navigation.or(of_document).unwrap_or_default().into()),
            resource,
            method: text(&request["method"]).into(),
            url: text(&request["url"]).into(),
            body: (!self.awaits_body(request)).then(String::new),
        }
    }

    fn note_answer(&mut self, frame: &FrameId, params: &Value) {
        let coming = self.frames.get_mut(frame).and_then(|frame| frame.coming.as_mut());
        if let Some(coming) = coming.filter(|coming| params["navigation"] == coming.navigation) {
            coming.is_answered = true;
            coming.url = text(&params["request"]["url"]).into();
        }
    }

    /// Nothing is held back here for a context that is set aside: a request is resumed in the same way in any.
    fn on_paused(&mut self, name: &str, params: &Value) {
        let sent = &params["request"];
        let id = text(&sent["request"]);
        let pause = PauseId(id.into());
        let is_wanted = self.is_to_be_paused(text(&sent["url"]));
        match name {
            "responseStarted" => {
                self.interception.at_response.insert(pause.clone());
                self.events.push(Event::ResponsePaused { pause, request: RequestId(id.into()) });
            }
            "authRequired" if is_wanted => {
                let moved_to = self.interception.redirected.get(&RequestId(id.into())).cloned();
                self.events.push(Event::LoginRequired { pause, url: moved_to.unwrap_or(text(&sent["url"]).into()) });
            }
            "authRequired" => self.resume_request(&pause, Resume::WithoutLogin),
            _ if is_wanted => {
                let mut request = PageRequest::new(text(&sent["method"]), text(&sent["url"]));
                request.is_for_page = params["navigation"].is_string();
                request.is_for_data = matches!(text(&sent["initiatorType"]), "xmlhttprequest" | "fetch");
                request.is_routine = matches!(text(&sent["initiatorType"]), "beacon" | "ping");
                request.headers = headers_of(sent);
                let id = RequestId(id.into());
                if !self.awaits_body(sent) {
                    return self.events.push(Event::RequestPaused { pause, id, request });
                }
                self.with_body(&id.clone(), |bidi, body| {
                    request.is_body_unknown = body.is_none();
                    let request = request.with_body(body.unwrap_or_default());
                    bidi.events.push(Event::RequestPaused { pause, id, request });
                });
            }
            _ => self.resume_request(&pause, Resume::Unchanged),
        }
    }

    pub(super) fn resume_request(&mut self, pause: &PauseId, how: Resume) {
        let (method, mut params) = match how {
            _ if self.interception.at_response.remove(pause) => ("network.continueResponse", json!({})),
            Resume::Unchanged => ("network.continueRequest", json!({})),
            Resume::Altered { url, headers, body } => {
                let mut params = json!({ "headers": header_entries(&headers) });
                if let Some(url) = url {
                    params["url"] = url.into();
                }
                if let Some(body) = body {
                    params["body"] = bytes_value(&body);
                }
                ("network.continueRequest", params)
            }
            Resume::Never | Resume::Offline => ("network.failRequest", json!({})),
            Resume::WithAnswer(response) => {
                let (headers, body) = (header_entries(&response.headers), bytes_value(&response.body));
                ("network.provideResponse", json!({ "statusCode": response.status, "headers": headers, "body": body }))
            }
            Resume::WithLogin { user, password } => {
                let credentials = json!({ "type": "password", "username": user, "password": password });
                ("network.continueWithAuth", json!({ "action": "provideCredentials", "credentials": credentials }))
            }
            Resume::WithoutLogin => ("network.continueWithAuth", json!({ "action": "cancel" })),
        };
        params["request"] = json!(pause.0);
        self.post(Order::AtOnce, method, params);
    }
}

fn headers_of(request_or_response: &Value) -> Vec<(String, String)> {
    let headers = request_or_response["headers"].as_array().into_iter().flatten();
    headers.map(|header| (text(&header["name"]).into(), text(&header["value"]["value"]).into())).collect()
}
