"""Plants known faults in perfect translations, to measure whether the overlay finds them.

A real frame is a perfect translation of the render that was shaded from its mask. Half of the
frames get a fault, blended in from another video's texture. The others get an equally blended paste
of the right class, so that finding seams earns nothing. All get a change of light and colour.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Region: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.uint8]
Pixels: TypeAlias = NDArray[np.float32]
T = TypeVar("T")

BACKGROUND, TOOL = 0, 6
SMALLEST, LARGEST = 0.015, 0.30  # of the frame
FEATHER = 2.0
LIT = 20  # a darker pixel is the scope's border
DONORS_TRIED = 150


@dataclass
class Frame:
    name: str
    pixels: Pixels
    labels: Labels

    @property
    def video(self) -> str:
        return self.name.split("_")[0]

    @property
    def lit(self) -> Region:
        return np.asarray(self.pixels.max(axis=2) > LIT)


@dataclass
class Change:
    """New pixels for a region."""

    region: Region
    pixels: Pixels


@dataclass
class Planted:
    name: str
    kind: str
    faulty: bool
    image: Image.Image
    region: Region  # the fault, or the harmless paste
    affected: Region  # all pixels of the classes that the region touches


def read_frames(renders: Path, real: Path) -> list[Frame]:
    frames = []
    for path in sorted((renders / "masks").iterdir()):
        labels = Image.open(path)
        picture = Image.open(real / f"{path.stem}.jpg").resize(
            labels.size, Image.Resampling.BICUBIC
        )
        frames.append(Frame(path.stem, np.asarray(picture, np.float32), np.asarray(labels)))
    return frames


class Planter:
    def __init__(self, frames: list[Frame], seed: int) -> None:
        self.frames = frames
        self.random = np.random.default_rng(seed)
        self.ys, self.xs = np.indices(frames[0].labels.shape)

    def choose(self, items: list[T]) -> T:
        return items[int(self.random.integers(len(items)))]

    def donor(self, frame: Frame) -> Frame:
        return self.choose([other for other in self.frames if other.video != frame.video])

    def piece(self, frame: Frame, tool: bool | None) -> Region | None:
        """One connected piece of a class: of a tool, of anatomy, or with None of any class."""
        values = [v for v in np.unique(frame.labels) if tool is None or (v == TOOL) == tool]
        pieces = []
        for value in values:
            parts, count = ndimage.label((frame.labels == value) & frame.lit)
            pieces += [parts == index for index in range(1, count + 1)]
        large = [piece for piece in pieces if piece.mean() >= SMALLEST]
        return self.choose(large) if large else None

    def point_in(self, region: Region) -> tuple[int, int]:
        y, x = divmod(int(self.random.choice(np.flatnonzero(region))), region.shape[1])
        return y, x

    def texture(self, frame: Frame, region: Region, value: int) -> Change | None:
        """A view of another video that shows nothing but `value` all over `region`."""
        y, x = self.ys[region].mean(), self.xs[region].mean()
        for _ in range(DONORS_TRIED):
            donor = self.donor(frame)
            if not (donor.labels == value).any():
                continue
            top, left = self.point_in(donor.labels == value)
            zoom = self.random.uniform(0.6, 1.0)
            flip = self.choose([-1, 1])
            at = np.stack([top + (self.ys - y) * zoom, left + (self.xs - x) * zoom * flip])
            shown = ndimage.map_coordinates(
                (donor.labels == value) & donor.lit, at[:, region], order=0
            )
            if shown.mean() >= 0.95:
                return Change(region, sample(donor.pixels, at))
        return None

    def repaint(self, frame: Frame, region: Region | None, faulty: bool) -> Change | None:
        if region is None or not SMALLEST <= region.mean() <= LARGEST:
            return None
        own = int(frame.labels[region][0])
        others = [v for v in np.unique(frame.labels) if v not in (own, TOOL)]
        if faulty and not others:
            return None
        return self.texture(frame, region, int(self.choose(others)) if faulty else own)

    def part(self, frame: Frame, faulty: bool) -> Change | None:
        piece = self.piece(frame, tool=False)
        if piece is None:
            return None
        y, x = self.point_in(piece)
        height, width = self.random.uniform(0.1, 0.3, 2) * piece.shape[0]
        oval = ((self.ys - y) / height) ** 2 + ((self.xs - x) / width) ** 2 < 1
        return self.repaint(frame, piece & oval, faulty)

    def whole(self, frame: Frame, faulty: bool) -> Change | None:
        return self.repaint(frame, self.piece(frame, tool=False), faulty)

    def erased(self, frame: Frame, faulty: bool) -> Change | None:
        return self.repaint(frame, self.piece(frame, tool=True), faulty)

    def invented(self, frame: Frame, faulty: bool) -> Change | None:
        donor = self.donor(frame)
        tool = self.piece(donor, tool=True)
        if tool is None:
            return None
        if not faulty:
            return self.repaint(frame, tool & frame.lit & (frame.labels == BACKGROUND), False)
        region = tool & frame.lit & (frame.labels != TOOL)
        return Change(region, donor.pixels) if SMALLEST <= region.mean() <= LARGEST else None

    def moved(self, frame: Frame, faulty: bool) -> Change | None:
        """Pushes the picture aside around a point of a border or, harmlessly, far from any."""
        edges = ndimage.morphological_gradient(frame.labels, size=3) > 0
        places = frame.lit & (edges if faulty else ~ndimage.binary_dilation(edges, iterations=40))
        if not places.any():
            return None
        y, x = self.point_in(places)
        reach = self.random.uniform(0.2, 0.3) * edges.shape[0]
        pull = 0.5 * reach * np.exp(-((self.ys - y) ** 2 + (self.xs - x) ** 2) / (2 * reach**2))
        angle = self.random.uniform(0, 2 * np.pi)
        at = np.stack([self.ys + pull * np.sin(angle), self.xs + pull * np.cos(angle)])
        changed = ndimage.map_coordinates(frame.labels, at, order=0, mode="nearest") != frame.labels
        pixels = sample(frame.pixels, at)
        if faulty:
            return Change(changed, pixels) if changed.mean() >= SMALLEST else None
        region = (pull > 0.3 * reach) & (frame.labels == frame.labels[y, x]) & ~changed
        return Change(region, pixels) if region.mean() >= SMALLEST else None

    def relight(self, pixels: Pixels) -> Image.Image:
        gains = self.random.uniform(0.8, 1.15) * self.random.uniform(0.93, 1.07, 3)
        slope = 1 + self.random.uniform(-0.2, 0.2) * (self.xs / self.xs.max() - 0.5)
        levels = (pixels / 255) ** self.random.uniform(0.85, 1.15) * gains * slope[..., None]
        return Image.fromarray(np.round(255 * levels.clip(0, 1)).astype(np.uint8))

    def plant(self, frame: Frame, faulty: bool, kinds: list[str]) -> Planted:
        """Tries the kinds in turn, since not every frame has a tool to erase."""
        for kind in kinds:
            for _ in range(8):
                change = KINDS[kind](self, frame, faulty)
                if change is None:
                    continue
                grown = ndimage.binary_dilation(change.region, iterations=round(FEATHER))
                alpha = ndimage.gaussian_filter(grown.astype(np.float32), FEATHER)[..., None]
                image = self.relight(alpha * change.pixels + (1 - alpha) * frame.pixels)
                affected = np.isin(frame.labels, np.unique(frame.labels[change.region]))
                return Planted(frame.name, kind, faulty, image, change.region, affected)
        raise ValueError(f"nothing can be planted in {frame.name}")


KINDS: dict[str, Callable[[Planter, Frame, bool], Change | None]] = {
    "part": Planter.part,
    "whole": Planter.whole,
    "erased": Planter.erased,
    "invented": Planter.invented,
    "moved": Planter.moved,
}


def sample(pixels: Pixels, at: NDArray[np.float64]) -> Pixels:
    planes = [ndimage.map_coordinates(pixels[..., c], at, order=1, mode="mirror") for c in range(3)]
    return np.stack(planes, axis=2)


def plant_all(frames: list[Frame], seed: int, kinds: list[str]) -> list[Planted]:
    planter = Planter(frames, seed)
    planted = []
    for place, index in enumerate(planter.random.permutation(len(frames))):
        first = place // 2 % len(kinds)
        planted.append(planter.plant(frames[index], place % 2 == 0, kinds[first:] + kinds[:first]))
    return sorted(planted, key=lambda each: each.name)
