"""Real Chromium, and exported pages to open in it."""

import contextlib
import json
import os
import re
import shutil

import pytest

from tests.support.exporting import export_file

# With the flags that Playwright adds, these keep the browser itself off the network.
FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
_PAUSE_MS = 600
_IS_READ = 'document.querySelector("#page:not(.paused)")'


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


def launch(browser_type, flags=FLAGS, **options):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return browser_type.launch(executable_path=program, args=flags, chromium_sandbox=not is_root, **options)


def exported(content, file, *packs):
    assert export_file(content, "it", file, packs=packs) == ()
    return file


def book_text(file):
    return re.search('type="application/json">(.*?)</script>', file.read_text("utf-8"))[1]


class Tab:
    """A page, with everything that it asked for or complained of."""

    def __init__(self, context, in_real_time=False):
        self.in_real_time = in_real_time
        self.page = page = context.new_page()
        if not in_real_time:
            # This clock runs as the real one does, and can also be put forward.
            context.clock.resume()
        self.opened, self.requests, self.complaints = set(), [], []
        page.set_default_timeout(20_000)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda message: self.complaints.append(message.text))

    def open(self, file):
        return self.visit(file.as_uri())

    def visit(self, address):
        self.opened.add(address)
        self.page.goto(address)
        return self._started()

    def reload(self):
        self.page.reload()
        return self._started()

    def _started(self):
        self.page.wait_for_selector("#page")
        return self

    def close(self):
        """Whatever a test did, the page asked for nothing and reported no error."""
        self.page.close()
        assert (set(self.requests), self.complaints) == (self.opened, []), (self.requests, self.complaints)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    @property
    def scene(self):
        return self.texts("#scene > p:not(.taken)")

    @property
    def notice(self):
        return " ".join(self.texts(".notice p"))

    @property
    def question(self):
        return " ".join(self.texts("dialog[open] p"))

    def read(self):
        """Waits out the pause that follows a new scene or question, as a player who reads it does."""
        if not self.in_real_time and self.page.evaluate(f"() => !({_IS_READ})"):
            self.page.clock.fast_forward(_PAUSE_MS)
        self.page.wait_for_function(f"() => {_IS_READ}", polling=10)
        return self

    def press(self, *keys):
        for key in keys:
            self.read().page.keyboard.press(key)

    def click(self, name, inside="body", **options):
        self.read().page.locator(inside).get_by_role("button", name=name).click(**options)

    def save(self, inside="aside > .buttons"):
        with self.page.expect_download() as download:
            self.click("Save to a file", inside)
        return json.loads(download.value.path().read_bytes())

    def load(self, save):
        """Picks a file, and gives what the page then says or asks."""
        data = save if isinstance(save, bytes) else json.dumps(save).encode()
        self.page.evaluate("document.getElementById('notices').replaceChildren()")
        self.page.set_input_files(
            "#picker", {"name": "a.json", "mimeType": "application/json", "buffer": data}
        )
        self.page.wait_for_selector(".notice, dialog[open]")
        return self.question or self.notice
