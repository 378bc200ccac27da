import pytest

from storyproof_plugins.html.document import RUNTIME, asset
from tests.support.browser import Tab, chromium


# No wider: Playwright keeps an event loop running in this thread, which would be in other tests' way.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def runtime(browser):
    """A blank page with the runtime's files and no player."""
    page = browser.new_page()
    page.add_script_tag(content="\n".join(['"use strict";', *map(asset, RUNTIME)]))
    return page


@pytest.fixture
def new_tab(browser):
    """Whatever a test does in one, the page asks for nothing and reports no error."""
    tabs = []

    def make(**options):
        tabs.append(Tab(browser.new_context(**{"locale": "en-US", "offline": True} | options)))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.page.context.close()
        assert set(tab.requests) == tab.opened
        assert tab.complaints == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
