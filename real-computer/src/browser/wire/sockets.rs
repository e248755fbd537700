//! The sockets of a browser that is cut off. `page/stand-in/` takes the place of each, and the handler that of its server.

use base64::prelude::{BASE64_STANDARD, Engine};
use teachreplay_engine::computer::{SocketEvent, SocketId, SocketMessage};

use crate::browser::agent::calls;
use crate::browser::agent::types::StandInEvent;
use crate::browser::driver::FrameId;
use crate::browser::running::Browser;
use crate::browser::state::Document;

/// A socket, by the number that it has in its document.
#[derive(PartialEq)]
pub struct Socket {
    frame: FrameId,
    document: Option<Document>,
    number: u32,
}

impl Browser {
    pub(in crate::browser) fn on_stand_in(&mut self, frame: FrameId, number: u32, event: StandInEvent) {
        let socket = Socket { document: self.state.document_of(&frame), frame, number };
        let sockets = &mut self.wire.case.sockets;
        let id = sockets.iter().position(|known| *known == socket).unwrap_or(sockets.len());
        if id == sockets.len() {
            sockets.push(socket);
        }
        let event = match event {
            StandInEvent::Opened(url) => SocketEvent::Opened(url),
            StandInEvent::Sent(text) => SocketEvent::Sent(text),
        };
        if let Some(handler) = &self.wire.handler {
            handler.on_socket(SocketId(id), event);
        }
        self.deliver_due_messages();
    }

    pub(super) fn deliver_due_messages(&mut self) {
        let due = self.wire.handler.as_ref().map(|handler| handler.due_messages()).unwrap_or_default();
        for (SocketId(id), message) in due {
            let Some(Socket { frame, document, number }) = self.wire.case.sockets.get(id) else { continue };
            if self.state.document_of(frame) != *document {
                continue;
            }
            let call = match message {
                SocketMessage::Text(data) => calls::Deliver { socket: *number, data, is_base64: false },
                SocketMessage::Bytes(bytes) => {
                    calls::Deliver { socket: *number, data: BASE64_STANDARD.encode(bytes), is_base64: true }
                }
            };
            self.send_to_agent(&frame.clone(), call);
        }
    }
}
