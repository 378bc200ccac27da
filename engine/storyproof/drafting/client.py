"""Talks to OpenAI, or to any server that is compatible with it."""

import json
import re
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from storyproof.drafting.messages import Message, ModelError, Reply, Request
from storyproof.drafting.providers import Provider
from storyproof.drafting.quirks import Quirks
from storyproof.drafting.redaction import Scrubber
from storyproof.drafting.server_errors import ErrorExplainer, ServerFailure
from storyproof.drafting.streams import StreamedReply, documents

if TYPE_CHECKING:
    from httpx2 import AsyncBaseTransport
    from openai import AsyncOpenAI

T = TypeVar("T")

# Only the schema names the field, so a right answer shows that the server keeps to schemas.
_TRIAL = Request(
    (Message("user", "Say in JSON that you are ready."),),
    {
        "type": "object",
        "properties": {"trial": {"type": "string", "enum": ["ready"]}},
        "required": ["trial"],
        "additionalProperties": False,
    },
    most_tokens=1000,
)


class Client:
    """Each call blocks until it is done, and raises `ModelError` or the workers' `Stopped`."""

    def __init__(
        self, provider: Provider, key: str | None, transport: "AsyncBaseTransport | None" = None
    ) -> None:
        self.provider = provider
        self._key = (key or "").strip()
        self._transport = transport
        self._faults = ErrorExplainer(provider, self._key)
        self._quirks = Quirks(provider)

    def answer(self, request: Request, hear: Callable[[str], None], should_stop: Callable[[], bool]) -> Reply:
        if not self.provider.model:
            raise self._faults.unknown_model()
        scrubber = Scrubber(self._key)

        def pass_on(piece: str) -> None:
            if piece := scrubber.piece(piece):
                hear(piece)

        async def send(api: "AsyncOpenAI", parameters: dict[str, Any]) -> StreamedReply:
            reply = StreamedReply(pass_on, self._faults)
            async with (
                api.chat.completions.with_streaming_response.create(**parameters) as response,
                aclosing(documents(response.iter_bytes(), self._faults)) as pieces,
            ):
                async for document in pieces:
                    reply.add(document)
            return reply

        async def ask(api: "AsyncOpenAI") -> StreamedReply:
            parameters = self._quirks.parameters(request)
            try:
                return await send(api, parameters)
            except ServerFailure as complaint:
                self._quirks.learn(complaint)
                if self._quirks.parameters(request) == parameters:
                    raise
            # Only a request that was turned down for its wording, and so cost nothing, is sent again.
            return await send(api, self._quirks.parameters(request))

        reply = self._exchange(ask, should_stop)
        if self._quirks.was_cut(request, reply.tokens.sent):
            raise self._faults.prompt_cut()
        text = reply.text()
        if rest := scrubber.rest():
            hear(rest)
        return Reply(scrubber.text(text), reply.tokens)

    def models(self, should_stop: Callable[[], bool]) -> list[str]:
        async def ask(api: "AsyncOpenAI") -> list[dict[str, Any]]:
            async with api.models.with_streaming_response.list() as response:
                return [document async for document in documents(response.iter_bytes(), self._faults)]

        listing = next(iter(self._exchange(ask, should_stop)), {})
        # Ollama has null for a list of none.
        if "data" not in listing or not isinstance(listing["data"], list | None):
            raise self._faults.not_a_model_server()
        names = (model.get("id") for model in listing["data"] or () if isinstance(model, dict))
        scrubber = Scrubber(self._key)
        return sorted({scrubber.text(name) for name in names if isinstance(name, str)}, key=str.casefold)

    def test(self, should_stop: Callable[[], bool]) -> str:
        """Asks the model for a few words, with nothing from any project. With no model, asks for the list."""
        if not self.provider.model:
            if self.models(should_stop):
                return "The server is there. Now choose one of its models."
            return "The server is there, but it has no models yet."
        answer = self.answer(_TRIAL, lambda piece: None, should_stop)
        with suppress(ValueError, RecursionError):
            if json.loads(answer.text) == {"trial": "ready"}:
                return f"{self.provider.model} answered, and is ready to draft."
        raise ModelError(
            "ignores_schema",
            "The model answered, but not in the form that was asked for, so its drafts would fail. "
            "Use another model, or a newer version of the server.",
        )

    def _exchange(self, work: Callable[["AsyncOpenAI"], Awaitable[T]], should_stop: Callable[[], bool]) -> T:
        if re.search(r"[^!-~]", self._key):
            raise self._faults.garbled_key()
        if self.provider.is_openai and not self._key:
            raise self._faults.bad_key()
        from storyproof.drafting.connection import exchange

        return exchange(self.provider, self._key, work, should_stop, self._transport)
