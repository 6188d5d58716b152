"""Back, live typing, upload and download in Firefox, which only WebDriver BiDi can drive."""

import json
import os
import re
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.support import SIX_CASES, wait_until

NAMES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        return json.loads(self.socket.recv(60)).get("result", {})

    def evaluate(self, expression):
        """Nothing, if the page is still on its way."""
        reply = self.send("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        return reply.get("result", {})

    def go(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def element(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})")

    def click(self, selector):
        self.evaluate(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": self.element(selector)}}
        self._perform("pointer", [move, *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))])

    def type(self, text):
        self._perform("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def _perform(self, kind, actions):
        self.send("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def expect(self, selector, text):
        shown = f"(one => one?.value ?? one?.textContent)(document.querySelector({selector!r}))"
        wait_until(lambda: self.evaluate(f"document.readyState === 'complete' && {shown}").get("value") == text)


@pytest.fixture
def firefox(tmp_path, server):
    path = os.environ.get("FIREFOX") or next(filter(None, map(shutil.which, NAMES)), None)
    assert path, "This test needs Firefox on PATH, or its path in FIREFOX."
    preferences = {"browser.download.dir": str(tmp_path), "browser.download.folderList": 2, "pdfjs.disabled": True}
    preferences |= {
        "network.dns.disabled": True,
        "browser.download.alwaysOpenPanel": False,
    }  # the server is at an address
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(one)[1:-1]});\n" for one in preferences.items()))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"HOME": str(profile)}
    ) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


def test_typing_back_an_upload_and_downloads(firefox, server, tmp_path):
    firefox.go(server.url)
    firefox.click("#tp")
    firefox.type("180")
    firefox.expect("#headline-recall", "90.00%")
    firefox.click(".headline .term")
    firefox.expect("h1", "A guide to judging a yes/no test")
    for count, recall in (("180", "90.00%"), ("80", "80.00%")):
        firefox.evaluate("history.back()")
        firefox.expect("#headline-recall", recall)
        firefox.expect("#tp", count)

    (path := tmp_path / "six.txt").write_text(SIX_CASES)
    firefox.go(f"{server.url}/dataset")
    firefox.send("input.setFiles", context=firefox.tab, element=firefox.element("#file"), files=[str(path)])
    firefox.click("#intake .primary")
    firefox.expect("#headline-roc_auc", "0.6667")
    firefox.click('[data-threshold="0.3"]')
    firefox.expect("#headline-recall", "1.0000")
    for ending, sign in (("csv", b"Threshold,value,0.3,"), ("pdf", b"%%EOF")):
        firefox.click(f'[formaction$="report.{ending}"]')
        saved = tmp_path / f"fourfold-report.{ending}"
        wait_until(lambda saved=saved, sign=sign: saved.exists() and sign in saved.read_bytes())
