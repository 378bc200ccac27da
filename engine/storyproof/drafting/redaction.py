"""Keeps a key out of whatever a server says back."""

import json
import re
from urllib.parse import quote

_MARK = "[key]"
# Local servers are given stand-ins like “ollama”, which a story is free to mention.
_SHORTEST_SECRET = 12


class Scrubber:
    def __init__(self, key: str) -> None:
        self._key = key
        escaped = json.dumps(key)[1:-1]
        forms = {key, escaped, escaped.replace("/", "\\/"), quote(key, safe="")}
        self._forms = sorted(forms, key=len, reverse=True) if len(key) >= _SHORTEST_SECRET else []
        self._held = ""

    def text(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, _MARK)
        return text

    def complaint(self, text: str) -> str:
        """Scrubs the text of an error, in which even a short key is hidden."""
        text = self.text(text)
        return re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", _MARK, text) if self._key else text

    def piece(self, piece: str) -> str:
        """For a stream: what may be the start of the key is held back until the next piece."""
        text = self.text(self._held + piece)
        starts = (n for form in self._forms for n in range(1, len(form)) if text.endswith(form[:n]))
        cut = len(text) - max(starts, default=0)
        self._held = text[cut:]
        return text[:cut]

    def rest(self) -> str:
        held, self._held = self._held, ""
        return held
