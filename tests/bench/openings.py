"""Measures how well distortion finds the faults of false_openings.py, in the direction to-virtual.

    openings.py VERISIM WORK [--seeds N...] [--count N]

Each seed has an airway and a colon of its own. All is kept in WORK, so a second call goes on where
the first one stopped.
"""

import argparse
import pickle
from pathlib import Path

import numpy as np
from false_openings import KINDS, plant_all, read_frames
from faults import Planted
from overlay import Result, report
from PIL import Image
from stages import Stages

SOURCES = {"corrupted": "From corrupted frames", "camera": "From frames without corruptions"}


def prepare(stages: Stages, organ: str, seed: int, count: int) -> tuple[Path, list[Planted]]:
    name = f"{organ}-{seed}"
    folder = stages.work / name
    folder.mkdir(parents=True, exist_ok=True)
    scene = ["--scene", "lumen", "--organ", organ, "--seed", seed, "--size", "192x192"]
    for look in ("plain", "camera"):
        asked = [*scene, "--count", count, "--look", look, "--out", folder / look]
        stages.run(f"{name}/{look}", "simulate", *asked)
    asked = [folder / "camera", "--seed", seed, "--out", folder / "corrupted"]
    stages.run(f"{name}/corrupted", "corrupt", *asked)
    truth = folder / "planted.pickle"
    if not truth.exists():
        planted = plant_all(read_frames(folder / "plain"), seed)
        (folder / "planted").mkdir(exist_ok=True)
        for each in planted:
            each.image.save(folder / "planted" / f"{each.name}.png")
        truth.write_bytes(pickle.dumps(planted))
    return folder, list(pickle.loads(truth.read_bytes()))


def score(stages: Stages, folder: Path, planted: list[Planted], source: str) -> list[Result]:
    name, project, maps = f"{folder.name}/{source}", folder / f"{source}-study", f"{source}-maps"
    given = ["--synthetic", folder / "plain", "--real", folder / source]
    stages.run(f"{name}-new", "new", project, *given)
    given = ["--translated", folder / "planted", "--direction", "to-virtual"]
    stages.run(f"{name}-add", "add", project, "--run", "planted", *given)
    given = ["--run", "planted", "--out", folder / maps]
    frames = stages.run(f"{name}-scores", "distortion", project, *given)["frames"]
    scores = {frame["name"]: frame["score"] for frame in frames}
    return [
        (each, scores[each.name], np.asarray(Image.open(folder / maps / f"{each.name}.png")))
        for each in planted
        if each.name in scores  # a corruption can leave a frame blank
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("verisim", "work"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--seeds", type=int, nargs="+", default=[21, 22, 23])
    parser.add_argument("--count", type=int, default=48)
    options = parser.parse_args()
    stages = Stages(options.verisim, options.work)
    organs = [(organ, seed) for seed in options.seeds for organ in ("airway", "colon")]
    prepared = [prepare(stages, organ, seed, options.count) for organ, seed in organs]
    for source, title in SOURCES.items():
        results = [row for each in prepared for row in score(stages, *each, source)]
        report(title, results, list(KINDS))
        print(f"Blank frames: {sum(len(planted) for _, planted in prepared) - len(results)}")


if __name__ == "__main__":
    main()
