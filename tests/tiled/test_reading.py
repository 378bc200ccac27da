"""Tiled's files in all their forms, and what is refused."""

import base64
import csv
import gzip
import json
import os
import random
import re
import tracemalloc
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image

from storyproof.formats import FileError
from storyproof.model.art import ART, IMAGES
from storyproof.project.exchange import is_foreign, read_foreign
from tests.support.commands import run
from tests.support.stories import SAMPLE, SHARED, needs_shared
from tests.support.tiledmaps import (
    GRASS,
    SAND,
    TILESET,
    WATER,
    converted,
    draw_tileset,
    imported,
    lawn,
    needs_tiled,
    objects,
    placed,
    report,
    terrain,
    tmx,
    village,
    zones,
)

CELLS = [GRASS, WATER | 1 << 31, 0, SAND | 1 << 28]
EXPECTED = [["grass", "water"], [".", "sand"]]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def packed(compression, raw=None):
    return base64.b64encode(PACKERS[compression](raw or np.array(CELLS, "<u4").tobytes())).decode()


def small(folder, data, **more):
    return tmx(folder, f'<layer name="L" width="2" height="2">{data}</layer>', width=2, height=2, **more)


def chunk(x, y, cells="1,1,1,1"):
    return f'<chunk x="{x}" y="{y}" width="2" height="2">{cells}</chunk>'


def endless(folder, *chunks):
    return small(folder, f'<data encoding="csv">{"".join(chunks)}</data>', more='infinite="1"')


@pytest.mark.parametrize(
    "data",
    [
        *(f'<data encoding="base64" compression="{each}">\n {packed(each)}\n</data>' for each in PACKERS),
        f'<data encoding="csv">{",".join(map(str, CELLS))}</data>',
        "<data>" + "".join(f'<tile gid="{each}"/>' if each else "<tile/>" for each in CELLS) + "</data>",
    ],
    ids=[*PACKERS, "csv", "xml"],
)
def test_every_encoding_reads_alike_also_as_json(tmp_path, data):
    file = small(tmp_path, data)
    assert terrain((found := imported(file)).content) == EXPECTED
    assert (found.counts["cells"], found.counts["flipped cells"], found.losses) == (3, 1, ())
    fields = {"data": CELLS}
    if compression := re.search(r'compression="(\w*)"', data):
        fields = {"encoding": "base64", "compression": compression[1], "data": packed(compression[1])}
    size, tile = {"width": 2, "height": 2}, {"tilewidth": 16, "tileheight": 16}
    tileset = {"firstgid": 1, "name": "land", "image": "land.png", "margin": 1, "spacing": 2, **tile}
    layers = [{"type": "tilelayer", "name": "L", **size, **fields}]
    (tmp_path / "map.tmj").write_text(json.dumps({**size, **tile, "tilesets": [tileset], "layers": layers}))
    assert imported(tmp_path / "map.tmj").content == found.content


@needs_tiled
def test_what_tiled_converts_reads_the_same(tmp_path):
    file = village(tmp_path)
    first = imported(file).content
    assert placed(first) == {"start": ("start", 0, 4), "oak": ("oak", 4, 3)}
    assert imported(converted(file, "map.tmj")).content == first
    as_json = converted(file, "map.json", "--embed-tilesets", "--detach-templates")
    assert is_foreign(as_json) and not is_foreign(SAMPLE / "campaign.json")
    assert imported(as_json).content == first


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_map_saved_by_another_editor(tmp_path, encoding):
    file = tmx(tmp_path, lawn(), objects('<object name="Café crème" x="0" y="0" width="16" height="16"/>'))
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert zones(imported(file).content) == {"café_crème": {(0, 0)}}


def test_an_infinite_map_is_cropped_and_its_objects_follow(tmp_path):
    file = endless(tmp_path, chunk(-4, -2, "0,0,0,2"), chunk(-2, 0), chunk(9000, 0, "0,0,0,0"))
    point = objects('<object name="p" x="-8" y="24"><point/></object>')
    file.write_text(file.read_text().replace("</map>", f"{point}</map>"))
    found = imported(file)
    assert terrain(found.content) == [["water", ".", "."], *[[".", "grass", "grass"]] * 2]
    assert placed(found.content) == {"p": ("p", 2, 2)}
    assert "tile (-3, -1) is (0, 0)" in report(found)


def test_json_from_before_tiled_1_2(tmp_path):
    tileset = {
        "firstgid": 1,
        "name": "old",
        "tileproperties": {"1": {"solid": ""}},
        "tiles": {"0": {"terrain": [0] * 4}},
    }
    layers = [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2], "properties": {"a": "b"}}]
    raw = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers}
    (file := tmp_path / "old.json").write_text(
        json.dumps(raw | {"tilesets": [tileset | {"terrains": [{"name": "Sand"}]}]})
    )
    assert terrain(imported(file).content) == [["sand", "wall"]]


@pytest.mark.parametrize("orientation", ["hexagonal", "isometric", "staggered"])
def test_other_grids_are_refused_by_name(tmp_path, orientation):
    result = run("import", tmx(tmp_path, lawn(), more=f'orientation="{orientation}"'), tmp_path / "out")
    assert f"map.tmx, line 2: this map is {orientation}" in result.stderr
    assert result.returncode and not (tmp_path / "out").exists()


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_bomb_is_not_unpacked(tmp_path, compression):
    data = (
        f'<data encoding="base64" compression="{compression}">{packed(compression, bytes(20_000_000))}</data>'
    )
    file = small(tmp_path, data)
    imported(small(tmp_path / "warm", ""))
    tracemalloc.start()
    with pytest.raises(FileError, match="line 5: the layer “L” should hold 2 × 2 = 4 tiles, and holds more"):
        imported(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda at: tmx(at, width=513), "513 × 6, past the limit of 512"),
        (lambda at: endless(at, chunk(0, 0), chunk(10**6, 0)), "span 1,000,002 × 2, past the limit"),
        (lambda at: endless(at, '<chunk x="0" y="0" width="99999" height="99999">1</chunk>'), "cells in all"),
        (lambda at: tmx(at, lawn() * 65), "limit of 64 layers"),
        (lambda at: tmx(at, "<group>" * 40 + "</group>" * 40), "groups nest past"),
        (lambda at: tmx(at, width="wide"), 'line 2: width should be a number of at most 32 bits, not "wide"'),
        (lambda at: small(at, '<data encoding="csv">1,2,3</data>'), "4 tiles, and holds 3"),
        (lambda at: small(at, '<data encoding="csv">1,2,-3,4</data>'), "not a whole number of 32 bits"),
        (
            lambda at: small(at, '<data encoding="base64" compression="zlib">eJxj</data>'),
            "damaged or cut off",
        ),
        (lambda at: small(at, '<data encoding="base64" compression="lzma">AAAA</data>'), "“lzma” is none of"),
        (lambda at: tmx(at, objects('<object><polygon points="1,2 3"/></object>')), "pairs of numbers"),
        (lambda at: tmx(at, objects('<object x="nan"/>')), "x should be a number"),
        (lambda at: tmx(at, "<layer>"), "line 6: the XML is cut off or damaged"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, make, message):
    with pytest.raises(FileError, match=re.escape(message)):
        imported(make(tmp_path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<tmx version="1.4"/>', "a translation memory"),
        ('<tileset tilewidth="1"/>', "this is a Tiled tileset"),
        ("<html/>", "not a Tiled map"),
        ("", "the file is empty"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>', "entities of its own"),
        (
            '{"tilewidth": 1, "tileheight": 1, "width": 1, "height": 1, "layers": [{"opacity": []}]}',
            r"layers\[0\]: opacity",
        ),
    ],
)
def test_what_is_no_map_is_named(tmp_path, text, message):
    (file := tmp_path / "a.tmx").write_text(text)
    with pytest.raises(FileError, match=message):
        imported(file)


@pytest.mark.parametrize("name", ["land.tsx", "land.png", "oak.tx", "oak.png"])
@pytest.mark.parametrize("damage", [os.remove, lambda file: file.write_bytes(file.read_bytes()[:60])])
def test_a_missing_or_damaged_file_is_reported_and_the_import_goes_on(tmp_path, name, damage):
    file = village(tmp_path)
    (tmp_path / "land.png").unlink()
    damage(tmp_path / "sets" / name)
    found = imported(file)
    assert f"“sets/{name}”" in report(found)
    assert found.counts["cells"] == 50 and placed(found.content).keys() == {"start", "oak"}


def test_a_map_gets_only_images_that_are_near_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "game/maps"
    for each in ("photos/a.png", "game/.private/a.png", "game/art/a.png", "game/maps/b.png"):
        draw_tileset(tmp_path / each)
    (tmp_path / "game/art/a.png").write_bytes((folder / "b.png").read_bytes() + b"trailing words")
    (folder / "notes.txt").write_bytes((folder / "b.png").read_bytes())
    (folder / "words.png").write_text("words")
    (folder / "link.png").symlink_to(tmp_path / "photos/a.png")
    os.mkfifo(folder / "pipe.png")
    Image.new("1", (20_000, 8)).save(folder / "wide.png")

    def with_image(path):
        tileset = TILESET.format('firstgid="1" ', "", "").replace("land.png", str(path))
        return imported(tmx(folder, lawn(), tileset=tileset))

    for path, why in {
        "../../photos/a.png": "not near enough",
        tmp_path / "photos/a.png": "not near enough",
        "link.png": "not near enough",
        "../.private/a.png": "hidden",
        "notes.txt": "a sort that is not read",
        "words.png": "is not an image",
        "pipe.png": "not an ordinary file",
        "wide.png": "past the limits",
    }.items():
        found = with_image(path)
        assert why in report(found) and not found.content[IMAGES] and not found.content[ART]
    for path in ("../art/a.png", "..\\art\\a.png", "C:/Users/me/b.png"):
        (image,) = with_image(path).content[IMAGES].values()
        assert b"trailing words" not in image


def test_a_map_damaged_at_random_is_imported_or_refused_in_words(tmp_path):
    village(tmp_path)
    rng, files = random.Random(1), [tmp_path / "map.tmx", *sorted(tmp_path.glob("sets/*.t*x"))]
    for _ in range(120):
        text = (file := rng.choice(files[:1] * 3 + files)).read_text()
        spot = rng.choice(list(re.finditer(r'(?<==")[^"]*', text)))
        value = rng.choice(["", "0", "-1", "1e9", "0.5", "4294967295", "16384", "x", "é/..", "3"])
        file.write_text(text[: spot.start()] + value + text[spot.end() :])
        try:
            imported(files[0])
        except FileError as error:
            assert "map.tmx, line" in str(error) or "there is no text encoding" in str(error), (value, error)
        file.write_text(text)


@needs_shared
def test_other_peoples_maps_import_with_their_counts():
    with (SHARED / "tiled/SOURCES.tsv").open() as file:
        rows = [
            each for each in csv.DictReader(file, delimiter="\t") if each["facts"].startswith("orthogonal")
        ]
    assert len(rows) >= 5
    for row in rows:
        found = imported(SHARED / "tiled" / row["file"])
        facts = {name: int(count) for name, count in re.findall(r"(\w+)[=:](\d+)", row["facts"])}
        counts = {name.replace(" ", "_"): count for name, count in found.counts.items()}
        counts["nonempty_cells"] = counts["cells"]
        names = (
            "tile_layers object_layers objects nonempty_cells flipped_cells flipped_objects rotated_objects"
        )
        assert {each: counts[each] for each in names.split()} == {each: facts[each] for each in names.split()}
        assert len(placed(found.content)) == facts.get("tile", 0) + facts.get("template", 0)
        assert len(zones(found.content)) + len(placed(found.content)) == facts["objects"]
        if facts["tile_layers"] == 1:
            assert (np.array(terrain(found.content)) != ".").sum() == facts["nonempty_cells"]


def test_an_import_tells_how_far_it_is_and_can_be_cancelled_at_any_point(tmp_path):
    file, told = village(tmp_path), []
    read_foreign(file, progress=lambda doing, share: told.append((doing, share)))
    stages = dict(told)
    assert {"Reading the layers", "Placing the objects", "Gathering the art"} <= stages.keys()
    assert [share for _, share in told] == sorted(share for _, share in told)

    class Cancelled(Exception):
        pass

    for last in stages:

        def progress(doing, _, last=last):
            if doing == last:
                raise Cancelled

        with pytest.raises(Cancelled):
            read_foreign(file, progress=progress)
