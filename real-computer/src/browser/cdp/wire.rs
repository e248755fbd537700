//! DevTools messages, and keeping apart the workers that share one browser.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::text;
use crate::browser::driver::Disconnected;
use crate::browser::transport::{Medium, Screened, Transport};

/// A reply or an event. It is read leniently: what a newer browser adds or leaves out does no harm.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Message {
    pub id: Option<u64>,
    pub method: String,
    pub session_id: String,
    pub params: Value,
    pub result: Value,
    pub error: Option<Value>,
}

/// The browser contexts whose tabs are ours; none while any may be.
type Ours = Arc<Mutex<BTreeSet<String>>>;

/// The contexts of all of this process's connections, several of which may lead to one browser.
static CLAIMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub(super) struct Wire {
    transport: Transport<Message>,
    ours: Ours,
    sent: u64,
}

impl Wire {
    pub fn open(medium: Medium) -> std::io::Result<Self> {
        let ours = Ours::default();
        let ours_too = ours.clone();
        let transport = Transport::open(medium, move |message| let_go_if_foreign(message, &ours_too))?;
        Ok(Self { transport, ours, sent: 0 })
    }

    /// Sends a command, and gives the id of its reply.
    pub fn send(&mut self, session: &str, method: &str, params: Value) -> u64 {
        self.sent += 1;
        self.transport.send(command(self.sent, session, method, params));
        self.sent
    }

    /// What has the browser send a reply that nobody waits for.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        self.transport.sender_of(command(0, "", "Browser.getVersion", json!({})))
    }

    /// The next message, or `None` after `timeout`.
    pub fn receive(&self, timeout: Duration) -> Result<Option<Message>, Disconnected> {
        self.transport.receive(timeout)
    }

    /// From now on, tabs of other contexts are let go at once, even while nobody is receiving.
    pub fn claim(&self, contexts: BTreeSet<String>) {
        let old = std::mem::replace(&mut *self.ours.lock(), contexts.clone());
        let mut claimed = CLAIMED.lock();
        claimed.retain(|each| !old.contains(each));
        claimed.extend(contexts);
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.claim(BTreeSet::new());
    }
}

fn command(id: u64, session: &str, method: &str, params: Value) -> String {
    let mut message = json!({ "id": id, "method": method });
    message["params"] = params;
    if !session.is_empty() {
        message["sessionId"] = session.into();
    }
    message.to_string()
}

/// Lets a new tab go on, and detaches from it, if it is another worker's or another program's.
fn let_go_if_foreign(message: &Message, ours: &Ours) -> Screened {
    if message.method != "Target.attachedToTarget" || !message.session_id.is_empty() {
        return Screened::PassOn;
    }
    let target = &message.params["targetInfo"];
    let session = text(&message.params["sessionId"]);
    let context = text(&target["browserContextId"]);
    let claimed = CLAIMED.lock().contains(context);
    let ours = ours.lock().clone();
    let is_foreign = if ours.is_empty() { claimed } else { !ours.contains(context) };
    if !is_foreign {
        return Screened::PassOn;
    }
    let mut commands = Vec::new();
    // A popup in its opener's process starts as soon as any one client lets it, so only its own worker may.
    if !(claimed && target["canAccessOpener"] == true) {
        commands.push(command(0, session, "Runtime.runIfWaitingForDebugger", json!({})));
    }
    commands.push(command(0, "", "Target.detachFromTarget", json!({ "sessionId": session })));
    Screened::AnswerWith(commands)
}
