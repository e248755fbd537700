//! A thread that carries a driver's JSON messages over a pipe or a WebSocket, and sleeps until one comes.

use std::error::Error;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::driver::Disconnected;

pub(super) enum Medium {
    /// Messages that end in NUL.
    Pipe(UnixStream),
    WebSocket(String),
    /// The WebSocket of a browser that is still starting. The function waits for it, and connects.
    Awaited(Box<dyn FnOnce() -> Result<Socket, String> + Send>),
}

/// A connection on which a WebSocket is yet to be opened.
pub(super) struct Socket {
    pub stream: UnixStream,
    pub url: String,
}

pub(super) struct Transport<M> {
    outgoing: UnboundedSender<String>,
    /// Ends with why the connection did, if that is known.
    incoming: mpsc::Receiver<Result<M, String>>,
}

/// What becomes of a message as it arrives, even while nobody is receiving.
pub(super) enum Screened {
    PassOn,
    /// It is dropped, and these are sent.
    AnswerWith(Vec<String>),
}

type Ended = Result<(), Box<dyn Error>>;

impl<M: DeserializeOwned + Send + 'static> Transport<M> {
    pub fn open(medium: Medium, screen: impl Fn(&M) -> Screened + Send + 'static) -> std::io::Result<Self> {
        let (outgoing, to_send) = unbounded_channel();
        let (inbox, incoming) = mpsc::channel();
        let answers = outgoing.downgrade();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        std::thread::Builder::new().name("browser".into()).spawn(move || {
            let deliver = |bytes: &[u8]| {
                let Some(message) = parse(bytes) else { return };
                match (screen(&message), answers.upgrade()) {
                    (Screened::AnswerWith(commands), Some(outgoing)) => {
                        for command in commands {
                            outgoing.send(command).ok();
                        }
                    }
                    _ => drop(inbox.send(Ok(message))),
                }
            };
            let why = runtime.block_on(carry(medium, to_send, &deliver)).err().map(|error| error.to_string());
            inbox.send(Err(why.unwrap_or_default())).ok();
        })?;
        Ok(Self { outgoing, incoming })
    }

    /// A connection that has ended shows when receiving.
    pub fn send(&self, message: String) {
        self.outgoing.send(message).ok();
    }

    /// What sends `message` from any thread, for as long as the connection lasts.
    pub fn sender_of(&self, message: String) -> impl Fn() + Send + Sync + use<M> {
        let outgoing = self.outgoing.downgrade();
        move || drop(outgoing.upgrade().map(|outgoing| outgoing.send(message.clone())))
    }

    /// The next message, or `None` after `timeout`.
    pub fn receive(&self, timeout: Duration) -> Result<Option<M>, Disconnected> {
        match self.incoming.recv_timeout(timeout) {
            Ok(message) => message.map(Some).map_err(Disconnected),
            Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
            Err(mpsc::RecvTimeoutError::Disconnected) => Err(Disconnected(String::new())),
        }
    }
}

/// Reads JSON that a browser has written.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&without_lone_surrogates(bytes))).ok()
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

async fn carry(medium: Medium, to_send: UnboundedReceiver<String>, deliver: &dyn Fn(&[u8])) -> Ended {
    let config = Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None));
    match medium {
        Medium::Pipe(stream) => over_pipe(for_tokio(stream)?, to_send, deliver).await,
        Medium::WebSocket(url) => {
            let (url, login) = crate::shell::basic_login(&url);
            let mut request = url.into_client_request()?;
            if let Some(login) = login {
                request.headers_mut().insert(AUTHORIZATION, login.parse()?);
            }
            let (socket, _) = tokio_tungstenite::connect_async_with_config(request, config, true).await?;
            over_socket(socket, to_send, deliver, false).await
        }
        Medium::Awaited(connect) => {
            let Socket { stream, url } = connect()?;
            let (socket, _) = tokio_tungstenite::client_async_with_config(url, for_tokio(stream)?, config).await?;
            over_socket(socket, to_send, deliver, true).await
        }
    }
}

fn for_tokio(stream: UnixStream) -> std::io::Result<tokio::net::UnixStream> {
    stream.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(stream)
}

async fn over_pipe(
    stream: tokio::net::UnixStream,
    mut to_send: UnboundedReceiver<String>,
    deliver: &dyn Fn(&[u8]),
) -> Ended {
    let (reader, mut writer) = stream.into_split();
    let reading = async {
        let mut messages = BufReader::with_capacity(256 << 10, reader).split(0);
        while let Some(message) = messages.next_segment().await? {
            deliver(&message);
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

/// Firefox holds a small message back until its last one is acknowledged (Nagle's algorithm), and TCP puts an
/// acknowledgement off by 40 ms unless data goes with it. With `acknowledges`, each message gets a pong.
async fn over_socket<S: AsyncRead + AsyncWrite + Unpin>(
    socket: WebSocketStream<S>,
    mut to_send: UnboundedReceiver<String>,
    deliver: &dyn Fn(&[u8]),
    acknowledges: bool,
) -> Ended {
    let (mut writer, mut reader) = socket.split();
    let received = Notify::new();
    let reading = async {
        while let Some(frame) = reader.next().await {
            deliver(&frame?.into_data());
            received.notify_one();
        }
        Ok(())
    };
    let writing = async {
        loop {
            let frame = tokio::select! {
                message = to_send.recv() => message.map(Frame::text),
                () = received.notified(), if acknowledges => Some(Frame::Pong(Default::default())),
            };
            let Some(frame) = frame else { break };
            writer.send(frame).await?;
        }
        Ok(writer.close().await?)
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
