import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from storyproof.drafting.keys import Keys
from storyproof.drafting.providers import PRESETS, Provider
from storyproof_studio.files.settings import Settings
from storyproof_studio.forms import model_dialog
from storyproof_studio.forms.model_dialog import USE, ModelDialog, ask_provider

KEY = "sk-test-0123456789abcdef"
PATIENCE = 60_000


@pytest.fixture
def window(look, qtbot):
    qtbot.addWidget(window := QWidget())
    return window


@pytest.fixture
def keys():
    return Keys()


@pytest.fixture
def dialog(window, model_server, keys):
    dialog = ModelDialog(window, model_server.provider, keys)
    dialog.show()
    yield dialog
    dialog.reject()


@pytest.fixture
def shows(qtbot):
    return lambda note, words: qtbot.waitUntil(lambda: words in note.text(), timeout=PATIENCE)


def choose(dialog, preset):
    dialog.preset.setCurrentIndex(dialog.preset.findData(preset))


def answer(window, current, keys, words, fill):
    def act():
        dialog = window.findChildren(ModelDialog)[-1]
        fill(dialog)
        dialog.buttons[words].click()

    QTimer.singleShot(0, act)
    return ask_provider(window, current, keys)


def test_a_preset_fills_in_the_address_and_says_how(dialog, model_server):
    choose(dialog, "ollama")
    assert (dialog.address.text(), dialog.how.text()) == (PRESETS["ollama"].base_url, PRESETS["ollama"].how)
    assert not dialog.buttons[USE].isEnabled()
    choose(dialog, "other")
    assert dialog.provider() == model_server.provider
    assert dialog.buttons[USE].isEnabled()


def test_a_bad_address_is_explained(dialog):
    dialog.address.setText("localhost:1234")
    assert "must begin with http" in dialog.destination.text()
    assert not any(each.isEnabled() for each in (dialog.buttons[USE], dialog.test, dialog.refresh))


def test_nothing_is_sent_until_a_button_is_pressed(dialog, model_server, keys, shows):
    dialog.key.setText(KEY)
    assert dialog.key.echoMode() == QLineEdit.EchoMode.Password
    shows(dialog.key_source, "No key is kept")
    assert model_server.requests == []
    dialog.refresh.click()
    shows(dialog.status, "2 models")
    assert [dialog.model.itemText(n) for n in range(dialog.model.count())] == ["large", "small"]
    assert dialog.model.currentText() == "small"
    assert model_server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert keys.get(model_server.url) is None


def test_the_connection_test_uses_the_kept_key_and_says_what_happened(dialog, model_server, keys, shows):
    keys.put(model_server.url, KEY, remember=False)
    model_server.will_fail("bad_key")
    dialog.test.click()
    shows(dialog.status, "did not accept the key")
    model_server.will_answer({"trial": "ready"})
    dialog.test.click()
    shows(dialog.status, "ready to draft")
    assert model_server.requests[1].headers["authorization"] == f"Bearer {KEY}"
    dialog.model.setEditText("large")
    assert dialog.status.text() == ""


@pytest.mark.parametrize("way", ["stop", "edit", "close"])
def test_a_server_that_hangs_can_be_left(dialog, model_server, qtbot, way):
    model_server.will_hang()
    dialog.test.click()
    qtbot.waitUntil(model_server.hanging.is_set, timeout=PATIENCE)
    assert dialog.test.text() == "Stop"
    {"stop": dialog.test.click, "edit": dialog.address.clear, "close": dialog.reject}[way]()
    qtbot.waitUntil(model_server.dropped.is_set, timeout=PATIENCE)


def test_a_key_typed_for_one_provider_does_not_go_to_the_next(dialog, model_server):
    dialog.key.setText(KEY)
    choose(dialog, "openai")
    assert dialog.key.text() == ""
    dialog.key.setText(KEY)
    dialog.address.setText(model_server.url)
    assert dialog.key.text() == ""


def test_a_kept_key_is_named_and_forgotten_off_the_windows_thread(
    keychain, dialog, model_server, keys, shows
):
    keys.put(model_server.url, KEY, remember=True)
    threads, read = [], keychain.get_password
    keychain.get_password = lambda *names: threads.append(threading.current_thread()) or read(*names)
    shows(dialog.key_source, "the system keychain")
    assert dialog.key.text() == ""
    dialog.forget.click()
    shows(dialog.key_source, "No key is kept")
    assert keychain.kept == {}
    assert threading.main_thread() not in threads


def test_the_key_is_kept_only_when_the_model_is_chosen(window, keys, keychain):
    def fill(dialog):
        dialog.key.setText(KEY)
        dialog.model.setEditText(" gpt ")

    assert answer(window, None, keys, "Cancel", fill) is None
    assert keychain.kept == {}
    assert answer(window, None, keys, USE, fill) == Provider(PRESETS["openai"].base_url, "gpt", "openai")
    assert keychain.kept == {"https://api.openai.com": KEY}


def test_without_a_keychain_the_writer_is_told(window, keys, model_server, monkeypatch):
    told = []
    monkeypatch.setattr(model_dialog, "tell", lambda parent, title, text: told.append(title))
    answer(window, model_server.provider, keys, USE, lambda dialog: dialog.key.setText(KEY))
    assert told == ["The key is kept only until Storyproof closes"]
    assert keys.get(model_server.url) == KEY


def test_the_settings_keep_the_provider(tmp_path):
    file = tmp_path / "studio.ini"
    assert Settings(file).provider is None
    Settings(file).provider = provider = Provider("http://localhost:11434/v1", "a, b:7b", "ollama")
    assert Settings(file).provider == provider
    (damaged := tmp_path / "damaged.ini").write_text(file.read_text().replace("http:", "ftp:"))
    assert Settings(damaged).provider is None
    Settings(file).provider = None
    assert Settings(file).provider is None


@pytest.mark.parametrize(
    ("preset", "address", "advice"),
    [
        ("openai", "http://127.0.0.1:9000/v1", "other"),
        ("ollama", "https://models.example/v1", "other"),
        ("ollama", "http://127.0.0.1:9000/v1", "ollama"),
        ("ollama", PRESETS["openai"].base_url, "openai"),
    ],
)
def test_the_advice_is_true_of_the_address(dialog, preset, address, advice):
    choose(dialog, preset)
    dialog.address.setText(address)
    assert dialog.how.text() == PRESETS[advice].how
