import json

import pytest

from storyproof.packs.stack import apply_packs
from storyproof.validation.validator import playable_campaign
from storyproof_plugins.html.document import RUNTIME, asset
from tests.support.browser import Tab, book_text, chromium, exported
from tests.support.stories import content_of
from tests.web.traces import TRACE, as_text, engine_trace


# No wider: Playwright keeps an event loop running in this thread, which would be in other tests' way.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def runtime(browser):
    """A blank page with the runtime's files and no player."""
    page = browser.new_page()
    page.add_script_tag(content="\n".join(['"use strict";', *map(asset, RUNTIME)]))
    yield page
    page.close()


@pytest.fixture
def traces(runtime, tmp_path):
    def traces(content, runs, *packs, opens_in=None):
        page = exported(content, tmp_path / "out.html", *(packs if opens_in is None else opens_in))
        return json.loads(runtime.evaluate(TRACE, [book_text(page), json.dumps(runs), packs]))

    return traces


@pytest.fixture
def agreed(traces):
    def agreed(content, runs, *packs, **options):
        campaign = playable_campaign(apply_packs(content, packs), "it")
        found = traces(content, runs, *packs, **options)
        for run, trace in zip(runs, found, strict=True):
            assert as_text(trace) == as_text(engine_trace(campaign, run)), run
        return found

    return agreed


@pytest.fixture(scope="module")
def profile(browser):
    """Shared, because a window costs more than a test. Its blank tab keeps the window open."""
    context = browser.new_context(locale="en-US", offline=True)
    context.new_page()
    yield context
    context.close()


@pytest.fixture
def tab(profile):
    tab = Tab(profile)
    yield tab
    tab.page.evaluate("try { localStorage.clear(); } catch {}")
    tab.close()


@pytest.fixture
def other_tab(profile, tab):
    """In the same profile as `tab`, so the two share their storage."""
    other = Tab(profile)
    yield other
    other.close()


@pytest.fixture
def publish(tmp_path):
    return lambda raw, name="game.html": exported(content_of(raw), tmp_path / name)


@pytest.fixture
def new_tab(browser):
    """In a profile of its own."""
    tabs = []

    def make(in_real_time=False, **options):
        context = browser.new_context(**{"locale": "en-US", "offline": True} | options)
        tabs.append(Tab(context, in_real_time))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.close()
        tab.page.context.close()
