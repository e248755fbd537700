//! The calls of [`Driver`], as DevTools commands.

use std::time::Duration;

use base64::Engine;
use cookie::Cookie;
use serde_json::{Value, json};
use url::Url;

use super::network::load_failure;
use super::{BROWSER, Cdp, cookies, frame_id, input, no_result, text};
use crate::BrowserName;
use crate::browser::driver::{
    Abilities, BrowsingData, ContextId, Cookies, Destination, Disconnected, Driver, ElementRef, Event, FrameId, Input,
    Interception, Navigation, PauseId, Pending, Promise, Refusal, Resume, Setup,
};
use crate::browser::session::is_blank_page;

impl Driver for Cdp {
    fn receive(&mut self, timeout: Duration) -> Result<Option<Vec<Event>>, Disconnected> {
        if let Some(message) = self.held_back.pop_front() {
            return Ok(Some(self.read(message)));
        }
        let message = self.wire.receive(timeout)?;
        let Some(message) = message else { return Ok(None) };
        Ok(Some(match self.hold_back_if_aside(message) {
            Some(message) => self.read(message),
            None => Vec::new(),
        }))
    }

    fn waker(&self) -> Box<dyn Fn() + Send + Sync> {
        Box::new(self.wire.waker())
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            browser: BrowserName::Chromium,
            is_on_mac: self.is_on_mac,
            wipes: true,
            follows_workers: self.follows_workers(),
            inserts_text: true,
            drags_natively: true,
            emulates_devices: true,
        }
    }

    fn version(&mut self) -> Pending<String> {
        let (pending, promise) = Pending::new();
        self.send_step(BROWSER, "Browser.getVersion", json!({}), promise, |cdp, version, promise| {
            cdp.is_on_mac = text(&version["userAgent"]).contains("Macintosh");
            cdp.major_version = text(&version["product"]).split(['/', '.']).nth(1).unwrap_or_default().into();
            promise.settle(Ok(text(&version["product"]).into()));
        });
        pending
    }

    fn set_up(&mut self, setup: Setup) {
        let keeps_other_traffic = setup.keeps_traffic != self.setup.keeps_traffic;
        self.setup = setup;
        self.intercept_shared_workers();
        if keeps_other_traffic {
            self.enable_network();
        }
    }

    fn create_context(&mut self, downloads: &str) -> Pending<()> {
        self.downloads = downloads.into();
        let (pending, promise) = Pending::new();
        let mut params = json!({ "disposeOnDetach": true });
        if self.setup.settings.is_cut_off {
            // Nothing can listen on port 0. Without the second entry, loopback addresses would go past a proxy.
            params["proxyServer"] = "http://127.0.0.1:0".into();
            params["proxyBypassList"] = "<-loopback>".into();
        }
        self.send_step(BROWSER, "Target.createBrowserContext", params, promise, |cdp, created, promise| {
            cdp.use_context(text(&created["browserContextId"]));
            promise.settle(Ok(()));
        });
        pending
    }

    fn discard_context(&mut self) {
        if let Some(context) = self.context.take() {
            self.post(BROWSER, "Target.disposeBrowserContext", json!({ "browserContextId": context }));
        }
        self.claim_contexts();
        self.held_back.clear();
        self.targets.clear();
        self.frames.clear();
        self.awaited.retain(|_, awaited| awaited.session == BROWSER);
    }

    fn set_context_aside(&mut self) -> ContextId {
        self.set_aside()
    }

    fn take_up_context(&mut self, context: &ContextId) {
        self.take_up(context);
    }

    fn use_default_context(&mut self, folder: &str) {
        let params = json!({ "behavior": "allow", "downloadPath": folder, "eventsEnabled": true });
        self.post(BROWSER, "Browser.setDownloadBehavior", params);
        self.downloads = folder.into();
        self.allow_geolocation();
    }

    fn cookies(&mut self) -> Pending<Cookies> {
        let params = json!({ "browserContextId": self.context });
        self.send(BROWSER, "Storage.getCookies", params, |mut found| Ok(Cookies(found["cookies"].take())))
    }

    fn set_cookies(&mut self, tab: &FrameId, cookies: &Cookies) -> Pending<()> {
        self.send_to(tab, "Network.setCookies", json!({ "cookies": cookies.0 }), no_result)
    }

    fn cookies_for(&mut self, tab: &FrameId, url: &str) -> Pending<Vec<String>> {
        self.send_to(tab, "Network.getCookies", json!({ "urls": [url] }), |found| Ok(cookies::pairs(&found)))
    }

    fn set_cookie(&mut self, tab: &FrameId, url: &Url, cookie: &Cookie<'_>) -> Pending<()> {
        self.send_to(tab, "Network.setCookie", cookies::params(url, cookie), no_result)
    }

    fn clear(&mut self, tab: &FrameId, data: BrowsingData) -> Pending<()> {
        let (method, params) = match data {
            BrowsingData::LocalStorage { origin } => {
                ("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "local_storage" }))
            }
            BrowsingData::Cookies => ("Network.clearBrowserCookies", json!({})),
            BrowsingData::Cache => ("Network.clearBrowserCache", json!({})),
            BrowsingData::History => ("Page.resetNavigationHistory", json!({})),
        };
        self.send_to(tab, method, params, no_result)
    }

    fn open_tab(&mut self) -> Pending<()> {
        let mut params = json!({ "url": "about:blank" });
        if let Some(context) = &self.context {
            params["browserContextId"] = json!(context);
        }
        let (pending, promise) = Pending::new();
        self.send_step(BROWSER, "Target.createTarget", params, promise, |cdp, created, promise| {
            cdp.own_tab = Some(frame_id(&created["targetId"]));
            cdp.watch_targets(BROWSER);
            promise.settle(Ok(()));
        });
        pending
    }

    fn activate_tab(&mut self, tab: &FrameId) -> Pending<()> {
        self.send_to(tab, "Page.bringToFront", json!({}), no_result)
    }

    fn close_tab(&mut self, tab: &FrameId) -> Pending<()> {
        self.send(BROWSER, "Target.closeTarget", json!({ "targetId": tab }), no_result)
    }

    fn navigate(&mut self, tab: &FrameId, destination: Destination) -> Pending<Navigation> {
        match destination {
            Destination::Address(url) => self.send_to(tab, "Page.navigate", json!({ "url": url }), read_navigation),
            Destination::Back => self.traverse_history(tab, -1),
            Destination::Forward => self.traverse_history(tab, 1),
            Destination::Reload => self.send_to(tab, "Page.reload", json!({}), |_| Ok(Navigation::NewDocument)),
        }
    }

    fn stop_loading(&mut self, tab: &FrameId) {
        self.post_to(tab, "Page.stopLoading", json!({}));
    }

    fn set_timezone(&mut self, tab: &FrameId, zone: &str) -> Pending<()> {
        self.send_to(tab, "Emulation.setTimezoneOverride", json!({ "timezoneId": zone }), no_result)
    }

    fn collect_garbage(&mut self, tab: &FrameId) {
        self.post_to(tab, "HeapProfiler.collectGarbage", json!({}));
    }

    fn screenshot(&mut self, tab: &FrameId) -> Pending<Option<Vec<u8>>> {
        self.send_to(tab, "Page.captureScreenshot", json!({ "optimizeForSpeed": true }), |picture| {
            Ok(base64::engine::general_purpose::STANDARD.decode(text(&picture["data"])).ok())
        })
    }

    fn resource(&mut self, frame: &FrameId, url: &str) -> Pending<Option<Vec<u8>>> {
        self.send_to(frame, "Page.getResourceContent", json!({ "frameId": frame, "url": url }), |resource| {
            let content = text(&resource["content"]);
            let bytes = match resource["base64Encoded"].as_bool() {
                Some(true) => base64::engine::general_purpose::STANDARD.decode(content).unwrap_or_default(),
                _ => content.into(),
            };
            Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
        })
    }

    fn evaluate(&mut self, frame: &FrameId, expression: &str) -> Pending<Value> {
        let Some(agent) = self.agent_of(frame) else { return Pending::gone() };
        let params =
            json!({ "expression": expression, "contextId": agent, "returnByValue": true, "awaitPromise": true });
        self.send_to(frame, "Runtime.evaluate", params, |reply| Ok(script_result(reply)?["value"].take()))
    }

    fn evaluate_to_element(&mut self, frame: &FrameId, expression: &str) -> Pending<Option<ElementRef>> {
        let Some(agent) = self.agent_of(frame) else { return Pending::gone() };
        let params = json!({ "expression": expression, "contextId": agent, "awaitPromise": true });
        self.send_to(frame, "Runtime.evaluate", params, |reply| {
            Ok(script_result(reply)?["objectId"].as_str().map(|id| ElementRef::Object(id.into())))
        })
    }

    fn call_with_frame_element(&mut self, parent: &FrameId, child: &FrameId, function: String) -> Pending<()> {
        let (Some(session), Some(agent)) = (self.session_of(parent), self.agent_of(parent)) else {
            return Pending::gone();
        };
        let (pending, promise) = Pending::new();
        let params = json!({ "frameId": child });
        self.send_step(&session.clone(), "DOM.getFrameOwner", params, promise, move |cdp, owner, promise| {
            let node = json!({ "backendNodeId": owner["backendNodeId"], "executionContextId": agent });
            cdp.send_step(&session.clone(), "DOM.resolveNode", node, promise, move |cdp, resolved, promise| {
                let element = json!({ "objectId": resolved["object"]["objectId"] });
                let call =
                    json!({ "executionContextId": agent, "functionDeclaration": function, "arguments": [element] });
                cdp.post(&session, "Runtime.callFunctionOn", call);
                promise.settle(Ok(()));
            });
        });
        pending
    }

    fn call_with_shadow_roots(&mut self, frame: &FrameId, hosts: &str, function: String) -> Pending<usize> {
        let (Some(session), Some(agent)) = (self.session_of(frame), self.agent_of(frame)) else {
            return Pending::gone();
        };
        let (pending, promise) = Pending::new();
        let depth = json!({ "includeShadowTree": "all", "maxNodeDepth": 0 });
        let options = json!({ "serialization": "deep", "additionalParameters": depth });
        let params = json!({ "expression": hosts, "contextId": agent, "serializationOptions": options });
        self.send_step(&session.clone(), "Runtime.evaluate", params, promise, move |cdp, reply, promise| {
            let hosts = reply["result"]["deepSerializedValue"]["value"].as_array().into_iter().flatten();
            let roots = hosts.filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_u64());
            cdp.call_with_nodes(session, agent, function, roots.collect(), 0, promise);
        });
        pending
    }

    fn set_scripts_stopped(&mut self, stopped: bool) -> Vec<Pending<()>> {
        let mut replies = Vec::new();
        for session in self.sessions() {
            let params = json!({ "value": stopped });
            replies.push(self.send(&session, "Emulation.setScriptExecutionDisabled", params, no_result));
        }
        replies
    }

    fn grant_user_gesture(&mut self, tab: &FrameId) -> Pending<()> {
        self.send_to(tab, "Runtime.evaluate", json!({ "expression": "0", "userGesture": true }), no_result)
    }

    fn send_input(&mut self, tab: &FrameId, input: &Input) -> Pending<()> {
        let (method, mut params) = input::command(input, &self.drag_data);
        if let Some(command) = input::mac_command(input).filter(|_| self.is_on_mac) {
            params["commands"] = json!([command]);
        }
        self.send_to(tab, method, params, no_result)
    }

    fn intercept_drags(&mut self, tab: &FrameId) {
        self.post_to(tab, "Input.setInterceptDrags", json!({ "enabled": true }));
    }

    fn paste(&mut self, tab: &FrameId) -> Pending<()> {
        // A command needs a key to carry it. A modifier types nothing, and does not count as a user's gesture.
        let params = json!({ "type": "rawKeyDown", "key": "Control", "modifiers": 2, "commands": ["paste"] });
        self.send_to(tab, "Input.dispatchKeyEvent", params, no_result)
    }

    fn set_files(&mut self, frame: &FrameId, input: &ElementRef, paths: &[String]) -> Pending<()> {
        let params = match input {
            ElementRef::Object(id) => json!({ "objectId": id, "files": paths }),
            ElementRef::Node(id) => json!({ "backendNodeId": id.parse::<u64>().ok(), "files": paths }),
        };
        self.send_to(frame, "DOM.setFileInputFiles", params, no_result)
    }

    fn path_of_file(&mut self, frame: &FrameId, file: &ElementRef) -> Pending<Option<String>> {
        let ElementRef::Object(id) = file else { return Pending::gone() };
        self.send_to(frame, "DOM.getFileInfo", json!({ "objectId": id }), |reply| {
            Ok(reply["path"].as_str().filter(|path| !path.is_empty()).map(Into::into))
        })
    }

    fn size_of_file(&mut self, tab: &FrameId, path: &str) -> Pending<Option<u64>> {
        let Some(session) = self.session_of(tab) else { return Pending::gone() };
        let path = path.to_owned();
        let (pending, promise) = Pending::new();
        let new_input = json!({ "expression": "Object.assign(document.createElement('input'), { type: 'file' })" });
        self.send_step(&session.clone(), "Runtime.evaluate", new_input, promise, move |cdp, created, promise| {
            let input = &created["result"]["objectId"];
            let give_file = json!({ "objectId": input, "files": [path] });
            let read_size =
                json!({ "objectId": input, "functionDeclaration": "function () { return this.files[0].size; }" });
            cdp.send_step(&session.clone(), "DOM.setFileInputFiles", give_file, promise, move |cdp, _, promise| {
                cdp.send_step(&session, "Runtime.callFunctionOn", read_size, promise, |_, size, promise| {
                    promise.settle(Ok(size["result"]["value"].as_u64()));
                });
            });
        });
        pending
    }

    fn close_dialog(&mut self, frame: &FrameId, accept_with: Option<&str>) {
        let params = match accept_with {
            Some(text) => json!({ "accept": true, "promptText": text }),
            None => json!({ "accept": false }),
        };
        self.post_to(frame, "Page.handleJavaScriptDialog", params);
    }

    fn keep_request_bodies(&mut self) {
        if !std::mem::replace(&mut self.keeps_bodies, true) {
            self.enable_network();
        }
    }

    fn intercept(&mut self, interception: Interception) {
        let skips = interception.skips_service_workers;
        let skipped = std::mem::replace(&mut self.setup.interception, interception).skips_service_workers;
        for session in self.sessions() {
            if skips != skipped {
                self.post(&session, "Network.setBypassServiceWorker", json!({ "bypass": skips }));
            }
            self.apply_interception(&session);
        }
        self.intercept_shared_workers();
    }

    fn begin_intercepting_path(&mut self, tab: &FrameId, path: &str) {
        self.post_to(tab, "Network.setBypassServiceWorker", json!({ "bypass": true }));
        self.post_to(tab, "Fetch.enable", json!({ "patterns": [{ "urlPattern": format!("*{path}") }] }));
    }

    fn end_intercepting_path(&mut self, tab: &FrameId) {
        let Some(session) = self.session_of(tab) else { return };
        self.post(
            &session,
            "Network.setBypassServiceWorker",
            json!({ "bypass": self.setup.interception.skips_service_workers }),
        );
        self.apply_interception(&session);
    }

    fn resume(&mut self, pause: &PauseId, how: Resume) {
        if let Some(session) = self.paused.remove(pause) {
            let (method, params) = super::network::resume_command(pause, how);
            self.post(&session, method, params);
        }
    }
}

impl Cdp {
    fn agent_of(&self, frame: &FrameId) -> Option<u64> {
        self.frames.get(frame)?.agent
    }

    /// Calls `function` with each of `nodes` from `at` on, one after the other.
    fn call_with_nodes(
        &mut self,
        session: String,
        agent: u64,
        function: String,
        nodes: Vec<u64>,
        at: usize,
        promise: Promise<usize>,
    ) {
        let Some(node) = nodes.get(at) else { return promise.settle(Ok(nodes.len())) };
        let params = json!({ "backendNodeId": node, "executionContextId": agent });
        self.send_step(&session.clone(), "DOM.resolveNode", params, promise, move |cdp, resolved, promise| {
            let node = json!({ "objectId": resolved["object"]["objectId"] });
            let call = json!({ "executionContextId": agent, "functionDeclaration": function, "arguments": [node] });
            cdp.post(&session, "Runtime.callFunctionOn", call);
            cdp.call_with_nodes(session, agent, function, nodes, at + 1, promise);
        });
    }

    fn use_context(&mut self, context: &str) {
        self.context = Some(context.into());
        self.claim_contexts();
        let downloads = json!({
            "behavior": "allowAndName",
            "browserContextId": context,
            "downloadPath": self.downloads,
            "eventsEnabled": true,
        });
        self.post(BROWSER, "Browser.setDownloadBehavior", downloads);
        let clipboard =
            json!({ "permission": { "name": "clipboard-write" }, "setting": "granted", "browserContextId": context });
        self.post(BROWSER, "Browser.setPermission", clipboard);
        self.allow_geolocation();
    }

    /// In the context that is in use, if the settings give a place.
    fn allow_geolocation(&mut self) {
        if self.setup.settings.geolocation.is_some() {
            let mut place = json!({ "permission": { "name": "geolocation" }, "setting": "granted" });
            if let Some(context) = &self.context {
                place["browserContextId"] = json!(context);
            }
            self.post(BROWSER, "Browser.setPermission", place);
        }
    }

    /// Goes `distance` entries forward in a tab's history, or back if it is negative.
    fn traverse_history(&mut self, tab: &FrameId, distance: i64) -> Pending<Navigation> {
        let Some(session) = self.session_of(tab) else { return Pending::gone() };
        let (pending, promise) = Pending::new();
        let method = "Page.getNavigationHistory";
        self.send_step(&session.clone(), method, json!({}), promise, move |cdp, history, promise| {
            let index = history["currentIndex"].as_i64().unwrap_or_default() + distance;
            let entry = usize::try_from(index).ok().and_then(|index| history["entries"].get(index));
            let Some(entry) = entry.filter(|entry| !is_blank_page(text(&entry["url"]))) else {
                return promise.settle(Ok(Navigation::EndOfHistory));
            };
            let params = json!({ "entryId": entry["id"] });
            cdp.send_step(&session, "Page.navigateToHistoryEntry", params, promise, |_, _, promise| {
                promise.settle(Ok(Navigation::ThroughHistory));
            });
        });
        pending
    }
}

fn read_navigation(reply: Value) -> Result<Navigation, Refusal> {
    Ok(match reply["errorText"].as_str() {
        Some(error) => Navigation::Failed(load_failure(error)),
        None if reply["loaderId"].is_null() => Navigation::SameDocument,
        None => Navigation::NewDocument,
    })
}

/// The remote object that a script came to.
fn script_result(mut reply: Value) -> Result<Value, Refusal> {
    match reply.get("exceptionDetails") {
        Some(thrown) => Err(Refusal::Threw(text(&thrown["exception"]["description"]).into())),
        None => Ok(reply["result"].take()),
    }
}
