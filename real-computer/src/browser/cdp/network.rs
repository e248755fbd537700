//! The `Network` domain, which reports requests, and the `Fetch` domain, which pauses them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use teachreplay_engine::computer::PageRequest;

use super::{Cdp, frame_id, text};
use crate::browser::driver::{
    Event, LoadFailure, MAX_REQUEST_BODY, NavigationId, NewRequest, PauseId, RequestId, Requests, Resource, Resume,
};

/// Chromium's code for a request that it gave up.
const ABORTED: &str = "net::ERR_ABORTED";

pub(super) fn load_failure(code: &str) -> LoadFailure {
    if code == ABORTED { LoadFailure::Aborted } else { LoadFailure::Failed(code.into()) }
}

fn read_event(name: &str, params: &Value) -> Option<Event> {
    let request = RequestId(text(&params["requestId"]).into());
    Some(match name {
        // That is a worker's script, whose end is reported in the worker's session alone.
        "requestWillBeSent" if text(&params["loaderId"]).is_empty() => read_worker_request(params),
        "requestWillBeSent" => Event::RequestStarted(read_request(request, params)),
        "responseReceived" => Event::ResponseReceived { request, status: status_of(&params["response"]).unwrap_or(0) },
        "loadingFinished" => Event::RequestFinished { request },
        "loadingFailed" => Event::RequestFailed {
            request,
            failure: load_failure(text(&params["errorText"])),
            canceled: params["canceled"] == true,
        },
        _ => return None,
    })
}

pub(super) fn status_of(response: &Value) -> Option<u16> {
    response["status"].as_u64()?.try_into().ok()
}

pub(super) fn resource_of(params: &Value) -> Resource {
    match text(&params["type"]) {
        "Document" => Resource::Document,
        "Script" => Resource::Script,
        "Stylesheet" => Resource::Stylesheet,
        "Image" => Resource::Image,
        "Font" => Resource::Font,
        "Fetch" => Resource::Fetch,
        "XHR" => Resource::XmlHttpRequest,
        "Ping" => Resource::Beacon,
        _ => Resource::Other,
    }
}

fn read_worker_request(params: &Value) -> Event {
    Event::WorkerRequested { resource: resource_of(params), url: text(&params["request"]["url"]).into() }
}

fn read_request(id: RequestId, params: &Value) -> NewRequest {
    NewRequest {
        id,
        frame: frame_id(&params["frameId"]),
        navigation: NavigationId(text(&params["loaderId"]).into()),
        resource: resource_of(params),
        method: text(&params["request"]["method"]).into(),
        url: text(&params["request"]["url"]).into(),
        redirected_with: status_of(&params["redirectResponse"]),
        body: body_of(&params["request"]),
    }
}

/// What a request sends. One with a file in it has only its other parts. `None` if the browser has to be asked.
pub(super) fn body_of(request: &Value) -> Option<String> {
    let entries = request["postDataEntries"].as_array().into_iter().flatten();
    let bytes: Vec<u8> = entries.flat_map(|entry| BASE64_STANDARD.decode(text(&entry["bytes"]))).flatten().collect();
    if !bytes.is_empty() {
        return Some(String::from_utf8_lossy(&bytes).into());
    }
    let whole = request["postData"].as_str().map(Into::into);
    whole.or((request["hasPostData"] != true).then(String::new))
}

/// The browser refuses a status with no words, and has them for only some.
fn phrase_of(status: u16) -> &'static str {
    let known = ureq::http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    known.unwrap_or("Unknown")
}

fn header_entries(headers: &[(String, String)]) -> Value {
    headers.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

pub(super) fn resume_command(pause: &PauseId, how: Resume) -> (&'static str, Value) {
    let id = &pause.0;
    match how {
        Resume::Unchanged => ("Fetch.continueRequest", json!({ "requestId": id })),
        Resume::Altered { url, headers, body } => {
            let mut params = json!({ "requestId": id, "headers": header_entries(&headers) });
            if let Some(url) = url {
                params["url"] = url.into();
            }
            if let Some(body) = body {
                params["postData"] = BASE64_STANDARD.encode(body).into();
            }
            ("Fetch.continueRequest", params)
        }
        Resume::Never => ("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" })),
        Resume::Offline => ("Fetch.failRequest", json!({ "requestId": id, "errorReason": "InternetDisconnected" })),
        Resume::WithAnswer(response) => {
            let params = json!({
                "requestId": id,
                "responseCode": response.status,
                "responsePhrase": phrase_of(response.status),
                "responseHeaders": header_entries(&response.headers),
                "body": BASE64_STANDARD.encode(&response.body),
            });
            ("Fetch.fulfillRequest", params)
        }
        Resume::WithLogin { user, password } => {
            let response = json!({ "response": "ProvideCredentials", "username": user, "password": password });
            ("Fetch.continueWithAuth", json!({ "requestId": id, "authChallengeResponse": response }))
        }
        Resume::WithoutLogin => {
            let response = json!({ "response": "CancelAuth" });
            ("Fetch.continueWithAuth", json!({ "requestId": id, "authChallengeResponse": response }))
        }
    }
}

impl Cdp {
    /// What `Network.enable` takes. The bodies of requests share their buffer with those of answers.
    pub(super) fn network_params(&self) -> Value {
        if self.setup.keeps_traffic {
            return super::traffic::with_buffers();
        }
        let size = if self.keeps_bodies { MAX_REQUEST_BODY } else { 0 };
        json!({ "maxTotalBufferSize": size, "maxResourceBufferSize": size, "maxPostDataSize": 0 })
    }

    /// Has each page keep as much of its traffic as is wanted now.
    pub(super) fn enable_network(&mut self) {
        for session in self.sessions() {
            self.post(&session, "Network.enable", self.network_params());
        }
    }

    pub(super) fn on_network(&mut self, session: &str, name: &str, params: &Value) -> Option<Event> {
        let event = read_event(name, params)?;
        self.ask_for_lacking_body(session, &event);
        Some(event)
    }

    /// Takes in an event of the `Network` domain of a worker.
    pub(super) fn on_worker_network(&mut self, session: &str, name: &str, params: &Value) {
        let event = if name == "requestWillBeSent" {
            self.events.push(read_worker_request(params));
            Some(Event::RequestStarted(read_request(RequestId(text(&params["requestId"]).into()), params)))
        } else {
            read_event(name, params)
        };
        if let Some(event) = event {
            self.ask_for_lacking_body(session, &event);
            self.events.push(Event::OfWorker(Box::new(event)));
        }
    }

    fn ask_for_lacking_body(&mut self, session: &str, event: &Event) {
        let Event::RequestStarted(NewRequest { id, body: None, .. }) = event else { return };
        let request = id.clone();
        self.send_then(session, "Network.getRequestPostData", json!({ "requestId": id.0 }), |cdp, reply| {
            let body = reply.ok().map(|reply| {
                let body = text(&reply["postData"]);
                if reply["base64Encoded"] == true {
                    String::from_utf8_lossy(&BASE64_STANDARD.decode(body).unwrap_or_default()).into()
                } else {
                    body.to_owned()
                }
            });
            cdp.events.push(Event::RequestBody { request, body });
        });
    }

    pub(super) fn on_paused(&mut self, session: &str, name: &str, params: &Value) -> Event {
        let pause = PauseId(text(&params["requestId"]).into());
        self.paused.insert(pause.clone(), session.into());
        if name == "authRequired" {
            return Event::LoginRequired { pause, url: text(&params["request"]["url"]).into() };
        }
        if params.get("responseStatusCode").is_some() || params.get("responseErrorReason").is_some() {
            return Event::ResponsePaused { pause, request: RequestId(text(&params["networkId"]).into()) };
        }
        let sent = params["request"]["headers"].as_object().into_iter().flatten();
        let body = body_of(&params["request"]);
        let request = PageRequest {
            headers: sent.map(|(name, value)| (name.clone(), text(value).into())).collect(),
            is_body_unknown: body.is_none(),
            body: body.unwrap_or_default(),
            is_for_page: params["resourceType"] == "Document",
            is_for_data: matches!(text(&params["resourceType"]), "XHR" | "Fetch"),
            is_routine: params["resourceType"] == "Ping",
            ..PageRequest::new(text(&params["request"]["method"]), text(&params["request"]["url"]))
        };
        Event::RequestPaused { pause, id: RequestId(text(&params["networkId"]).into()), request }
    }

    /// What `Fetch.enable` takes, if any request is to be paused.
    pub(super) fn interception_params(&self) -> Option<Value> {
        let interception = &self.setup.interception;
        let mut patterns = Vec::new();
        for address in &interception.responses {
            patterns.push(json!({ "urlPattern": format!("{address}*"), "requestStage": "Response" }));
        }
        match &interception.requests {
            Requests::None => {}
            Requests::ToOrigin(origin) => patterns.push(json!({ "urlPattern": format!("{origin}/*") })),
            Requests::All => patterns.push(json!({ "urlPattern": "*" })),
        }
        if patterns.is_empty() {
            return None;
        }
        Some(json!({ "patterns": patterns, "handleAuthRequests": interception.requests != Requests::None }))
    }

    pub(super) fn apply_interception(&mut self, session: &str) {
        match self.interception_params() {
            Some(params) => self.post(session, "Fetch.enable", params),
            None => self.post(session, "Fetch.disable", json!({})),
        }
    }
}
