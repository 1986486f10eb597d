"""Tests whether ConStructS keeps labels truer than CUT, on Endoscapes and renders of its masks.

    claim.py VERISIM DATA WORK

DATA holds endoscapes/ and endoscapes-renders/. Each finished stage is kept in WORK, so a second
call goes on where the first one stopped.
"""

import sys
from pathlib import Path
from typing import Any

import study
from stages import Stages

METHODS = ["constructs", "cut"]
SEEDS = [1, 2, 3]
DOWNSTREAM_SEEDS = SEEDS[:2]  # each costs five segmenters
PLAIN = ["--features", "none", "--no-baseline"]
SHORT_STEPS = 480  # about three minutes on two cores


def show(run: str, answer: Any) -> None:
    for table in answer["tables"]:
        for row in table["rows"]:
            for column, cell in zip(table["columns"], row["cells"], strict=True):
                if cell and not row.get("subject"):
                    print(run, table["key"], column["kind"], row["key"], cell["value"], sep="\t")


def main() -> None:
    verisim, data, work = (Path(argument).resolve() for argument in sys.argv[1:4])
    stages = Stages(verisim, work)
    stage, project = stages.run, study.make(stages, data)

    for seed in SEEDS:
        for method in METHODS:
            run = f"{method}-{seed}"
            start = ["--method", method, "--preset", "quick", "--seed", seed]
            resume = ["--resume"] if (project / "runs" / run).exists() else []
            stage(f"train-{run}", "train", project, "--run", run, *start, *resume)
    study.add_segmenter(stages, project)
    stage("add-none", "add", project, "--translated", data / "endoscapes-renders", "--run", "none")
    runs = ["none"] + [f"{method}-{seed}" for method in METHODS for seed in SEEDS]
    for run in runs:
        stage(f"distortion-{run}", "distortion", project, "--run", run)
    for run in runs:
        show(run, stage(f"evaluate-{run}", "evaluate", project, "--run", run, *PLAIN))
    for seed in DOWNSTREAM_SEEDS:
        run = f"constructs-{seed}"
        downstream = ["--downstream", "--steps", SHORT_STEPS, "--seed", seed, "--ignore-distorted"]
        show(run, stage(f"use-{run}", "evaluate", project, "--run", run, *PLAIN, *downstream))


if __name__ == "__main__":
    main()
