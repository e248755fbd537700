"""A sign-up form that adds each member to members.csv. Usage: server.py PORT"""

import csv
import html
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.reply(Path(__file__).with_name("signup.html").read_text("utf-8"))

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        name = form.get("name", "")
        with open("members.csv", "a", newline="", encoding="utf-8") as members:
            csv.writer(members, lineterminator="\n").writerow([name, form.get("plan", "")])
        self.reply(f"<h1>Welcome, {html.escape(name)}</h1>")

    def reply(self, page: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
