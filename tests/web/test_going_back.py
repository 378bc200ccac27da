"""A page that the Back button brings out of the browser's cache, as it was left."""

import functools
import http.server
import threading

import pytest

from tests.support.browser import FLAGS, Tab, launch
from tests.web.stairs import stairs


@pytest.fixture
def site(tmp_path):
    """Chromium caches no page that was opened from a disk."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.slow
def test_a_cached_page_comes_back_at_the_further_game(browser, site, publish):
    for name in ("first.html", "second.html"):
        publish(stairs(), name)
    flags = [f"{flag}, EXCLUDE 127.0.0.1" if "resolver" in flag else flag for flag in FLAGS]
    with launch(browser.browser_type, flags, ignore_default_args=["--disable-back-forward-cache"]) as caching:
        tab = Tab(caching.new_context(), in_real_time=True).visit(f"{site}/first.html")
        tab.press("1")
        tab.page.evaluate("""addEventListener("pageshow", (event) => setTimeout(() =>
          console.log(event.persisted, document.querySelector("#scene > :last-child").textContent)))""")
        tab.visit(f"{site}/second.html").press("2")
        # Playwright cannot look into a page that comes from the cache, so the page reports for itself.
        with tab.page.expect_console_message() as report:
            tab.page.evaluate("setTimeout(() => history.back())")
        assert report.value.text == "true Step 11."
