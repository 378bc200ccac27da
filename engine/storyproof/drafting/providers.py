"""Where a model runs, and which model it is."""

import ipaddress
import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from storyproof.base.errors import StoryproofError


class Preset(NamedTuple):
    name: str
    title: str
    base_url: str
    # How to get it running.
    how: str


PRESETS: dict[str, Preset] = {
    preset.name: preset
    for preset in (
        Preset(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            "Make a key at platform.openai.com and add credit to the account. "
            "What you draft from is sent to OpenAI, which charges for each draft.",
        ),
        Preset(
            "ollama",
            "Ollama",
            "http://localhost:11434/v1",
            "Install Ollama from ollama.com, download a model in it, and set its context length "
            "to 8,192 or more. It runs on your computer and needs no key.",
        ),
        Preset(
            "lmstudio",
            "LM Studio",
            "http://localhost:1234/v1",
            "Install LM Studio from lmstudio.ai, load a model with a context length of 8,192 or more, "
            "and start the server in its Developer tab. It runs on your computer and needs no key.",
        ),
        Preset(
            "llamacpp",
            "llama.cpp",
            "http://localhost:8080/v1",
            "Install llama.cpp, download a model as a GGUF file, and run “llama-server -m FILE -c 8192”. "
            "It runs on your computer and needs no key.",
        ),
        Preset(
            "other",
            "Another server",
            "",
            "Any server that is compatible with OpenAI’s chat API and can keep to a JSON schema. "
            "Its address usually ends in /v1.",
        ),
    )
}

_PORTS = {"http": 80, "https": 443}
_OPENAI = "api.openai.com"


class AddressError(StoryproofError):
    """The message never repeats the address, which may hold a password."""


def check_address(address: str) -> str:
    """The address, tidied. Raises `AddressError`."""
    address = address.strip()
    if not address:
        raise AddressError("Give the server’s address, such as http://localhost:11434/v1.")
    if not address.lower().startswith(("http://", "https://")):
        raise AddressError("The address must begin with http:// or https://.")
    if "@" in address:
        raise AddressError("The address cannot hold a name or a password; give the key separately.")
    if "?" in address or "#" in address:
        raise AddressError("The address cannot hold a ? or a #; it usually ends in /v1.")
    # Readers of addresses disagree about these, and so about who would get the key.
    if re.search(r"[^!-~]|\\", address):
        raise AddressError("The address cannot hold spaces, backslashes or letters other than a to z.")
    try:
        parts = urlsplit(address)
        is_whole = re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise AddressError("The address needs a server’s name, and any port must be from 1 to 65535.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def origin(address: str) -> str:
    """The scheme, host and port, which is what a key belongs to."""
    parts = urlsplit(check_address(address))
    host = str(parts.hostname)
    port = "" if parts.port in (None, _PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


@dataclass(frozen=True)
class Provider:
    """Raises `AddressError` for an address that cannot be used."""

    base_url: str
    model: str
    preset: str = "other"
    # The seconds for which the server may stay silent.
    timeout: float = 180

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_url", check_address(self.base_url))

    @property
    def is_openai(self) -> bool:
        parts = urlsplit(self.base_url)
        return parts.scheme == "https" and parts.hostname == _OPENAI

    @property
    def is_local(self) -> bool:
        """Whether the server is on this computer."""
        host = str(urlsplit(self.base_url).hostname)
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost"
        # llama.cpp says that it listens on 0.0.0.0, and people copy that.
        return address.is_loopback or address.is_unspecified
