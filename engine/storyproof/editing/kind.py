"""What a kind gives to the editing of a project. A kind implements this in its `editing.py`."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol, cast

from storyproof.base.progress import Progress
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.registry import kind_id_of, load_part

# It is given the place of a finding and the value of its fix.
FixEdit = Callable[[Content, Place, Any], Patch]
# Of a base value and two edits of it, it gives both sides' changes, and the first side's where they clash.
Join = Callable[[Any, Any, Any], Any]


class Editing(Protocol):
    # What makes a small playable game from a title, by the starter's name. The usual one is called "".
    starters: Mapping[str, Callable[[str], Content]]
    # The edits that its findings' fixes name. They add to those in `editing.fixes`, or replace them.
    fixes: Mapping[str, FixEdit]

    def extent(self, content: Content) -> str:
        """How large the game is, as in "12 nodes"."""

    def extent_json(self, content: Content) -> dict[str, Any]:
        return {}

    def map_inventory(self, content: Content) -> str:
        """What is on the game's map, in words."""
        return "no map"

    def figure_owners(self, content: Content) -> Collection[str]:
        """The ids of the things that the map's art may have a figure for."""
        return ()

    def joiner(self, table: str, usual: Join) -> Join:
        """How two people's edits to one entry of this table are merged."""
        return usual

    def ready_to_merge(self, base: Content, mine: Content, theirs: Content) -> Content:
        """Gives my side with new keys for what both sides added under one key only by chance."""
        return mine

    def saved_names(self, content: Content) -> dict[str, set[str]]:
        """What a save can name, by the sorts of `editing.migrations`. An empty sort may be left out."""
        return {}

    # Texts.

    def text_key_parts(self, place: Place, role: str, holder: str | None) -> tuple[str, str]:
        """The first and last part of a new text's key. `holder` is the id of the record with the field."""
        return place.table if place.key else "campaign", role

    def put_words(self, work: WorkingCopy, place: Place, words: str) -> None:
        """Stores what find and replace has made of a text, a title or a note."""
        work.set(place, words)

    # Nodes, for a kind that is a graph of them.

    def node_ids(self, content: Content) -> Collection[str]:
        return ()

    def added_nodes(self, patch: Patch) -> list[str]:
        return []

    def passing_nodes(self, content: Content) -> set[str]:
        """The nodes at which a game never waits, so that no save can be standing on them."""
        return set()

    def lay_out(self, content: Content, progress: Progress) -> Patch:
        """Gives a position to each node that has none."""
        return Patch()


def editing_by_id(kind_id: str) -> Editing:
    return cast(Editing, load_part(kind_id, "editing"))


def editing_of(content: Content) -> Editing:
    return editing_by_id(kind_id_of(content))
