"""Each way in which a model server fails, in plain words."""

import json
import re
from typing import Any

from storyproof.drafting.messages import ModelError
from storyproof.drafting.providers import PRESETS, Provider, origin
from storyproof.drafting.redaction import Scrubber

_LONGEST_QUOTE = 300
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|too many tokens|request too large"
)
_NO_CREDIT = re.compile(r"insufficient[ _](quota|credit|balance|funds)|billing_|credit balance")
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|no models? (is )?loaded"
    r"|\bmodel\b.{0,120}(not found|does not exist)"
)


class ServerFailure(Exception):
    """A server's own account of a failure. It may hold the key, so it never leaves the client."""

    def __init__(self, status: int, body: str) -> None:
        super().__init__(status)
        self.status = status
        self.body = body


class ErrorExplainer:
    def __init__(self, provider: Provider, key: str) -> None:
        self._provider = provider
        self._has_key = bool(key)
        self._scrubber = Scrubber(key)
        self._server = "OpenAI" if provider.is_openai else f"The server at {origin(provider.base_url)}"

    def of(self, complaint: ServerFailure) -> ModelError:
        status, body = complaint.status, complaint.body.lower()
        is_page = body.lstrip().startswith("<")
        if 300 <= status < 400:
            return self.not_a_model_server("points to another address, which is not followed")
        if status == 401 or "invalid_api_key" in body:
            return self.bad_key()
        if is_page and status < 500 and status not in (408, 413, 429):
            return self.web_page()
        said = "" if is_page else self._quote(_message(complaint.body))
        if status == 402 or _NO_CREDIT.search(body):
            return ModelError("no_credit", "The account is out of credit. Add some, or use another model.")
        if status == 413 or _TOO_LONG.search(body):
            return self.prompt_too_long()
        if status == 429 or "rate_limit" in body:
            return ModelError(
                "rate_limit", f"{self._server} is getting too many requests. Wait a minute and try again."
            )
        if _NO_MODEL.search(body):
            return self.unknown_model()
        if status == 403:
            return ModelError("bad_key", f"{self._server} does not allow this with the key in use.{said}")
        if status in (408, 504):
            return ModelError("timeout", f"{self._server} gave up waiting for the model. Try again.")
        if status in (404, 405) and not self._provider.is_openai:
            return self.not_a_model_server("has no model service at that address")
        if 400 <= status < 500:
            return ModelError("server_error", f"{self._server} would not take the request.{said}")
        return ModelError("server_error", f"{self._server} had a fault of its own. Try again later.{said}")

    def unreachable(self, error: BaseException | None = None) -> ModelError:
        preset = PRESETS.get(self._provider.preset, PRESETS["other"])
        if "SSL" in str(error) or "certificate" in str(error):
            advice = "No secure connection could be made; check its certificate, and that it uses https."
        elif self._provider.is_local:
            advice = f"Check that {'it' if preset.name in ('other', 'openai') else preset.title} is running."
        else:
            advice = "Check the address, your internet connection and any proxy."
        return ModelError("unreachable", f"{self._server} could not be reached. {advice}")

    def bad_key(self) -> ModelError:
        # Not quoted: servers repeat parts of the key here.
        if self._has_key:
            return ModelError("bad_key", f"{self._server} did not accept the key. Check it, or make another.")
        return ModelError("bad_key", f"{self._server} needs a key, and none has been given.")

    def garbled_key(self) -> ModelError:
        return ModelError("bad_key", "The key has a space or an unusual letter in it. Copy it again.")

    def timeout(self) -> ModelError:
        return ModelError(
            "timeout",
            f"{self._server} said nothing for {self._provider.timeout:g} seconds. "
            "Try again, or use a smaller model.",
        )

    def refusal(self, words: str) -> ModelError:
        return ModelError("refusal", f"The model declined to write this.{self._quote(words)}")

    def cut_off(self, was_thinking: bool) -> ModelError:
        if was_thinking:
            return ModelError(
                "cut_off", "The model was still thinking when it ran out of room. Use one that thinks less."
            )
        return ModelError("cut_off", "The answer was cut off before its end. Try again, or ask for less.")

    def too_big(self) -> ModelError:
        return ModelError("too_big", "The answer went on far longer than was asked for, and was dropped.")

    def prompt_too_long(self) -> ModelError:
        advice = "use another model" if self._provider.is_openai else "raise the server’s context length"
        return ModelError(
            "prompt_too_long", f"The request is more than the model can read. Ask for less, or {advice}."
        )

    def prompt_cut(self) -> ModelError:
        return ModelError(
            "prompt_too_long",
            "Ollama gave the model only part of the request. Raise the context length in Ollama’s settings.",
        )

    def web_page(self) -> ModelError:
        return self.not_a_model_server("answered with a web page")

    def not_a_model_server(self, what: str = "did not answer as a model server does") -> ModelError:
        return ModelError(
            "not_a_model_server", f"{self._server} {what}. Check the address; it usually ends in /v1."
        )

    def broken_stream(self) -> ModelError:
        return ModelError("broken_stream", "The answer broke off on its way here. Try again.")

    def unknown_model(self) -> ModelError:
        if not self._provider.model:
            return ModelError("unknown_model", "No model has been chosen. Choose one from the server’s list.")
        name = self._scrubber.text(self._provider.model)
        return ModelError(
            "unknown_model", f"{self._server} has no model called “{name}” ready. Choose one from its list."
        )

    def empty(self) -> ModelError:
        return ModelError("empty", "The model answered with nothing. Try again, or use another model.")

    def _quote(self, words: str) -> str:
        # Scrubbed before it is shortened, or half a key could stay.
        words = " ".join(self._scrubber.complaint(words).split())
        words = "".join(letter for letter in words if letter.isprintable())
        if len(words) > _LONGEST_QUOTE:
            words = words[:_LONGEST_QUOTE] + "…"
        return f" It said: “{words}”" if words else ""


def _message(body: str) -> str:
    try:
        said: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for field in ("error", "detail", "message"):
        if isinstance(said, dict) and field in said:
            said = said[field]
    return said if isinstance(said, str) else ""
