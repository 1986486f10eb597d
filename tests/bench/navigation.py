"""Compares the methods in the direction to-virtual, for equal training time.

    navigation.py VERISIM WORK MINUTES [METHOD[@SEED]...] [--seeds 1,2,3]

All frames are flights through one simulated lumen. The virtual side is `plain` frames, the real
side corrupted `camera` frames of other paths, and the test corrupted `camera` frames of one more.
Each run gets MINUTES of processor time; making the pseudo-labels, which runs share, is not counted.
The methods are cut, cyclegan, two-stages and local-global, and all by default. Each finished stage
is kept in WORK, so a second call goes on where the first stopped. It prints a Markdown table.
"""

import argparse
import json
import resource
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from methods import UNWATCHED
from stages import Stages

METHODS = {
    "cut": ["--method", "cut"],
    "cyclegan": ["--method", "cyclegan"],
    "two-stages": ["--method", "local-global", "--set", "lambda_resilient=0"],
    "local-global": ["--method", "local-global"],
}
# The table of an evaluation, and the ending of its row's key.
MEASURES = {
    "Fréchet distance": ("realism", "_frechet_512"),
    "kernel distance": ("realism", "_kernel_512"),
    "SSIM": ("paired", "ssim"),
    "PSNR": ("paired", "psnr"),
    "AbsRel": ("depth", "abs_rel"),
    "RMSE, mm": ("depth", "rmse"),
    "recall": ("registration", "recall"),
    "feature shift": ("features", "feature_shift"),
    "its correlation with PSNR": ("features", "shift_psnr_correlation"),
}
HEADINGS = ["method", "seed", "steps", *MEASURES]
SIZE = "128x128"
FRAMES = 240
VIRTUAL_PATHS, REAL_PATHS, TEST_PATH = (1, 2, 3), (4, 5, 6), 7
TIMED_STEPS = 60


@dataclass
class Entry:
    method: str
    seed: str

    @property
    def run(self) -> str:
        return f"{self.method}-{self.seed}"


def parse(text: str) -> Entry:
    method, _, seed = text.partition("@")
    if method not in METHODS:
        raise argparse.ArgumentTypeError(f"{method} is none of {', '.join(METHODS)}")
    return Entry(method, seed or "1")


def fly(stages: Stages, look: str, path: int) -> Path:
    out = stages.work / f"{look}-{path}"
    flight = ["--scene", "lumen", "--size", SIZE, "--count", FRAMES, "--path-seed", path]
    stages.run(f"simulate-{out.name}", "simulate", *flight, "--look", look, "--out", out)
    return out


def spoil(stages: Stages, path: int) -> Path:
    out = stages.work / f"corrupted-{path}"
    clean = fly(stages, "camera", path)
    stages.run(f"corrupt-{path}", "corrupt", clean, "--out", out, "--seed", path)
    return out


def make_study(stages: Stages) -> Path:
    stages.work.mkdir(parents=True, exist_ok=True)
    project = stages.work / "study"
    for index, (virtual, real) in enumerate(zip(VIRTUAL_PATHS, REAL_PATHS, strict=True)):
        sides = ["--synthetic", fly(stages, "plain", virtual), "--real", spoil(stages, real)]
        stages.run(f"sides-{index}", "add" if index else "new", project, *sides)
    sides = ["--synthetic", fly(stages, "plain", TEST_PATH), "--real", spoil(stages, TEST_PATH)]
    stages.run("sides-test", "add", project, *sides, "--split", "test")
    return project


def add_depth_network(stages: Stages, project: Path, *options: object) -> Any:
    return stages.run("depth", "depth", project, *options)


def train_steps(stages: Stages, project: Path, entry: Entry, run: str, steps: int) -> Any:
    start = [*METHODS[entry.method], "--direction", "to-virtual", "--preset", "quick"]
    start += ["--size", SIZE, "--seed", entry.seed, "--steps", str(steps), *UNWATCHED]
    resume = ["--resume"] if (project / "runs" / run).exists() else []
    return stages.run(f"train-{run}", "train", project, "--run", run, *start, *resume)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_run(stages: Stages, project: Path, method: str, steps: int) -> float:
    run = f"pace-{method}"
    (stages.work / f"train-{run}.json").unlink(missing_ok=True)
    shutil.rmtree(project / "runs" / run, ignore_errors=True)
    before = processor_seconds()
    train_steps(stages, project, Entry(method, "1"), run, steps)
    return processor_seconds() - before


def pace(stages: Stages, project: Path, method: str) -> float:
    """Processor seconds for a step. Unlike the clock, they allow for a shared machine."""
    kept = stages.work / f"pace-{method}.json"
    if not kept.exists():
        # The first makes the pseudo-labels, and the second tells what starting and ending cost.
        lengths = (2, 2, 2 + TIMED_STEPS)
        _, short, long = (time_run(stages, project, method, steps) for steps in lengths)
        kept.write_text(json.dumps((long - short) / TIMED_STEPS))
    return float(json.loads(kept.read_text()))


def train(stages: Stages, project: Path, entry: Entry, minutes: float) -> Any:
    steps = max(round(60 * minutes / pace(stages, project, entry.method)), 1)
    answer = train_steps(stages, project, entry, entry.run, steps)
    if answer["steps"] != steps:
        raise SystemExit(
            f"{entry.run} has {answer['steps']} steps, not {steps}. To go on with it, delete "
            f"train-{entry.run}.json and evaluate-{entry.run}.json in {stages.work}"
        )
    return answer


def judge(stages: Stages, project: Path, entry: Entry) -> Any:
    options = ["--run", entry.run, "--features", "resnet18"]
    return stages.run(f"evaluate-{entry.run}", "evaluate", project, *options)


def measure(answer: Any, kind: str, key: str, ending: str) -> str:
    """The figure in the column of that kind."""
    (table,) = (table for table in answer["tables"] if table["key"] == key)
    for row in table["rows"]:
        for column, cell in zip(table["columns"], row["cells"], strict=True):
            if row["key"].endswith(ending) and column["kind"] == kind and cell["value"] is not None:
                return f"{cell['value']:.3g}"
    return ""


def figures(answer: Any, kind: str) -> list[str]:
    return [measure(answer, kind, *place) for place in MEASURES.values()]


def compare(stages: Stages, project: Path, entry: Entry, minutes: float) -> list[str]:
    steps = train(stages, project, entry, minutes)["steps"]
    answer = judge(stages, project, entry)
    return [f"`{entry.method}`", entry.seed, str(steps), *figures(answer, "translated")]


def bounds(answer: Any) -> list[list[str]]:
    kinds = {"no translation": "untranslated", "the paired virtual frames": "virtual"}
    return [[title, "", "", *figures(answer, kind)] for title, kind in kinds.items()]


def show(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("verisim", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("minutes", type=float)
    parser.add_argument("entries", nargs="*", type=parse)
    parser.add_argument("--seeds", default="1,2,3", help="of all methods, if none is named")
    parser.add_argument("--depth-steps", help="of the depth network, for a trial")
    given = parser.parse_args()
    entries = given.entries or [
        Entry(method, seed) for seed in given.seeds.split(",") for method in METHODS
    ]
    stages = Stages(given.verisim.resolve(), given.work.resolve())
    project = make_study(stages)
    add_depth_network(
        stages, project, *(["--steps", given.depth_steps] if given.depth_steps else [])
    )
    show(HEADINGS)
    print("|---" * len(HEADINGS) + "|")
    for entry in entries:
        show(compare(stages, project, entry, given.minutes))
    answer = judge(stages, project, entries[0])
    for row in bounds(answer):
        show(row)
    print(f"\nDistances are of ResNet-18's features, and recall is by {answer['retrieval']}.")


if __name__ == "__main__":
    main()
