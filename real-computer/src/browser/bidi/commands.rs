//! The calls of [`Driver`], as BiDi commands.

use std::time::Duration;

use base64::Engine;
use cookie::Cookie;
use serde_json::{Value, json};
use url::Url;

use super::network::load_failure;
use super::{AGENT_WORLD, Bidi, Failure, Order, cookies, no_result, text};
use crate::BrowserName;
use crate::browser::driver::{
    Abilities, BrowsingData, ContextId, Cookies, Destination, Disconnected, Driver, ElementRef, Event, FrameId, Input,
    Interception, KeyAction, LoadFailure, Modifiers, Navigation, PauseId, Pending, Promise, Refusal, Resume, Setup,
    User, World,
};
use crate::browser::session::is_blank_page;
use crate::browser::transport::parse;

const EVENTS: [&str; 6] = ["browsingContext", "input", "log", "network", "script.message", "script.realmDestroyed"];

/// The reply to a call that only a browser for teaching, or one that is wiped or attached to, gets.
fn unsupported<T>(call: &str) -> Pending<T> {
    Pending::refused(Refusal::Unsupported(call.into()))
}

impl Driver for Bidi {
    fn receive(&mut self, timeout: Duration) -> Result<Option<Vec<Event>>, Disconnected> {
        self.send_gathered_input();
        if self.events.is_empty() {
            let Some(message) = self.transport.receive(timeout)? else { return Ok(None) };
            self.read(message);
        }
        Ok(Some(std::mem::take(&mut self.events)))
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            browser: BrowserName::Firefox,
            is_on_mac: self.is_on_mac,
            wipes: false,
            follows_workers: false,
            inserts_text: false,
            drags_natively: false,
            emulates_devices: false,
        }
    }

    fn version(&mut self) -> Pending<String> {
        let (version, promise) = Pending::new();
        let events = json!({ "events": EVENTS });
        if let Some(known) = self.joined_version.clone() {
            let answer = |_: &mut Bidi, reply: Result<Value, super::Failure>| {
                promise.settle(reply.map(|_| known).map_err(Refusal::from))
            };
            self.send_then(Order::First, "session.subscribe", events, answer);
            return version;
        }
        let params =
            json!({ "capabilities": { "alwaysMatch": { "unhandledPromptBehavior": super::launch::prompts() } } });
        self.send_then(Order::First, "session.new", params, |bidi, reply| {
            let capabilities = reply.map(|mut session| session["capabilities"].take()).map_err(Refusal::from);
            bidi.is_on_mac = capabilities.as_ref().is_ok_and(|it| it["platformName"] == "mac");
            promise.settle(capabilities.map(|it| format!("Firefox/{}", text(&it["browserVersion"]))));
        });
        self.post(Order::First, "session.subscribe", events);
        version
    }

    fn set_up(&mut self, setup: Setup) {
        self.setup = setup;
        if !self.has_scripts {
            self.add_scripts();
        }
        self.apply_interception();
    }

    fn create_context(&mut self, downloads: &str) -> Pending<()> {
        let downloads = downloads.to_owned();
        let (pending, promise) = Pending::new();
        if self.setup.settings.is_cut_off {
            promise.settle(Err(Refusal::Refused("only Chromium can be cut off from all servers".into())));
            return pending;
        }
        let params = json!({ "acceptInsecureCerts": self.setup.settings.insecure_tls });
        self.send_then(Order::First, "browser.createUserContext", params, move |bidi, reply| {
            let used = reply.map(|created| bidi.use_context(text(&created["userContext"]), &downloads));
            promise.settle(used.map_err(Into::into));
        });
        pending
    }

    fn discard_context(&mut self) {
        let Some(context) = self.context.take() else { return };
        self.frames.retain(|_, frame| frame.context != context);
        self.events.clear();
        // Input that a stuck page has not taken must not hold up the next case.
        self.awaited_first = None;
        self.post(Order::First, "browser.removeUserContext", json!({ "userContext": context }));
    }

    fn set_context_aside(&mut self) -> ContextId {
        let context = self.context.take().unwrap_or_default();
        self.aside.insert(context.clone(), std::mem::take(&mut self.events));
        ContextId(context)
    }

    fn take_up_context(&mut self, ContextId(context): &ContextId) {
        self.events.extend(self.aside.remove(context).unwrap_or_default());
        self.context = Some(context.clone());
    }

    fn use_default_context(&mut self, _: &str) {}

    fn cookies(&mut self) -> Pending<Cookies> {
        let params = json!({ "partition": self.partition() });
        self.send(Order::InTurn, "storage.getCookies", params, |mut found| Ok(Cookies(found["cookies"].take())))
    }

    fn set_cookies(&mut self, _: &FrameId, cookies: &Cookies) -> Pending<()> {
        for cookie in cookies.0.as_array().into_iter().flatten() {
            self.post(Order::First, "storage.setCookie", json!({ "cookie": cookie, "partition": self.partition() }));
        }
        self.send(Order::InTurn, "session.status", json!({}), no_result)
    }

    fn cookies_for(&mut self, _: &FrameId, url: &str) -> Pending<Vec<String>> {
        let Ok(url) = Url::parse(url) else { return Pending::gone() };
        let params = json!({ "partition": self.partition() });
        self.send(Order::InTurn, "storage.getCookies", params, move |found| {
            Ok(cookies::pairs_for(&url, &found["cookies"]))
        })
    }

    fn set_cookie(&mut self, _: &FrameId, url: &Url, cookie: &Cookie<'_>) -> Pending<()> {
        let Some(cookie) = cookies::from_header(url, cookie) else { return Pending::gone() };
        let params = json!({ "cookie": cookie, "partition": self.partition() });
        self.send(Order::First, "storage.setCookie", params, no_result)
    }

    fn clear(&mut self, _: &FrameId, _: BrowsingData) -> Pending<()> {
        unsupported("wipe a tab")
    }

    fn open_tab(&mut self) -> Pending<()> {
        self.tabs_ordered += 1;
        let params = json!({ "type": "tab", "userContext": self.context });
        self.send(Order::First, "browsingContext.create", params, no_result)
    }

    fn activate_tab(&mut self, tab: &FrameId) -> Pending<()> {
        self.send(Order::First, "browsingContext.activate", json!({ "context": tab }), no_result)
    }

    fn close_tab(&mut self, tab: &FrameId) -> Pending<()> {
        self.send(Order::InTurn, "browsingContext.close", json!({ "context": tab }), no_result)
    }

    fn navigate(&mut self, tab: &FrameId, destination: Destination) -> Pending<Navigation> {
        let (pending, promise) = Pending::new();
        let mut params = json!({ "context": tab, "wait": "none" });
        match destination {
            Destination::Address(url) => {
                params["url"] = url.into();
                self.send_navigation(tab, "browsingContext.navigate", params, promise);
            }
            Destination::Reload => self.send_navigation(tab, "browsingContext.reload", params, promise),
            Destination::Back => self.traverse_history(tab, -1, promise),
            Destination::Forward => self.traverse_history(tab, 1, promise),
        }
        pending
    }

    fn stop_loading(&mut self, tab: &FrameId) {
        self.evaluate(tab, "stop()");
    }

    fn set_timezone(&mut self, tab: &FrameId, zone: &str) -> Pending<()> {
        let params = json!({ "timezone": zone, "contexts": [tab] });
        self.send(Order::First, "emulation.setTimezoneOverride", params, no_result)
    }

    fn collect_garbage(&mut self, _: &FrameId) {}

    fn screenshot(&mut self, tab: &FrameId) -> Pending<Option<Vec<u8>>> {
        self.send(Order::InTurn, "browsingContext.captureScreenshot", json!({ "context": tab }), |picture| {
            Ok(base64::engine::general_purpose::STANDARD.decode(text(&picture["data"])).ok())
        })
    }

    fn resource(&mut self, _: &FrameId, _: &str) -> Pending<Option<Vec<u8>>> {
        unsupported("give what it has loaded")
    }

    fn evaluate(&mut self, frame: &FrameId, expression: &str) -> Pending<Value> {
        // BiDi's own form of a value is several times as long as JSON, and as slow to make.
        let as_json = format!("(async () => JSON.stringify(await ({expression})))()");
        self.run_script(frame, &as_json, |result| parse(text(&result["value"]).as_bytes()).unwrap_or_default())
    }

    fn evaluate_to_element(&mut self, frame: &FrameId, expression: &str) -> Pending<Option<ElementRef>> {
        self.run_script(frame, expression, |result| Some(ElementRef::Node(result["sharedId"].as_str()?.into())))
    }

    fn call_with_frame_element(&mut self, parent: &FrameId, child: &FrameId, function: String) -> Pending<()> {
        let Some(target) = self.agent_of(parent) else { return Pending::gone() };
        let (pending, promise) = Pending::new();
        let params = json!({ "context": parent, "locator": { "type": "context", "value": { "context": child } } });
        self.send_then(Order::InTurn, "browsingContext.locateNodes", params, move |bidi, reply| {
            let Ok(found) = reply else { return };
            let element = json!({ "sharedId": found["nodes"][0]["sharedId"] });
            let call =
                json!({ "target": target, "functionDeclaration": function, "arguments": [element], "awaitPromise": false });
            bidi.send_then(Order::InTurn, "script.callFunction", call, |_, _| promise.settle(Ok(())));
        });
        pending
    }

    fn call_with_shadow_roots(&mut self, frame: &FrameId, hosts: &str, function: String) -> Pending<usize> {
        let Some(target) = self.agent_of(frame) else { return Pending::gone() };
        let (pending, promise) = Pending::new();
        let options = json!({ "includeShadowTree": "all", "maxDomDepth": 0 });
        let params =
            json!({ "target": target, "expression": hosts, "awaitPromise": false, "serializationOptions": options });
        self.send_then(Order::InTurn, "script.evaluate", params, move |bidi, reply| {
            let Ok(reply) = reply else { return };
            let hosts = reply["result"]["value"].as_array().into_iter().flatten();
            let ids = hosts.filter_map(|host| host["value"]["shadowRoot"]["sharedId"].as_str());
            let roots: Vec<Value> = ids.map(|id| json!({ "sharedId": id })).collect();
            let count = roots.len();
            let for_each = format!("(...roots) => roots.forEach({function})");
            let call =
                json!({ "target": target, "functionDeclaration": for_each, "arguments": roots, "awaitPromise": false });
            bidi.send_then(Order::InTurn, "script.callFunction", call, move |_, _| promise.settle(Ok(count)));
        });
        pending
    }

    /// Firefox cannot stop scripts. Its pages are kept from hearing that they are left instead.
    fn set_scripts_stopped(&mut self, stopped: bool) -> Vec<Pending<()>> {
        let in_use = self.frames.iter().filter(|(_, frame)| self.context.as_ref() == Some(&frame.context));
        let frames: Vec<FrameId> = in_use.map(|(id, _)| id.clone()).collect();
        frames.iter().map(|frame| self.run_script(frame, &format!("teachreplaySilence({stopped})"), drop)).collect()
    }

    fn grant_user_gesture(&mut self, tab: &FrameId) -> Pending<()> {
        let params =
            json!({ "target": { "context": tab }, "expression": "0", "awaitPromise": false, "userActivation": true });
        self.send(Order::First, "script.evaluate", params, no_result)
    }

    fn send_input(&mut self, tab: &FrameId, input: &Input) -> Pending<()> {
        self.gather_input(tab, input)
    }

    fn intercept_drags(&mut self, _: &FrameId) {}

    fn paste(&mut self, tab: &FrameId) -> Pending<()> {
        let key = |action, key: &str| Input::Key { action, key: key.into(), modifiers: Modifiers::default() };
        let modifier = self.abilities().shortcut_key();
        self.gather_input(tab, &key(KeyAction::Press, modifier));
        self.gather_input(tab, &key(KeyAction::Press, "v"));
        self.gather_input(tab, &key(KeyAction::Release, "v"));
        self.gather_input(tab, &key(KeyAction::Release, modifier))
    }

    fn set_files(&mut self, frame: &FrameId, input: &ElementRef, paths: &[String]) -> Pending<()> {
        let (ElementRef::Node(id) | ElementRef::Object(id)) = input;
        let params = json!({ "context": frame, "element": { "sharedId": id }, "files": paths });
        self.send(Order::First, "input.setFiles", params, no_result)
    }

    fn path_of_file(&mut self, _: &FrameId, _: &ElementRef) -> Pending<Option<String>> {
        unsupported("say where a file lies")
    }

    fn size_of_file(&mut self, _: &FrameId, _: &str) -> Pending<Option<u64>> {
        unsupported("look at a file")
    }

    fn close_dialog(&mut self, frame: &FrameId, accept_with: Option<&str>) {
        let mut params = json!({ "context": frame, "accept": accept_with.is_some() });
        if let Some(text) = accept_with {
            params["userText"] = text.into();
        }
        self.post(Order::AtOnce, "browsingContext.handleUserPrompt", params);
    }

    fn keep_request_bodies(&mut self) {
        self.collect_request_bodies();
    }

    fn intercept(&mut self, interception: Interception) {
        self.setup.interception = interception;
        self.apply_interception();
    }

    fn begin_intercepting_path(&mut self, _: &FrameId, path: &str) {
        self.interception.path = Some(path.into());
        self.apply_interception();
    }

    fn end_intercepting_path(&mut self, _: &FrameId) {
        self.interception.path = None;
    }

    fn resume(&mut self, pause: &PauseId, how: Resume) {
        self.resume_request(pause, how);
    }
}

impl Bidi {
    fn agent_of(&self, frame: &FrameId) -> Option<Value> {
        Some(json!({ "realm": self.frames.get(frame)?.agent.as_ref()? }))
    }

    fn partition(&self) -> Value {
        json!({ "type": "storageKey", "userContext": self.context })
    }

    /// They are the same in every context, and so are added once.
    fn add_scripts(&mut self) {
        self.has_scripts = true;
        let own = format!("(toDriver) => {{\n{}}}", include_str!("../../../page/dist/bidi.js"));
        let channel = json!({ "type": "channel", "value": { "channel": AGENT_WORLD } });
        let mut all = vec![json!({ "functionDeclaration": own, "sandbox": AGENT_WORLD, "arguments": [channel] })];
        for script in &self.setup.scripts {
            let mut params = json!({ "functionDeclaration": format!("() => {{\n{}\n}}", script.source) });
            if script.world == World::Agent {
                params["sandbox"] = AGENT_WORLD.into();
            }
            all.push(params);
        }
        for params in all {
            self.post(Order::First, "script.addPreloadScript", params);
        }
    }

    fn use_context(&mut self, context: &str, downloads: &str) {
        self.context = Some(context.into());
        let behavior = json!({ "type": "allowed", "destinationFolder": downloads });
        let mut commands = vec![("browser.setDownloadBehavior", json!({ "downloadBehavior": behavior }))];
        if let User::Runner { width, height } = self.setup.user {
            commands.push(("browsingContext.setViewport", json!({ "viewport": { "width": width, "height": height } })));
        }
        if let Some(locale) = &self.setup.settings.locale {
            commands.push(("emulation.setLocaleOverride", json!({ "locale": locale })));
        }
        if let Some(zone) = &self.setup.settings.timezone {
            commands.push(("emulation.setTimezoneOverride", json!({ "timezone": zone })));
        }
        if let Some(clock) = &self.setup.clock {
            commands
                .push(("script.addPreloadScript", json!({ "functionDeclaration": format!("() => {{\n{clock}\n}}") })));
        }
        if let Some(place) = self.setup.settings.geolocation {
            let coordinates = json!({ "latitude": place.latitude, "longitude": place.longitude });
            commands.push(("emulation.setGeolocationOverride", json!({ "coordinates": coordinates })));
            if let Some(origin) = self.setup.settings.app_url.as_deref().and_then(crate::browser::wire::origin_of) {
                let descriptor = json!({ "name": "geolocation" });
                let params =
                    json!({ "descriptor": descriptor, "state": "granted", "origin": origin, "userContext": context });
                self.post(Order::First, "permissions.setPermission", params);
            }
        }
        for (method, mut params) in commands {
            params["userContexts"] = json!([context]);
            self.post(Order::First, method, params);
        }
    }

    /// Evaluates an expression in the agent's world, and gives what `read` makes of its remote value.
    fn run_script<T: Send + Sync + 'static>(
        &mut self,
        frame: &FrameId,
        expression: &str,
        read: fn(Value) -> T,
    ) -> Pending<T> {
        let Some(target) = self.agent_of(frame) else { return Pending::gone() };
        let params = json!({ "target": target, "expression": expression, "awaitPromise": true });
        self.send(Order::InTurn, "script.evaluate", params, move |mut reply| match reply.get("exceptionDetails") {
            Some(thrown) => Err(Refusal::Threw(text(&thrown["text"]).into())),
            None => Ok(read(reply["result"].take())),
        })
    }

    /// The reply comes once the new document is there, or it is known that none will be.
    fn send_navigation(&mut self, tab: &FrameId, method: &'static str, params: Value, promise: Promise<Navigation>) {
        let tab = tab.clone();
        self.send_then(Order::InTurn, method, params, move |bidi, reply| {
            let downloaded = bidi.frames.get(&tab).map(|frame| frame.downloaded.as_str());
            promise.settle(Ok(match reply {
                Ok(begun) if downloaded == Some(text(&begun["navigation"])) && downloaded != Some("") => {
                    Navigation::Failed(LoadFailure::Aborted)
                }
                Ok(_) => Navigation::ThroughHistory,
                Err(Failure { code, .. }) if code == "no such history entry" => Navigation::EndOfHistory,
                Err(Failure { message, .. }) => Navigation::Failed(load_failure(&message)),
            }));
        });
    }

    /// Goes `distance` entries forward in a tab's history, or back if it is negative.
    fn traverse_history(&mut self, tab: &FrameId, distance: i64, promise: Promise<Navigation>) {
        let Some(target) = self.agent_of(tab) else { return };
        let tab = tab.clone();
        let address = format!("navigation.entries()[navigation.currentEntry.index + {distance}]?.url");
        let params = json!({ "target": target, "expression": address, "awaitPromise": false });
        self.send_then(Order::InTurn, "script.evaluate", params, move |bidi, reply| {
            if reply.is_ok_and(|reply| reply["result"]["value"].as_str().is_some_and(is_blank_page)) {
                return promise.settle(Ok(Navigation::EndOfHistory));
            }
            let params = json!({ "context": tab, "delta": distance });
            bidi.send_navigation(&tab, "browsingContext.traverseHistory", params, promise);
        });
    }
}
