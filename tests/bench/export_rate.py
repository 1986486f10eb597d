"""Times `export` in every format beside `translate`, and holds it within a tenth of that rate.

Both read the same frames and write the same pictures. An export also carries a mask and a depth
map for each. The commands take turns, and each counts with its best round.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FORMATS = ("folder", "coco", "voc", "yolo", "nnunet", "cvat")
LEAST_SHARE = 0.9


def call(verisim: Path, *words: object) -> Any:
    command = [str(verisim), *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout)


def main(verisim: Path, preset: str = "paper", frames: int = 24, rounds: int = 3) -> int:
    best: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain, camera, project, out = (folder / part for part in ("plain", "camera", "p", "out"))
        call(verisim, "simulate", "--out", plain, "--count", frames, "--size", "854x480")
        call(verisim, "simulate", "--out", camera, "--count", 2, "--look", "camera")
        call(verisim, "new", project, "--synthetic", plain, "--real", camera)
        run = call(verisim, "train", project, "--run", "a", "--preset", preset, "--steps", 2)
        commands = {"translate": ("translate", run["model"], plain / "images")} | {
            name: ("export", project, "--run", "a", "--format", name) for name in FORMATS
        }
        for _ in range(rounds):
            for name, words in commands.items():
                seconds = call(verisim, *words, "--out", out)["seconds_per_image"]
                best[name] = min(seconds, best.get(name, seconds))
                shutil.rmtree(out)

    print(f"{frames} frames of 854x480, the {preset} preset, on {run['device']}")
    for name, seconds in best.items():
        print(f"  {name:10}{1000 * seconds:8.1f} ms{best['translate'] / seconds:7.0%} of its rate")
    slow = [name for name in FORMATS if best["translate"] / best[name] < LEAST_SHARE]
    print(f"MISSED: {', '.join(slow)}" if slow else "Every format is within a tenth.")
    return 1 if slow else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--preset", default="paper")
    parser.add_argument("--frames", type=int, default=24)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    program = options.build / "app/cli/verisim"
    sys.exit(main(program, options.preset, options.frames, options.rounds))
