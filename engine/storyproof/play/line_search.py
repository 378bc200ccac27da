"""A game of a world or a simulation in which a line is shown. It is found by playing, so none is no proof."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from storyproof.kinds import is_adventure, is_world, kind_of
from storyproof.kinds.simulation.actions import ADD
from storyproof.kinds.simulation.playtest.bot_games import BotTable
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.world.messages import NOTICES
from storyproof.kinds.world.playtest.explorer_bot import curious_moves
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.rules import ADVANCE
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE, RESKINS
from storyproof.packs.engine_lines import source_of
from storyproof.play.replay import play
from storyproof.runtime.game import player_view
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.text.messages import keyed
from storyproof.validation.validator import campaign_from_checked

# It is put after the line, and looked for in all that the player sees.
_MARK = "␞␟␞"
_SEEDS = 12
_CURIOUS_MOVES = 200
_UNATTENDED_TICKS = 3000
# A plan looks much the same after each addition, so only a game's first few are looked at.
_PLANS_SEEN = 12
# A view has only the name of such a record. The studio shows its description with the name.
_SHOWN_BY_NAME = {
    "simulation": ("jobs", "courses", "homes", "items", "activities", "places", "people"),
    "world-graph": ("incidents", "failures"),
}
# Of a world to manage. Its other records are on the map and in the panels from the start.
_IN_THE_NEWS = ("incidents", "failures", "achievements")

# What the player sees, and how to have the game up to there.
Moment = tuple[object, Callable[[], Playthrough]]


def can_be_glimpsed(content: Content, key: str) -> bool:
    """Whether it takes playing to see it."""
    places = [
        line.place for line in kind_of(content).texts(content).lines() if line.key == key and line.place
    ]
    if is_world(content) and not is_adventure(content):
        return key in keyed(NOTICES) or any(place.table in _IN_THE_NEWS for place in places)
    if not places:
        return key in kind_of(content).messages
    return any(
        place.table != ENVELOPE.name and (place.key or place.path != ("description_key",)) for place in places
    )


def glimpse(content: Content, key: str, goes_on: Callable[[], bool]) -> Playthrough | None:
    """It ends where the line shows. The saved playtests are tried first, then made-up players.

    The content must pass Tier 1.
    """
    marks = {each: source_of(content, each) + _MARK for each in _stand_ins(content, key)}
    marked = Content({**content.tables, STRINGS.name: {**content[STRINGS], **marks}})
    saved = [
        each
        for _, playtest in sorted(content[PLAYTESTS].items())
        for each in playtest.playthroughs
        if not each.is_hand_set and each.packs == tuple(content[RESKINS])
    ]
    for seen, so_far in (_world_moments if is_world(content) else _simulation_moments)(marked, saved):
        if _MARK in repr(seen):
            return so_far()
        if not goes_on():
            break
    return None


def _stand_ins(content: Content, key: str) -> Iterator[str]:
    yield key
    for table in _SHOWN_BY_NAME[kind_of(content).id]:
        records = content.tables.get(table, {}).values()
        yield from (each.name_key for each in records if each.description_key == key)


def _simulation_moments(content: Content, saved: Sequence[Playthrough]) -> Iterator[Moment]:
    campaign, bots = campaign_from_checked(content), BotTable(content)
    made_up = (bots.playthrough(style, str(seed)) for seed in range(1, _SEEDS + 1) for style in STYLES)
    for game in (each for games in (saved, made_up) for each in games):
        taken: list[Action] = []
        for action, step in zip((None, *game.actions), play(campaign, game), strict=False):
            if step.rejection:
                continue
            taken += [action] if action else []
            if not (action and action.id.startswith(ADD) and len(taken) > _PLANS_SEEN):
                yield player_view(step.state), partial(Playthrough, game.seed, tuple(taken), packs=game.packs)


def _world_moments(content: Content, saved: Sequence[Playthrough]) -> Iterator[Moment]:
    is_narrated = is_adventure(content)
    unattended = Playthrough("1", (Action(ADVANCE, {"ticks": _UNATTENDED_TICKS}),))
    for game in (*saved, *([] if is_narrated else [unattended])):
        run = WorldRun(content, game.seed)
        end, news = run.follow(game), None
        while True:
            is_new = not run.rules.is_busy(run.state) if is_narrated else run.state.log[-1:] != news
            news = run.state.log[-1:]
            yield is_new and run.rules.view(run.state), run.as_playthrough
            if run.state.tick >= end or not run.step():
                break
    for seed in range(1, _SEEDS + 1) if is_narrated else ():
        run = WorldRun(content, str(seed))
        yield run.rules.view(run.state), run.as_playthrough
        for _ in curious_moves(run, _CURIOUS_MOVES):
            yield run.rules.view(run.state), run.as_playthrough
