"""Times what is measured beside training, as shares of a run, and holds them within their limits.

It trains once in PROJECT, and removes that run again. Tracking costs most where the project has a
segmenter, whose calibration only a whole `quick` run repays. A run needs some 500 steps before it
can afford a whole probe.
"""

import argparse
import json
import os
import shutil
import sys
import time
from pathlib import Path

from commands import run

LIMITS = {"probing": 0.03, "tracking": 0.05}


def main(verisim: Path, project: Path, options: list[str]) -> int:
    name = f"monitoring-{os.getpid()}"
    folder = project / "runs" / name
    start = time.monotonic()
    try:
        answer, memory = run(verisim, "train", project, "--run", name, *options, "--json")
        seconds = time.monotonic() - start
        monitor = json.loads((folder / "monitor.json").read_text())
    finally:
        shutil.rmtree(folder, ignore_errors=True)

    print(f"{answer['steps']} steps of {answer['method']}, {answer['preset']}, {answer['device']}")
    print(f"  {seconds:.1f} s in all, and {memory:.0f} MiB. {monitor['tracking_note']}")
    missed = []
    for duty, points in (("probing", "shares"), ("tracking", "tracked")):
        spent = monitor[f"{duty}_seconds"]
        share = spent / monitor["training_seconds"]
        print(f"  {duty:9}{len(monitor[points]):4} times{spent:8.1f} s{share:7.1%} of the steps")
        if share > LIMITS[duty]:
            missed.append(duty)
    print(f"MISSED: {', '.join(missed)}" if missed else "Both are within their limits.")
    return 1 if missed else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `train`.")
    parser.add_argument("project", type=Path)
    parser.add_argument("--build", type=Path, required=True)
    known, others = parser.parse_known_args()
    sys.exit(main(known.build / "app/cli/verisim", known.project, others))
