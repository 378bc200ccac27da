import keyring
import keyring.backends.null
import pytest

from storyproof.drafting.keys import Keys
from storyproof.drafting.providers import PRESETS, AddressError, Provider

KEY = "sk-test-0123456789abcdef"
OPENAI = PRESETS["openai"].base_url
SERVER = "https://models.example/v1"


def test_a_remembered_key_outlasts_the_program_until_it_is_forgotten(keychain):
    assert Keys().put(SERVER, f" {KEY}\n", remember=True)
    keys = Keys()
    assert (keys.get(SERVER), keys.source(SERVER)) == (KEY, "the system keychain")
    keys.forget(SERVER)
    keys.forget(SERVER)
    assert (keys.get(SERVER), keys.source(SERVER), keychain.kept) == (None, "", {})


def test_a_key_that_is_not_to_be_remembered_stays_in_memory(keychain):
    keys = Keys()
    assert not keys.put(SERVER, KEY, remember=False)
    assert keys.get(SERVER) == KEY
    assert keychain.kept == {}
    assert KEY not in repr(keys) + keys.source(SERVER)


def test_the_key_given_last_is_the_one_in_use(keychain, monkeypatch):
    monkeypatch.setenv("STORYPROOF_API_KEY", "first")
    keys = Keys()
    for key, remember in (("second", True), ("third", False), ("fourth", True)):
        keys.put(SERVER, key, remember)
        assert keys.get(SERVER) == key
    keys.forget(SERVER)
    assert keys.get(SERVER) == "first"


def test_having_no_keychain_is_no_error():
    keys = Keys()
    assert keys.get(SERVER) is None
    assert not keys.put(SERVER, KEY, remember=True)
    assert keys.get(SERVER) == KEY
    assert keys.source(SERVER).startswith("memory")
    keys.forget(SERVER)
    assert keys.get(SERVER) is None


def test_a_keychain_that_keeps_nothing_is_not_believed(keychain):
    keyring.set_keyring(keyring.backends.null.Keyring())
    keys = Keys()
    assert not keys.put(SERVER, KEY, remember=True)
    assert keys.get(SERVER) == KEY


@pytest.mark.parametrize("remember", [False, True])
def test_a_key_belongs_to_one_origin(keychain, remember):
    keys = Keys()
    keys.put(SERVER, KEY, remember)
    assert keys.get("HTTPS://Models.Example:443/other/") == KEY
    for other in ("http://models.example/v1", "https://models.example:8443/v1", "https://a.models.example"):
        assert keys.get(other) is None


def test_each_variable_serves_only_its_own_addresses(monkeypatch):
    keys = Keys()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert (keys.get(OPENAI), keys.source(OPENAI)) == (KEY, "the environment variable OPENAI_API_KEY")
    for other in (SERVER, "http://api.openai.com/v1", "https://api.openai.com.example/api.openai.com"):
        assert keys.get(other) is None
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("STORYPROOF_API_KEY", KEY)
    assert (keys.get(SERVER), keys.get(OPENAI)) == (KEY, None)


@pytest.mark.parametrize(
    "address",
    [
        "",
        "localhost:11434",
        "file:///secret",
        "http://",
        "https://me:secret@models.example/v1",
        "https://models.example/v1?key=secret",
        "https://models.example\\.api.openai.com",
        "https://models.exam\nple",
        "http://localhost:99999",
        "http://localhost:secret",
        "http://[::1",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(AddressError) as caught:
        Provider(address, "small")
    assert "secret" not in str(caught.value)


def test_what_an_address_says_of_a_provider():
    assert Provider(" HTTP://LocalHost:1234/v1/ ", "").base_url == "http://localhost:1234/v1"
    presets = {name: Provider(each.base_url, "") for name, each in PRESETS.items() if each.base_url}
    assert [name for name, each in presets.items() if each.is_openai] == ["openai"]
    assert [name for name, each in presets.items() if not each.is_local] == ["openai"]
    assert Provider("http://[::1]:8080", "").is_local
    assert not Provider("http://localhost.example", "").is_local
