"""The canvas with what floats over it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.graph.canvas import Canvas
from storyproof_studio.kinds.story.graph.minimap import Minimap
from storyproof_studio.kinds.story.graph.spotlight import Spotlight
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, icon_button, label, row

ZOOM_STEP = 1.25


class GraphEditor(QWidget):
    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self.canvas = canvas = Canvas(document)
        self.minimap = Minimap(canvas)
        self.spotlight = Spotlight(canvas)
        self.snap = icon_button("magnet", "Snap to the grid and to other cards")
        self.snap.setCheckable(True)
        self.snap.toggled.connect(self._set_snapping)
        self.snap.clicked.connect(lambda on: document.notified.emit(f"Snapping is {'on' if on else 'off'}."))
        self._percent = label(role="muted", wrap=False)
        self._percent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._percent.setMinimumWidth(42)
        zoom = row(
            icon_button("minus", "Zoom out", lambda: canvas.zoom_by(1 / ZOOM_STEP)),
            self._percent,
            icon_button("plus", "Zoom in", lambda: canvas.zoom_by(ZOOM_STEP)),
            icon_button("fit-to-screen-outline", "Show the whole story", canvas.fit),
            icon_button("home-outline", "Go to the start", canvas.show_start),
            self.snap,
            margin=2,
            spacing=0,
        )
        corners = QGridLayout()
        corners.setContentsMargins(theme.PAD, theme.PAD, theme.PAD, theme.PAD)
        bottom = Qt.AlignmentFlag.AlignBottom
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(canvas, 0, 0)
        layout.addLayout(corners, 0, 0)
        corners.addWidget(self.spotlight, 0, 0, 1, 2, Qt.AlignmentFlag.AlignTop)
        corners.setRowStretch(1, 1)
        corners.addWidget(boxed(zoom, "card"), 1, 0, bottom | Qt.AlignmentFlag.AlignLeft)
        corners.addWidget(self.minimap, 1, 1, bottom | Qt.AlignmentFlag.AlignRight)
        self.setFocusProxy(canvas)
        canvas.camera_moved.connect(self._show_zoom)
        self._show_zoom()

    def _set_snapping(self, on: bool) -> None:
        self.canvas.snaps = on

    def _show_zoom(self) -> None:
        zoom = self.canvas.camera.zoom
        self._percent.setText(f"{zoom:.0%}" if zoom >= 0.01 else "<1%")
