"""Drawing one card, with its top left corner at the origin."""

from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPainterPath, QPen, QTextLayout

from storyproof.kinds.story.edits.positions import CARD_HEAD, CARD_ROW, CARD_WIDTH
from storyproof_studio.kinds.story.graph.card_text import CardText, Exit, Speaker, Status
from storyproof_studio.kinds.story.node_styles import NODE_STYLES
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon, severity_icon

RADIUS = 8
CALL_COLOR = theme.TEAL
# Room around a card for its ports.
BLEED = 8
_TITLE_HEIGHT = 32
_PAD = 11
_LINE = 16
_MARK = 14
# The type of a brief card is this many pixels high on the screen, until it would leave no room for words.
_BRIEF_PIXELS, _LARGEST_BRIEF_TYPE = 9.5, 44
_MOST_BRIEF_LINES = 4
_INDENT, _MOST_INDENTS = 12, 3
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


@cache
def card_font(pixels: int, bold: bool = False, prose: bool = False) -> QFont:
    font = theme.prose_font() if prose else theme.ui_font(bold=bold)
    font.setPixelSize(pixels)
    # Hinting would lay the text out differently at each zoom.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


def wash(color: QColor, strength: float) -> QColor:
    """The colour, blended with the card's background."""
    mixed = (
        base + (tint - base) * strength for base, tint in zip(_rgb(theme.SURFACE), _rgb(color), strict=True)
    )
    return QColor(*map(round, mixed))


def _rgb(color: QColor) -> tuple[int, int, int]:
    return color.red(), color.green(), color.blue()


def paint_card(
    painter: QPainter, face: CardText, height: float, status: Status, is_small: bool = False
) -> None:
    """A card that is small on the screen has its title and its first words in larger type."""
    look, severity = NODE_STYLES[face.kind], status.severity
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(0, 0, CARD_WIDTH, height), RADIUS, RADIUS)
    painter.fillPath(outline.translated(0, 2), QColor(0, 0, 0, 22))
    painter.fillPath(outline, theme.SURFACE)
    painter.save()
    painter.setClipRect(QRectF(0, 0, CARD_WIDTH, _TITLE_HEIGHT))
    painter.fillPath(outline, wash(look.color, 0.14))
    painter.restore()
    is_wrong = severity in ("error", "warning")
    painter.strokePath(
        outline, QPen(theme.SEVERITY_COLORS[severity] if severity and is_wrong else theme.BORDER, 1.2)
    )
    _paint_title(painter, face, status, 16 if is_small else 13)
    _paint_excerpt(painter, face, is_small)
    painter.setPen(QPen(wash(theme.BORDER, 0.7), 1))
    painter.drawLine(QPointF(1, CARD_HEAD - 1), QPointF(CARD_WIDTH - 1, CARD_HEAD - 1))
    for index, way_out in enumerate(face.exits):
        _paint_exit(painter, way_out, CARD_HEAD + index * CARD_ROW, look.color, status.is_dead(way_out.row))
    foot = QRectF(_PAD, CARD_HEAD + len(face.exits) * CARD_ROW, CARD_WIDTH - 2 * _PAD - 2, CARD_ROW - 2)
    if look.way:
        write(painter, foot, f"Add {look.way}", card_font(11), theme.FAINT, _RIGHT)
        _paint_adder(painter, QPointF(CARD_WIDTH, foot.top() + CARD_ROW / 2))
    else:
        write(painter, foot, face.outcome, card_font(12), theme.MUTED)
    if status.is_unreached:
        painter.fillPath(outline, veil())
        write(
            painter,
            foot,
            "Never reached",
            card_font(11, bold=True),
            theme.WARNING,
            _LEFT if look.way else _RIGHT,
        )


def paint_titled_box(painter: QPainter, rect: QRectF, title: str, color: QColor, status: Status) -> None:
    """A distant card with its title alone, which is the quickest to draw."""
    write_lines(painter, _paint_box(painter, rect, color, status, 40), title, card_font(33), theme.TEXT, 40)
    if status.is_unreached:
        painter.fillRect(rect, veil())


def paint_brief_card(painter: QPainter, face: CardText, height: float, status: Status, zoom: float) -> None:
    """A distant card with its title, its speakers and its first words, in type that can still be read."""
    rect, size = QRectF(0, 0, CARD_WIDTH, height), round(min(_BRIEF_PIXELS / zoom, _LARGEST_BRIEF_TYPE))
    title, pitch = _paint_box(painter, rect, box_color(face.kind, face.is_start), status, size), size * 1.15
    title.setHeight(pitch + 4)
    write(painter, title, face.title, card_font(size, True), theme.TEXT)
    _paint_first_words(painter, face, rect.adjusted(10, pitch + 6, -6, -4), size, pitch)
    if status.is_unreached:
        painter.fillRect(rect, veil())


def box_color(kind: str, is_start: bool) -> QColor:
    return theme.GOOD if is_start else NODE_STYLES[kind].color


def _paint_box(painter: QPainter, rect: QRectF, color: QColor, status: Status, mark_size: int) -> QRectF:
    """Returns the room that is left for a title, beside the mark of any problem."""
    painter.setPen(QPen(wash(color, 0.6), 0))
    painter.setBrush(wash(color, 0.14))
    painter.drawRoundedRect(rect, 2 * RADIUS, 2 * RADIUS)
    room = rect.adjusted(10, 4, -6, -4)
    if status.severity in ("error", "warning"):
        room.setRight(room.right() - mark_size)
        mark = QRectF(room.right(), room.top() + 2, mark_size, mark_size)
        severity_icon(status.severity).paint(painter, mark.toRect())
    return room


def _paint_first_words(painter: QPainter, face: CardText, words: QRectF, size: int, pitch: float) -> None:
    if face.speakers and words.height() >= 3 * pitch:
        names = QRectF(words.left(), words.top() - 2, words.width(), pitch + 4)
        write_speakers(painter, names, face.speakers, card_font(round(size * 0.9), True))
        words.setTop(words.top() + pitch)
    elif face.speakers:
        # With no room for their names, each has a stripe of their colour.
        width = (CARD_WIDTH - 4 * RADIUS) / len(face.speakers)
        for number, speaker in enumerate(face.speakers):
            painter.fillRect(
                QRectF(2 * RADIUS + number * width, words.bottom() - 4, width, 8),
                theme.SPEAKERS[speaker.shade],
            )
    words.setHeight(min(words.height(), _MOST_BRIEF_LINES * pitch + 1))
    write_lines(painter, words, face.excerpt[:120], card_font(size), theme.MUTED, pitch)


def write_speakers(painter: QPainter, rect: QRectF, speakers: tuple[Speaker, ...], font: QFont) -> None:
    """Writes as many names as fit, each in its colour, and then counts the rest."""
    metrics, room = QFontMetricsF(font), QRectF(rect)
    for number, speaker in enumerate(speakers, 1):
        name = speaker.name + "," * (number < len(speakers))
        count = metrics.horizontalAdvance(f" +{len(speakers) - number}") + 2 if number < len(speakers) else 0
        width = min(metrics.horizontalAdvance(name) + 1, rect.width() - count)
        if width + count > room.width() + 0.5:
            write(painter, room, f"+{len(speakers) - number + 1}", font, theme.MUTED)
            return
        write(
            painter,
            QRectF(room.left(), room.top(), width, room.height()),
            name,
            font,
            theme.SPEAKERS[speaker.shade],
        )
        room.setLeft(room.left() + width + metrics.horizontalAdvance(" "))


def veil() -> QColor:
    """The overlay for cards that no player reaches."""
    color = QColor(theme.CANVAS)
    color.setAlpha(150)
    return color


def write(
    painter: QPainter, rect: QRectF, text: str, font: QFont, color: QColor, align: Qt.AlignmentFlag = _LEFT
) -> None:
    painter.setFont(font)
    painter.setPen(color)
    painter.drawText(
        rect, align, QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    )


def write_lines(painter: QPainter, rect: QRectF, text: str, font: QFont, color: QColor, pitch: float) -> None:
    """As many wrapped lines as fit, the last cut short."""
    layout, units = QTextLayout(text, font), text.encode("utf-16-le", "surrogatepass")
    count = int(rect.height() // pitch)
    layout.beginLayout()
    for number in range(count):
        line = layout.createLine()
        if not line.isValid():
            break
        line.setLineWidth(rect.width())
        end = len(units) if number == count - 1 else 2 * (line.textStart() + line.textLength())
        words = units[2 * line.textStart() : end].decode("utf-16-le", "replace").rstrip()
        strip = QRectF(rect.left(), rect.top() + number * pitch - 2, rect.width(), pitch + 4)
        write(painter, strip, words, font, color)
    layout.endLayout()


def _paint_title(painter: QPainter, face: CardText, status: Status, size: int) -> None:
    severity = status.severity
    NODE_STYLES[face.kind].icon.paint(painter, QRect(_PAD - 2, 8, 17, 17))
    marks = [icon(mark.icon) for mark in face.marks] + ([severity_icon(severity)] if severity else [])
    marks += [icon("circle", theme.ERROR)] if status.has_breakpoint else []
    right = _paint_marks(painter, marks, CARD_WIDTH - _PAD + 2, _TITLE_HEIGHT / 2, 16)
    for word, color, is_shown in (("START", theme.GOOD, face.is_start), ("ENTRY", CALL_COLOR, face.is_entry)):
        if is_shown:
            badge = QRectF(right - 46, 8, 44, 16)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawRoundedRect(badge, 8, 8)
            write(painter, badge, word, card_font(9, bold=True), theme.SURFACE, Qt.AlignmentFlag.AlignCenter)
            right = badge.left()
    left = _PAD + 20
    write(
        painter,
        QRectF(left, 0, right - left - 3, _TITLE_HEIGHT),
        face.title,
        card_font(size, True),
        theme.TEXT,
    )


def _paint_excerpt(painter: QPainter, face: CardText, is_small: bool) -> None:
    size, pitch = (16, _LINE + 2) if is_small else (12, _LINE)
    rect = QRectF(_PAD, (_TITLE_HEIGHT + CARD_HEAD) / 2 - 1.5 * pitch - 1, CARD_WIDTH - 2 * _PAD, 3 * pitch)
    if face.speakers:
        names = QRectF(rect.left(), rect.top() - 2, rect.width(), pitch + 2)
        write_speakers(painter, names, face.speakers, card_font(size - 1, bold=True))
        rect.setTop(rect.top() + pitch)
    color = theme.MUTED if face.excerpt else theme.FAINT
    write_lines(painter, rect, face.excerpt or "No text", card_font(size, prose=True), color, pitch)


def _paint_exit(painter: QPainter, way_out: Exit, top: float, color: QColor, is_dead: bool) -> None:
    middle = top + CARD_ROW / 2
    right = _paint_marks(
        painter, [icon(mark.icon) for mark in way_out.marks], CARD_WIDTH - _PAD, middle, _MARK
    )
    left = _PAD + _INDENT * min(way_out.depth, _MOST_INDENTS)
    color = CALL_COLOR if way_out.row.is_call else color
    if way_out.lead:
        tint = theme.ERROR if way_out.is_broken else CALL_COLOR if way_out.row.is_call else theme.MUTED
        icon(way_out.lead, tint).paint(painter, QRect(left, round(middle - _MARK / 2), _MARK, _MARK))
        left += _MARK + 4
    words = QRectF(left, top, right - left - 3, CARD_ROW)
    font = QFont(card_font(12))
    font.setStrikeOut(is_dead)
    write(
        painter,
        words,
        way_out.words,
        font,
        theme.FAINT if is_dead else theme.TEXT if way_out.is_written else theme.MUTED,
    )
    if way_out.row.target is None:
        return
    port = QPointF(CARD_WIDTH, middle)
    painter.setPen(QPen(theme.SURFACE, 1.5))
    painter.setBrush(theme.ERROR if way_out.is_broken else theme.FAINT if is_dead else color)
    radius = 7 if way_out.is_broken else 5.5
    painter.drawEllipse(port, radius, radius)
    if way_out.is_broken:
        for slant in (QPointF(2.4, 2.4), QPointF(2.4, -2.4)):
            painter.drawLine(port - slant, port + slant)


def _paint_adder(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(QPen(theme.FAINT, 1.1))
    painter.setBrush(theme.SURFACE)
    painter.drawEllipse(centre, 6, 6)
    for arm in (QPointF(3, 0), QPointF(0, 3)):
        painter.drawLine(centre - arm, centre + arm)


def _paint_marks(painter: QPainter, marks: list[QIcon], right: float, middle: float, size: int) -> float:
    """Returns where the marks start."""
    for mark in reversed(marks):
        right -= size + 1
        mark.paint(painter, QRect(round(right), round(middle - size / 2), size, size))
    return right
