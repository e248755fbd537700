//! Reads from the `Network` domain what is needed to answer a demonstration's requests once more. It only listens, so
//! the teacher's pages are never kept waiting.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use teachreplay_engine::computer::{PageRequest, SocketMessage};

use super::network::{body_of, resource_of, status_of};
use super::{Cdp, text};
use crate::browser::driver::{Body, Event, RequestId, Resource, TrafficEvent};

/// How much the browser keeps of all answers together, and of one, until it is asked for them.
const TOTAL_BUFFER: usize = 128 << 20;
const RESOURCE_BUFFER: usize = 48 << 20;
/// The opcodes of a socket's frames that are messages.
const TEXT_FRAME: u64 = 1;
const BINARY_FRAME: u64 = 2;

#[derive(Default)]
pub(super) struct Listener {
    /// The requests whose answers are wanted, each with its frame and address.
    open: HashMap<RequestId, Value>,
    /// Those of an `EventSource`, whose data may be mere comments that keep it open.
    event_sources: HashSet<RequestId>,
    /// Those whose server has said that the cache has the answer.
    revalidated: HashSet<RequestId>,
}

/// What `Network.enable` takes. A durable answer can still be had when its page is gone.
pub(super) fn with_buffers() -> Value {
    json!({
        "maxTotalBufferSize": TOTAL_BUFFER,
        "maxResourceBufferSize": RESOURCE_BUFFER,
        "maxPostDataSize": 0,
        "enableDurableMessages": true,
    })
}

/// The browser joins the headers of one name by line breaks.
fn headers_of(holder: &Value) -> Vec<(String, String)> {
    let mut headers = Vec::new();
    for (name, values) in holder["headers"].as_object().into_iter().flatten() {
        headers.extend(text(values).split('\n').map(|value| (name.clone(), value.to_owned())));
    }
    headers
}

fn head_of(response: &Value) -> TrafficEvent {
    TrafficEvent::Head { status: status_of(response).unwrap_or_default(), headers: headers_of(response) }
}

fn read_body(reply: &Value, key: &str) -> Option<Body> {
    let body = reply[key].as_str()?;
    if reply["base64Encoded"] == true {
        BASE64_STANDARD.decode(body).ok().map(Body::Bytes)
    } else {
        Some(Body::Text(body.into()))
    }
}

fn read_frame(frame: &Value, is_sent: bool) -> Option<TrafficEvent> {
    let payload = text(&frame["payloadData"]);
    let content = match frame["opcode"].as_u64()? {
        TEXT_FRAME => SocketMessage::Text(payload.into()),
        BINARY_FRAME => SocketMessage::Bytes(BASE64_STANDARD.decode(payload).ok()?),
        _ => return None,
    };
    Some(TrafficEvent::SocketMessage { is_sent, content })
}

impl Cdp {
    pub(super) fn on_traffic(&mut self, session: &str, name: &str, params: &Value) {
        let id = RequestId(text(&params["requestId"]).into());
        let event = match name {
            "requestWillBeSent" => self.on_traffic_began(&id, params),
            "responseReceivedExtraInfo" => {
                let cookies =
                    headers_of(params).into_iter().filter(|(name, _)| name.eq_ignore_ascii_case("set-cookie"));
                let status = params["statusCode"].as_u64().and_then(|status| status.try_into().ok());
                if status == Some(304) {
                    self.traffic.revalidated.insert(id.clone());
                }
                status.map(|status| TrafficEvent::Cookies { status, values: cookies.map(|(_, value)| value).collect() })
            }
            "responseReceived" => Some(head_of(&params["response"])),
            "eventSourceMessageReceived" => Some(TrafficEvent::Data),
            "dataReceived" if !self.traffic.event_sources.contains(&id) => Some(TrafficEvent::Data),
            "loadingFinished" => self.traffic.open.remove(&id).map(|resource| {
                self.ask_for_answer(session, id.clone(), resource);
                TrafficEvent::Finished
            }),
            "loadingFailed" => self.traffic.open.remove(&id).map(|_| TrafficEvent::Failed),
            "webSocketCreated" => Some(TrafficEvent::SocketOpened { url: text(&params["url"]).into() }),
            "webSocketFrameSent" => read_frame(&params["response"], true),
            "webSocketFrameReceived" => read_frame(&params["response"], false),
            _ => None,
        };
        self.events.extend(event.map(|event| Event::Traffic(id, event)));
    }

    fn on_traffic_began(&mut self, id: &RequestId, params: &Value) -> Option<TrafficEvent> {
        if let Some(redirect) = params.get("redirectResponse") {
            self.events.push(Event::Traffic(id.clone(), head_of(redirect)));
        }
        let (sent, resource) = (&params["request"], resource_of(params));
        let url = text(&sent["url"]);
        if !url.starts_with("http") {
            return None;
        }
        if params["type"] == "EventSource" {
            self.traffic.event_sources.insert(id.clone());
        }
        self.traffic.open.insert(id.clone(), json!({ "frameId": params["frameId"], "url": url }));
        let request = PageRequest::new(text(&sent["method"]), url).with_body(body_of(sent).unwrap_or_default());
        Some(TrafficEvent::Began(PageRequest { is_for_page: resource == Resource::Document, ..request }))
    }

    /// The network has had no body for what came from the cache. The page still has its scripts and styles.
    fn ask_for_answer(&mut self, session: &str, id: RequestId, resource: Value) {
        let (method, params, key) = if self.traffic.revalidated.remove(&id) {
            ("Page.getResourceContent", resource, "content")
        } else {
            ("Network.getResponseBody", json!({ "requestId": id.0 }), "body")
        };
        self.send_then(session, method, params, move |cdp, reply| {
            let body = reply.ok().and_then(|reply| read_body(&reply, key));
            cdp.events.push(Event::Traffic(id, TrafficEvent::Body(body)));
        });
    }
}
