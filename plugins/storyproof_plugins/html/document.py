"""The one file: markup, stylesheet, script and book, under a policy that admits nothing else."""

import base64
import hashlib
import json
import re
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

RUNTIME = tuple(
    f"runtime/{name}.js"
    for name in (
        "chance",
        "program",
        "variables",
        "state",
        "interpreter",
        "text",
        "book",
        "view",
        "resuming",
        "migration",
        "saves",
    )
)
_PAGE = tuple(
    f"page/{name}.js" for name in ("storage", "slots", "input", "drawing", "prompt", "host", "player")
)
# JSON has these only inside strings. Without “<”, nothing can end the element or start a comment in it.
_ESCAPES = str.maketrans({character: f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"})
_GENERATOR = b'<meta name="generator" content="Storyproof">\n'
_DIGEST = re.compile(rb'<meta name="digest" content="\w*">\n')
_BOOK = re.compile(rb'<script [^<>]*id="book"[^<>]*>([^<]*)</script>')


def document(book: dict[str, Any]) -> bytes:
    first = book["editions"][0]
    script, style = "\n".join(['"use strict";', *map(asset, (*RUNTIME, *_PAGE))]), asset("page/page.css")
    page = Template(asset("page/page.html")).substitute(
        locale=escape(first["locale"].replace("_", "-")),
        direction=book["languages"][first["locale"]]["direction"],
        script_hash=_hash(script),
        style_hash=_hash(style),
        title=escape(first["strings"][book["header"]["titleKey"]] or book["catalog"]["title"]),
        style=style,
        book=json.dumps(book, ensure_ascii=False, separators=(",", ":")).translate(_ESCAPES),
        script=script,
    )
    # Half a surrogate pair comes out as JSON's escape for it.
    return _sealed(page.encode("utf-8", "backslashreplace"))


def _sealed(page: bytes) -> bytes:
    """With a digest of itself, by which a later export can tell that nobody has edited the page."""
    digest = hashlib.sha256(page).hexdigest().encode()
    return page.replace(_GENERATOR, _GENERATOR + b'<meta name="digest" content="%b">\n' % digest, 1)


def identify(page: bytes) -> tuple[str, str] | None:
    """The campaign's id and version, if this is a page that was exported and has not been edited."""
    page = page.replace(b"\r\n", b"\n")
    plain, book = _DIGEST.sub(b"", page, 1), _BOOK.search(page)
    if _GENERATOR not in page or not book or page not in (plain, _sealed(plain)):
        return None
    try:
        header = json.loads(book[1])["header"]
        return str(header["id"]), str(header["version"])
    except (ValueError, LookupError, TypeError):
        return None


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
