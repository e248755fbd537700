//! Follows the dedicated and shared workers of a browser that is ours: when they run, and what they ask for.

use serde_json::{Value, json};

use super::network::resume_command;
use super::{BROWSER, Cdp, text};
use crate::browser::driver::{Event, PauseId, Resume, User, WorkerId};

/// A pattern that no request fits.
const NO_ADDRESS: &str = "none:";

impl Cdp {
    /// Another client of the browser could let a worker start unseen.
    pub(super) fn follows_workers(&self) -> bool {
        !self.attached && matches!(self.setup.user, User::Runner { .. })
    }

    pub(super) fn on_worker_attached(&mut self, session: &str, target: &Value) {
        self.workers.insert(session.into());
        self.post(session, "Network.enable", self.network_params());
        // The requests of a dedicated worker are paused with those of its page.
        if target["type"] == "shared_worker" {
            self.shared_workers.insert(session.into(), text(&target["targetId"]).into());
            self.intercept_shared_workers();
        }
        // A worker may start others.
        self.watch_targets(session);
        self.let_worker_start(session);
    }

    /// Has the requests of shared workers paused, which only the browser's own session can do.
    ///
    /// Chromium connects a shared worker to the network without waiting for the worker's session, and never connects it
    /// anew. So the browser must be intercepting before the worker exists, if only with a pattern that fits nothing.
    pub(super) fn intercept_shared_workers(&mut self) {
        if !self.follows_workers() {
            return;
        }
        match self.interception_params() {
            None => self.post(BROWSER, "Fetch.disable", json!({})),
            Some(_) if self.shared_workers.is_empty() => {
                self.post(BROWSER, "Fetch.enable", json!({ "patterns": [{ "urlPattern": NO_ADDRESS }] }));
            }
            Some(params) => self.post(BROWSER, "Fetch.enable", params),
        }
    }

    /// Takes in a pause in the browser's own session. A page's request has been through the page's session already.
    pub(super) fn on_paused_by_browser(&mut self, name: &str, params: &Value) -> Option<Event> {
        if self.shared_workers.values().any(|worker| worker == text(&params["frameId"])) {
            return Some(self.on_paused(BROWSER, name, params));
        }
        let how = if name == "authRequired" { Resume::WithoutLogin } else { Resume::Unchanged };
        let (method, params) = resume_command(&PauseId(text(&params["requestId"]).into()), how);
        self.post(BROWSER, method, params);
        None
    }

    fn let_worker_start(&mut self, session: &str) {
        self.events.push(Event::WorkerStarted(WorkerId(session.into())));
        self.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    pub(super) fn on_worker_detached(&mut self, session: &str) {
        if self.shared_workers.remove(session).is_some() {
            self.intercept_shared_workers();
        }
        if self.workers.remove(session) {
            self.events.push(Event::WorkerEnded(WorkerId(session.into())));
        }
    }

    pub(super) fn on_worker_event(&mut self, session: &str, method: &str, params: &Value) {
        match method {
            // A shared worker's session lasts from one of its runs to the next, and calls the end of each a crash.
            "Inspector.targetCrashed" => self.events.push(Event::WorkerEnded(WorkerId(session.into()))),
            "Inspector.targetReloadedAfterCrash" => self.let_worker_start(session),
            "Target.attachedToTarget" | "Target.detachedFromTarget" => {
                self.on_other(session, method, params);
            }
            _ => {
                if let Some(name) = method.strip_prefix("Network.") {
                    self.on_worker_network(session, name, params);
                }
            }
        }
    }
}
