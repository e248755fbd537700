"""The report app, with the same form built by React at /react, and a table of 10,000 rows at /rows."""

import os
import runpy
import sys
from http.server import ThreadingHTTPServer
from pathlib import Path

HERE = Path(os.environ["BENCH"])
app = runpy.run_path(str(HERE / "../../fixtures/report-app/app.py"))
LIBRARIES = "".join(
    f"<script>{(HERE / 'node_modules' / name / 'umd' / f'{name}.production.min.js').read_text()}</script>"
    for name in ["react", "react-dom"]
)
ROWS = "".join(f"<tr><td>Member {row}<td><button>Edit {row}</button>" for row in range(10_000))
PAGES = {
    "/react": f"<div id=root></div>{LIBRARIES}<script>{(HERE / 'react-form.js').read_text()}</script>",
    "/rows": f"<h1>Members</h1><table onclick=\"document.querySelector('h1').textContent = 'Editing'\">{ROWS}</table>",
}


class Handler(app["Handler"]):  # type: ignore[misc,valid-type]
    def do_GET(self) -> None:
        self.reply(200, PAGES[self.path])


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
