//! Attaches to new tabs and frames, and sets them up before their pages run.

use serde_json::{Value, json};
use teachreplay_engine::computer::Device;

use super::events::read_commit;
use super::{AGENT_WORLD, BROWSER, Cdp, Route, Target, frame_id, text};
use crate::browser::device;
use crate::browser::driver::{Event, FrameId, SEND_FUNCTION, User, World};

impl Cdp {
    /// Has the browser hold each new tab or frame under `session` until it is set up.
    pub(super) fn watch_targets(&mut self, session: &str) {
        // A service worker that is held may never start, so it is left out.
        let mut filter = vec![json!({ "type": "page" }), json!({ "type": "iframe" }), json!({ "type": "worker" })];
        if session == BROWSER && self.follows_workers() {
            filter.push(json!({ "type": "shared_worker" }));
        }
        let params = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter });
        self.post(session, "Target.setAutoAttach", params);
    }

    pub(super) fn on_attached(&mut self, parent_session: &str, session: &str, target: &Value) {
        let is_listened_to = self.setup.keeps_traffic && parent_session != BROWSER;
        if (self.follows_workers() || is_listened_to) && matches!(text(&target["type"]), "worker" | "shared_worker") {
            return self.on_worker_attached(session, target);
        }
        let frame = frame_id(&target["targetId"]);
        let is_tab = target["type"] == "page" && text(&target["subtype"]).is_empty();
        let has_page = is_tab || target["type"] == "iframe";
        let is_ours = parent_session != BROWSER || self.is_our_tab(target);
        if !has_page || !is_ours || self.has_tab(&frame) {
            self.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
            self.post(parent_session, "Target.detachFromTarget", json!({ "sessionId": session }));
            return;
        }
        self.targets.insert(session.into(), Target { frame: frame.clone(), is_tab });
        self.frames.insert(frame.clone(), Route { session: session.into(), agent: None });
        self.events.push(Event::AgentEnded { frame: frame.clone() });
        if is_tab {
            self.events.push(Event::TabOpened { tab: frame });
        } else {
            self.events.push(Event::FrameAttached { frame, parent: target.get("parentFrameId").map(frame_id) });
        }
        self.set_up_session(session, is_tab);
    }

    pub(super) fn on_detached(&mut self, session: &str) {
        self.on_worker_detached(session);
        let Some(target) = self.targets.remove(session) else { return };
        if target.is_tab {
            self.events.push(Event::TabClosed { tab: target.frame });
        }
        self.end_agents(session, None);
        self.frames.retain(|_, route| route.session != session);
        self.awaited.retain(|_, awaited| awaited.session != session);
    }

    fn has_tab(&self, tab: &FrameId) -> bool {
        self.targets.values().any(|target| target.is_tab && target.frame == *tab)
    }

    fn is_our_tab(&self, target: &Value) -> bool {
        let in_our_context = self.context.as_deref() == Some(text(&target["browserContextId"]));
        let opened_by_ours = self.has_tab(&frame_id(&target["openerId"]));
        // In somebody else's browser, the teacher's other tabs are none of our business.
        let may_be_taught = !self.attached || self.own_tab == Some(frame_id(&target["targetId"]));
        let is_lent = matches!(self.setup.user, User::Guest { .. });
        in_our_context || opened_by_ours || is_lent || (self.setup.user == User::Teacher && may_be_taught)
    }

    fn set_up_session(&mut self, session: &str, is_tab: bool) {
        self.post(session, "Page.enable", json!({}));
        self.post(session, "Runtime.enable", json!({}));
        self.post(session, "Network.enable", self.network_params());
        self.add_scripts(session);
        self.watch_targets(session);
        if matches!(self.setup.user, User::Runner { .. }) {
            self.post(session, "Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        }
        if is_tab && let User::Runner { width, height } | User::Guest { width, height } = self.setup.user {
            let mobile = self.setup.settings.device.is_some();
            let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile });
            self.post(session, "Emulation.setDeviceMetricsOverride", metrics);
            self.post(session, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            if self.has_windows {
                self.fit_window(session, width, height);
            }
        }
        self.apply_settings(session);
        if let Some(params) = self.interception_params() {
            self.post(session, "Fetch.enable", params);
        }
        if self.setup.interception.skips_service_workers {
            self.post(session, "Network.setBypassServiceWorker", json!({ "bypass": true }));
        }
        if self.attached {
            self.ask_for_frame_tree(session);
        }
        self.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Gives the tab's window room for the whole page.
    fn fit_window(&mut self, session: &str, width: u32, height: u32) {
        self.send_then(session, "Browser.getWindowForTarget", json!({}), move |cdp, reply| {
            let Ok(window) = reply else { return };
            let size = json!({ "windowId": window["windowId"], "width": width, "height": height });
            cdp.post(BROWSER, "Browser.setContentsSize", size);
        });
    }

    fn add_scripts(&mut self, session: &str) {
        let binding = json!({ "name": SEND_FUNCTION, "executionContextName": AGENT_WORLD });
        self.post(session, "Runtime.addBinding", binding);
        for script in &self.setup.scripts {
            let mut params = json!({ "source": script.source, "runImmediately": true });
            if script.world == World::Agent {
                params["worldName"] = AGENT_WORLD.into();
            }
            self.wire.send(session, "Page.addScriptToEvaluateOnNewDocument", params);
        }
        if let Some(clock) = &self.setup.clock {
            let params = json!({ "source": clock, "runImmediately": true });
            self.wire.send(session, "Page.addScriptToEvaluateOnNewDocument", params);
        }
    }

    fn apply_settings(&mut self, session: &str) {
        let settings = self.setup.settings.clone();
        let mut agent = json!({ "userAgent": "" });
        if let Some(locale) = &settings.locale {
            self.post(session, "Emulation.setLocaleOverride", json!({ "locale": locale }));
            agent["acceptLanguage"] = locale.as_str().into();
        }
        if let Some(kind) = settings.device {
            self.post(session, "Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }));
            agent["userAgent"] = device::user_agent(kind, &self.major_version).into();
            agent["userAgentMetadata"] = json!({
                "platform": "Android", "platformVersion": "10", "architecture": "", "model": "K",
                "mobile": kind == Device::Phone,
            });
        }
        if settings.locale.is_some() || settings.device.is_some() {
            self.post(session, "Emulation.setUserAgentOverride", agent);
        }
        if let Some(place) = settings.geolocation {
            let params = json!({ "latitude": place.latitude, "longitude": place.longitude, "accuracy": 1 });
            self.post(session, "Emulation.setGeolocationOverride", params);
        }
        if let Some(zone) = settings.timezone {
            self.post(session, "Emulation.setTimezoneOverride", json!({ "timezoneId": zone }));
        }
        if settings.insecure_tls {
            self.post(session, "Security.setIgnoreCertificateErrors", json!({ "ignore": true }));
        }
    }

    /// Another client of the browser may let a page go before it is set up. This makes up for the events that are lost.
    fn ask_for_frame_tree(&mut self, session: &str) {
        let own_session = session.to_owned();
        self.send_then(session, "Page.getFrameTree", json!({}), move |cdp, reply| {
            if let Ok(result) = reply {
                cdp.report_frame_tree(&own_session, &result["frameTree"]);
            }
        });
    }

    fn report_frame_tree(&mut self, session: &str, tree: &Value) {
        let found = &tree["frame"];
        let frame = frame_id(&found["id"]);
        self.frames.entry(frame.clone()).or_insert_with(|| Route { session: session.into(), agent: None });
        self.events.push(Event::FrameAttached { frame, parent: found.get("parentId").map(frame_id) });
        self.events.push(Event::DocumentFound(read_commit(found)));
        for child in tree["childFrames"].as_array().into_iter().flatten() {
            self.report_frame_tree(session, child);
        }
    }
}
