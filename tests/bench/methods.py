"""Compares the methods under `quick`, on Endoscapes and renders of its masks.

    methods.py VERISIM DATA WORK [METHOD[@SEED][/none|/few]...]

DATA holds endoscapes/ and endoscapes-renders/. `/none` trains without real masks, and `/few` with
those of every 16th real frame. Without methods it takes all that translate renders, and the rows
below. Each finished stage is kept in WORK, so a second call goes on where the first one
stopped. It prints a table in Markdown.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import commands
import numpy as np
import study
from PIL import Image
from stages import Stages, link

FURTHER = [
    *("constructs@2", "constructs@3"),
    *(f"constructs+mask@{seed}" for seed in (1, 2, 3)),
    *("constructs/none", "constructs+mask/none", "constructs+mask/few"),
]
# The table of an evaluation, and the ending of its row's key.
MEASURES = {
    "pixel accuracy": ("consistency", "pixel_accuracy"),
    "class accuracy": ("consistency", "class_accuracy"),
    "mIoU": ("consistency", "miou"),
    "distortion score": ("distortion", "mean_score"),
    "frames distorted": ("distortion", "distorted_share"),
    "kernel distance": ("realism", "_kernel_2048"),
}
FEW = 16
TIMED_STEPS = 120
UNWATCHED = ["--set", "probe_percent=0", "--set", "track_every=0"]


@dataclass
class Entry:
    method: str
    seed: str
    masks: str

    @property
    def run(self) -> str:
        return "-".join(filter(None, [self.method.replace("+", "-"), self.masks, self.seed]))


def parse(text: str) -> Entry:
    text, _, masks = text.partition("/")
    method, _, seed = text.partition("@")
    return Entry(method, seed or "1", masks)


def measure(answer: Any, key: str, ending: str) -> str:
    for table in answer["tables"]:
        for row in table["rows"] if table["key"] == key else []:
            if row["key"].endswith(ending) and not row.get("subject"):
                return f"{row['cells'][0]['value']:.3g}"
    return "none"


def distorted_area(maps: Path) -> str:
    shares = [(np.asarray(Image.open(path)) >= 128).mean() for path in maps.rglob("*.png")]
    return f"{np.mean(shares):.2%}"


def training_project(stages: Stages, masks: str) -> Path:
    """Apart from the study, which holds some of these videos out for its segmenter."""
    work, real = stages.work, stages.work / "real"
    if masks:
        for index, image in enumerate(sorted((real / "images").iterdir())):
            link(image, work / masks / "images")
            if masks == "few" and index % FEW == 0:
                link(real / "masks" / f"{image.stem}.png", work / masks / "masks")
        real = work / masks
    project = work / "-".join(filter(None, ["trainer", masks]))
    domains = ["--synthetic", work / "renders", "--real", real]
    stages.run(f"new-{project.name}", "new", project, *domains)
    return project


def train(stages: Stages, entry: Entry, run: str, *options: object) -> Any:
    project = training_project(stages, entry.masks)
    start = ["--method", entry.method, "--preset", "quick", "--seed", entry.seed, *UNWATCHED]
    resume = ["--resume"] if (project / "runs" / run).exists() else []
    return stages.run(f"train-{run}", "train", project, "--run", run, *start, *resume, *options)


def judge(stages: Stages, project: Path, entry: Entry) -> list[str]:
    run, maps = entry.run, stages.work / "maps" / entry.run
    folder = training_project(stages, entry.masks) / "runs" / run
    stages.run(f"add-{run}", "add", project, "--run-folder", folder)
    stages.run(f"maps-{run}", "distortion", project, "--run", run, "--split", "test", "--out", maps)
    options = ["--features", "resnet50", "--no-baseline"]
    answer = stages.run(f"realism-{run}", "evaluate", project, "--run", run, *options)
    return [*(measure(answer, *place) for place in MEASURES.values()), distorted_area(maps)]


def compare(stages: Stages, project: Path, entry: Entry) -> list[str]:
    steps = train(stages, entry, entry.run)["steps"]
    figures = judge(stages, project, entry)
    # A short run of its own, so that the long ones may share the machine.
    pace = train(stages, entry, f"pace-{entry.run}", "--steps", TIMED_STEPS)["seconds_per_step"]
    minutes = f"{pace * steps / 60:.1f}"
    return [f"`{entry.method}`", entry.masks or "all", entry.seed, *figures, minutes]


def main() -> None:
    verisim, data, work = (Path(argument).resolve() for argument in sys.argv[1:4])
    stages = Stages(verisim, work)
    project = study.make(stages, data)
    study.add_segmenter(stages, project)
    listed, _ = commands.run(verisim, "methods", "--json")
    names = [method["name"] for method in listed["methods"] if method["name"] != "local-global"]
    entries = sys.argv[4:] or names + FURTHER
    headings = ["method", "real masks", "seed", *MEASURES, "area distorted", "minutes"]
    print("|", " | ".join(headings), "|")
    print("|---" * len(headings) + "|")
    for entry in entries:
        print("|", " | ".join(compare(stages, project, parse(entry))), "|", flush=True)


if __name__ == "__main__":
    main()
