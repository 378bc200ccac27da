"""The light and dark palettes, the spacing scale and the fonts."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

TIGHT, GAP, PAD, WIDE = 4, 8, 12, 24
THEMES = ("system", "light", "dark")
# In percent.
TEXT_SIZES = range(70, 301, 10)

_SHADES: dict[str, tuple[str, str]] = {}
_COLORS: dict[str, QColor] = {}


def _color(name: str, light: str, dark: str) -> QColor:
    """The theme changes these objects in place, so whoever holds one always paints in the current theme."""
    _SHADES[name] = light, dark
    _COLORS[name] = QColor(light)
    return _COLORS[name]


WINDOW = _color("window", "#f6f5f2", "#202228")
SURFACE = _color("surface", "#ffffff", "#2a2d35")
FIELD = _color("field", "#ffffff", "#191b20")
CANVAS = _color("canvas", "#ecebe6", "#16181c")
BORDER = _color("border", "#d6d4cc", "#3d414c")
HOVER = _color("hover", "#e8e6e0", "#333742")
TEXT = _color("text", "#22252b", "#e7e8ec")
MUTED = _color("muted", "#636772", "#a0a5b2")
FAINT = _color("faint", "#989ba3", "#6b707d")
ACCENT = _color("accent", "#3f5bd0", "#8ea4ff")
ON_ACCENT = _color("on_accent", "#ffffff", "#14182b")
ACCENT_WASH = _color("accent_wash", "#e3e8fb", "#303956")
ERROR = _color("error", "#c22f2f", "#ff8a84")
WARNING = _color("warning", "#9c6500", "#ebb852")
GOOD = _color("good", "#1a7d4b", "#5fd39a")
LINK = _color("link", "#858a96", "#787f8f")
LOOP = _color("loop", "#9a66b8", "#b58ad1")
TEAL = _color("teal", "#12808c", "#5cc8d4")
HEAT = _color("heat", "#e2590b", "#ff9147")

# For the lines of one chart, in turn.
SERIES = (ACCENT, HEAT, GOOD, LOOP, TEAL, WARNING, ERROR, LINK)
# For the names of those who speak. Each can be read as text on every background.
SPEAKERS = (
    _color("speaker_red", "#b8283a", "#ff8f94"),
    _color("speaker_blue", "#1f5fc4", "#7fb2ff"),
    _color("speaker_green", "#1c7430", "#72d680"),
    _color("speaker_orange", "#ab4a00", "#ffa45e"),
    _color("speaker_violet", "#6d3fd1", "#b9a0ff"),
    _color("speaker_teal", "#00705f", "#4fdcc0"),
    _color("speaker_pink", "#b31f7a", "#ff92cf"),
    _color("speaker_gold", "#7a6200", "#e6d05a"),
    _color("speaker_cyan", "#006b8f", "#66d4f5"),
    _color("speaker_brown", "#74503f", "#d2b39c"),
)
SEVERITY_COLORS = {"error": ERROR, "warning": WARNING, "note": MUTED}

_STYLE = Template("""
QToolTip { background: $surface; color: $text; border: 1px solid $border; padding: 4px; }
QMainWindow::separator, QSplitter::handle { background: $border; width: 1px; height: 1px; }
QMenuBar { background: $window; border: none; }
QMenuBar::item { padding: 4px 10px; background: transparent; }
QMenuBar::item:selected { background: $hover; }
QMenu { background: $surface; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 24px 5px 10px; border-radius: 4px; }
QMenu::item:selected { background: $accent_wash; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::icon, QMenu::indicator { left: 4px; }
QMenu::separator { height: 1px; background: $border; margin: 4px 8px; }
QToolBar { background: $window; border: none; border-bottom: 1px solid $border; padding: 4px; spacing: 2px; }
QToolBar::separator { background: $border; width: 1px; margin: 5px 6px; }
QStatusBar { border-top: 1px solid $border; color: $muted; }
QStatusBar::item { border: none; }
QDockWidget { color: $muted; }
QDockWidget::title { background: $window; padding: 6px 12px; }
QTabWidget::pane { border: none; border-top: 1px solid $border; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { padding: 7px 14px; color: $muted; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-bottom: 2px solid $accent; }
QScrollArea { border: none; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QPushButton { background: $surface; border: 1px solid $border; border-radius: 6px; padding: 6px 14px; }
QPushButton:hover { background: $hover; }
QPushButton:focus { border-color: $accent; outline: none; }
QPushButton:disabled { color: $faint; background: transparent; }
QPushButton[role="primary"], QPushButton:default {
    background: $accent; color: $on_accent; border-color: $accent; }
QPushButton[role="primary"]:focus, QPushButton:default:focus { border-color: $text; }
QPushButton[role="primary"]:disabled, QPushButton:default:disabled {
    background: $hover; color: $faint; border-color: $border; }
QPushButton[role="offer"] { text-align: left; padding: 4px 8px; }
QPushButton[role="offer"]:checked { background: $accent_wash; border-color: $accent; }
QPushButton[role="tile"] { padding: 0; }
QPushButton[role="tile"]:hover { border-color: $accent; background: $accent_wash; }
QPushButton[role="tile"]:disabled { border-style: dashed; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 4px; }
QToolButton:hover { background: $hover; }
QToolButton:checked { background: $accent_wash; }
QToolButton:focus { border-color: $accent; }
QToolButton::menu-indicator { image: none; }
QToolButton[role="chip"] { color: $accent; padding: 1px 3px; }
QToolButton[role="chip"]:disabled { color: $faint; }
QLineEdit, QSpinBox, QTextEdit, QPlainTextEdit {
    background: $field; border: 1px solid $border; border-radius: 5px; }
QLineEdit, QSpinBox { padding: 4px 6px; }
QLineEdit:focus, QSpinBox:focus, QTextEdit:focus { border-color: $accent; }
QTextEdit[role="title"] { background: transparent; border-color: transparent; }
QTextEdit[role="title"]:hover { border-color: $border; }
QTextEdit[role="title"]:focus { background: $field; border-color: $accent; }
QTextEdit[role="page"], QTextEdit[role="page"]:focus { background: transparent; border: none; }
QTextEdit[role="script"], QTextEdit[role="script"]:focus { border: none; border-radius: 0; }
QAbstractItemView { background: $window; border: none; outline: none; }
QRadioButton::indicator { width: 12px; height: 12px; border: 1px solid $muted; border-radius: 7px; }
QRadioButton::indicator:checked { background: $accent; border-color: $accent; }
QListView::item, QTreeView::item { padding: 4px 6px; border: none; }
QListView::item:hover, QTreeView::item:hover { background: $hover; }
QListView::item:selected, QTreeView::item:selected { background: $accent_wash; color: $text; }
QTreeWidget::item { padding: 2px 4px; }
QTableView { background: $surface; gridline-color: $hover; }
QTableView[role="records"] { selection-background-color: $accent_wash; selection-color: $text; }
QTableView[role="records"]::item { padding: 0 4px; border: 1px solid transparent; }
QTableView[role="records"]::item:selected { background: $accent_wash; color: $text; }
QTableView[role="records"]::item:focus { border-color: $accent; }
QHeaderView { background: $window; }
QHeaderView::section {
    background: $window; color: $muted; border: none; border-bottom: 1px solid $border; padding: 3px 8px; }
QTreeView::branch { background: $window; }
QListView[role="popup"] { background: $surface; border: 1px solid $border; }
QCheckBox::indicator:unchecked, QTableView::indicator:unchecked, QTreeView::indicator:unchecked {
    border: 1px solid $faint; border-radius: 2px; background: $field; }
QFrame[role="card"] { background: $surface; border: 1px solid $border; border-radius: 7px; }
QFrame[role="notice"] { background: $accent_wash; border-radius: 7px; }
QFrame[role="rule"] { background: $border; }
QLabel[role="muted"], QLabel[role="heading"] { color: $muted; }
QLabel[role="error"] { color: $error; }
QProgressBar { background: $hover; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
""")


def apply_theme(name: str) -> None:
    is_dark = name == "dark" or (
        name == "system" and QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    for role, color in _COLORS.items():
        color.setRgb(QColor(_SHADES[role][is_dark]).rgb())
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setPalette(_palette())
    app.setStyleSheet(_STYLE.substitute({role: color.name() for role, color in _COLORS.items()}))


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(SURFACE, WINDOW)
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), TEXT),
        ((role.Base,), FIELD),
        ((role.AlternateBase, role.ToolTipBase), SURFACE),
        ((role.Highlight, role.Link, role.Accent), ACCENT),
        ((role.HighlightedText,), ON_ACCENT),
        ((role.PlaceholderText,), FAINT),
    ):
        for color_role in roles:
            palette.setColor(color_role, color)
    for color_role in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, color_role, FAINT)
    return palette


def ui_font(scale: float = 1, bold: bool = False) -> QFont:
    font = QFont(QApplication.font())
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def prose_font(scale: float = 1.15) -> QFont:
    font = ui_font(scale)
    font.setFamilies(["Charter", "Georgia", "Noto Serif", "DejaVu Serif"])
    font.setStyleHint(QFont.StyleHint.Serif)
    return font


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF() * 0.95)
    return font


def set_up_look() -> None:
    QApplication.setStyle("Fusion")
    font = QApplication.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    if font.family() in ("Sans Serif", "DejaVu Sans") and QFontDatabase.hasFamily("Noto Sans"):
        font.setFamily("Noto Sans")
    QApplication.setFont(font)
