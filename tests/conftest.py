import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def look(qapp):
    from storyproof_studio.widgets import theme

    theme.set_up_look()
    theme.apply_theme("light")


@pytest.fixture
def writer(look, qtbot, tmp_path):
    from tests.support.writer import Writer

    writer = Writer(qtbot, tmp_path)
    yield writer
    writer.leave()
