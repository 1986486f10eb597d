"""Times the window on 50,000 frames, and indexing on ten times as many.

Frames are tiny, so that the count is what is timed. For the window, the first 1,000 of each domain
are simulated at 854x480, since those are the ones that it shows and scrolls through.
"""

import os
import shutil
import struct
import time
import zlib
from pathlib import Path

from commands import run, run_counted

FRAMES = 50_000
FRAMES_PER_VIDEO = 500
FULL_SIZE_FRAMES = 1000
SIMULATED = 24
SIDE = 16

MAX_WAIT_S = 1
MAX_BLOCK_MS = 50
MAX_PEAK_MB = 500e6 / 2**20
# Repeated runs differ by this much.
NOISE = 1.1


def png(pixels: bytes, channels: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    row = SIDE * channels
    rows = b"".join(b"\0" + pixels[start : start + row] for start in range(0, len(pixels), row))
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2 if channels == 3 else 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def file_name(number: int) -> str:
    return f"video{number // FRAMES_PER_VIDEO:04}_{number:06}.png"


def add_frames(folder: Path, numbers: range) -> None:
    """Distinct reddish frames. A video's masks are links to one file, to spare the disk."""
    images, masks = folder / "images", folder / "masks"
    images.mkdir(parents=True, exist_ok=True)
    masks.mkdir(exist_ok=True)
    tissue = bytes(level for at in range(SIDE * SIDE) for level in (120 + at // 2, 60, 50))
    for number in numbers:
        name, first = file_name(number), number - number % FRAMES_PER_VIDEO
        (images / name).write_bytes(png(number.to_bytes(3) + tissue[3:], 3))
        if number == first:
            (masks / name).write_bytes(png(bytes(1 + at // 64 for at in range(SIDE * SIDE)), 1))
        else:
            (masks / name).hardlink_to(masks / file_name(first))


def enlarge_first(verisim: Path, folder: Path, look: str, first: int) -> None:
    source = folder.with_name(look)
    options = f"--look {look} --count {SIMULATED} --size 854x480 --json".split()
    run(verisim, "simulate", "--out", source, *options)
    for number in range(first, first + FULL_SIZE_FRAMES):
        for kind in ("images", "masks"):
            path = folder / kind / file_name(number)
            path.unlink()
            path.hardlink_to(source / kind / f"{number % SIMULATED:06}.png")


def time_browsing(build: Path, folder: Path) -> dict[str, bool]:
    half = FRAMES // 2
    folders = (folder / "renders", folder / "frames")
    for path, look, first in zip(folders, ("plain", "camera"), (0, half), strict=True):
        add_frames(path, range(first, first + half))
        enlarge_first(build / "app/cli/verisim", path, look, first)
    project, browsing = folder / "project", build / "tests/ui/browsing"
    new, new_peak = run(browsing, project, *folders)
    shutil.rmtree(project / "cache")
    again, again_peak = run(browsing, project)
    block = max(new["longest_block_ms"], again["longest_block_ms"])
    peak = max(new_peak, again_peak)
    print(f"\ndata: the window on {FRAMES:,} frames with masks, and no thumbnail cached")
    print(f"  new project: first pictures {new['first_glimpse_s']:.2f} s, ", end="")
    print(f"whole grid {new['first_thumbnail_s']:.2f} s")
    print(
        f"  reopening: {again['open_s']:.2f} s, first thumbnails {again['first_thumbnail_s']:.2f} s"
    )
    print(f"  scrolling blocks for at most {block:.1f} ms; peak memory {peak:.0f} MiB", flush=True)
    return {
        "a new folder's first pictures show within 1 s": new["first_glimpse_s"] < MAX_WAIT_S,
        "a project reopens, with its first thumbnails, within 1 s": (
            again["first_thumbnail_s"] < MAX_WAIT_S
        ),
        f"scrolling never blocks for {MAX_BLOCK_MS} ms": block < MAX_BLOCK_MS,
        "the window stays under 500 MB": peak < MAX_PEAK_MB,
    }


def forget_cached(folder: Path) -> None:
    """Only the smaller set may fit in the system's cache, so both are read from the disk."""
    os.sync()
    for entry in os.scandir(folder):
        descriptor = os.open(entry.path, os.O_RDONLY)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)


def index(verisim: Path, folder: Path, count: int) -> float:
    """Processor seconds for each frame."""
    domains = ("--synthetic", folder / "renders", "--real", folder / "frames")
    forget_cached(folder / "frames/images")
    start = time.monotonic()
    answer, usage = run_counted(verisim, "new", folder / f"project-{count}", *domains, "--json")
    wall, processor = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    frames: int = answer["real"]
    print(
        f"  {frames:9,}{wall:9.1f} s{processor:9.1f} s{usage.ru_maxrss / 1024:7.0f} MiB", flush=True
    )
    return processor / frames


def time_indexing(verisim: Path, folder: Path) -> dict[str, bool]:
    print(f"\ndata: indexing\n  {'frames':>9}{'wall':>11}{'processor':>11}{'peak':>11}", flush=True)
    add_frames(folder / "renders", range(10 * FRAMES, 10 * FRAMES + 1))
    add_frames(folder / "frames", range(FRAMES))
    few = index(verisim, folder, FRAMES)
    add_frames(folder / "frames", range(FRAMES, 10 * FRAMES))
    many = index(verisim, folder, 10 * FRAMES)
    print(f"  ten times the frames take {10 * many / few:.1f} times the processor time")
    return {"indexing grows no faster than the count, within 10%": many <= NOISE * few}


def time_data(build: Path, folder: Path) -> dict[str, bool]:
    browsing = time_browsing(build, folder / "window")
    return browsing | time_indexing(build / "app/cli/verisim", folder / "index")
