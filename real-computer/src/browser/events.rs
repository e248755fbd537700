//! Follows tabs, frames, dialogs and downloads by the browser's events.

use std::time::Instant;

use serde_json::{Value, json};
use teachreplay_engine::computer::{Answer, Download};
use teachreplay_engine::names::quoted;

use super::connection::{Connection, text};
use super::scripts::{AGENT, BINDING, HOOKS, WORLD};
use super::state::{Frame, Tab, World};

/// The most console messages and failed requests that are kept of a case.
pub(super) const MAX_NOTES: usize = 200;
const DEFAULT_VIEWPORT: (u32, u32) = (1280, 720);

impl Connection {
    pub(super) fn on_event(&mut self, session: &str, method: &str, params: &Value) {
        if !session.is_empty() && !self.state.sessions.contains_key(session) {
            return;
        }
        let (domain, event) = method.split_once('.').unwrap_or_default();
        match domain {
            "Target" => self.on_target(session, event, params),
            "Page" => self.on_page(session, event, params),
            "Runtime" => self.on_runtime(session, event, params),
            "Network" => self.on_network(event, params),
            "Fetch" => self.on_paused(session, event, params),
            "Browser" => self.on_download(event, params),
            "Input" => self.state.action.dragged = Some(params["data"].clone()),
            "Inspector" => self.state.case.crashed |= event == "targetCrashed",
            _ => {}
        }
        self.state.stirred |= !matches!(domain, "Runtime" | "Network" | "Fetch");
    }

    fn on_target(&mut self, parent: &str, event: &str, params: &Value) {
        let session = text(&params["sessionId"]);
        match event {
            "attachedToTarget" => self.adopt(parent, session, &params["targetInfo"]),
            "detachedFromTarget" => {
                self.state.sessions.remove(session);
                if let Some(at) = self.state.tabs.iter().position(|tab| tab.session == session) {
                    let tab = self.state.tabs.remove(at);
                    self.state.remove_frame(&tab.id);
                    self.state.action.navigated = true;
                }
                self.state
                    .frames
                    .values_mut()
                    .filter(|frame| frame.session == session)
                    .for_each(|frame| frame.world = None);
            }
            _ => {}
        }
    }

    fn adopt(&mut self, parent: &str, session: &str, target: &Value) {
        let id = text(&target["targetId"]);
        let is_tab = target["type"] == "page" && text(&target["subtype"]).is_empty();
        let opened_by_ours = self.state.tabs.iter().any(|tab| target["openerId"] == tab.id);
        // In a browser's default context, the user's other tabs are none of our business.
        let in_context = self.context.as_deref() == Some(text(&target["browserContextId"]));
        let ours = !parent.is_empty() || in_context || opened_by_ours || self.recorder.claims(id, self.attached);
        let new = !self.state.tabs.iter().any(|tab| tab.id == id);
        if !(ours && new && (is_tab || target["type"] == "iframe")) {
            self.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
            return self.post(parent, "Target.detachFromTarget", json!({ "sessionId": session }));
        }
        let tab = self.state.sessions.get(parent).cloned().unwrap_or_else(|| id.into());
        self.state.sessions.insert(session.into(), tab);
        let frame = self.state.frames.entry(id.into()).or_default();
        (frame.session, frame.world) = (session.into(), None);
        if is_tab {
            let action = &mut self.state.action;
            frame.blank = action.popup_announced.take().is_some() && action.popup_loads;
            // A tab that the page opens before any step has acted stays behind.
            let follows = self.state.case.first_action.is_some();
            action.navigated |= follows;
            self.state.case.tainted |= !self.state.tabs.is_empty();
            let at = if follows { self.state.tabs.len() } else { 0 };
            self.state.tabs.insert(at, Tab { id: id.into(), session: session.into() });
        } else if let Some(parent) = target["parentFrameId"].as_str() {
            frame.parent = Some(parent.into());
        }
        self.equip(session, is_tab);
    }

    /// Sets up a session while its page is still held.
    fn equip(&mut self, session: &str, is_tab: bool) {
        let settings = self.settings.clone();
        let mut commands = vec![
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0 })),
            ("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": WORLD })),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": *AGENT, "worldName": WORLD, "runImmediately": true }),
            ),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": *HOOKS, "runImmediately": true })),
            ("Target.setAutoAttach", super::session::auto_attach()),
        ];
        if self.recorder.is_on() {
            let source = "teachreplay(\"record\")";
            commands.push((
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "worldName": WORLD, "runImmediately": true }),
            ));
        } else {
            commands.push(("Page.setInterceptFileChooserDialog", json!({ "enabled": true })));
            if is_tab {
                let (width, height) = settings.viewport.unwrap_or(DEFAULT_VIEWPORT);
                let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
                commands.push(("Emulation.setDeviceMetricsOverride", metrics));
                commands.push(("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
            }
        }
        if let Some(locale) = &settings.locale {
            commands.push(("Emulation.setLocaleOverride", json!({ "locale": locale })));
            commands.push(("Emulation.setUserAgentOverride", json!({ "userAgent": "", "acceptLanguage": locale })));
        }
        commands.extend(settings.timezone.map(|zone| ("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }))));
        commands
            .extend(settings.insecure_tls.then(|| ("Security.setIgnoreCertificateErrors", json!({ "ignore": true }))));
        commands.extend(self.interception().map(|params| ("Fetch.enable", params)));
        commands.extend(self.attached.then(|| ("Page.getFrameTree", json!({}))));
        commands.push(("Runtime.runIfWaitingForDebugger", json!({})));
        for (method, params) in commands {
            self.post(session, method, params);
        }
    }

    /// Makes up for the events of a page that another client of the browser let go before it was equipped.
    pub(super) fn on_frame_tree(&mut self, session: &str, tree: &Value) {
        if !self.state.sessions.contains_key(session) {
            return;
        }
        let found = &tree["frame"];
        let frame = self.state.frames.entry(text(&found["id"]).into()).or_default();
        frame.parent = frame.parent.take().or(found["parentId"].as_str().map(Into::into));
        if frame.url.is_empty() && text(&found["url"]).starts_with("http") {
            self.on_committed(session, found);
        }
        tree["childFrames"].as_array().into_iter().flatten().for_each(|child| self.on_frame_tree(session, child));
    }

    fn on_page(&mut self, session: &str, event: &str, params: &Value) {
        if self.recorder.is_on() {
            self.record_page(event, params);
        }
        let id = text(&params["frameId"]);
        let state = &mut self.state;
        let in_reach = state.action.frame == id || state.tabs.last().is_some_and(|tab| tab.id == id);
        match (event, state.frames.get_mut(id)) {
            ("frameAttached", _) => {
                let frame = state.frames.entry(id.into()).or_default();
                (frame.parent, frame.session) = (Some(text(&params["parentFrameId"]).into()), session.into());
            }
            ("frameDetached", _) if params["reason"] != "swap" => state.remove_frame(id),
            ("frameRequestedNavigation", Some(frame)) if params["disposition"] == "currentTab" => {
                let url = text(&params["url"]);
                let web = ["http:", "https:", "file:", "about:", "blob:"].iter().any(|scheme| url.starts_with(scheme));
                let in_place = url.contains('#') && without_fragment(url) == without_fragment(&frame.url);
                frame.announced = (web && !in_place).then(Instant::now);
                state.action.requested |= !in_place && (in_reach || params["reason"] != "scriptInitiated");
            }
            ("frameRequestedNavigation", _) | ("windowOpen", _) if params["disposition"] != "download" => {
                state.action.popup_announced = Some(Instant::now());
                state.action.popup_loads = text(&params["url"]).starts_with("http");
            }
            ("navigatedWithinDocument", Some(frame)) => {
                let url = text(&params["url"]);
                // A link to `#` alone is how a page says that a script does the work.
                state.action.navigated |= in_reach && url.trim_end_matches('#') != frame.url.trim_end_matches('#');
                (frame.url, frame.announced) = (url.into(), None);
            }
            ("frameNavigated", _) => self.on_committed(session, &params["frame"]),
            ("domContentEventFired", _) => {
                let main =
                    state.tabs.iter().find(|tab| tab.session == session).and_then(|tab| state.frames.get_mut(&tab.id));
                main.into_iter().for_each(|frame| frame.parsed = true);
            }
            ("fileChooserOpened", _) => state.action.requested = true,
            // A teacher answers dialogs, unless a step is being done for one.
            ("javascriptDialogOpening", _) if !self.recorder.is_on() || state.step.running => {
                self.answer_dialog(session, params)
            }
            _ => {}
        }
    }

    fn on_committed(&mut self, session: &str, committed: &Value) {
        let id = text(&committed["id"]);
        let frames = self.state.subtree(id);
        let requests = self.state.requests.iter();
        let left = requests.filter(|(_, it)| frames.contains(&it.frame) && it.loader != committed["loaderId"]);
        for request in left.map(|(request, _)| request.clone()).collect::<Vec<_>>() {
            self.abandon(&request);
        }
        let state = &mut self.state;
        for child in state.children(id) {
            state.remove_frame(&child);
        }
        let frame = state.frames.entry(id.into()).or_default();
        let url = format!("{}{}", text(&committed["url"]), text(&committed["urlFragment"]));
        let (parent, world, loaded) = (frame.parent.take(), frame.world, frame.loaded.take());
        *frame =
            Frame { parent, session: session.into(), url, world, loaded, named_in: frame.named_in, ..Frame::default() };
        let current = state.tabs.last().is_some_and(|tab| tab.id == id);
        state.action.navigated |= current || state.action.frame == id;
        if let Some(url) = committed["unreachableUrl"].as_str().filter(|_| current) {
            let why =
                frame.loaded.clone().map(|loaded| loaded.map_or_else(|why| why, |status| format!("status {status}")));
            state.step.load_error = Some(format!("{url}: {}", why.unwrap_or_default()));
        }
        let origin = text(&committed["securityOrigin"]);
        if origin.starts_with("http") || origin.starts_with("file") {
            state.case.origins.insert(origin.into());
        }
        if std::mem::take(&mut self.state.leftover) {
            self.post(session, "Page.resetNavigationHistory", json!({}));
        }
        self.post_agent(id, "renew", json!([]));
    }

    fn answer_dialog(&mut self, session: &str, dialog: &Value) {
        let step = &mut self.state.step;
        let described = match text(&dialog["type"]) {
            "beforeunload" => "a dialog that asks before leaving".into(),
            kind => format!("the {kind} {}", quoted(text(&dialog["message"]))),
        };
        let answer = step.answers.take(&described);
        step.dialogs.push(described);
        let reply = match answer {
            Answer::Accept(answer) => {
                json!({ "accept": true, "promptText": answer.as_deref().unwrap_or(text(&dialog["defaultPrompt"])) })
            }
            Answer::Dismiss => json!({ "accept": false }),
        };
        if dialog["type"] == "beforeunload" && reply["accept"] == false {
            self.state.frames.values_mut().for_each(|frame| frame.announced = None);
        }
        self.post(session, "Page.handleJavaScriptDialog", reply);
    }

    fn on_runtime(&mut self, session: &str, event: &str, params: &Value) {
        let state = &mut self.state;
        let in_session = state.frames.values_mut().filter(|frame| frame.session == session);
        let note = match event {
            "executionContextCreated" if params["context"]["name"] == WORLD => {
                let frame = state.frames.entry(text(&params["context"]["auxData"]["frameId"]).into()).or_default();
                state.documents += 1;
                frame.world =
                    params["context"]["id"].as_u64().map(|context| World { context, document: state.documents });
                frame.session = session.into();
                state.stirred = true;
                return;
            }
            "executionContextDestroyed" | "executionContextsCleared" => {
                let destroyed = params["executionContextId"].as_u64();
                let ended = in_session
                    .filter(|frame| destroyed.is_none() || frame.world.map(|world| world.context) == destroyed);
                return ended.for_each(|frame| frame.world = None);
            }
            "bindingCalled" => {
                let told: Value = serde_json::from_str(text(&params["payload"])).unwrap_or_default();
                match text(&told["kind"]) {
                    "landed" => state.action.landed = true,
                    "copied" => state.case.copied = true,
                    "clicked" => state.action.clicks = state.action.clicks.saturating_add(1),
                    "decoy" => state.case.decoy_touched = true,
                    "wake" => state.stirred = true,
                    "survivor" => state.case.tainted = true,
                    _ => self.on_told(session, params["executionContextId"].as_u64(), told),
                }
                return;
            }
            "consoleAPICalled" if params["type"] == "error" || params["type"] == "assert" => {
                let word = |argument: &Value| match argument.get("description").unwrap_or(&argument["value"]) {
                    Value::String(text) => text.clone(),
                    other => other.to_string(),
                };
                params["args"].as_array().into_iter().flatten().map(word).collect::<Vec<_>>().join(" ")
            }
            "exceptionThrown" => {
                let thrown = &params["exceptionDetails"];
                format!("{} {}", text(&thrown["text"]), text(&thrown["exception"]["description"]))
            }
            _ => return,
        };
        if state.case.console.len() < MAX_NOTES {
            state.case.console.push(if note.len() > 8000 { "[a long message]".into() } else { note });
        }
    }

    fn on_download(&mut self, event: &str, params: &Value) {
        let (state, guid) = (&mut self.state, text(&params["guid"]));
        match (event, &mut state.step.download) {
            ("downloadWillBegin", download) => {
                let id = text(&params["frameId"]);
                let Some(frame) = state.frames.get_mut(id) else { return };
                *download = Some((guid.into(), Download::Started));
                (frame.announced, frame.fetching, state.action.popup_announced) = (None, None, None);
                if frame.blank {
                    self.post("", "Target.closeTarget", json!({ "targetId": id }));
                }
            }
            ("downloadProgress", Some((own, progress))) if own == guid => match text(&params["state"]) {
                "completed" => *progress = Download::Finished(format!("{}/downloads/{guid}", self.home.root)),
                "canceled" => *progress = Download::Failed,
                _ => {}
            },
            _ => {}
        }
    }
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}
