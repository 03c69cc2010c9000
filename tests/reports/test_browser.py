"""The pages in a real browser, which can reach only this test's own server."""

import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness.reports.index import render_index
from harness.reports.referee import referee_report
from harness.reports.render import render
from tests.reports.records import claim, figure, filled_with, past_run

WIDTHS = (1280, 360)
LONG = "a-long-name/with_no_spaces:" * 6
CONTROL = b'<div style="width: 2000px">wide</div><img src="picture.png">'
MEASURE = """<script>
onload = () => document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")]
  .map(frame => [frame.name, frame.contentDocument.documentElement, frame.contentWindow])
  .map(([name, root, view]) => ({
    name,
    width: view.innerWidth,
    overflow: root.scrollWidth - root.clientWidth,
    requests: view.performance.getEntriesByType("resource").length,
    broken: [...root.querySelectorAll("img")].filter(image => !image.naturalWidth).length,
    drawn: root.querySelectorAll("svg.plot").length,
  })));
</script>"""


def pages():
    report = filled_with(LONG)
    report = report.model_copy(update={"claims": [*report.claims, claim(figures=[figure()])]})
    history = [past_run(day, scale=LONG, labels=[f"{LONG}/{LONG}"]) for day in range(70)]
    files = render(report) | render_index([(report, history)]) | referee_report(report, pdf=False)
    # Without the policy that would block them, any requests are made and counted.
    return {
        name: re.sub(rb'<meta http-equiv="Content-Security-Policy".*?>', b"", content)
        for name, content in files.items()
        if name.endswith(".html")
    }


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    served = pages() | {"control.html": CONTROL}
    frames = [
        f'<iframe name="{name}" src="{name}" width="{width}"></iframe>'
        for name in served
        for width in WIDTHS
    ]
    served[""] = (MEASURE + "".join(frames)).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(served.get(self.path[1:], b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [
            *(chromium, "--headless", "--disable-gpu", "--disable-background-networking"),
            *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
            *["--no-sandbox"] * (os.geteuid() == 0),
            f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
            *("--dump-dom", f"http://127.0.0.1:{server.server_port}/"),
        ]
        dom = subprocess.run(
            command, capture_output=True, text=True, timeout=120, check=True
        ).stdout
        server.shutdown()
    rows = json.loads(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1])
    return {(row.pop("name"), row.pop("width")): row for row in rows}


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("name", ["report.html", "index.html", "referee.html"])
def test_a_page_fits_its_window_and_asks_for_nothing(measured, name, width):
    page = measured[name, width]
    assert page["drawn"]
    assert (page["overflow"], page["requests"], page["broken"]) == (0, 0, 0)


@pytest.mark.parametrize("width", WIDTHS)
def test_the_browser_notices_a_page_that_does_neither(measured, width):
    page = measured["control.html", width]
    assert min(page["overflow"], page["requests"], page["broken"]) > 0
