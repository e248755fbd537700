//! Beginning a case clean, and carrying a login's cookies and storage into it.

use std::time::Duration;

use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Answer, BrowserSettings, Session};

use super::connection::{BROWSER_TIMEOUT, Connection, text};
use super::state::{Case, Step};

/// A path that we answer ourselves with an empty page, to get at an origin's storage without the app's knowing.
pub(super) const BLANK_PATH: &str = "/.teachreplay-blank";
/// How long a page may take to let itself be left before its whole context is thrown away.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);

/// How long the end of a case waits for a request that may write. One that takes longer is taken for a long poll.
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);

/// After this many documents, a reused tab is made to free them. Left to itself it keeps hundreds of megabytes of them.
const UNSWEPT_DOCUMENTS: u64 = 12;

/// Holds each new tab and frame until it is equipped. A service worker that is held may never start.
pub(super) fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }, { "type": "iframe" }, { "type": "worker" }] })
}

impl Connection {
    pub(super) fn reset(&mut self, settings: &BrowserSettings, session: Option<&Session>) -> Result<(), Trouble> {
        self.catch_up()?;
        self.let_writes_end()?;
        // The app's address matters to a context only where requests are changed on their way.
        let same = BrowserSettings { app_url: settings.app_url.clone(), ..self.settings.clone() } == *settings
            && (!self.changes_requests() || self.settings.app_url == settings.app_url);
        self.settings = settings.clone();
        let case = &self.state.case;
        let copied = case.copied;
        // Such a request may outlive its page, and bring a cookie after the wipe.
        let may_outlive = self.state.requests.values().any(|request| matches!(request.kind.as_str(), "Fetch" | "Ping"));
        let simple =
            same && !case.tainted && !copied && !may_outlive && case.origins.len() < 2 && self.state.tabs.len() == 1;
        if !(simple && self.wipe()?) {
            self.new_context()?;
        }
        if copied {
            self.clear_clipboard()?;
        }
        self.state.case = Case::default();
        session.map(|session| self.restore(&session.0)).transpose()?;
        (self.state.step, self.state.action) = Default::default();
        Ok(())
    }

    /// Waits for the last case's requests that may write, so that none lands after the next case's hooks.
    fn let_writes_end(&mut self) -> Result<(), Trouble> {
        let open_writes = |this: &Self| {
            let writes = this.state.requests.values().filter(|request| request.may_write);
            writes
                .map(|request| request.route().to_owned())
                .filter(|route| !this.long_polls.contains(route))
                .collect::<Vec<_>>()
        };
        self.until(WRITE_TIMEOUT, |this| open_writes(this).is_empty() && !this.state.has_abandoned_write())?;
        self.long_polls.extend(open_writes(self));
        Ok(())
    }

    /// Stops the scripts of the last case's pages, which would send a beacon or save a draft as they are left.
    fn set_scripts_stopped(&mut self, stopped: bool) -> Result<(), Trouble> {
        let sessions: Vec<String> = self.state.sessions.keys().cloned().collect();
        for session in sessions {
            let ticket = self.send(&session, "Emulation.setScriptExecutionDisabled", json!({ "value": stopped }));
            self.finish_in_time(ticket, LEAVE_TIMEOUT)?;
        }
        Ok(())
    }

    fn clear_clipboard(&mut self) -> Result<(), Trouble> {
        let (tab, session) = self.tab()?;
        self.must(&session, "Runtime.evaluate", json!({ "expression": "0", "userGesture": true }))?;
        match self.agent(&tab, "clearClipboard", json!([]), BROWSER_TIMEOUT)? {
            Some(Value::Bool(true)) => Ok(()),
            _ => Err(Trouble::Lost("the browser's clipboard could not be emptied".into())),
        }
    }

    /// Asks who the browser is. It is the first thing that a browser answers.
    pub(super) fn greet(&mut self) -> Result<(), Trouble> {
        if self.product.is_none() {
            let version = self.must("", "Browser.getVersion", json!({}))?;
            self.product = Some(text(&version["product"]).into());
        }
        Ok(())
    }

    pub(super) fn watch_targets(&mut self) {
        self.post("", "Target.setAutoAttach", auto_attach());
    }

    /// Opens a tab, and waits until it is ready.
    pub(super) fn open_tab(&mut self, params: Value) -> Result<(), Trouble> {
        let tab = self.must("", "Target.createTarget", params)?;
        self.recorder.own(text(&tab["targetId"]));
        self.watch_targets();
        match self.until(BROWSER_TIMEOUT, |this| !this.state.is_loading())? {
            true => Ok(()),
            false => Err(Trouble::Lost("the browser opened no tab".into())),
        }
    }

    /// Throws the private context away, with all that is known of its tabs.
    pub(super) fn leave_context(&mut self) -> Result<(), Trouble> {
        self.greet()?;
        if let Some(old) = self.context.take() {
            self.set_scripts_stopped(true)?;
            self.post("", "Target.disposeBrowserContext", json!({ "browserContextId": old }));
        }
        self.wire.claim(None);
        let documents = self.state.documents;
        self.state = super::state::State { documents, swept: documents, ..Default::default() };
        Ok(())
    }

    fn new_context(&mut self) -> Result<(), Trouble> {
        self.leave_context()?;
        let created = self.must("", "Target.createBrowserContext", json!({ "disposeOnDetach": true }))?;
        let context = text(&created["browserContextId"]);
        self.context = Some(context.into());
        self.wire.claim(self.context.clone());
        let path = format!("{}/downloads", self.home.root);
        let downloads = json!({ "behavior": "allowAndName", "browserContextId": context, "downloadPath": path, "eventsEnabled": true });
        self.post("", "Browser.setDownloadBehavior", downloads);
        let permission = json!({ "name": "clipboard-write" });
        let granted = json!({ "permission": permission, "setting": "granted", "browserContextId": context });
        self.post("", "Browser.setPermission", granted);
        self.open_tab(json!({ "url": "about:blank", "browserContextId": context }))?;
        if let Some(zone) = self.settings.timezone.clone() {
            let set = self.call(
                &self.tab()?.1,
                "Emulation.setTimezoneOverride",
                json!({ "timezoneId": zone }),
                BROWSER_TIMEOUT,
            )?;
            set.map_err(|_| {
                Trouble::Failed(format!("the browser knows no timezone `{zone}`; write it like Europe/Berlin"))
            })?;
        }
        Ok(())
    }

    /// Empties the one tab and the one origin that the last case used, which is several times quicker than a new
    /// context. Says whether all of it worked.
    fn wipe(&mut self) -> Result<bool, Trouble> {
        let (tab, session) = self.tab()?;
        let Some(origin) = self.state.case.origins.first().cloned() else {
            return Ok(self.state.frames[&tab].url.is_empty()
                && self.state.frames[&tab].loaded.is_none()
                && !self.state.is_loading());
        };
        // A page that can provably do nothing more is emptied where it is, and replaced by the case's first `goto`.
        let still = self.at_rest && self.state.requests.is_empty() && self.state.frames.len() == 1;
        self.state.leftover = still
            && self.agent(&tab, "emptyIfStill", json!([origin, BLANK_PATH]), LEAVE_TIMEOUT)? == Some(Value::Bool(true));
        if !self.state.leftover && !self.leave()? {
            return Ok(false);
        }
        let emptied = (!self.state.leftover).then(|| self.send_agent(&tab, "empty", json!([origin])));
        let commands = [
            ("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "local_storage" })),
            ("Network.clearBrowserCookies", json!({})),
            ("Network.clearBrowserCache", json!({})),
            ("Page.resetNavigationHistory", json!({})),
        ];
        let tickets = commands.map(|(method, params)| self.send(&session, method, params));
        // The pointer would hover over whatever comes to lie under it. A leftover page does not hear it move.
        self.post(&session, "Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": -1, "y": -1 }));
        if self.state.documents >= self.state.swept + UNSWEPT_DOCUMENTS {
            self.state.swept = self.state.documents;
            self.post(&session, "HeapProfiler.collectGarbage", json!({}));
        }
        let emptied = emptied.map(|ticket| self.finish_agent(ticket, BROWSER_TIMEOUT)).transpose()?;
        let mut whole = emptied.is_none_or(|answer| answer == Some(Value::Bool(true)));
        for ticket in tickets {
            whole &= self.finish(ticket, BROWSER_TIMEOUT)?.is_ok();
        }
        if let Some(main) = self.state.frames.get_mut(&tab) {
            (main.url, main.loaded) = (String::new(), None);
        }
        Ok(whole && !self.state.case.tainted && self.state.case.origins.len() == 1)
    }

    /// Replaces the page with a blank one, which keeps its origin because the page opens it itself. Says whether that
    /// worked in time.
    pub(super) fn leave(&mut self) -> Result<bool, Trouble> {
        let (tab, _) = self.tab()?;
        let step = std::mem::replace(
            &mut self.state.step,
            Step { answers: [Answer::Accept(None)].into_iter().collect(), ..Step::default() },
        );
        let leaving = self.state.frames[&tab].world.map(|world| world.document);
        self.set_scripts_stopped(true)?;
        self.post_agent(&tab, "leave", json!([]));
        let left = |this: &Self| {
            let main = this.state.frames.get(&tab);
            main.is_some_and(|main| {
                main.url == "about:blank" && main.world.is_some_and(|new| Some(new.document) != leaving)
            })
        };
        let gone = self.state.frames[&tab].fetching.is_none() && self.until(LEAVE_TIMEOUT, left)?;
        self.set_scripts_stopped(false)?;
        (self.state.step, self.state.leftover) = (step, false);
        Ok(gone)
    }

    /// Makes sure that nothing of the last case's page is there to be seen.
    pub(super) fn clear_leftover(&mut self) -> Result<(), Trouble> {
        match !self.state.leftover || self.leave()? {
            true => Ok(()),
            false => Err(Trouble::Lost("the page of the last case could not be closed".into())),
        }
    }

    /// Runs a function of the agent on an empty page of `origin`.
    fn on_origin(&mut self, origin: &str, function: &str, arguments: Value) -> Result<Value, Trouble> {
        let (tab, session) = self.tab()?;
        self.state.step = Step { answers: [Answer::Accept(None)].into_iter().collect(), ..Step::default() };
        self.post(&session, "Network.setBypassServiceWorker", json!({ "bypass": true }));
        self.post(&session, "Fetch.enable", json!({ "patterns": [{ "urlPattern": format!("*{BLANK_PATH}") }] }));
        let loaded = self.goto(&format!("{origin}{BLANK_PATH}"), BROWSER_TIMEOUT)?;
        self.post(&session, "Network.setBypassServiceWorker", json!({ "bypass": false }));
        match self.interception() {
            Some(params) => self.post(&session, "Fetch.enable", params),
            None => self.post(&session, "Fetch.disable", json!({})),
        }
        let answer = self.agent(&tab, function, arguments, BROWSER_TIMEOUT)?.filter(|_| loaded.is_ok());
        answer.ok_or_else(|| Trouble::Failed(format!("cannot reach the storage of {origin}")))
    }

    pub(super) fn session(&mut self) -> Result<Session, Trouble> {
        let mut cookies = self.must("", "Storage.getCookies", json!({ "browserContextId": self.context }))?;
        let mut stored = serde_json::Map::new();
        for origin in self.state.case.origins.clone().into_iter().filter(|origin| origin.starts_with("http")) {
            stored.extend(
                Some(self.on_origin(&origin, "saveStorage", json!([]))?)
                    .filter(|it| !it.is_null())
                    .map(|it| (origin, it)),
            );
        }
        Ok(Session(json!({ "cookies": cookies["cookies"].take(), "storage": stored })))
    }

    pub(super) fn restore(&mut self, session: &Value) -> Result<(), Trouble> {
        self.must(&self.tab()?.1, "Network.setCookies", json!({ "cookies": session["cookies"] }))?;
        // Cookies alone are something to wipe, even if the case never loads a page.
        self.state.frames.values_mut().for_each(|frame| frame.loaded = Some(Ok(0)));
        for (origin, stored) in session["storage"].as_object().into_iter().flatten() {
            self.on_origin(origin, "restoreStorage", json!([stored]))?;
            self.state.case.tainted |= stored["databases"].get(0).is_some();
        }
        Ok(())
    }

    /// Refuses what needs the browser and the commands to see the same files, where they do not.
    pub(super) fn require_shared_files(&mut self, what: &str) -> Result<(), Trouble> {
        if self.attached && self.shares_files.is_none() {
            let (_, session) = self.tab()?;
            let folder = format!("{}/downloads", self.home.root);
            let probe = format!("{folder}/probe");
            std::fs::write(&probe, "shared")
                .map_err(|error| Trouble::Failed(format!("cannot write {probe}: {error}")))?;
            let page = self.must(
                &session,
                "Runtime.evaluate",
                json!({ "expression": "Object.assign(document.createElement('input'), { type: 'file' })" }),
            )?;
            let input = &page["result"]["objectId"];
            self.must(&session, "DOM.setFileInputFiles", json!({ "objectId": input, "files": [probe] }))?;
            let size =
                json!({ "objectId": input, "functionDeclaration": "function () { return this.files[0].size; }" });
            self.shares_files =
                Some(self.must(&session, "Runtime.callFunctionOn", size)?["result"]["value"] == "shared".len());
        }
        match self.shares_files {
            Some(false) => Err(Trouble::Failed(format!(
                "cannot {what}: the browser at the cdp: address does not see this machine's files; use `local` or `ssh://`"
            ))),
            _ => Ok(()),
        }
    }
}
