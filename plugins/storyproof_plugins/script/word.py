"""The script as a Word file, in which a proofreader can track changes and comment."""

import io
import re

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from storyproof.text.emphasis import emphasis_runs
from storyproof.text.languages import is_right_to_left
from storyproof_plugins.script.lines import ScriptLine

_STYLES = {
    "title": "Title",
    "heading": "Heading 2",
    "prose": "Normal",
    "choice": "List Bullet",
    "logic": "Logic",
}
# The margin of a choice or a line of logic, and what each level of steps adds.
_MARGIN_CM, _STEP_CM = 0.64, 1.0
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_file(lines: list[ScriptLine], locale: str) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.styles["Normal"].font.name = "Georgia"
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:bidi" if is_right_to_left(locale) else "w:val"), locale)
    logic = document.styles.add_style("Logic", WD_STYLE_TYPE.PARAGRAPH)
    logic.font.size, logic.font.color.rgb, logic.font.no_proof = Pt(9), RGBColor(0x63, 0x67, 0x72), True
    logic.paragraph_format.left_indent, logic.paragraph_format.space_after = Cm(_MARGIN_CM), Pt(4)
    # Adding at the end, and naming a style, each search the whole document.
    last = document.add_paragraph()
    style_ids = {style: document.styles[name].style_id for style, name in _STYLES.items()}
    paragraph = last
    for style, whole, depth in lines:
        if style == "comment":
            # It stands in the margin, beside the paragraph that was written last.
            runs = paragraph.runs or [paragraph.add_run()]
            document.add_comment(runs, _NOT_XML.sub("\ufffd", whole), author="Storyproof", initials=None)
            continue
        for text in re.split(r"\n\s*\n", _NOT_XML.sub("\ufffd", whole)):
            paragraph = last.insert_paragraph_before()
            properties = paragraph.paragraph_format.element.get_or_add_pPr()
            properties.style = style_ids[style]
            if is_right_to_left(locale) and style in ("prose", "choice"):
                properties.append(OxmlElement("w:bidi"))
            if depth:
                paragraph.paragraph_format.left_indent = Cm(
                    _STEP_CM * depth + _MARGIN_CM * (style != "prose")
                )
            if style not in ("prose", "choice"):
                paragraph.add_run(text)
                continue
            for text_run in emphasis_runs(text):
                run = paragraph.add_run(text[text_run.start : text_run.end])
                if text_run.italic or text_run.bold:
                    run.italic, run.bold = text_run.italic, text_run.bold
    document.save(file := io.BytesIO())
    return file.getvalue()
