"""Times Verisim beside every mode of the PyTorch peer, and holds it to its targets.

Verisim is timed through its command line, with the real loader and with files read and written.
The peer trains on tensors that are already in memory. Only on a GPU does it translate files.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import export_rate
from commands import CommandError, run
from large_data import time_data

PEER = Path(__file__).with_name("peer.py")
PEER_MODES = ("plain", "bf16", "tuned", "compiled")
# Spares PyTorch fresh pages on every step, which makes it about half as fast again.
PEER_ALLOCATOR = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(16 << 30)}

MAX_PEAK_MB = 2500e6 / 2**20
MAX_BLOCK_MS = 50
FRAMES = 48


@dataclass(frozen=True)
class Workload:
    size: str
    width: int
    blocks: int
    steps: int
    batch: int = 1


WORKLOADS = {
    "paper": Workload("512x256", 64, 9, steps=5),
    "small": Workload("112x64", 16, 6, steps=200),
}


@dataclass(frozen=True)
class CardWorkload(Workload):
    files: int = 0
    step_target: float = 0


GPU_WORKLOADS = (
    CardWorkload("512x256", 64, 9, steps=1200, batch=1, files=960, step_target=2),
    CardWorkload("512x512", 64, 9, steps=300, batch=4, files=480, step_target=1.5),
)
GPU_COMPILED_MODES = ("captured", "compiled")
GPU_MODES = (*GPU_COMPILED_MODES, "tuned", "bf16", "plain")


@dataclass(frozen=True)
class Timing:
    step_s: float
    image_s: float
    peak_mb: float


def make_project(verisim: Path, folder: Path, size: str) -> Path:
    for look in ("plain", "camera"):
        options = f"--look {look} --count {FRAMES} --size {size} --json"
        run(verisim, "simulate", "--out", folder / look, *options.split())
    domains = ("--synthetic", folder / "plain", "--real", folder / "camera")
    run(verisim, "new", folder / "project", *domains, "--json")
    return folder / "project"


def train(verisim: Path, project: Path, work: Workload, device: str) -> tuple[Any, float]:
    options = (
        f"--run timed --preset paper --size {work.size} --steps {work.steps} "
        f"--set generator_width={work.width} --set discriminator_width={work.width} "
        f"--set generator_blocks={work.blocks} --set batch={work.batch} --device {device} --json"
    )
    return run(verisim, "train", project, *options.split())


def time_translation(verisim: Path, model: str, images: Path, device: str) -> float:
    out = images.with_name("translated")
    options = f"--native --device {device} --json".split()
    translated, _ = run(verisim, "translate", model, images, "--out", out, *options)
    return float(translated["seconds_per_image"])


def time_verisim(verisim: Path, project: Path, work: Workload) -> Timing:
    trained, peak = train(verisim, project, work, "cpu")
    image = time_translation(verisim, trained["model"], project.parent / "plain/images", "cpu")
    return Timing(trained["seconds_per_step"], image, peak)


def time_peer(work: Workload, mode: str) -> Timing:
    env = os.environ | PEER_ALLOCATOR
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
    ours = show("Verisim", time_verisim(verisim, project, work))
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


class CardMemory:
    """The card's memory in use as nvidia-smi sees it, with a process's context and libraries."""

    def __init__(self) -> None:
        self.samples: list[tuple[float, float]] = []

    @contextmanager
    def watch(self) -> Iterator[None]:
        card = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
        query = ["nvidia-smi", f"--id={card}", "--query-gpu=memory.used"]
        query.append("--format=csv,noheader,nounits")
        finished = threading.Event()

        def sample() -> None:
            answer = subprocess.run(query, capture_output=True, text=True, check=False).stdout
            if answer.strip().isdigit():
                self.samples.append((time.time(), float(answer)))

        def keep_sampling() -> None:
            while not finished.wait(0.3):
                sample()

        if not shutil.which("nvidia-smi"):
            yield
            return
        sample()
        with ThreadPoolExecutor(1) as sampler:
            sampling = sampler.submit(keep_sampling)
            try:
                yield
            finally:
                finished.set()
            sampling.result()

    def taken_before(self, end: float) -> float:
        """MiB above the idle card in training's last two seconds, when cuDNN's trials are over."""
        used = [mb for at, mb in self.samples[1:] if end - 2 < at < end]
        return max(used) - self.samples[0][1] if used else math.nan


class Card:
    """One workload on the GPU. A rehearsal is tiny, and its peer runs uncompiled on the CPU."""

    def __init__(self, verisim: Path, folder: Path, work: CardWorkload, rehearsal: bool) -> None:
        if rehearsal:
            work = replace(work, size="32x32", width=4, steps=3, files=6)
        self.verisim, self.folder, self.work, self.rehearsal = verisim, folder, work, rehearsal
        self.project = make_project(verisim, folder, work.size)
        self.images = folder / "images"
        self.images.mkdir()
        frames = sorted((folder / "plain/images").iterdir())
        for index in range(work.files):
            (self.images / f"{index:05}.png").hardlink_to(frames[index % len(frames)])

    def modes(self, modes: tuple[str, ...]) -> list[str]:
        return [mode for mode in modes if mode != "captured" or not self.rehearsal]

    def run_peer(self, mode: str, seconds: int) -> Any:
        work, device = self.work, "cpu" if self.rehearsal else "cuda"
        options = f"--device {device} --batch {work.batch} --seconds {seconds}".split()
        files = ("--files", self.images, self.folder / f"peer-{mode}")
        env = os.environ | ({"TORCHDYNAMO_DISABLE": "1"} if self.rehearsal else {})
        network = (work.size, work.width, work.blocks)
        return run(sys.executable, PEER, mode, *network, *options, *files, env=env)[0]

    def time_peer(self, mode: str) -> Timing:
        memory = CardMemory()
        with memory.watch():
            result = self.run_peer(mode, 0 if self.rehearsal else 3)
        return Timing(
            result["step_s"], result["image_s"], memory.taken_before(result["trained_at"])
        )

    def time_verisim(self) -> Timing:
        memory = CardMemory()
        with memory.watch():
            trained, _ = train(self.verisim, self.project, self.work, "cuda")
            taken = memory.taken_before(time.time())
        image = time_translation(self.verisim, trained["model"], self.images, "cuda")
        return Timing(trained["seconds_per_step"], image, taken)

    def compare(self) -> dict[str, bool]:
        """Prints one table, with a row for whatever ran, and returns which targets were met."""
        name = f"{self.work.size}, batch {self.work.batch}"
        print(f"\ngpu: {name}\n  {'':18}{'step':>12} {'translation':>12} {'on the card':>11}")
        rows = ["Verisim", *self.modes(GPU_MODES)]
        timings = {}
        for row in rows:
            try:
                if row == "Verisim":
                    timings[row] = show(row, self.time_verisim())
                else:
                    timings[row] = show(f"PyTorch {row}", self.time_peer(row))
            except CommandError as error:
                print(error, flush=True)
        targets = {f"{name}: Verisim and every mode of PyTorch ran": len(timings) == len(rows)}
        ours = timings.pop("Verisim", None)
        if not ours or not timings:
            return targets
        step = min(peer.step_s for peer in timings.values()) / ours.step_s
        image = min(peer.image_s for peer in timings.values()) / ours.image_s
        leanest = min((peer.peak_mb for peer in timings.values() if peer.peak_mb > 0), default=0)
        memory = leanest / ours.peak_mb if ours.peak_mb > 0 else math.nan
        print(f"  {'against the best':18}{step:11.2f}x {image:11.2f}x {memory:10.2f}x", flush=True)
        if self.rehearsal:
            return targets
        wanted = self.work.step_target
        return targets | {
            f"{name}: a step is {wanted}x as fast as the fastest peer's": step >= wanted,
            f"{name}: a folder is translated 2x as fast as by the fastest peer": image >= 2,
            f"{name}: training takes at most half the leanest peer's memory": memory >= 2,
        }


def make_cards(verisim: Path, folder: Path, rehearsal: bool) -> list[Card]:
    return [Card(verisim, folder / str(work.batch), work, rehearsal) for work in GPU_WORKLOADS]


def precompile(cards: list[Card]) -> None:
    """Fills torch.compile's cache, for all workloads at once."""
    with ThreadPoolExecutor() as pool:
        modes = [(card, mode) for card in cards for mode in card.modes(GPU_COMPILED_MODES)]
        for each in [pool.submit(card.run_peer, mode, 0) for card, mode in modes]:
            each.result()


def measure(part: str, folder: Path, arguments: argparse.Namespace) -> dict[str, bool]:
    verisim = arguments.build / "app/cli/verisim"
    if part == "window":
        return time_window(arguments.build, folder)
    if part == "data":
        return time_data(arguments.build, folder)
    if part == "export":
        return {"export runs within 10% of bare translation": export_rate.main(verisim) == 0}
    if part != "gpu":
        return compare(verisim, folder, part, WORKLOADS[part])
    cards = make_cards(verisim, folder, arguments.rehearse)
    if arguments.precompile:
        precompile(cards)
        return {}
    return {target: met for card in cards for target, met in card.compare().items()}


def main() -> int:
    parts = [*WORKLOADS, "window", "data", "export", "gpu"]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "parts", nargs="*", choices=parts, help="what to time; by default all that can run here"
    )
    parser.add_argument("--rehearse", action="store_true", help="gpu: tiny, and judging no speed")
    parser.add_argument("--precompile", action="store_true", help="gpu: only compile the peer")
    arguments = parser.parse_args()
    if not arguments.parts:
        doctor, _ = run(arguments.build / "app/cli/verisim", "doctor", "--json")
        arguments.parts = [part for part in parts if part != "gpu" or doctor["device"] == "cuda"]
    targets: dict[str, bool] = {}
    for part in arguments.parts:
        with tempfile.TemporaryDirectory(prefix="verisim-bench-") as folder:
            targets |= measure(part, Path(folder), arguments)
    print()
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CommandError as error:
        sys.exit(str(error))
