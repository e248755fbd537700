"""The server's end of a WebSocket that answers each text, late."""

import base64
import hashlib
import itertools
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from threading import Event, Lock, Thread

GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
TEXT_FRAME = 0x81
BEAT_SECONDS = 0.03


def answer_on_socket(handler: BaseHTTPRequestHandler, query: dict[str, str]) -> None:
    """Answers after `answer_ms`. With `receipt` it confirms each text at once, and with `heartbeat` it keeps talking."""
    digest = hashlib.sha1((handler.headers["Sec-WebSocket-Key"] + GUID).encode()).digest()
    handler.send_response(101)
    handler.send_header("Upgrade", "websocket")
    handler.send_header("Connection", "Upgrade")
    handler.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
    handler.end_headers()
    handler.close_connection = True
    closed, turn = Event(), Lock()

    def send(**message: object) -> None:
        text = json.dumps(message).encode()
        with turn, suppress(OSError, ValueError):
            handler.wfile.write(bytes([TEXT_FRAME, len(text)]) + text)

    def beat() -> None:
        for count in itertools.takewhile(lambda _: not closed.wait(BEAT_SECONDS), itertools.count()):
            send(beat=count)

    if "heartbeat" in query:
        Thread(target=beat, daemon=True).start()
    try:
        # The page's texts are short enough for their length to stand in the second byte.
        while (head := handler.rfile.read(2))[:1] == bytes([TEXT_FRAME]):
            mask = handler.rfile.read(4)
            masked = handler.rfile.read(head[1] & 0x7F)
            if "receipt" in query:
                send(received=True)
            closed.wait(int(query["answer_ms"]) / 1000)
            send(found=bytes(byte ^ key for byte, key in zip(masked, itertools.cycle(mask))).decode())
    finally:
        closed.set()
