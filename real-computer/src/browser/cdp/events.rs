//! DevTools events, as [`Event`]s.

use serde_json::{Value, json};

use super::{AGENT_WORLD, BROWSER, Cdp, frame_id, text};
use crate::browser::driver::{
    Commit, Dialog, DialogKind, DownloadId, ElementRef, Event, FileChooser, FrameId, NavigationId, NavigationKind,
};

impl Cdp {
    pub(super) fn on_event(&mut self, session: &str, method: &str, params: &Value) {
        let is_ours = self.workers.contains(session) || self.targets.contains_key(session);
        if let Some(name) = method.strip_prefix("Network.").filter(|_| self.setup.keeps_traffic && is_ours) {
            self.on_traffic(session, name, params);
        }
        if self.workers.contains(session) {
            return self.on_worker_event(session, method, params);
        }
        if session != BROWSER && !self.targets.contains_key(session) {
            return;
        }
        let (domain, name) = method.split_once('.').unwrap_or_default();
        let event = match domain {
            "Runtime" => self.on_runtime(session, name, params),
            "Network" => self.on_network(session, name, params),
            "Fetch" if session == BROWSER => self.on_paused_by_browser(name, params),
            "Fetch" => Some(self.on_paused(session, name, params)),
            "Page" => self.on_page(session, name, params).or(Some(Event::OtherProgress)),
            _ => self.on_other(session, method, params).or(Some(Event::OtherProgress)),
        };
        self.events.extend(event);
    }

    pub(super) fn on_other(&mut self, session: &str, method: &str, params: &Value) -> Option<Event> {
        let download = || DownloadId(text(&params["guid"]).into());
        match method {
            "Target.attachedToTarget" => {
                self.on_attached(session, text(&params["sessionId"]), &params["targetInfo"]);
                None
            }
            "Target.detachedFromTarget" => {
                self.on_detached(text(&params["sessionId"]));
                None
            }
            "Inspector.targetCrashed" => Some(Event::TabCrashed),
            "Input.dragIntercepted" => {
                self.drag_data = params["data"].clone();
                Some(Event::DragStarted)
            }
            "Browser.downloadWillBegin" => {
                Some(Event::DownloadStarted { download: download(), frame: frame_id(&params["frameId"]) })
            }
            "Browser.downloadProgress" if params["state"] == "completed" => {
                let path = format!("{}/{}", self.downloads, text(&params["guid"]));
                Some(Event::DownloadFinished { download: download(), path })
            }
            "Browser.downloadProgress" if params["state"] == "canceled" => {
                Some(Event::DownloadFailed { download: download() })
            }
            _ => None,
        }
    }

    fn on_page(&mut self, session: &str, name: &str, params: &Value) -> Option<Event> {
        let target = self.targets.get(session)?;
        let frame = frame_id(&params["frameId"]);
        let url = text(&params["url"]).to_owned();
        Some(match name {
            "frameAttached" => {
                self.route(&frame, session);
                Event::FrameAttached { frame, parent: Some(frame_id(&params["parentFrameId"])) }
            }
            // A frame that is swapped moves to another process, and stays in its page.
            "frameDetached" if params["reason"] != "swap" => {
                self.frames.remove(&frame);
                Event::FrameRemoved { frame }
            }
            "frameRequestedNavigation" => match text(&params["disposition"]) {
                "currentTab" => {
                    Event::NavigationRequested { frame, url, by_script: params["reason"] == "scriptInitiated" }
                }
                "download" => return None,
                _ => Event::PopupAnnounced { url },
            },
            "windowOpen" => Event::PopupAnnounced { url },
            "frameStartedNavigating" => {
                let kind = match text(&params["navigationType"]) {
                    "reload" | "reloadBypassingCache" => NavigationKind::Reload,
                    "historySameDocument" | "historyDifferentDocument" | "restore" | "restoreWithPost" => {
                        NavigationKind::History
                    }
                    _ => NavigationKind::Address,
                };
                Event::NavigationStarted { frame, url, kind }
            }
            "navigatedWithinDocument" => Event::NavigatedWithinDocument { frame, url },
            "frameNavigated" => {
                let commit = read_commit(&params["frame"]);
                self.route(&commit.frame, session);
                Event::Committed(commit)
            }
            "domContentEventFired" if target.is_tab => Event::Parsed { tab: target.frame.clone() },
            "fileChooserOpened" => {
                let Some(node) = params["backendNodeId"].as_u64() else { return Some(Event::FileChooserOpened(None)) };
                // This keeps alive an input that the page made on the fly and holds no more.
                self.post(session, "DOM.resolveNode", json!({ "backendNodeId": node }));
                let input = ElementRef::Node(node.to_string());
                let multiple = params["mode"] == "selectMultiple";
                Event::FileChooserOpened(Some(FileChooser { frame, input, multiple }))
            }
            "javascriptDialogOpening" => {
                Event::DialogOpened { frame: target.frame.clone(), dialog: read_dialog(params) }
            }
            "javascriptDialogClosed" => {
                Event::DialogClosed { accepted: params["result"] == true, text: text(&params["userInput"]).into() }
            }
            "downloadWillBegin" => Event::DownloadOffered { frame, name: text(&params["suggestedFilename"]).into() },
            _ => return None,
        })
    }

    fn on_runtime(&mut self, session: &str, name: &str, params: &Value) -> Option<Event> {
        let context = params["executionContextId"].as_u64();
        match name {
            "executionContextCreated" if params["context"]["name"] == AGENT_WORLD => {
                let frame = frame_id(&params["context"]["auxData"]["frameId"]);
                self.route(&frame, session).agent = params["context"]["id"].as_u64();
                Some(Event::AgentStarted { frame })
            }
            "executionContextDestroyed" | "executionContextsCleared" => {
                self.end_agents(session, context);
                None
            }
            "bindingCalled" => {
                let sender = self.frames.iter().find(|(_, route)| route.session == session && route.agent == context);
                let frame = sender.map(|(frame, _)| frame.clone());
                Some(Event::AgentMessage { frame, json: text(&params["payload"]).into() })
            }
            "consoleAPICalled" if params["type"] == "error" || params["type"] == "assert" => {
                let words: Vec<String> = params["args"].as_array()?.iter().map(console_argument).collect();
                Some(Event::ConsoleError { text: words.join(" "), thrown_in: None })
            }
            "exceptionThrown" => {
                let thrown = &params["exceptionDetails"];
                let description = text(&thrown["exception"]["description"]);
                let description =
                    if description.is_empty() { console_argument(&thrown["exception"]) } else { description.into() };
                let is_agents = |route: &super::Route| {
                    route.session == session
                        && route.agent.is_some()
                        && route.agent == thrown["executionContextId"].as_u64()
                };
                let target = self.targets.get(session).filter(|_| !self.frames.values().any(is_agents));
                let thrown_in = target.map(|target| target.frame.clone());
                Some(Event::ConsoleError { text: format!("{} {description}", text(&thrown["text"])), thrown_in })
            }
            _ => None,
        }
    }

    /// Notes the session by which a frame is reached.
    fn route(&mut self, frame: &FrameId, session: &str) -> &mut super::Route {
        let route = self.frames.entry(frame.clone()).or_default();
        route.session = session.into();
        route
    }

    /// Reports the end of a session's agent with this execution context, or without one of all its agents.
    pub(super) fn end_agents(&mut self, session: &str, context: Option<u64>) {
        for (frame, route) in &mut self.frames {
            if route.session == session && (context.is_none() || route.agent == context) {
                route.agent = None;
                self.events.push(Event::AgentEnded { frame: frame.clone() });
            }
        }
    }
}

pub(super) fn read_commit(frame: &Value) -> Commit {
    Commit {
        frame: frame_id(&frame["id"]),
        navigation: NavigationId(text(&frame["loaderId"]).into()),
        url: format!("{}{}", text(&frame["url"]), text(&frame["urlFragment"])),
        origin: text(&frame["securityOrigin"]).into(),
        unreachable_url: frame["unreachableUrl"].as_str().map(Into::into),
    }
}

fn read_dialog(params: &Value) -> Dialog {
    let kind = DialogKind::named(text(&params["type"]));
    Dialog { kind, message: text(&params["message"]).into(), default_text: text(&params["defaultPrompt"]).into() }
}

fn console_argument(argument: &Value) -> String {
    match argument.get("description").unwrap_or(&argument["value"]) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
