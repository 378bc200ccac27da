import contextlib
import os
import sys

import pytest

from tests.support import fork_server

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# No test may come by the keys of whoever runs it.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
for variable in ("OPENAI_API_KEY", "STORYPROOF_API_KEY"):
    os.environ.pop(variable, None)


def pytest_addoption(parser):
    parser.addoption(
        "--all",
        action="store_true",
        help="Run the slow tests too, and start every command and worker as a user's would start.",
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "real_model" in item.fixturenames:
            item.add_marker("slow")
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session", autouse=True)
def _fork_server(pytestconfig):
    is_wanted = fork_server.IS_SUPPORTED and not pytestconfig.getoption("--all")
    with fork_server.running() if is_wanted else contextlib.nullcontext():
        yield


@pytest.fixture(scope="session", autouse=True)
def _scratch_store(tmp_path_factory):
    """No test may come by the saved games of whoever runs it."""
    os.environ["STORYPROOF_STORE"] = str(tmp_path_factory.mktemp("store") / "games.sqlite")
    # Nor may a command leave its earlier versions in their data folder.
    variable = "WIN_PD_OVERRIDE_LOCAL_APPDATA" if sys.platform == "win32" else "XDG_DATA_HOME"
    os.environ[variable] = str(tmp_path_factory.mktemp("data"))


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


@pytest.fixture
def scriptwriter(look, qtbot, tmp_path):
    """A writer who uses the script, as a new user does. `writer` has chosen the forms."""
    from tests.support.writer import Writer

    writer = Writer(qtbot, tmp_path, writes_script=True)
    yield writer
    writer.leave()


@pytest.fixture
def keychain():
    import keyring

    from tests.support.keychain import Keychain

    before = keyring.get_keyring()
    keyring.set_keyring(keychain := Keychain())
    yield keychain
    keyring.set_keyring(before)


@pytest.fixture
def model_server():
    from tests.support.modelserver import ModelServer

    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def real_model():
    from storyproof.drafting.providers import Provider

    url = os.environ.get("STORYPROOF_TEST_MODEL_URL")
    if not url:
        reason = os.environ.get("STORYPROOF_TEST_MODEL_MISSING")
        pytest.skip(f"No real model: {reason or 'run the tests through scripts/model_server.py'}")
    return Provider(url, os.environ["STORYPROOF_TEST_MODEL"], "llamacpp")
