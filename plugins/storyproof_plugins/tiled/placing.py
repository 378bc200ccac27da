"""Converts points and tile objects to placements, each on a tile where it may stand."""

import contextlib
import json
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from storyproof.base.wording import humanized
from storyproof.kinds.world.checks.consistency import MOST_OBJECTS, MOST_SORTS
from storyproof.kinds.world.ground import Ground, Lots, Tile, shape_of
from storyproof.kinds.world.messages import REFUSALS
from storyproof.kinds.world.schema import BLUEPRINTS, MOST_SITES, Blueprint
from storyproof.validation.campaign_json import read_campaign
from storyproof_plugins.tiled.draft import Ids, WorldDraft
from storyproof_plugins.tiled.model import Map, MapObject
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.tilesets import OURS

_MOST_TRIES = 400
_OTHER = "object"


def place_items(tiled: Map, draft: WorldDraft, report: ImportReport) -> dict[str, MapObject]:
    """Fills the draft's placements, and returns each one's object. The terrain must be laid first."""
    items = [map_object for map_object in tiled.items if map_object.is_placed]
    for map_object in items[MOST_OBJECTS:]:
        report.add(map_object.title, f"It is left out, as a world has {MOST_OBJECTS:,} objects at most.")
    items, sorts, ids = items[:MOST_OBJECTS], Ids(draft.table("blueprints"), "thing"), Ids((), "thing")
    wanted = {
        map_object: _wanted(map_object, _blueprint(map_object, sorts, draft, report), tiled, draft)
        for map_object in items
    }
    # Named objects get their ids first, so that a generated id never takes a name.
    keys = {
        map_object: ids.make(map_object.name.strip() or wanted[map_object]["blueprint"], draft.is_carried)
        for map_object in sorted(items, key=lambda item: not item.name.strip())
    }
    content = read_campaign(draft.campaign, "the map")
    lots, placed, sites = Lots(Ground(content)), dict[str, MapObject](), 0
    waiting = [(map_object, False) for map_object in sorted(items, key=keys.__getitem__)]
    for item, may_move in waiting:
        report.allow_cancel()
        fields = wanted[item]
        blueprint = content[BLUEPRINTS][fields["blueprint"]]
        is_site = bool(blueprint.building or blueprint.exit)
        if is_site and sites >= MOST_SITES:
            report.add(
                item.title, f"It is left out, as a world has {MOST_SITES} buildings and exits at most."
            )
            continue
        if obstacle := lots.obstacle(shape_of(blueprint, fields["x"], fields["y"], fields["turns"])):
            if not may_move:
                # Objects that can stay where they are get placed first.
                waiting.append((item, True))
                continue
            spot, why = _nearest(lots, blueprint, fields), REFUSALS[obstacle.code]
            fate = "It stands on the nearest tile that will do." if spot else "It is left out."
            report.add(item.title, f"{why} {fate}")
            if not spot:
                continue
            fields["x"], fields["y"] = spot
        lots.add(len(placed), shape_of(blueprint, fields["x"], fields["y"], fields["turns"]))
        placed[keys[item]], sites = item, sites + is_site
    draft.world["placements"] = {key: wanted[map_object] for key, map_object in placed.items()}
    return placed


def _blueprint(item: MapObject, sorts: Ids, draft: WorldDraft, report: ImportReport) -> str:
    tile = item.tile
    picture = tile and (PurePosixPath(tile.details.image).stem or f"{tile.tileset.name} {tile.number}")
    name = item.type_name.strip() or item.name.strip() or item.template or picture or "marker"
    if not sorts.find(name) and len(draft.table("blueprints")) >= MOST_SORTS - 1:
        report.add(item.title, f"It shares a blueprint, as a world has {MOST_SORTS:,} at most.")
        name = _OTHER
    if not (key := sorts.find(name)):
        draft.add("blueprints", key := sorts.make(name), humanized(name), icon="star" if tile else "flag")
    return key


def _wanted(item: MapObject, blueprint: str, tiled: Map, draft: WorldDraft) -> dict[str, Any]:
    (x, y), fields, turns = tiled.spot_of(item), {}, 0
    if draft.is_carried and item.tile:
        said = str(item.properties.get("turns"))
        turns, offset = int(said) if said in ("1", "2", "3") else 0, None
        with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError, OverflowError):
            ours = json.loads(item.properties[OURS])
            fields, offset = (
                dict(ours["fields"]),
                ours["offset"] and [int(ours["offset"][at]) for at in (0, 1)],
            )
        if offset and max(map(abs, offset)) < 2**32:
            x, y = map(round, (item.on_map([(0, 0)])[0] - offset) / tiled.tile_size)
        elif item.tile.tileset.is_plain:
            x, y = map(round, item.outline.min(axis=0) / tiled.tile_size)
            turns = (turns + round(item.rotation / 90)) % 4
        elif (
            item.name.strip()
            and not item.rotation
            and not (np.array([item.x, item.y]) % tiled.tile_size).any()
        ):
            # An exported object keeps its bottom left corner, whatever the size of the image it is given.
            x, bottom = map(round, (item.x, item.y) / tiled.tile_size)
            footprint = draft.table("blueprints")[blueprint].get("footprint")
            y = bottom - (footprint["width" if turns % 2 else "height"] if footprint else 1)
    return fields | {"blueprint": blueprint, "x": x, "y": y, "turns": turns}


def _nearest(lots: Lots, blueprint: Blueprint, fields: dict[str, Any]) -> Tile | None:
    ground = lots.ground
    x, y = min(max(fields["x"], 0), ground.width - 1), min(max(fields["y"], 0), ground.height - 1)
    for reach in (4, 32, max(ground.width, ground.height)):
        left, top = max(x - reach, 0), max(y - reach, 0)
        area = np.s_[top : y + reach + 1, left : x + reach + 1]
        is_fit = ground.buildable[area] if blueprint.footprint else ground.cost[area] > 0
        ys, xs = (is_fit & (lots.solid[area] < 0)).nonzero()
        distances = (xs + left - x) ** 2 + (ys + top - y) ** 2
        tries = np.argsort(distances, kind="stable")[:_MOST_TRIES] if blueprint.footprint else None
        for at in tries if tries is not None else [distances.argmin()] if len(xs) else []:
            spot = int(xs[at]) + left, int(ys[at]) + top
            if not lots.obstacle(shape_of(blueprint, *spot, fields["turns"])):
                return spot
    return None
