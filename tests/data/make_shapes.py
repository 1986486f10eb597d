"""Writes shapes.json: random shapes, with the pixels that pycocotools and Pillow give them.

Pillow is what LabelMe draws with. Each row of a mask is a number whose bit x is pixel x.
"""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from pycocotools import mask as coco

WIDTH, HEIGHT = 24, 16
dice = random.Random(4)


def rows(mask: Any) -> list[int]:
    return [sum(int(bit) << x for x, bit in enumerate(row)) for row in mask]


def corners(count: int, digits: int) -> list[list[float]]:
    return [
        [round(dice.uniform(-3, WIDTH + 3), digits), round(dice.uniform(-3, HEIGHT + 3), digits)]
        for _ in range(count)
    ]


def coco_polygons(digits: int) -> dict[str, Any]:
    rings = [np.ravel(corners(dice.randint(3, 7), digits)).tolist() for _ in range(1 + digits % 2)]
    mask = coco.decode(coco.merge(coco.frPyObjects(rings, HEIGHT, WIDTH)))
    return {"coco": rings, "rows": rows(mask)}


def coco_runs(density: float) -> dict[str, Any]:
    mask = np.array([[dice.random() < density for _ in range(WIDTH)] for _ in range(HEIGHT)])
    code = coco.encode(np.asfortranarray(mask, np.uint8))
    return {"coco": {"size": code["size"], "counts": code["counts"].decode()}, "rows": rows(mask)}


def labelme(kind: str) -> dict[str, Any]:
    image = Image.new("1", (WIDTH, HEIGHT))
    points = np.clip(corners(2 if kind == "rectangle" else 3, 1), 0, None).tolist()
    if kind == "rectangle":
        ImageDraw.Draw(image).rectangle(np.sort(points, 0).ravel().tolist(), outline=1, fill=1)
    else:
        ImageDraw.Draw(image).polygon(np.ravel(points).tolist(), outline=1, fill=1)
    return {"labelme": {"shape_type": kind, "points": points}, "rows": rows(np.array(image))}


cases = [coco_polygons(i % 3) for i in range(45)]
cases += [coco_runs(density) for density in (0, 0.01, 0.05, 0.5, 0.97, 1)]
cases += [labelme(kind) for kind in ["rectangle"] * 4 + ["polygon"] * 20]
lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
Path(__file__).with_name("shapes.json").write_text(f"[\n{lines}\n]\n")
