"""The project on which runs are judged: Endoscapes, and renders of its masks."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from stages import Stages, link

# Left to itself, the segmenter would hold out three long videos with half of the frames.
VALIDATION = "14,43,52,56,82,84"


def video_of(path: Path) -> str:
    return path.stem.split("_")[0]


def lay_out(data: Path, work: Path) -> None:
    """Renders come from the videos that show most anatomy and tools, real frames from the rest."""
    renders, real = data / "endoscapes-renders/train", data / "endoscapes"
    shares = defaultdict(list)
    for mask in sorted((renders / "masks").iterdir()):
        shares[video_of(mask)].append((np.asarray(Image.open(mask)) > 0).mean())
    ranked = sorted(shares, key=lambda video: float(np.mean(shares[video])))
    rendered = set(ranked[len(ranked) // 2 :])
    for image in (renders / "images").iterdir():
        if video_of(image) in rendered:
            link(image, work / "renders/images")
            link(renders / "masks" / image.name, work / "renders/masks")
    for split, folder in [("train_seg", "real"), ("val_seg", "held")]:
        for image in (real / split).glob("*.jpg"):
            if video_of(image) not in rendered:
                link(image, work / folder / "images")
                link(real / "semseg" / f"{image.stem}.png", work / folder / "masks")


def make(stages: Stages, data: Path) -> Path:
    work = stages.work
    project, tests = work / "study", data / "endoscapes-renders/test"
    lay_out(data, work)
    stages.run("new", "new", project, "--synthetic", work / "renders", "--real", work / "real")
    stages.run("add-renders", "add", project, "--synthetic", tests, "--split", "test")
    stages.run("add-held", "add", project, "--real", work / "held", "--split", "test")
    return project


def add_segmenter(stages: Stages, project: Path) -> None:
    stages.run("validation", "splits", project, "--domain", "real", "--validation", VALIDATION)
    stages.run("segment", "segment", project)
