"""Compares the methods under `quick`, on the frames and with the segmenter of claim.py.

    methods.py VERISIM WORK [METHOD[@SEED][/none|/few]...]

WORK is claim.py's folder, and its runs are used again. `/none` trains without real masks, and
`/few` with those of every 16th real frame. Without methods it takes all that `verisim methods`
lists, and the rows below. Each finished stage is kept, so a second call goes on where the first one
stopped. It prints a table in Markdown.
"""

import sys
from pathlib import Path
from typing import Any

import commands
import numpy as np
from PIL import Image
from stages import Stages, link

FURTHER = [
    *("cut+scc", "cut+vgg", "constructs@2", "constructs@3"),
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
    """The frames that claim.py's runs learned from, before it held videos out for the segmenter."""
    work, real = stages.work, stages.work / "real"
    if masks:
        for index, image in enumerate(sorted((real / "images").iterdir())):
            link(image, work / masks / "images")
            if masks == "few" and index % FEW == 0:
                link(real / "masks" / f"{image.stem}.png", work / masks / "masks")
        real = work / masks
    project = work / "-".join(filter(None, ["trainer", masks]))
    stages.run(f"new-{project.name}", "new", project, "--synthetic", work / "renders", "--real", real)
    return project


def compare(stages: Stages, entry: str) -> list[str]:
    entry, _, masks = entry.partition("/")
    method, _, seed = entry.partition("@")
    run = "-".join(filter(None, [method.replace("+", "-"), masks, seed or "1"]))
    study, project = stages.work / "study", training_project(stages, masks)
    start = ["--method", method, "--preset", "quick", "--seed", seed or 1]
    resume = ["--resume"] if (project / "runs" / run).exists() else []
    trained = stages.run(f"train-{run}", "train", project, "--run", run, *start, *resume)
    if not (study / "runs" / run).exists():
        stages.run(f"add-{run}", "add", study, "--run-folder", project / "runs" / run)
    maps = stages.work / "maps" / run
    stages.run(f"maps-{run}", "distortion", study, "--run", run, "--split", "test", "--out", maps)
    options = ["--features", "resnet50", "--no-baseline"]
    answer = stages.run(f"realism-{run}", "evaluate", study, "--run", run, *options)
    figures = [measure(answer, *place) for place in MEASURES.values()]
    # A short run of its own, so that the long ones may share the machine.
    paced = f"pace-{run}"
    pace = stages.run(paced, "train", project, "--run", paced, *start, "--steps", TIMED_STEPS)
    minutes = f"{pace['seconds_per_step'] * trained['steps'] / 60:.1f}"
    return [f"`{method}`", masks or "all", seed or "1", *figures, distorted_area(maps), minutes]


def main() -> None:
    verisim, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    listed, _ = commands.run(verisim, "methods", "--json")
    entries = sys.argv[3:] or [method["name"] for method in listed["methods"]] + FURTHER
    headings = ["method", "real masks", "seed", *MEASURES, "area distorted", "minutes"]
    print("|", " | ".join(headings), "|")
    print("|---" * len(headings) + "|")
    for entry in entries:
        print("|", " | ".join(compare(Stages(verisim, work), entry)), "|", flush=True)


if __name__ == "__main__":
    main()
