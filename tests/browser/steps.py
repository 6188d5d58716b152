"""Things that a user does."""

import io
import re

from pypdf import PdfReader


def press(page, name):
    with page.expect_event("load"):
        page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first.click()


def open_view(page, name):
    with page.expect_event("load"):
        page.locator(".tabs").get_by_role("link", name=name).click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def pdf_text(page):
    return "\n".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(download(page, "Download PDF"))).pages)


def upload(page, path, **fields):
    page.set_input_files("#file", path)
    for name, text in fields.items():
        page.fill(f"#{name}", text)
    press(page, "Calculate Now")


def confirm(page):
    press(page, "Use these and calculate")


def open_data(page):
    with page.expect_event("load"):
        page.locator("#to-data").click()


def back(page):
    page.go_back(wait_until="commit")  # a page revived from memory has no load event to wait for


def settled(page):
    """Waits for any live update to finish."""
    page.wait_for_selector("#main:not([aria-busy=true])")


def copied(page, button):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name=button).click()
    return page.evaluate("navigator.clipboard.readText()")
