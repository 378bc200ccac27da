"""Out to Tiled and back."""

import json
import random
import re
import shutil

import numpy as np
import pytest

from storyproof.formats import FileError
from storyproof.kinds.world.kind import WorldKind
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS
from storyproof.model.art import ART_TABLES, FIGURES
from storyproof.model.content import Content
from storyproof.project.folder import open_project
from storyproof.project.samples import list_samples
from storyproof.registry import kind_id_of
from storyproof.validation.campaign_json import write_campaign
from storyproof.validation.validator import check_content
from tests.support.exporting import export_file
from tests.support.generated_worlds import HEIGHT, WIDTH, ZONES, random_world
from tests.support.stories import FIXTURES, SHARED, codes, content_of, needs_shared, story
from tests.support.tiledmaps import (
    converted,
    imported,
    needs_tiled,
    placed,
    report,
    terrain,
    village,
    zones,
)


def essence(content):
    """The whole campaign, however its rows are spelt."""
    raw = write_campaign(content)
    raw["campaign"]["content"]["map"] |= {"terrain": terrain(content), "zones": zones(content)}
    return raw


def exported(content, file):
    assert export_file(content, "it", file) == ()
    return file


def ragged(seed):
    """Zones with holes, islands in the holes and corners that touch; turned buildings; odd words."""
    rng, raw = random.Random(seed), random_world(seed)
    world, weights = raw["campaign"]["content"], [rng.choice([1, 3, 20]) for _ in range(4)]
    world["map"]["zones"] = [" ".join(rng.choices([*ZONES, "."], weights, k=WIDTH)) for _ in range(HEIGHT)]
    raw["strings"][world["descriptionKey"]] = '<a> & "b"\r\n\t\x0b Ünï 😀'
    world["placements"] = {
        rng.choice(["", "É", "_", "9"]) + key: each | {"turns": rng.randrange(4)}
        for key, each in world["placements"].items()
    }
    for finding in check_content(content_of(raw), 1):
        del world["placements"][finding.place.key]
    return content_of(raw)


@pytest.mark.parametrize("seed", range(24))
def test_a_generated_world_comes_back_whole(tmp_path, seed):
    content = ragged(seed)
    found = imported(exported(content, tmp_path / f"a world.{'tmx' if seed % 2 else 'tmj'}"))
    assert (essence(found.content), found.losses) == (essence(content), ())
    assert not any(found.content.tables.get(each) for each in ART_TABLES)


@needs_tiled
@pytest.mark.parametrize(("ours", "theirs"), [("a.tmx", "b.tmj"), ("a.tmj", "b.tmx")])
@pytest.mark.slow
def test_the_samples_come_back_whole_by_way_of_tiled(tmp_path, ours, theirs):
    samples = (open_project(each.folder).content for each in list_samples() if each.kind == "world-graph")
    for content in (*samples, ragged(1)):
        found = imported(converted(exported(content, tmp_path / ours), theirs))
        assert (essence(found.content), found.losses) == (essence(content), ())


def art_of(content):
    return {name: content.tables[name] for name in ART_TABLES}


@needs_tiled
@pytest.mark.parametrize(("ours", "theirs"), [("a.tmx", "b.tmj"), ("a.tmj", "b.tmx")])
def test_art_goes_out_and_comes_back(tmp_path, ours, theirs):
    content = imported(village(tmp_path / "in")).content
    content = Content(
        {**content.tables, FIGURES.name: {"oak": content[FIGURES]["oak"].edited(rotation=3000, x=-5)}}
    )
    shutil.rmtree(tmp_path / "in")
    found = imported(converted(exported(content, tmp_path / ours), theirs))
    assert (essence(found.content), art_of(found.content), found.losses) == (
        essence(content),
        art_of(content),
        (),
    )


def test_layers_that_were_hidden_in_tiled_still_count(tmp_path):
    content = imported(village(tmp_path / "in")).content
    file = exported(content, tmp_path / "a.tmx")
    file.write_text(re.sub(r'(<layer name="[^"]*") visible="1"', r'\1 visible="0"', file.read_text()))
    found = imported(file).content
    assert (essence(found), art_of(found)) == (essence(content), art_of(content))


@needs_shared
def test_other_peoples_maps_go_out_and_come_back(tmp_path):
    for file in (SHARED / "tiled").glob("*/*.tmx"):
        content = imported(file).content
        assert essence(imported(exported(content, tmp_path / "a.tmx")).content) == essence(content)


def test_what_is_changed_in_tiled_comes_in(tmp_path):
    content = content_of(random_world(3))
    file = exported(content, tmp_path / "a.tmj")
    raw = json.loads(file.read_text())
    ground, _, things = raw["layers"]
    ground["data"] = (
        [1 + [each["type"] for each in raw["tilesets"][0]["tiles"]].index("grass")] * WIDTH * HEIGHT
    )
    shop = next(each for each in things["objects"] if content[BLUEPRINTS][each["type"]].footprint)
    moved = shop | {"x": 5 * 32 + 3, "y": 5 * 32 + shop["height"]}
    things["objects"] = [moved, moved | {"id": 99}, {"type": "gate", "point": True, "x": 40, "y": 8}]
    file.write_text(json.dumps(raw))
    found = imported(file)
    new = placed(found.content)
    assert np.unique(terrain(found.content)).tolist() == ["grass"]
    assert (new.pop(shop["name"]), new.pop("gate")) == ((shop["type"], 5, 5), ("gate", 1, 0))
    assert len(new) == 1 and "object 99" in report(found)
    assert found.content[BLUEPRINTS] == content[BLUEPRINTS]


@pytest.mark.parametrize(
    ("old", "new", "line", "is_kept"),
    [
        (r"formatVersion\\\":1", r"formatVersion\":7", "not written by this version", False),
        (r"\\\"terrains\\\":\{", r"\"terrains\":{\"odd\":3,", "is damaged", False),
        (r"\\\"glad\\\":\{", r"\"sad\":{", "There is no status called “glad”", True),
    ],
)
def test_a_damaged_property_still_gives_a_world(tmp_path, old, new, line, is_kept):
    content = content_of(random_world(3))
    file = exported(content, tmp_path / "a.tmj")
    file.write_text(re.sub(old, lambda _: new, file.read_text(), count=1))
    found = imported(file)
    assert line in report(found) and zones(found.content) == zones(content)
    assert terrain(found.content) == terrain(content)
    assert any(each.guest for each in found.content[BLUEPRINTS].values()) == is_kept


def test_a_story_is_not_exported(tmp_path):
    with pytest.raises(FileError, match="Only a world"):
        export_file(content_of(story()), "it", tmp_path / "a.tmx")
    assert list(tmp_path.iterdir()) == []


def test_the_frozen_project_and_export_still_read_alike():
    project = open_project(FIXTURES / "formats/art-1").content
    assert (
        kind_id_of(project) == WorldKind.id
        and codes(project, 1) == []
        and project[PLACEMENTS].keys() == {"start", "oak"}
    )
    found = imported(FIXTURES / "formats/tiled-1/village.tmx").content
    assert (essence(found), found[FIGURES]) == (essence(project), project[FIGURES])
    assert all(art_of(project).values())
