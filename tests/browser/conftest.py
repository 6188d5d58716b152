import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import WAITRESS, serving

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def server():
    with serving(WAITRESS) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert path, "The browser tests need Chromium on PATH, or its path in CHROMIUM."
    with sync_playwright() as playwright:
        # Playwright's default hides how Back behaves for users.
        as_shipped = ["--disable-back-forward-cache"]
        yield playwright.chromium.launch(executable_path=path, args=QUIET, ignore_default_args=as_shipped)


@pytest.fixture
def open_page(browser, server):
    """Opens pages. A script error, a policy violation or a request to another host fails the test."""
    contexts, faults = [], []

    def open_(path, width=1280, height=800, **options):
        contexts.append(
            browser.new_context(base_url=server.url, viewport={"width": width, "height": height}, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console",
            lambda message: (
                "Content Security Policy" in message.text
                and faults.append((message.text[:60], message.location, page.url))
            ),
        )
        page.on(
            "request",
            lambda request: request.url.removeprefix("blob:").startswith(server.url) or faults.append(request.url),
        )
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults
