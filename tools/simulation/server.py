"""Serves the app of each case under /case/NAME/, and keeps what the app reports. Any address takes `ms`, a delay."""

import base64
import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl, urlsplit

from model import Case, Event, Log, Table
from sockets import answer_on_socket

SCRIPTS = {f"/page/{file.name}": file.read_text("utf-8") for file in (Path(__file__).parent / "page").glob("*.js")}
CREDENTIALS = "Basic " + base64.b64encode(b"qa:pw").decode()
STATIC_SCRIPT = {
    "Content-Type": "text/javascript",
    "Cache-Control": "max-age=3600",
    "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT",
}
HEAD = '<!doctype html><title>Simulation</title><link rel="icon" href="data:,">'


class Server(ThreadingHTTPServer):
    """Its cases must run one after the other."""

    request_queue_size = 64

    def __init__(self, cases: dict[str, Case]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.cases = cases
        self.logs = {name: Log() for name in cases}
        self.versions = dict.fromkeys(cases, 0)
        self.current_case = ""
        self.deployment = 0
        self.lock = Lock()

    def receive(self, name: str, report: Table) -> None:
        with self.lock:
            log = self.logs[name]
            log.events += [Event(**event) for event in report.get("events", [])]
            log.leaks += report.get("leaks", [])
            if "data" not in report:
                return
            if name != self.current_case:
                log.leaks.append(f"a write landed during case {self.current_case}")
            # Requests may overtake each other.
            if report["version"] > self.versions[name]:
                self.versions[name] = report["version"]
                log.data = report["data"]

    def handle_error(self, request: object, client_address: object) -> None:
        # A browser may leave before it has its answer.
        if not isinstance(sys.exception(), ConnectionError):
            sys.excepthook(*sys.exc_info())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        time.sleep(int(query.get("ms", 0)) / 1000)
        match url.path.split("/")[1:]:
            case ["page", _] if url.path in SCRIPTS:
                self.reply(200, SCRIPTS[url.path], STATIC_SCRIPT)
            case ["deployed.js"]:
                script = f"window.deployment = {self.server.deployment}"
                self.reply(200, script, {**STATIC_SCRIPT, "ETag": f'"{self.server.deployment}"'})
            case ["deploy"]:
                self.server.deployment += 1
                self.reply(200, "")
            case ["deployment"]:
                self.reply(200, str(self.server.deployment))
            case ["case", name, route] if name in self.server.cases:
                self.serve_case(name, route, query, body)
            case ["socket"]:
                answer_on_socket(self, query)
            case ["set-cookie"]:
                self.reply(200, "", {"Set-Cookie": "trace=1; HttpOnly; Path=/"})
            case ["cookies"]:
                self.reply(200, self.headers.get("Cookie", ""))
            case ["cached"]:
                self.reply(200, "", {"Cache-Control": "max-age=3600"})
            case ["private"] if self.headers.get("Authorization") != CREDENTIALS:
                self.reply(401, "", {"WWW-Authenticate": 'Basic realm="simulation"'})
            case ["private"] | [""]:
                self.reply(200, "")
            case _:
                self.reply(404, "")

    do_POST = do_HEAD = do_GET

    def serve_case(self, name: str, route: str, query: dict[str, str], body: bytes) -> None:
        case = self.server.cases[name]
        match route:
            case "start":
                self.server.current_case = name
                self.reply(200, self.frame(name, case) if case.frame else self.app(case))
            case "app":
                self.reply(200, self.app(case))
            case "report":
                self.server.receive(name, json.loads(body))
                self.reply(200, "")
            case "read":
                code = query.get("code", "")
                self.server.receive(name, {"version": 1, "data": {code: code}})
                self.reply(200, f"{HEAD}<p>Done")
            case "data":
                self.reply(200, json.dumps(self.server.logs[name].data), {"Content-Type": "application/json"})
            case "result":
                self.reply(int(query["status"]), f"{HEAD}<h1>Status {query['status']}</h1>")
            case _:
                self.reply(404, "")

    def frame(self, name: str, case: Case) -> str:
        address = f"http://{case.frame}:{self.server.server_port}/case/{name}/app"
        return f'{HEAD}<iframe src="{address}" style="margin: 40px; width: 800px; height: 560px"></iframe>'

    def app(self, case: Case) -> str:
        settings = json.dumps({**case.settings, "expected": case.answer.elements})
        return (
            f'{HEAD}<script id="settings" type="application/json">{settings}</script>'
            f'<script type="module" src="/page/{case.script}"></script><body>'
        )

    def reply(self, status: int, text: str, headers: dict[str, str] | None = None) -> None:
        body = text.encode()
        defaults = {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"}
        self.send_response(status)
        for name, value in {**defaults, **(headers or {}), "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
