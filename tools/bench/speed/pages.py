"""The report app, with the same form built by React at /react, and pages of a size that the address gives."""

import os
import runpy
import sys
from http.server import ThreadingHTTPServer
from pathlib import Path

HERE = Path(os.environ["BENCH"])
app = runpy.run_path(str(HERE / "../../../fixtures/report-app/app.py"))
LIBRARIES = "".join(
    f"<script>{(HERE / 'node_modules' / name / 'umd' / f'{name}.production.min.js').read_text()}</script>"
    for name in ["react", "react-dom"]
)
REACT = f"<div id=root></div>{LIBRARIES}<script>{(HERE / 'react-form.js').read_text()}</script>"
ON_CLICK = "onclick=\"top.document.querySelector('h1').textContent = 'Editing'\""


def page(kind: str, size: int) -> str:
    """In `nodes` and `frames`, the last button is "Edit last"."""
    if kind == "nodes":
        labels = [*range(size // 4 - 1), "last"]
        rows = "".join(f"<tr><td>Member {label}<td><button>Edit {label}</button>" for label in labels)
        return f"<h1>Members</h1><table {ON_CLICK}>{rows}</table>"
    if kind == "frames":
        frames = "".join(f"<iframe height=40 src=/frame/{number}></iframe>" for number in reversed(range(size)))
        return f"<h1>Members</h1>{frames}"
    if kind == "frame":
        return f"<button {ON_CLICK}>Edit {size or 'last'}</button>"
    if kind == "polling":
        return f"<h1>Members</h1><button {ON_CLICK}>Edit last</button><script>setInterval(fetch, 200, '/frame/1')</script>"
    return REACT


class Handler(app["Handler"]):  # type: ignore[misc,valid-type]
    def do_GET(self) -> None:
        kind, _, size = self.path[1:].partition("/")
        self.reply(200, page(kind, int(size or 0)))


ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
