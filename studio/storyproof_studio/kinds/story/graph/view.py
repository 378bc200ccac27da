"""The graph on the screen: what is drawn, and where the camera is. `Canvas` adds the input."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from storyproof.kinds.story.edits.card_rows import linked_nodes, offers_of, row_links
from storyproof.kinds.story.edits.changes import nodes_touched
from storyproof.kinds.story.schema import CAST, NODES, STORY
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import CHAPTERS, NOTES, POSITIONS
from storyproof.model.findings import Finding
from storyproof.model.patch import EntryChange, Patch
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.story.chapters import folded_chapters, open_around
from storyproof_studio.kinds.story.document import StoryDocument, moves_start
from storyproof_studio.kinds.story.graph.cards import BLEED, card_font, write
from storyproof_studio.kinds.story.graph.draft_preview import DraftPreview
from storyproof_studio.kinds.story.graph.drawing import FULL_CARDS, TITLED_BOXES, Drawing
from storyproof_studio.kinds.story.graph.geometry import Mask
from storyproof_studio.kinds.story.graph.statuses import statuses_of
from storyproof_studio.kinds.story.graph.stubs import Stub
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.camera import Camera
from storyproof_studio.widgets.tile_cache import TileCache

OPENING_ZOOM = 0.85
_MARGIN = 40
_LEAST_FOR_DRAFTS = 0.3
_MOST_LIT_LINKS = 200
_ZOOM_SETTLES_MS = 90
# A typed letter reaches the screen first, and its card this much later.
_CARD_FOLLOWS_MS = 30
# With more cards than this, a picture that is out of date is replaced over several frames.
_FEW_CARDS = 300
_SHARPENING_SECONDS = 0.003


class GraphView(QWidget):
    camera_moved = Signal()
    # Cards were added, moved or marked.
    scene_changed = Signal()

    def __init__(self, document: StoryDocument) -> None:
        super().__init__()
        self.document = document
        self.selection = document.selection
        self._marked_findings: list[Finding] | None = None
        self._marked_breakpoints: set[str] = set()
        self.drawing = Drawing(document.content, folded_chapters(document))
        self.camera = Camera(OPENING_ZOOM)
        self._tiles = TileCache(self._draw_still)
        # The cards being dragged. They are left out of the tiles and drawn on top.
        self._lifted: Mask | None = None
        self._has_opened = False
        # The size of the window when the graph was last painted.
        self._window_size = QSize()
        # The stub under the pointer.
        self.hovered: Stub | None = None
        self.snaps = False
        self.ghosts: DraftPreview | None = None
        document.drafting.changed.connect(self._draft_changed)
        document.drafting.replaced.connect(self._show_draft)
        self._zooming = QTimer(self, singleShot=True, interval=_ZOOM_SETTLES_MS)
        self._zooming.timeout.connect(self.update)
        self._sharpening = QTimer(self, singleShot=True, interval=1)
        self._sharpening.timeout.connect(self.update)
        self._following = QTimer(self, singleShot=True, interval=_CARD_FOLLOWS_MS)
        self._following.timeout.connect(self.update)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(280, 180)
        self._measure_highlights()
        document.changed.connect(self._document_changed)
        for signal in (
            document.checker.changed,
            document.proving.changed,
            document.playtest.breakpoints_changed,
        ):
            signal.connect(self._findings_changed)
        self.selection.heat_changed.connect(self._heat_changed)
        self.selection.changed.connect(self._measure_highlights)
        self.selection.trail_changed.connect(self._measure_highlights)
        self.selection.node_shown.connect(self.show_node)
        self.selection.chapter_shown.connect(self._show_chapter)
        self.selection.opened_changed.connect(self._rebuild)

    @property
    def middle(self) -> QPointF:
        return QPointF(self.width() / 2, self.height() / 2)

    def look(self, camera: Camera) -> None:
        self.camera, self.hovered = camera, None
        self.camera_moved.emit()
        self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        around = self.middle if around is None else around
        bounds = self.drawing.scene.bounds()
        least = min(0.1, self.camera.zoom, self._zoom_to_fit(bounds) / 2)
        self._zooming.start()
        self.look(
            self.camera.pinning(self.camera.to_scene(around), around, max(self.camera.zoom * factor, least))
        )

    def fit(self) -> None:
        bounds = self.drawing.scene.bounds()
        above_controls = self.middle - QPointF(0, _MARGIN)
        self.look(self.camera.pinning(bounds.center(), above_controls, min(self._zoom_to_fit(bounds), 1)))

    def _zoom_to_fit(self, rect: QRectF) -> float:
        return min((self.width() - 2 * _MARGIN) / rect.width(), (self.height() - 4 * _MARGIN) / rect.height())

    def show_start(self) -> None:
        scene = self.drawing.scene
        if scene.ids:
            card = scene.rect(scene.index.get(self.document.content.one(STORY).start_node_id, 0))
            lift = min(card.height() / 2, (self.middle.y() - _MARGIN) / OPENING_ZOOM)
            anchor = card.topLeft() + QPointF(0, lift)
            self.look(self.camera.pinning(anchor, QPointF(_MARGIN, self.middle.y()), OPENING_ZOOM))

    def show_node(self, node_id: str) -> None:
        """Moves only if the card is not wholly in view and readable."""
        open_around(self.document, node_id)
        scene = self.drawing.scene
        if node_id not in scene.index:
            return
        card, is_readable = scene.rect(scene.index[node_id]), self.camera.zoom >= FULL_CARDS
        zoom = self.camera.zoom if is_readable else OPENING_ZOOM
        card.setHeight(min(card.height(), (self.height() - 2 * _MARGIN) / zoom))
        if not (
            is_readable and self.camera.visible(self.size()).contains(card.adjusted(-BLEED, 0, BLEED, 0))
        ):
            self.look(self.camera.pinning(card.center(), self.middle, zoom))

    def show_cards(self, node_ids: frozenset[str]) -> None:
        """Moves, and zooms out, only as far as it must."""
        scene = self.drawing.scene
        bounds = scene.bounds(scene.mask_of(node_ids)).adjusted(-_MARGIN, -2 * _MARGIN, _MARGIN, _MARGIN)
        if node_ids and not self.camera.visible(self.size()).contains(bounds):
            zoom = min(self._zoom_to_fit(bounds), self.camera.zoom)
            self.look(self.camera.pinning(bounds.center(), self.middle, zoom))

    def _show_chapter(self, key: str) -> None:
        self.show_cards(frozenset(self.drawing.scene.members.get(key, ())))

    def light(self, node_ids: frozenset[str] | None) -> None:
        """Dims every node except these."""
        self.drawing.lit = node_ids
        self.drawing.measure_statuses()
        self._tiles.forget()
        self.update()

    def hover(self, stub: Stub | None) -> None:
        if stub is not self.hovered:
            self.hovered = stub
            self.update()

    @property
    def open_links(self) -> Mask:
        """The links that are lit as whole lines: those of the stub under the pointer, or of the selection."""
        if self.hovered is None:
            return self._selected_links
        links = np.zeros_like(self._selected_links)
        links[self.hovered.links] = True
        return links

    def lift(self, cards: Mask | None) -> None:
        self._lifted = cards
        if cards is None:
            self._rebuild()
        else:
            self._lifted_frames = self.drawing.frames.holding(cards)
            self._tiles.renew()

    def _rebuild(self, patch: Patch | None = None) -> None:
        if self._lifted is not None:
            # Dragged cards stay where the pointer left them, unless the patch moves them all.
            held = {self.drawing.scene.ids[card] for card in np.flatnonzero(self._lifted)}
            patch = patch if patch and held <= {change.key for change in patch.within(POSITIONS)} else None
        self._lifted = self.hovered = None
        self.drawing.content, self.drawing.folded = self.document.content, folded_chapters(self.document)
        self.drawing.rebuild(patch)
        self._tiles.renew()
        self._measure_highlights()
        self.scene_changed.emit()

    def _document_changed(self, change: Change) -> None:
        patch, drawing = change.patch, self.drawing
        drawing.content = self.document.content
        speaking = drawing.cards_with_speakers() if self._changes_cast(patch) else set()
        is_regrouped = any(map(_regroups, (*patch.within(NOTES), *patch.within(CHAPTERS))))
        if (
            is_regrouped
            or patch.within(POSITIONS)
            or moves_start(change.patch)
            or any(map(reshapes, patch.within(NODES)))
        ):
            if not patch.touches_only([POSITIONS.name, CHAPTERS.name]):
                drawing.forget()
            self._rebuild(patch)
        else:
            # Any node of a folded chapter stands where its card does.
            piles = {
                drawing.scene.members[entry_change.key][0]
                for entry_change in patch.within(CHAPTERS)
                if entry_change.key in drawing.scene.members
            }
            retitled = {
                entry.key
                for entry in patch.within(NOTES)
                if getattr(entry.before, "title", None) != getattr(entry.after, "title", None)
            }
            self._relabel_stubs(retitled)
            touched = nodes_touched(self.document.texts, patch)
            self._redraw_cards(touched | piles | speaking | self._naming(retitled))

    def _changes_cast(self, patch: Patch) -> bool:
        users = (user for entry in patch.within(STRINGS) for user in self.document.texts.users(entry.key))
        return bool(patch.within(CAST)) or any(user.table == CAST.name for user in users)

    def _relabel_stubs(self, retitled: set[str]) -> None:
        scene, is_stub = self.drawing.scene, self.drawing.routes.is_stub
        if retitled and (scene.links_touching(scene.mask_of(frozenset(retitled))) & is_stub).any():
            self.hovered = None
            self.drawing.stubs.remeasure()
            self._tiles.renew()
            self._update_soon()

    def _naming(self, retitled: set[str]) -> set[str]:
        """The nodes whose cards may show one of those nodes' titles, in a row such as "Call Cellar"."""
        nodes = self.document.content[NODES].items() if retitled else ()
        return {
            key for key, node in nodes if (node.steps or offers_of(node)) and retitled & {*linked_nodes(node)}
        }

    def _findings_changed(self) -> None:
        findings, breakpoints = self.document.proving.findings(), {*self.document.playtest.breakpoints.nodes}
        # An edit only makes the findings stale, and that changes no card.
        if findings is self._marked_findings and breakpoints == self._marked_breakpoints:
            return
        self._marked_findings, self._marked_breakpoints = findings, breakpoints
        old, new = self.drawing.statuses, statuses_of(self.document)
        if new != old:
            self.drawing.statuses = new
            self.drawing.measure_statuses()
            self.drawing.forget({key for key, _ in new.items() ^ old.items()})
            self._tiles.renew()
            self.update()
            self.scene_changed.emit()

    def _draft_changed(self) -> None:
        drafting, old = self.document.drafting, self.ghosts
        proposal = None if drafting.refusal else drafting.proposal
        self.ghosts = (
            DraftPreview(proposal, nodes_touched(self.document.texts, proposal.patch)) if proposal else None
        )
        if old or self.ghosts:
            self.update()

    def _show_draft(self) -> None:
        self._draft_changed()
        if (
            self.ghosts
            and self.ghosts.keys
            and not self.camera.visible(self.size()).contains(bounds := self.ghosts.bounds())
        ):
            zoom = max(min(self._zoom_to_fit(bounds), OPENING_ZOOM), _LEAST_FOR_DRAFTS)
            self.look(self.camera.pinning(bounds.center(), self.middle, zoom))

    def _heat_changed(self) -> None:
        self.drawing.heat = self.selection.heat
        self._tiles.forget()
        self.update()

    def _redraw_cards(self, node_ids: set[str]) -> None:
        scene = self.drawing.scene
        if len(node_ids) == 1 and self.drawing.looks_the_same(*node_ids):
            self.drawing.words.forget(node_ids)
            if scene.chapters:
                self._update_soon()
            return
        self.drawing.forget(node_ids)
        if len(node_ids) > 50:
            self._tiles.renew()
        else:
            for node_id in node_ids & scene.index.keys():
                self._tiles.forget(scene.rect(scene.index[node_id]).adjusted(-BLEED, -BLEED, BLEED, BLEED))
        self._update_soon()

    def _update_soon(self) -> None:
        if not self._following.isActive():
            self._following.start()

    def _measure_highlights(self) -> None:
        scene, trail = self.drawing.scene, self.selection.trail
        self.selected = scene.as_shown(scene.mask_of(self.selection.nodes))
        self._selected_links = scene.links_touching(self.selected)
        self.walked = scene.as_shown(scene.mask_of(frozenset(node for node, _ in trail.ways)))
        self.walked_links = np.zeros(len(scene.source), bool)
        for link in np.flatnonzero(self.walked[scene.source]).tolist():
            self.walked_links[link] = (scene.ids[scene.source[link]], int(scene.way[link])) in trail.ways
        self.update()

    def _draw_still(self, painter: QPainter, rect: QRectF, zoom: float) -> None:
        if self._lifted is None:
            self.drawing.paint_frames(painter, rect, None)
            self.drawing.paint(painter, rect, zoom, None, None)
        else:
            self.drawing.paint_frames(painter, rect, ~self._lifted_frames)
            self.drawing.paint(
                painter, rect, zoom, ~self._lifted, ~self.drawing.scene.links_touching(self._lifted)
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        self._window_size = self.window().size()
        with QPainter(self) as painter:
            seconds = _SHARPENING_SECONDS if len(self.drawing.scene.ids) > _FEW_CARDS else math.inf
            if not self._tiles.paint(painter, self.camera, self.size(), self._zooming.isActive(), seconds):
                self._sharpening.start()
            painter.setTransform(self.camera.transform)
            visible = self.camera.visible(self.size())
            if self._lifted is not None:
                links = self.drawing.scene.links_touching(self._lifted)
                self.drawing.paint_frames(painter, visible, self._lifted_frames)
                self.drawing.paint(painter, visible, self.camera.zoom, self._lifted, links)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.drawing.paint_titles(painter, visible, self.camera.zoom, self.selection.chapter)
            self._paint_highlights(painter, visible)
            if self.ghosts:
                self.ghosts.paint(painter)
            self.paint_gesture(painter)

    def paint_gesture(self, painter: QPainter) -> None:
        """Paints the current gesture, in the scene's coordinates."""

    def _paint_highlights(self, painter: QPainter, visible: QRectF) -> None:
        drawing, zoom = self.drawing, self.camera.zoom
        scene, in_view = drawing.scene, drawing.scene.cards_in(visible)
        self._paint_lit_links(painter, visible)
        drawing.paint_outlines(painter, np.flatnonzero(self.walked & in_view), zoom, theme.GOOD, 1.6)
        drawing.paint_outlines(painter, np.flatnonzero(self.selected & in_view), zoom, theme.ACCENT, 2.2)
        current = scene.index.get(self.selection.trail.current or "")
        if current is not None:
            drawing.paint_outlines(painter, np.array([current]), zoom, theme.GOOD, 3.5)
            corner = self.camera.to_view(scene.rect(current).topRight())
            painter.save()
            painter.resetTransform()
            flag = QRectF(corner.x() - 86, corner.y() - 22, 84, 18)
            painter.setBrush(theme.GOOD)
            painter.drawRoundedRect(flag, 8, 8)
            write(
                painter,
                flag,
                "You are here",
                card_font(11, True),
                theme.SURFACE,
                Qt.AlignmentFlag.AlignCenter,
            )
            painter.restore()

    def _paint_lit_links(self, painter: QPainter, visible: QRectF) -> None:
        drawing, zoom, open_links = self.drawing, self.camera.zoom, self.open_links
        opened = drawing.routes.near(visible, open_links)
        walked = drawing.routes.near(visible, self.walked_links)
        is_too_many = len(opened) > _MOST_LIT_LINKS
        if is_too_many:
            opened = opened[: _MOST_LIT_LINKS if self.hovered else 0]
        if not (len(opened) or len(walked)):
            return
        if zoom >= TITLED_BOXES:
            # The trail only colours a link's stubs, or a hub's returns would all be lines again.
            walked = walked[~drawing.routes.is_stub[walked]]
        stubs = drawing.stubs_in(visible, zoom)
        painter.save()
        if stubs:
            # These lines are drawn over the still picture, and must not strike out its labels.
            clear = QRegion(self.rect())
            for stub in stubs:
                clear -= QRegion(self.camera.transform.mapRect(stub.rect).toRect())
            painter.resetTransform()
            painter.setClipRegion(clear)
            painter.setTransform(self.camera.transform)
        drawing.paint_links(painter, opened, zoom, theme.ACCENT, 1.8)
        drawing.paint_links(painter, walked, zoom, theme.GOOD, 3)
        painter.restore()
        if len(opened):
            drawing.paint_stubs(
                painter, [stub for stub in stubs if open_links[stub.links].any()], theme.ACCENT
            )
        drawing.paint_stubs(
            painter, [stub for stub in stubs if self.walked_links[stub.links].any()], theme.GOOD
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not self._has_opened:
            self._has_opened = True
            self.show_start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The middle stays in view when the window is resized. A panel that opens moves nothing."""
        if self._has_opened and event.oldSize().isValid() and self.window().size() != self._window_size:
            self.look(
                self.camera.panned(QPointF(0, event.oldSize().height() // 2 - event.size().height() // 2))
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.drawing.forget()
            self._tiles.forget()
            self.scene_changed.emit()


def _regroups(entry: EntryChange) -> bool:
    """Whether a change to a note or a chapter changes any frame."""
    if entry.table == CHAPTERS.name and None in (entry.before, entry.after):
        return True
    return any(
        getattr(entry.before, field, None) != getattr(entry.after, field, None)
        for field in ("chapter", "folded", "color")
    )


def reshapes(entry: EntryChange) -> bool:
    if entry.before is None or entry.after is None or entry.before.kind != entry.after.kind:
        return True
    return row_links(entry.before) != row_links(entry.after) or offers_of(entry.before) != offers_of(
        entry.after
    )
