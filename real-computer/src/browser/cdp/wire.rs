//! The DevTools transport: a thread that carries messages over a pipe or a WebSocket, and sleeps until one comes.

use std::collections::BTreeSet;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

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

pub(super) enum Medium {
    /// `--remote-debugging-pipe`: messages that end in NUL.
    Pipe(UnixStream),
    WebSocket(String),
}

/// The browser contexts whose tabs are ours; none while any may be.
type Ours = Arc<Mutex<BTreeSet<String>>>;

/// The contexts of all of this process's connections, several of which may lead to one browser.
static CLAIMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Wire {
    outgoing: UnboundedSender<String>,
    /// Ends with why the connection did, if that is known.
    incoming: mpsc::Receiver<Result<Message, String>>,
    ours: Ours,
    sent: u64,
}

struct Inbox {
    incoming: mpsc::Sender<Result<Message, String>>,
    outgoing: tokio::sync::mpsc::WeakUnboundedSender<String>,
    ours: Ours,
}

impl Wire {
    pub fn open(medium: Medium) -> std::io::Result<Self> {
        let (outgoing, to_send) = unbounded_channel();
        let (sender, incoming) = mpsc::channel();
        let ours = Ours::default();
        let inbox = Inbox { incoming: sender, outgoing: outgoing.downgrade(), ours: ours.clone() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        std::thread::Builder::new().name("cdp".into()).spawn(move || {
            let ended = match medium {
                Medium::Pipe(stream) => {
                    runtime.block_on(over_pipe(stream, to_send, &inbox)).map_err(|error| error.to_string())
                }
                Medium::WebSocket(url) => {
                    runtime.block_on(over_socket(&url, to_send, &inbox)).map_err(|error| error.to_string())
                }
            };
            inbox.incoming.send(Err(ended.err().unwrap_or_default())).ok();
        })?;
        Ok(Self { outgoing, incoming, ours, sent: 0 })
    }

    /// Sends a command, and gives the id of its reply. A connection that has ended shows when receiving.
    pub fn send(&mut self, session: &str, method: &str, params: Value) -> u64 {
        self.sent += 1;
        self.outgoing.send(command(self.sent, session, method, params)).ok();
        self.sent
    }

    /// The next message, or `None` after `timeout`.
    pub fn receive(&self, timeout: Duration) -> Result<Option<Message>, String> {
        match self.incoming.recv_timeout(timeout) {
            Ok(message) => message.map(Some),
            Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
            Err(mpsc::RecvTimeoutError::Disconnected) => Err(String::new()),
        }
    }

    /// From now on, tabs of other contexts are let go at once, even while nobody is receiving.
    pub fn claim(&self, contexts: BTreeSet<String>) {
        let old = std::mem::replace(&mut *locked(&self.ours), contexts.clone());
        let mut claimed = locked(&CLAIMED);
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

impl Inbox {
    fn deliver(&self, bytes: &[u8]) {
        let parsed = serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&without_lone_surrogates(bytes)));
        let Ok::<Message, _>(message) = parsed else { return };
        let attached = message.method == "Target.attachedToTarget" && message.session_id.is_empty();
        if !(attached && self.let_go_if_foreign(&message.params)) {
            self.incoming.send(Ok(message)).ok();
        }
    }

    fn let_go_if_foreign(&self, attached: &Value) -> bool {
        let (target, session) = (&attached["targetInfo"], attached["sessionId"].as_str().unwrap_or_default());
        let context = target["browserContextId"].as_str().unwrap_or_default();
        let claimed = locked(&CLAIMED).contains(context);
        let ours = locked(&self.ours).clone();
        let is_foreign = if ours.is_empty() { claimed } else { !ours.contains(context) };
        if !is_foreign {
            return false;
        }
        let Some(outgoing) = self.outgoing.upgrade() else { return false };
        // A popup in its opener's process starts as soon as any one client lets it, so only its own worker may.
        if !(claimed && target["canAccessOpener"] == true) {
            outgoing.send(command(0, session, "Runtime.runIfWaitingForDebugger", json!({}))).ok();
        }
        outgoing.send(command(0, "", "Target.detachFromTarget", json!({ "sessionId": session }))).ok();
        true
    }
}

/// JavaScript strings may hold half a character, which JSON can carry and Rust cannot.
fn without_lone_surrogates(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let unit = |text: &str| text.strip_prefix("\\u").and_then(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok());
    let (mut clean, mut rest) = (String::new(), text.as_ref());
    while let Some(at) = rest.find('\\') {
        clean.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                clean.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ => rest.chars().take(2).map(char::len_utf8).sum(),
        };
        clean.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    clean + rest
}

async fn over_pipe(stream: UnixStream, mut to_send: UnboundedReceiver<String>, inbox: &Inbox) -> std::io::Result<()> {
    stream.set_nonblocking(true)?;
    let (reader, mut writer) = tokio::net::UnixStream::from_std(stream)?.into_split();
    let reading = async {
        let mut messages = BufReader::with_capacity(256 << 10, reader).split(0);
        while let Some(message) = messages.next_segment().await? {
            inbox.deliver(&message);
        }
        Ok(())
    };
    let writing = async {
        let mut batch = Vec::new();
        while to_send.recv_many(&mut batch, 1024).await > 0 {
            writer.write_all((batch.join("\0") + "\0").as_bytes()).await?;
            batch.clear();
        }
        Ok(())
    };
    tokio::select! { ended = reading => ended, ended = writing => ended }
}

async fn over_socket(
    url: &str,
    mut to_send: UnboundedReceiver<String>,
    inbox: &Inbox,
) -> tokio_tungstenite::tungstenite::Result<()> {
    let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
    let (mut writer, mut reader) =
        tokio_tungstenite::connect_async_with_config(url, Some(config), true).await?.0.split();
    let reading = async {
        while let Some(frame) = reader.next().await {
            inbox.deliver(&frame?.into_data());
        }
        Ok(())
    };
    let writing = async {
        while let Some(message) = to_send.recv().await {
            writer.send(Frame::text(message)).await?;
        }
        writer.close().await
    };
    tokio::select! { ended = reading => ended, ended = writing => ended }
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_characters_are_replaced_and_whole_ones_kept() {
        let clean = super::without_lone_surrogates(br#""\ud83c|\ud83c\udf89|\\ud83c|\udf89""#);
        assert_eq!(serde_json::from_str::<String>(&clean).unwrap(), "\u{fffd}|🎉|\\ud83c|\u{fffd}");
    }
}
