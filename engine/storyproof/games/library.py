"""The campaigns that can be played, each under whatever packs are asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from storyproof.base.canonical_json import json_hash
from storyproof.base.errors import ContentError, FileError, StoryproofError
from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.games.info import CampaignInfo, PackInfo
from storyproof.model.content import Content
from storyproof.model.envelope import ENVELOPE
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import PACKS
from storyproof.play.editions import Editions
from storyproof.project.folder import open_project
from storyproof.runtime.game import Campaign
from storyproof.runtime.rules_hash import mechanics_of


@dataclass(frozen=True)
class Edition:
    campaign: Campaign
    packs: tuple[str, ...]
    # A hash of its records. Two editions with one hash play alike.
    records: str
    content_notice: str


class LibraryEntry:
    def __init__(self, path: Path) -> None:
        self.path, self.content = path, open_project(path).content
        self._editions = Editions(self.content, str(path))
        self._made: dict[tuple[str, ...], Edition] = {}
        self.info = _info(self.content, self._editions.under(())[1])

    def has_pack(self, pack_id: str) -> bool:
        return pack_id in self.content[PACKS] or pack_id in PSEUDO_PACKS

    def under(self, packs: Sequence[str]) -> Edition:
        key = (packs,) if isinstance(packs, str) else tuple(packs)
        if key not in self._made:
            try:
                content, campaign = self._editions.under(key)
            except (ContentError, FileError) as error:
                # The finding itself may name what is hidden.
                raise type(error)(
                    f"{quoted(self.info.title)} cannot be played with {listed(map(quoted, key), 'and')}; "
                    "`storyproof check` with --pack says why."
                ) from None
            notice = content.one(ENVELOPE).catalog.content_notice
            self._made[key] = Edition(campaign, key, json_hash(mechanics_of(content))[:32], notice)
        return self._made[key]


class Library:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.by_id: dict[str, LibraryEntry] = {}
        for entry in map(LibraryEntry, {path.resolve(): path for path in paths}.values()):
            if (first := self.by_id.setdefault(entry.info.id, entry)) is not entry:
                raise FileError(
                    f"{first.path} and {entry.path} are both {quoted(entry.info.id)}; give only one."
                )

    def __getitem__(self, campaign_id: str) -> LibraryEntry:
        if campaign_id not in self.by_id:
            known = f" There is {listed(self.by_id, 'and')}." if self.by_id else ""
            hint = did_you_mean(nearest(campaign_id[:200], self.by_id)) or known
            raise StoryproofError(f"There is no campaign called {quoted(campaign_id)} here.{hint}")
        return self.by_id[campaign_id]

    def some(self, campaign_id: str | None) -> list[LibraryEntry]:
        return list(self.by_id.values()) if campaign_id is None else [self[campaign_id]]


def _info(content: Content, campaign: Campaign) -> CampaignInfo:
    catalog = content.one(ENVELOPE).catalog
    return CampaignInfo(
        campaign.id,
        campaign.title,
        catalog.description,
        catalog.content_notice,
        campaign.kind,
        campaign.version,
        campaign.locale,
        tuple(PackInfo(key, pack.name, pack.locale) for key, pack in sorted(content[PACKS].items())),
    )
