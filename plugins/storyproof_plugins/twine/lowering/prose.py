"""Words and the tests around them, as a node's paragraphs."""

import re
from dataclasses import replace
from itertools import groupby

from storyproof.expressions.tokens import WORD
from storyproof_plugins.markup import WORD_JOINER, marked_up
from storyproof_plugins.twine.lowering.conditions import ALWAYS, NEVER, Condition, all_of, any_of
from storyproof_plugins.twine.lowering.steps import Fork, Steps, Words, every, exclusive, has_words

Paragraph = tuple[Condition, str]
Wording = tuple[Condition, list[Words]]
_MOST_WORDINGS = 24
_PLACEHOLDER_START = re.compile(rf"\{{(?={WORD}\}}|\s*{WORD}\s*,\s*\w+\s*,)")
_SPACE = re.compile(r"[ \t\x00-\x09\x0b-\x1f\x7f]+")


class _Paragraphs:
    """A test in the middle of a line gives the line one wording for each answer."""

    def __init__(self, is_label: bool) -> None:
        self.done: list[Paragraph] = []
        self._is_label = is_label

    def add(self, steps: Steps, guard: Condition, wordings: list[Wording]) -> list[Wording]:
        for step in steps:
            if isinstance(step, Words):
                wordings = self._add_words(step, guard, wordings)
            elif isinstance(step, Fork) and has_words([step]):
                wordings = self._add_fork(step, guard, wordings)
            elif isinstance(step, Fork):
                space = "".join(words.text for words in every([step]) if isinstance(words, Words))
                wordings = self._add_words(Words("\n" if "\n" in space else space[:1]), guard, wordings)
        return wordings

    def _add_words(self, words: Words, guard: Condition, wordings: list[Wording]) -> list[Wording]:
        for index, line in enumerate(
            [words.text.replace("\n", " ")] if self._is_label else words.text.split("\n")
        ):
            if index and [condition for condition, _ in wordings] != [guard]:
                wordings = self.close(guard, wordings)
            more = [Words("\n")] if index else []
            if line:
                more.append(words if line == words.text else replace(words, text=line))
            for _, so_far in wordings:
                so_far += more
        return wordings

    def _add_fork(self, step: Fork, guard: Condition, wordings: list[Wording]) -> list[Wording]:
        if len(wordings) == 1 and Words("\n") in (so_far := wordings[0][1]):
            cut = len(so_far) - so_far[::-1].index(Words("\n"))
            self.close(guard, [(wordings[0][0], so_far[:cut])])
            wordings = [(wordings[0][0], so_far[cut:])]
        if len(wordings) > 1 and len(wordings) * len(step.arms) > _MOST_WORDINGS * (
            8 if self._is_label else 1
        ):
            if self._is_label:
                return wordings
            wordings = self.close(guard, wordings)
        after: list[Wording] = []
        for test, body in exclusive(step):
            within = [(all_of(condition, test), list(so_far)) for condition, so_far in wordings]
            possible = [step for step in within if step[0] != NEVER]
            # Words that no player can see are still the writer's.
            if possible or (has_words(body) and not self._is_label):
                after += self.add(body, all_of(guard, test), possible or [(NEVER, [])])
        is_empty = not any(words.text.strip() for _, so_far in after for words in so_far)
        return [(guard, [])] if is_empty and not self._is_label else after

    def close(self, guard: Condition, wordings: list[Wording]) -> list[Wording]:
        texts: dict[str, list[Condition]] = {}
        for condition, words in wordings:
            texts.setdefault(_text(words, self._is_label), []).append(condition)
        for text, conditions in texts.items():
            is_only = len(texts) == 1 and len(conditions) > 1
            when = _shared(conditions, guard) if is_only else any_of(*conditions)
            if self._is_label or not text:
                self.done += [(when, text)] if self._is_label else []
            elif self.done and self.done[-1][0] == when:
                self.done[-1] = when, f"{self.done[-1][1]}\n\n{text}"
            else:
                self.done.append((when, text))
        return [(guard, [])]


def _shared(conditions: list[Condition], guard: Condition) -> Condition:
    return guard if guard != NEVER else any_of(*conditions)


def paragraphs(steps: Steps, is_label: bool = False) -> list[Paragraph]:
    """Of a label, exactly one holds."""
    gathered = _Paragraphs(is_label)
    gathered.close(ALWAYS, gathered.add(steps, ALWAYS, [(ALWAYS, [])]))
    return gathered.done


def _text(words: list[Words], is_label: bool) -> str:
    lines: list[list[Words]] = [[]]
    for word in words:
        lines.append([]) if word.text == "\n" else lines[-1].append(word)
    kept = (line if is_label else _without_menu(line) for line in lines)
    runs = [run for line in kept if line is not None for run in (*_spaced(line), Words("\n"))]
    return re.sub(r"\n{3,}", "\n\n", marked_up(runs)).strip("\n")


def _without_menu(line: list[Words]) -> list[Words] | None:
    """A link in a sentence keeps its words there. Links that stand alone are only the choices."""
    if not any(words.is_link for words in line):
        return line
    last = max(
        (at for at, words in enumerate(line) if not words.is_link and re.search(r"[^\W\d]", words.text)),
        default=None,
    )
    if last is None:
        return None
    menu = next((at for at in range(last, len(line)) if line[at].is_link), len(line))
    is_after_sentence = re.search(
        r"""[.!?。！？]["”’»)]*\s*$""", "".join(step.text for step in line[last:menu])
    )
    return line[:menu] if is_after_sentence else line


def _spaced(line: list[Words]) -> list[Words]:
    """Spaces as a browser shows them, each a run of its own so that emphasis can close before it."""
    runs: list[Words] = []
    for (italic, bold, is_placeholder), alike in groupby(
        line, lambda words: (words.italic, words.bold, words.is_placeholder)
    ):
        if is_placeholder:
            runs += (Words(f"{{{words.text}}}", italic, bold, True) for words in alike)
            continue
        text = _PLACEHOLDER_START.sub(
            f"{{{WORD_JOINER}", _SPACE.sub(" ", "".join(words.text for words in alike))
        )
        for piece in filter(None, re.split(r"(^\s+|(?<!\s)\s+$)", text)):
            if piece != " " or (runs and runs[-1].text != " "):
                runs.append(Words(piece, italic, bold))
    return runs[:-1] if runs and runs[-1].text == " " else runs
