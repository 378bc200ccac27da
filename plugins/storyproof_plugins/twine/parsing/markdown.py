"""The Markdown that Chapbook and Snowman are written in."""

import re

from storyproof_plugins.twine.parsing.scanner import BRACKETED_LINK, ENTITY, MEDIA, TAG, WEB, Scanner
from storyproof_plugins.twine.statements import Body, Remark, Text

MARKDOWN = (
    ("link", BRACKETED_LINK),
    ("comment", "<!--"),
    ("tag", TAG),
    ("entity", ENTITY),
    ("escape", r"\\[!-/:-@\[-`{-~]"),
    ("code", r"`[^`\n]+`"),
    ("address", r"!?\[[^\[\]\n]*+\]\([^()\n]*+\)"),
    ("rule", r"^ {0,3}(?:[-*_=] *){3,}+$"),
    ("nothing", r"^ {0,3}(?:#{1,6} |> ?)|~~"),
    ("bullet", r"^ *+[-*+] "),
    ("plain", r"(?<=[^\W_])_+(?=[^\W_])"),
    ("emphasis", r"\*{1,3}|_{1,3}"),
)


class Markdown(Scanner):
    def escape(self, token: re.Match[str]) -> Body:
        return [Text(token[0][1])]

    def code(self, token: re.Match[str]) -> Body:
        return [Text(token[0][1:-1])]

    def address(self, token: re.Match[str]) -> Body:
        if token[0][0] == "!":
            return [Remark(token[0], MEDIA)]
        return [Text(token[0][1:].partition("]")[0]), Remark(token[0], WEB)]
