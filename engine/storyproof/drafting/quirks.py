"""Where servers that call themselves compatible differ."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from storyproof.drafting.messages import Request
from storyproof.drafting.providers import Provider
from storyproof.drafting.server_errors import ServerFailure

# OpenAI counts a model's thinking against the limit. All its models that keep to a schema allow this many.
_OPENAI_TOKENS = 16_000
_THINKING_TOKENS = 8_000
_LIMITS = ("minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minimum", "maximum", "pattern")
_OLLAMA_WINDOWS = (2048, 4096, 8192, 16384, 32768)


class Quirks:
    """Words a request for one server, and keeps what that server turned down."""

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        # Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
        self._limit_name = "max_completion_tokens" if provider.is_openai else "max_tokens"
        self._takes_limits = True

    def parameters(self, request: Request) -> dict[str, Any]:
        """There is no temperature, because reasoning models refuse one."""
        most = request.most_tokens
        if self._limit_name == "max_completion_tokens":
            most = max(most, min(most + _THINKING_TOKENS, _OPENAI_TOKENS))
        schema = _without(request.schema, self._is_unwanted)
        return {
            "model": self._provider.model,
            "messages": [{"role": message.role, "content": message.text} for message in request.messages],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "draft", "strict": True, "schema": schema},
            },
            "stream": True,
            "stream_options": {"include_usage": True},
            self._limit_name: most,
        }

    def learn(self, complaint: ServerFailure) -> None:
        if complaint.status not in (400, 422):
            return
        if "max_tokens" in complaint.body and "max_completion_tokens" in complaint.body:
            self._limit_name = "max_completion_tokens"
        # Quoted or in camel case, since “maximum” is also a word in “maximum context length”.
        elif re.search(r"(min|max)(Length|Items)|uniqueItems|['\"`](m..imum|pattern)\b", complaint.body):
            self._takes_limits = False

    def was_cut(self, request: Request, tokens_read: int) -> bool:
        """Ollama drops what does not fit without a word. The only sign is how few tokens it read."""
        if self._provider.preset != "ollama" or not tokens_read:
            return False
        letters = sum(len(" ".join(message.text.split())) for message in request.messages)
        is_full = any(abs(tokens_read - window) <= 2 for window in _OLLAMA_WINDOWS)
        # English has about four letters to a token, and other languages have fewer.
        return letters > tokens_read * (4 if is_full else 6.5)

    def _is_unwanted(self, keyword: str, value: Any) -> bool:
        if not self._takes_limits:
            return keyword in _LIMITS
        if self._provider.is_openai:
            return False
        # llama.cpp, which is also inside Ollama and LM Studio, can make no grammar of these.
        if keyword == "pattern":
            return bool(re.search(r"\\[wdsWDS]", value))
        return keyword == "maxLength" and value >= 2000


def _without(schema: Any, is_unwanted: Callable[[str, Any], bool]) -> Any:
    if isinstance(schema, list | tuple):
        return [_without(item, is_unwanted) for item in schema]
    if not isinstance(schema, Mapping):
        return schema
    kept = {}
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            # These are names, and one may well be “maximum”.
            kept[keyword] = {name: _without(item, is_unwanted) for name, item in value.items()}
        elif keyword in ("enum", "const"):
            kept[keyword] = value
        elif not is_unwanted(keyword, value):
            kept[keyword] = _without(value, is_unwanted)
    return kept
