import pytest

from storyproof_plugins.html.document import RUNTIME, asset
from tests.support.browser import Tab, chromium, exported
from tests.support.stories import content_of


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
