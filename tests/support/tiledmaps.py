"""Small Tiled maps, made on the spot."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.schema import PLACEMENTS
from storyproof.project.exchange import read_foreign
from tests.support.stories import codes

needs_tiled = pytest.mark.skipif(not shutil.which("tiled"), reason="Tiled is not installed")
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
GRASS, WATER, STONE, FLOWER, MARKED, SAND = range(1, 7)
COLORS = ["#40a040", "#3060d0", "#909090", "#00000000", "#805030", "#e8d890"]
TILESET = """<tileset {}name="land" tilewidth="16" tileheight="16" tilecount="6" columns="3"
 margin="1" spacing="2"><image source="{}land.png" width="54" height="36"/>{}</tileset>"""


def draw_tileset(file):
    """The flower is a red spot on nothing. The marked tile has a white and a black corner along its top."""
    image = Image.new("RGBA", (54, 36), "#ff00ff")
    for number, color in enumerate(COLORS):
        tile = Image.new("RGBA", (16, 16), color)
        if number + 1 == FLOWER:
            tile.paste("#ff0000", (5, 5, 11, 11))
        if number + 1 == MARKED:
            tile.paste("#ffffff", (0, 0, 6, 6))
            tile.paste("#000000", (10, 0, 16, 6))
        image.paste(tile, (1 + number % 3 * 18, 1 + number // 3 * 18))
    file.parent.mkdir(parents=True, exist_ok=True)
    image.save(file)


def layer(rows, name="Ground", more=""):
    cells = ",\n".join(",".join(map(str, row)) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {more}><data encoding="csv">\n{cells}\n</data></layer>'


def lawn(width=8, height=6):
    return layer([[GRASS] * width] * height)


def objects(*each, name="Things", more=""):
    numbered = (text.replace("<object", f'<object id="{at}"', 1) for at, text in enumerate(each, 1))
    return f'<objectgroup name="{name}" {more}>{"".join(numbered)}</objectgroup>'


def tmx(folder, *body, width=8, height=6, tiles="", tileset=None, more='orientation="orthogonal"'):
    draw_tileset(folder / "land.png")
    tileset = TILESET.format('firstgid="1" ', "", tiles) if tileset is None else tileset
    (file := folder / "map.tmx").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map version="1.8" {more} width="{width}" '
        f'height="{height}" tilewidth="16" tileheight="16">\n{tileset}\n{"".join(body)}\n</map>\n',
        "utf-8",
    )
    return file


def village(folder):
    """8 × 6, with an external tileset, a template, a group, flips and an image of its own for the tree."""
    draw_tileset(folder / "sets/land.png")
    tree = Image.new("RGBA", (16, 32), "#106010")
    tree.paste("#ffff00", (0, 0, 8, 16))
    tree.save(folder / "sets/oak.png")
    (folder / "sets/land.tsx").write_text(TILESET.format("", "", '<tile id="2" type="Wall"/>'))
    (folder / "sets/props.tsx").write_text(
        '<tileset name="props" tilewidth="16" tileheight="32" tilecount="1" columns="0">'
        '<tile id="4"><image source="oak.png" width="16" height="32"/></tile></tileset>'
    )
    (folder / "sets/oak.tx").write_text(
        '<template><tileset firstgid="1" source="props.tsx"/>'
        '<object type="oak" gid="5" width="16" height="32"/></template>'
    )
    flipped = [MARKED | flips << 29 for flips in range(8)]
    ground = [flipped, *[[GRASS] * 6 + [WATER] * 2] * 4, [STONE] * 4 + [SAND] * 4]
    decor = np.zeros((6, 8), int)
    decor[1, 1] = decor[2, 7] = FLOWER
    return tmx(
        folder,
        layer(ground),
        f'<group name="Top">{layer(decor.tolist(), "Decor")}</group>',
        objects(
            '<object name="Green" x="0" y="16" width="48" height="32"/>',
            '<object name="Start" x="8" y="72"><point/></object>',
            '<object template="sets/oak.tx" x="64" y="64"/>',
        ),
        tileset='<tileset firstgid="1" source="sets/land.tsx"/>'
        '<tileset firstgid="7" source="sets/props.tsx"/>',
    )


def imported(file, mapping=None):
    found = read_foreign(file, mapping=mapping)
    assert codes(found.content, 1) == []
    return found


def report(found):
    return "\n".join(f"{each.where}: {each.message}" for each in found.losses)


def terrain(content):
    ground = Ground(content)
    return np.array(ground.terrains)[ground.terrain].tolist()


def zones(content):
    ground = Ground(content)
    return {
        key: {(x, y) for y, x in np.argwhere(ground.zone == number).tolist()}
        for number, key in enumerate(ground.zones)
        if number
    }


def placed(content):
    return {key: (each.blueprint, each.x, each.y) for key, each in content[PLACEMENTS].items()}


def converted(file, name, *options):
    """By Tiled itself."""
    out, home = file.with_name(name), str(file.parent / "tiled-home")
    env = {"QT_QPA_PLATFORM": "offscreen", "HOME": home, "XDG_RUNTIME_DIR": home, "LANG": "C.UTF-8"}
    sort = "tmx" if out.suffix == ".tmx" else "json"
    command = [shutil.which("tiled"), *options, "--export-map", sort, file, out]
    subprocess.run(command, env=env, check=True, capture_output=True)
    return out
