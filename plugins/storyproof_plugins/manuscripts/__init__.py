"""A writer's draft from Word, plain text, Markdown or Fountain. The readers load when first needed."""

from collections.abc import Sequence
from importlib import import_module

from storyproof.formats import FileError, Format, Loss, Manuscript, Source, Story


def _format(name: str, title: str, extensions: tuple[str, ...], module: str) -> Format:
    def read_manuscript(source: Source) -> tuple[Manuscript, Sequence[Loss]]:
        manuscript, losses = import_module(f"{__name__}.{module}").read(source)
        if not any(paragraph.text for paragraph in manuscript.paragraphs):
            raise FileError(f"{source.name}: there is no heading or line of a story in it.")
        return manuscript, losses

    def read(source: Source) -> tuple[Story, Sequence[Loss]]:
        from storyproof_plugins.manuscripts.new_story import new_story

        manuscript, losses = read_manuscript(source)
        return new_story(manuscript, source), losses

    return Format(name=name, title=title, extensions=extensions, read=read, read_manuscript=read_manuscript)


WORD = _format("docx", "Draft in Word", (".docx",), "word")
TEXT = _format("text", "Draft in plain text", (".txt",), "plain")
MARKDOWN = _format("markdown", "Draft in Markdown", (".md", ".markdown"), "markdown")
FOUNTAIN = _format("fountain", "Screenplay in Fountain", (".fountain", ".spmd"), "fountain")
