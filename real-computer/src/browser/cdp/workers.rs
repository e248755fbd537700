//! Follows the dedicated and shared workers of a browser that is ours: when they run, and what they ask for.

use serde_json::{Value, json};

use super::Cdp;
use crate::browser::driver::{Event, User, WorkerId};

impl Cdp {
    /// Another client of the browser could let a worker start unseen.
    pub(super) fn follows_workers(&self) -> bool {
        !self.attached && self.setup.user != User::Teacher
    }

    pub(super) fn on_worker_attached(&mut self, session: &str, is_shared: bool) {
        self.workers.insert(session.into());
        self.post(session, "Network.enable", self.network_params());
        // The requests of a dedicated worker are paused with those of its page.
        if is_shared {
            self.apply_interception(session);
        }
        // A worker may start others.
        self.watch_targets(session);
        self.let_worker_start(session);
    }

    fn let_worker_start(&mut self, session: &str) {
        self.events.push(Event::WorkerStarted(WorkerId(session.into())));
        self.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    pub(super) fn on_worker_detached(&mut self, session: &str) {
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
                } else if let Some(name) = method.strip_prefix("Fetch.") {
                    let paused = self.on_paused(session, name, params);
                    self.events.push(paused);
                }
            }
        }
    }
}
