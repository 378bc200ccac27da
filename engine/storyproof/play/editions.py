"""A campaign under each set of packs that is asked for, checked once."""

from collections.abc import Sequence

from storyproof.base.errors import ContentError
from storyproof.base.wording import listed, quoted
from storyproof.model.content import Content
from storyproof.packs.stack import apply_packs
from storyproof.runtime.game import Campaign
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import playable_campaign


class Editions:
    def __init__(self, content: Content, source: str) -> None:
        self._content, self._source = content, source
        self._made: dict[tuple[str, ...], tuple[Content, Campaign]] = {}

    def under(self, packs: Sequence[str]) -> tuple[Content, Campaign]:
        if (key := tuple(packs)) not in self._made:
            content = apply_packs(self._content, key)
            name = f"{self._source}, with {listed(map(quoted, key), 'and')}," if key else self._source
            self._made[key] = content, playable_campaign(content, name)
        return self._made[key]

    def for_replaying(self, playthrough: Playthrough, packs: Sequence[str]) -> Campaign:
        """Under the packs that are asked for, or else those that it was played with."""
        campaign = self.under(packs or playthrough.packs)[1]
        if playthrough.packs and tuple(campaign.reskins) != tuple(self.under(playthrough.packs)[1].reskins):
            needed = listed(map(quoted, playthrough.packs), "and")
            raise ContentError(f"It was played with the records of {needed}, and this is another game.")
        return campaign
