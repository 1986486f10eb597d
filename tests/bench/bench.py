"""Times Verisim beside every mode of the PyTorch peer, and holds it to its targets.

Verisim is timed through its command line, with the real loader and with files read and written.
The peer gets tensors that are already in memory.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PEER = Path(__file__).with_name("peer.py")
PEER_MODES = ("plain", "bf16", "tuned", "compiled")
# Spares PyTorch fresh pages on every step, which makes it about half as fast again.
PEER_ALLOCATOR = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(16 << 30)}

MAX_PEAK_MB = 2500e6 / 2**20
MAX_BLOCK_MS = 50
FRAMES = 24


@dataclass(frozen=True)
class Workload:
    size: str
    width: int
    blocks: int
    steps: int


WORKLOADS = {
    "paper": Workload("512x256", 64, 9, steps=5),
    "small": Workload("112x64", 16, 6, steps=200),
}


@dataclass(frozen=True)
class Timing:
    step_s: float
    image_s: float
    peak_mb: float


def run(*command: object, env: dict[str, str] | None = None) -> tuple[Any, float]:
    """The JSON that a command prints, and its peak memory in MiB."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        child = subprocess.Popen(words, stdout=output, stderr=messages, env=env)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if child.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{messages.read()}")
        return json.load(output), usage.ru_maxrss / 1024


def make_project(verisim: Path, folder: Path, size: str) -> Path:
    for look in ("plain", "camera"):
        options = f"--look {look} --count {FRAMES} --size {size} --json"
        run(verisim, "simulate", "--out", folder / look, *options.split())
    domains = ("--synthetic", folder / "plain", "--real", folder / "camera")
    run(verisim, "new", folder / "project", *domains, "--json")
    return folder / "project"


def time_verisim(verisim: Path, project: Path, work: Workload, precision: str) -> Timing:
    common = f"--device cpu --precision {precision} --json".split()
    training = (
        f"--run {precision} --preset paper --size {work.size} --steps {work.steps} "
        f"--set generator_width={work.width} --set discriminator_width={work.width} "
        f"--set generator_blocks={work.blocks}"
    )
    trained, peak = run(verisim, "train", project, *training.split(), *common)
    files = (project.parent / "plain" / "images", "--out", project.parent / precision)
    translated, _ = run(verisim, "translate", trained["model"], *files, "--native", *common)
    return Timing(trained["seconds_per_step"], translated["seconds_per_image"], peak)


def time_peer(work: Workload, mode: str) -> Timing:
    # The peer's threads keep OpenMP's own waiting policy, which is the fastest on an idle machine.
    env = {k: v for k, v in os.environ.items() if k != "GOMP_SPINCOUNT"} | PEER_ALLOCATOR
    result, _ = run(sys.executable, PEER, mode, work.size, work.width, work.blocks, env=env)
    return Timing(**result)


def show(name: str, timing: Timing) -> Timing:
    times = f"{timing.step_s * 1000:9.1f} ms {timing.image_s * 1000:9.1f} ms"
    print(f"  {name:18}{times} {timing.peak_mb:7.0f} MiB", flush=True)
    return timing


def compare(verisim: Path, folder: Path, name: str, work: Workload) -> dict[str, bool]:
    """Prints one table, and returns which of its targets were met."""
    print(f"\n{name}: width {work.width}, {work.blocks} blocks, {work.size}")
    print(f"  {'':18}{'step':>12} {'translation':>12} {'peak':>11}", flush=True)
    project = make_project(verisim, folder, work.size)
    ours = show("Verisim", time_verisim(verisim, project, work, "auto"))
    peers = [show(f"PyTorch {mode}", time_peer(work, mode)) for mode in PEER_MODES]
    step = min(peer.step_s for peer in peers) / ours.step_s
    image = min(peer.image_s for peer in peers) / ours.image_s
    print(f"  {'against the fastest':18}{step:10.2f}x {image:11.2f}x")
    if name != "paper":
        return {}
    return {
        "a paper step is no slower than the fastest peer": step >= 1,
        "a paper translation is no slower than the fastest peer": image >= 1,
        "a paper step peaks under 2.5 GB": ours.peak_mb < MAX_PEAK_MB,
    }


def time_window(build: Path, folder: Path) -> dict[str, bool]:
    project = make_project(build / "app/cli/verisim", folder, "854x480")
    result, _ = run(build / "tests/ui/responsiveness", project, 30)
    longest = result["longest_block_ms"]
    print(f"\nwindow: the main loop was blocked for at most {longest:.1f} ms while training")
    return {f"the window never blocks for {MAX_BLOCK_MS} ms": longest < MAX_BLOCK_MS}


def main() -> int:
    parts = [*WORKLOADS, "window"]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", choices=parts, help="what to time; by default all")
    arguments = parser.parse_args()
    verisim = arguments.build / "app/cli/verisim"
    targets: dict[str, bool] = {}
    for part in arguments.parts or parts:
        with tempfile.TemporaryDirectory(prefix="verisim-bench-") as folder:
            if part == "window":
                targets |= time_window(arguments.build, Path(folder))
            else:
                targets |= compare(verisim, Path(folder), part, WORKLOADS[part])
    print()
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
