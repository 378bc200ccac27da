"""Reads what a server sends. The openai package lets web pages and half answers through unremarked."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import Any

from storyproof.drafting.messages import Tokens
from storyproof.drafting.server_errors import ErrorExplainer, ServerFailure

# A stream wraps each token in some 300 bytes.
MOST_BYTES = 32_000_000
MOST_LETTERS = 500_000


async def documents(
    chunks: AsyncIterator[bytes], faults: ErrorExplainer
) -> AsyncGenerator[dict[str, Any], None]:
    """Each event of a stream, or the one document of a server that does not stream."""
    pending, size = bytearray(), 0
    is_stream: bool | None = None
    has_events = False
    async for chunk in chunks:
        pending += chunk
        size += len(chunk)
        if size > MOST_BYTES:
            raise faults.too_big()
        # Servers mislabel what they send, so its first letter decides.
        if is_stream is None and (first := pending.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]):
            if first == b"<":
                raise faults.web_page()
            is_stream = first != b"{"
        if is_stream and b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                field, _, data = line.partition(b":")
                if field == b"error":
                    raise ServerFailure(200, data.decode(errors="replace"))
                if field != b"data" or not data.strip():
                    continue
                if data.strip() == b"[DONE]":
                    return
                has_events = True
                yield _document(data, faults)
    if is_stream is None:
        raise faults.empty()
    if not is_stream:
        yield _document(pending, faults)
    elif pending.startswith(b"data:"):
        if b"{" in pending:
            yield _document(pending.removeprefix(b"data:"), faults)
    elif not has_events:
        raise faults.not_a_model_server()


def _document(data: bytearray, faults: ErrorExplainer) -> dict[str, Any]:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise faults.broken_stream()
    if document.get("error"):
        raise ServerFailure(200, data.decode(errors="replace"))
    return document


class StreamedReply:
    """An answer, put together from its pieces."""

    def __init__(self, hear: Callable[[str], None], faults: ErrorExplainer) -> None:
        self.tokens = Tokens()
        self._hear = hear
        self._faults = faults
        self._content = self._reasoning = self._refusal = self._finish = ""
        self._is_completion = False

    def add(self, document: dict[str, Any]) -> None:
        if usage := _field(document, "usage", dict):
            self.tokens = Tokens(_field(usage, "prompt_tokens", int), _field(usage, "completion_tokens", int))
        self._is_completion |= "choices" in document
        # The last piece has the counts and no choice.
        for choice in _field(document, "choices", list)[:1]:
            whole = _field(choice, "message", dict)
            part = _field(choice, "delta", dict) or whole
            self._finish = _field(choice, "finish_reason", str) or self._finish or ("stop" if whole else "")
            self._reasoning += _field(part, "reasoning_content", str) or _field(part, "reasoning", str)
            self._refusal += _field(part, "refusal", str)
            if piece := _field(part, "content", str):
                self._content += piece
                self._hear(piece)
        if len(self._content) + len(self._reasoning) + len(self._refusal) > MOST_LETTERS:
            raise self._faults.too_big()

    def text(self) -> str:
        if not self._is_completion:
            raise self._faults.not_a_model_server()
        if self._refusal or self._finish == "content_filter":
            raise self._faults.refusal(self._refusal)
        if self._finish == "length":
            raise self._faults.cut_off(was_thinking=bool(self._reasoning) and not self._content.strip())
        if self._finish in ("", "error"):
            raise self._faults.broken_stream()
        if self._content.strip():
            return self._content
        # LM Studio may file the whole answer under the model's thinking.
        if self._reasoning.lstrip().startswith("{"):
            self._hear(self._reasoning)
            return self._reasoning
        raise self._faults.empty()


def _field(parent: object, name: str, kind: type) -> Any:
    """Gives an empty value if the field is missing or has the wrong type."""
    value = parent.get(name) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
