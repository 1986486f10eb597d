"""Plants false openings in perfect translations to the virtual look.

A `plain` frame is the perfect translation of the `camera` frame of the same pose. Half of them
get a fault. The others get an equally blended paste of wall, so that finding seams earns nothing.
All get a change of light, a blur and a slight warp, as a model's pictures have.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from faults import Change, Frame, Pixels, Planted, Region
from PIL import Image
from scipy import ndimage

OPENING = 1
SMALLEST, LARGEST = 0.01, 0.06  # of the frame, for an opening that appears
FEATHER = 0.015  # of the frame's width, as are the next two
RIM = 0.04  # the wall darkens towards an opening, so this much goes with it
WARP = 0.005
PLACES_TRIED = 50


def read_frames(folder: Path) -> list[Frame]:
    return [
        Frame(
            path.stem,
            np.asarray(Image.open(path).convert("RGB"), np.float32),
            np.asarray(Image.open(folder / "masks" / path.name)),
        )
        for path in sorted((folder / "images").glob("*.png"))
    ]


def grown(region: Region, share: float) -> Region:
    return np.asarray(ndimage.distance_transform_edt(~region) <= share * region.shape[1])


def choose_opening(frame: Frame, random: np.random.Generator) -> Region | None:
    parts, count = ndimage.label(frame.labels == OPENING)
    large = [part for part in range(1, count + 1) if (parts == part).mean() >= SMALLEST]
    return np.asarray(parts == random.choice(large)) if large else None


def paste(
    frame: Frame, donor: Frame, part: Region, scale: float, random: np.random.Generator
) -> Change | None:
    """That part of the donor, scaled, on wall that is clear of the frame's openings."""
    taken = grown(frame.labels == OPENING, RIM) & (frame.labels == OPENING).any()
    centre = np.array(ndimage.center_of_mass(part))
    for _ in range(PLACES_TRIED):
        place = random.uniform(0.12, 0.88, 2) * part.shape
        offset = centre - place / scale
        region = ndimage.affine_transform(part, np.eye(2) / scale, offset, order=0)
        if region.mean() >= SMALLEST and not (region & taken).any():
            matrix = np.diag([1 / scale, 1 / scale, 1])
            pixels = ndimage.affine_transform(
                donor.pixels, matrix, [*offset, 0], order=1, mode="nearest"
            )
            return Change(region, pixels)
    return None


def fill(frame: Frame, opening: Region) -> Change:
    """Wall in its place, as smooth as the wall around allows."""
    region = grown(opening, RIM)
    known = (~region).astype(np.float32)[..., None]
    total, weight = np.zeros_like(frame.pixels), np.zeros_like(known)
    for share in (0.02, 0.06, 0.18):
        sigma = (share * region.shape[1], share * region.shape[1], 0)
        total += ndimage.gaussian_filter(frame.pixels * known, sigma) / share**2
        weight += ndimage.gaussian_filter(known, sigma) / share**2
    return Change(region, total / np.maximum(weight, 1e-6))


def appear(frame: Frame, donor: Frame, random: np.random.Generator) -> list[Change | None]:
    opening = choose_opening(donor, random)
    if opening is None:
        return [None]
    scale = float(np.sqrt(random.uniform(SMALLEST, LARGEST) / opening.mean()))
    return [paste(frame, donor, opening, scale, random)]


def vanish(frame: Frame, _: Frame, random: np.random.Generator) -> list[Change | None]:
    opening = choose_opening(frame, random)
    return [None if opening is None else fill(frame, opening)]


def move(frame: Frame, _: Frame, random: np.random.Generator) -> list[Change | None]:
    opening = choose_opening(frame, random)
    if opening is None:
        return [None]
    return [fill(frame, opening), paste(frame, frame, opening, 1, random)]


def harmless(frame: Frame, _: Frame, random: np.random.Generator) -> list[Change | None]:
    """Some wall from close by."""
    rows, columns = np.indices(frame.labels.shape) / frame.labels.shape[1]
    y, x = random.uniform(0.12, 0.88, 2)
    disc = np.pi * ((rows - y) ** 2 + (columns - x) ** 2) < random.uniform(SMALLEST, LARGEST)
    region = disc & ~grown(frame.labels == OPENING, 2 * RIM)
    shift = [*random.uniform(-RIM, RIM, 2) * region.shape[1], 0]
    return [Change(region, ndimage.shift(frame.pixels, shift, order=1, mode="nearest"))]


KINDS: dict[str, Callable[[Frame, Frame, np.random.Generator], list[Change | None]]] = {
    "appeared": appear,
    "vanished": vanish,
    "moved": move,
}


def smooth_field(shape: tuple[int, ...], random: np.random.Generator) -> Pixels:
    coarse = Image.fromarray(random.normal(size=(4, 4)).astype(np.float32))
    return np.asarray(coarse.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def unsettle(pixels: Pixels, random: np.random.Generator) -> Image.Image:
    shape = pixels.shape[:2]
    places = np.indices(shape) + [WARP * shape[1] * smooth_field(shape, random) for _ in shape]
    channels = np.moveaxis(pixels, 2, 0)
    planes = [ndimage.map_coordinates(p, places, order=1, mode="nearest") for p in channels]
    sigma = random.uniform(0, 2 * WARP) * shape[1]
    warped = ndimage.gaussian_filter(np.dstack(planes), (sigma, sigma, 0))
    light = random.uniform(0.9, 1.1) + 0.04 * smooth_field(shape, random)[..., None]
    lit = 255 * (warped / 255) ** random.uniform(0.8, 1.25) * light
    return Image.fromarray(lit.clip(0, 255).round().astype(np.uint8))


def plant_all(frames: list[Frame], seed: int) -> list[Planted]:
    """A frame in which its fault finds no place is left out, lest it count as a sound one."""
    random = np.random.default_rng(seed)
    planted = []
    for turn, index in enumerate(random.permutation(len(frames))):
        frame, donor = frames[index], frames[random.integers(len(frames))]
        kind, faulty = list(KINDS)[turn // 2 % len(KINDS)], turn % 2 == 0
        wanted = (KINDS[kind] if faulty else harmless)(frame, donor, random)
        changes = [change for change in wanted if change]
        if len(changes) < len(wanted):
            continue
        pixels, region = frame.pixels, np.zeros(frame.labels.shape, bool)
        for change in changes:
            share = ndimage.gaussian_filter(1.0 * change.region, FEATHER * region.shape[1])
            pixels = pixels + share[..., None] * (change.pixels - pixels)
            region |= change.region
        image = unsettle(pixels, random)
        planted.append(Planted(frame.name, kind, faulty, image, region, np.ones_like(region)))
    return planted
