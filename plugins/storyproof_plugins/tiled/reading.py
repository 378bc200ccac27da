"""Imports a Tiled map as a world that passes Tier 1."""

from collections import Counter
from pathlib import PurePath

import numpy as np

from storyproof.base.wording import humanized, quoted
from storyproof.formats import FileError, Loss, Source, Story
from storyproof.kinds.world.edits.records import delete_record
from storyproof.kinds.world.rows import encode
from storyproof.kinds.world.schema import TABLES
from storyproof.model.art import FLIPS
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof.validation.validator import check_content, errors_in
from storyproof_plugins.tiled.art import ArtCollector
from storyproof_plugins.tiled.draft import WorldDraft
from storyproof_plugins.tiled.fields import plain
from storyproof_plugins.tiled.guessing import Terrains, is_understood
from storyproof_plugins.tiled.loading import load
from storyproof_plugins.tiled.model import Map
from storyproof_plugins.tiled.parsing import parse
from storyproof_plugins.tiled.pictures import Pictures
from storyproof_plugins.tiled.placing import place_items
from storyproof_plugins.tiled.report import ImportReport
from storyproof_plugins.tiled.shapes import covers_of
from storyproof_plugins.tiled.terrain import TerrainMapper
from storyproof_plugins.tiled.tilesets import OURS, TilesetLibrary
from storyproof_plugins.tiled.zones import lay_zones


class _InvalidWorld(FileError):
    """The campaign embedded in the map cannot be made into a world."""


def read(source: Source) -> tuple[Story, list[Loss]]:
    try:
        return _read(source, "")
    except _InvalidWorld as error:
        return _read(source, f"{error} The world's rules and records are left out.")


def _read(source: Source, unsound: str) -> tuple[Story, list[Loss]]:
    report = ImportReport(source.progress)
    report.begin("Reading the layers", 0)
    library = TilesetLibrary(source, report)
    tiled, pictures = load(parse(source), library, report), Pictures(library, report)
    draft = WorldDraft.new(humanized(plain(PurePath(source.name).stem).replace("-", " ")))
    if unsound:
        report.add("the map", unsound)
    elif OURS in tiled.properties:
        try:
            draft = WorldDraft.carried(str(tiled.properties[OURS]))
        except FileError as error:
            raise _InvalidWorld(error) from None
    carried = draft.table("terrains")
    terrains = Terrains(
        carried,
        {key: draft.strings.get(carried_value["nameKey"], key) for key, carried_value in carried.items()},
    )
    report.begin("Reading the shapes", 0.3)
    covers = covers_of(tiled, source.name, report)
    report.begin("Turning tiles into terrain", 0.4)
    mapper = TerrainMapper(tiled, terrains, pictures, source.mapping, report)
    mapper.lay(covers)
    for key in (name for name in mapper.names[1:] if name not in carried):
        draft.add("terrains", key, terrains.names[key], **terrains.records[key])
    report.begin("Laying out the zones", 0.6)
    zones, zone_names = lay_zones(tiled, covers, draft, report)
    draft.world.update(width=tiled.width, height=tiled.height, placements={})
    draft.world["map"] |= {
        "terrain": [encode(row, mapper.names) for row in mapper.grid],
        "zones": [encode(row, zone_names) for row in zones],
    }
    report.begin("Placing the objects", 0.7)
    placed = place_items(tiled, draft, report)
    draft = _without_errors(draft, report) if draft.is_carried else draft
    report.begin("Gathering the art", 0.8)
    placements, collector = draft.table("placements"), ArtCollector(tiled, pictures, report)
    art = collector.collect(
        {key: map_object for key, map_object in placed.items() if key in placements}, placements
    )
    _report_the_rest(tiled, report)
    editor = art and {"formatVersion": 1, "art": art}
    story = Story(
        draft.campaign, editor, art=collector.images, mapping=mapper.pairings, counts=_counts(tiled)
    )
    return story, report.losses


def _without_errors(draft: WorldDraft, report: ImportReport) -> WorldDraft:
    """A record may name an object that has since been deleted in Tiled."""
    content = read_campaign(draft.campaign, "the map")
    while errors := errors_in(check_content(content, tier=1)):
        if not (
            faulty := {finding.place.entry: finding for finding in errors if finding.place.table in TABLES}
        ) or any(content.at(place) is None for place in faulty):
            raise _InvalidWorld(
                f"The property “storyproof” has an error. {errors[0].where}: {errors[0].message}"
            )
        for place, error in faulty.items():
            report.add(error.where, f"{error.message} The {TABLES[place.table].noun} is left out.")
            content = delete_record(content, place).apply(content) if content.at(place) else content
    return WorldDraft(write_campaign(content), is_carried=True)


def _report_the_rest(tiled: Map, report: ImportReport) -> None:
    def unread(names: list[str], owner: str) -> None:
        for name in names:
            report.add(quoted(name), f"Custom properties of {owner} are not kept.")

    unread([property_name for property_name in tiled.properties if property_name != OURS], "the map")
    for layer in tiled.layers:
        unread([name for name, value in layer.properties.items() if not is_understood(name, value)], "layers")
    for item in tiled.items:
        unread(
            [property_name for property_name in item.properties if property_name not in (OURS, "turns")],
            "objects",
        )
        if item.form == "text":
            report.add(item.title, "A world has no place for text on its map.")
    for tile in (*tiled.tiles.values(), *(map_object.tile for map_object in tiled.items if map_object.tile)):
        unread(
            [name for name, value in tile.details.properties.items() if not is_understood(name, value)],
            "tiles",
        )
        if tile.tileset.name == "unknown":
            report.add(f"the tile {tile.number}", "No tileset has it, so it has the plain look.")


def _counts(tiled: Map) -> dict[str, int]:
    grids, items = [layer.cells for layer in tiled.layers if layer.cells is not None], tiled.items
    forms = Counter(map_object.form for map_object in items)
    return {
        "tile layers": len(grids),
        "cells": sum(int(np.count_nonzero(grid)) for grid in grids),
        "flipped cells": sum(int(np.count_nonzero(grid & FLIPS)) for grid in grids),
        "object layers": sum(layer.type_name == "objectgroup" for layer in tiled.layers),
        "objects": len(items),
        **{"tile objects" if form == "tile" else f"{form}s": count for form, count in sorted(forms.items())},
        "objects from templates": sum(bool(map_object.template) for map_object in items),
        "flipped objects": sum(bool(map_object.flips) for map_object in items),
        "rotated objects": sum(bool(map_object.rotation) for map_object in items),
    }
