"""Importing and exporting a large Tiled map: .venv/bin/python -m benchmarks.tiled

Tiled itself, if it is installed, converts the same file beside it. Its time includes starting.
"""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from storyproof.kinds.world.schema import WORLD
from storyproof.model.art import ART_TABLES
from storyproof.model.content import Content
from storyproof.project.exchange import import_file, prepare_export


def large_map(folder, width, height):
    """Full ground of 64 tiles, 192 ornaments on a fifth of it with flips, and tall trees on a fiftieth."""
    rng, shape = np.random.default_rng(1), (height, width)
    pixels = rng.integers(256, size=(16, 16, 4), dtype=np.uint8).repeat(32, 0).repeat(32, 1)
    pixels[:128, :, 3], pixels[128:, :, 3] = 255, pixels[128:, :, 3] // 2
    Image.fromarray(pixels).save(folder / "tiles.png")
    flips = rng.integers(2, size=shape) << 31
    layers = {
        "Ground": rng.integers(1, 65, shape),
        "Ornaments": (rng.integers(65, 257, shape) | flips) * (rng.random(shape) < 0.2),
        "Trees": rng.integers(257, 265, shape) * (rng.random(shape) < 0.02),
    }
    size, sheet = {"width": width, "height": height}, {"image": "tiles.png", "tilewidth": 32}
    document = size | {"orientation": "orthogonal", "tilewidth": 32, "tileheight": 32}
    document["tilesets"] = [
        sheet | {"firstgid": 1, "name": "tiles", "tileheight": 32},
        sheet | {"firstgid": 257, "name": "trees", "tileheight": 64},
    ]
    document["layers"] = [
        size
        | {"type": "tilelayer", "name": name, "visible": True, "opacity": 1, "data": cells.ravel().tolist()}
        for name, cells in layers.items()
    ]
    (file := folder / "large.tmj").write_text(json.dumps(document))
    return file


def with_art(content):
    with tempfile.TemporaryDirectory() as folder:
        world = content.one(WORLD)
        art, _ = import_file(large_map(Path(folder), world.width, world.height))
    return Content({**content.tables, **{name: art.tables[name] for name in ART_TABLES}})


def timed(name, work):
    def spent():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, result = spent(), work()
    print(f"| {name} | {spent() - start:.2f} |")
    return result


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        source, out = large_map(Path(scratch), 512, 512), Path(scratch) / "out.tmx"
        print("| 512 × 512, three layers | Processor seconds |\n|---|---|")
        content, _ = timed("Import", lambda: import_file(source))
        timed("Export", lambda: prepare_export(content, "it", out).write())
        if shutil.which("tiled"):
            command = ["tiled", "--export-map", "tmx", source, out]
            env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
            timed(
                "Tiled reads and writes it",
                lambda: subprocess.run(command, env=env, check=True, capture_output=True),
            )
