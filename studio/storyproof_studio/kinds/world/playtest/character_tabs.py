"""The tabs under an adventure's narration: moves, items, abilities, quests, standing and who is watched."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from storyproof.base.wording import counted, listed
from storyproof.kinds.world.adventure.narration import phrase_of
from storyproof.kinds.world.adventure.schema import ABILITIES, FACTIONS, QUESTS, SLOTS
from storyproof.kinds.world.modules.adventure.deeds import Rank
from storyproof.kinds.world.modules.adventure.view import offer_of
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.adventure_status import CharacterSheet, CharacterStatus
from storyproof.kinds.world.schema import BLUEPRINTS, STATS
from storyproof.model.content import STRINGS, Content
from storyproof.runtime.view import Offer
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, Tile, boxed, column, heading, label, scrolling

_WANTS = {
    "flee": "To get away from {}",
    "fight": "To fight {}",
    "search": "To find {} again",
    "guard": "To keep to its post",
    "wander": "To wander about",
    "go": "To go to {}",
    "follow": "To follow {}",
    "fetch": "To fetch {}",
    "rest": "Nothing, for now",
}


def condition_text(
    content: Content, someone: CharacterStatus, stats: Iterable[str], more: Iterable[str] = ()
) -> str:
    parts = []
    for key in stats:
        (value, most), table = someone.stats[key], STATS.name if key in content[STATS] else "needs"
        parts.append(f"{name_of(content, table, key)} {value:,}" + ("" if most is None else f"/{most:,}"))
    statuses = (f"{name_of(content, 'statuses', key)} ({left} min)" for key, left in someone.statuses.items())
    return " · ".join(part.replace(" ", "\u00a0") for part in (*parts, *more, *statuses))


def _bold(text: str) -> QWidget:
    return label(text, font=theme.ui_font(bold=True))


class CharacterTabs(QTabWidget):
    def __init__(self, world: WorldSession) -> None:
        super().__init__()
        self._world, self._character = world, list[CharacterSheet]()
        self._watched: int | None = None
        self._pages = {
            "Moves": self._moves,
            "Items": self._items,
            "Abilities": self._abilities,
            "Quests": self._quests,
            "Standing": self._standing,
            "Watched": self._watching,
        }
        self._areas = [scrolling(QWidget()) for _ in self._pages]
        for title, area in zip(self._pages, self._areas, strict=True):
            self.addTab(area, title)
        self.setDocumentMode(True)
        self.setStyleSheet("QTabBar::tab { padding-left: 7px; padding-right: 7px; }")
        self.currentChanged.connect(self._fill)

    def show_character(self, character: CharacterSheet) -> None:
        content, titles = self._world.content, list(self._pages)
        watched, self._watched = self._watched, character.watched.handle if character.watched else None
        self._character = [character]
        wanted = {"Abilities": content[ABILITIES], "Quests": content[QUESTS], "Standing": character.standing}
        for title, value in (wanted | {"Watched": character.watched}).items():
            self.setTabVisible(titles.index(title), bool(value))
        if watched != self._watched:
            self.setCurrentIndex(titles.index("Watched") if character.watched else 0)
        self._fill()

    def _fill(self) -> None:
        area = self._areas[index := self.currentIndex()]
        for character in self._character:
            parts = list(list(self._pages.values())[index](self._world.content, character))
            # The clicked button may have triggered this rebuild, so it must outlive the click.
            had_focus, old = area.isAncestorOf(self.window().focusWidget()), area.takeWidget()
            old.hide()
            old.deleteLater()
            area.setWidget(boxed(column(*parts, STRETCH, margin=theme.GAP, spacing=theme.TIGHT)))
            if had_focus:
                next((tile for tile in parts if isinstance(tile, Tile) and tile.isEnabled()), self).setFocus()

    def _tile(self, offer: Offer) -> QWidget:
        lines = [label(offer.label), *([label(offer.reason, "muted")] if offer.reason else [])]
        layout = column(*lines, spacing=0)
        layout.setContentsMargins(theme.GAP, theme.TIGHT, theme.GAP, theme.TIGHT)
        tile = Tile(offer.label, layout, partial(self._world.command, offer.id))
        tile.setEnabled(offer.enabled)
        # A click leaves the keyboard focus on the map, for the arrow keys.
        tile.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return tile

    def _about(self, content: Content, character: CharacterSheet, table: str, key: str) -> Iterator[QWidget]:
        """The moves that have to do with one record."""
        for move, why in character.moves:
            if any(detail[1:] == (table, key) for detail in move.details):
                yield self._tile(offer_of(content, move, why))

    def _moves(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        yield from (
            self._tile(offer_of(content, *move))
            for move in character.moves
            if move[0].rank != Rank.BELONGINGS
        )
        yield label(
            "Arrow keys walk. Click the map to go somewhere, or to watch someone."
            if character.moves
            else "The game has ended.",
            "muted",
        )

    def _items(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        items = {key: content[BLUEPRINTS][key].item for key in character.player.equipped}
        worn = {item.slot: name_of(content, BLUEPRINTS.name, key) for key, item in items.items() if item}
        yield from [heading("Equipped")] if content[SLOTS] else []
        for key in sorted(content[SLOTS]):
            yield label(f"{name_of(content, SLOTS.name, key)}: {worn.get(key, 'nothing')}")
        yield heading("Carried")
        for key, count in character.player.carried.items():
            yield _bold(name_of(content, BLUEPRINTS.name, key) + f" × {count}" * (count > 1))
            yield from self._about(content, character, BLUEPRINTS.name, key)
        yield from [] if character.player.carried else [label("Nothing.", "muted")]

    def _abilities(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        for key, wait in character.abilities.items():
            ability = content[ABILITIES][key]
            costs = [
                f"{cost:,} {name_of(content, table, name)}"
                for table, amounts in (("stats", ability.costs), ("resources", ability.spends))
                for name, cost in (amounts or {}).items()
            ]
            facts = [
                content[STRINGS].get(ability.description_key or ""),
                costs and f"Costs {listed(costs, 'and')}.",
                ability.range and f"Reaches {counted(ability.range, 'step')}.",
                wait and f"Ready in {counted(wait, 'minute')}.",
            ]
            yield _bold(name_of(content, ABILITIES.name, key))
            yield label(" ".join(str(fact) for fact in facts if fact), "muted")
            yield from self._about(content, character, ABILITIES.name, key)
        yield from [] if character.abilities else [label("The player has none yet.", "muted")]

    def _quests(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        for key, (stage, has_failed) in character.quests.items():
            stages = content[QUESTS][key].stages or ()
            state = " (failed)" if has_failed else " (complete)" * (stage > len(stages))
            yield _bold(name_of(content, QUESTS.name, key) + state)
            for number, other in enumerate(stages[:stage], 1):
                task = content[STRINGS].get(other.task_key or "") or f"Stage {number}"
                yield label(f"✓ {task}", "muted") if number < stage else label(task)
        yield from [] if character.quests else [label("No quest has begun.", "muted")]

    def _standing(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        for key, value in character.standing.items():
            faction = content[FACTIONS][key]
            yield _bold(f"{name_of(content, FACTIONS.name, key)}: {value}")
            mood = (
                "Hostile." if value < faction.hostile_below else f"They attack below {faction.hostile_below}."
            )
            yield label(mood + " Players are not shown this." * faction.hidden, "muted")

    def _watching(self, content: Content, character: CharacterSheet) -> Iterator[QWidget]:
        if not (someone := character.watched):
            return
        yield _bold(name_of(content, BLUEPRINTS.name, someone.blueprint))
        yield label(condition_text(content, someone, sorted(someone.stats)), "muted")
        facts = {"Has no mind": "It stays where it is."}
        if thoughts := character.thoughts:
            facts = {
                "Wants": _WANTS[thoughts.wants].format(
                    thoughts.about and phrase_of(content, *thoughts.about)
                ),
                "Has noticed": "Nothing",
                "Towards the player": "Hostile" if thoughts.is_foe else "Peaceful",
            }
            if thoughts.noticed:
                key, (x, y), left = thoughts.noticed
                name = name_of(content, BLUEPRINTS.name, key)
                facts["Has noticed"] = (
                    f"{name}, at {x}, {y}. Out of sight, it forgets in {counted(left, 'minute')}"
                )
        mind = content[BLUEPRINTS][someone.blueprint].mind
        for title, keys in (("Fears", mind and mind.fears), ("Carries", someone.carried)):
            facts[title] = listed((name_of(content, BLUEPRINTS.name, key) for key in keys or ()), "and")
        yield from (label(f"{title}: {words}") for title, words in facts.items() if words)
        yield from self._about(content, character, BLUEPRINTS.name, someone.blueprint)
