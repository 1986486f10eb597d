"""Shows whether scanning slows down as a folder grows.

    python3 tests/bench/scan.py build/app/cli/verisim 50000 500000

The pictures are tiny, so that what is timed is listing, pairing and bookkeeping.
"""

import argparse
import json
import os
import random
import resource
import struct
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

SIDE, PER_VIDEO = 16, 100

# The frame's and the mask's path for a video and a number.
LAYOUTS = {
    "flat": ("images/{v}_{n}.png", "masks/{v}_{n}.png"),
    "undescribed": ("seen/v{v}/cam{n:04}.png", "drawn/v{v}/ref_{n}.png"),
    "cholecseg8k": (
        "video{v}/video{v}_0/frame_{n}_endo.png",
        "video{v}/video{v}_0/frame_{n}_endo_watershed_mask.png",
    ),
}


def png(rows: list[bytes], color_type: int) -> bytes:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", SIDE, SIDE, 8, color_type, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def fill(folder: Path, names: tuple[str, str], count: int) -> None:
    """Each video is one picture and one mask, linked under many names to spare the disk."""
    dice = random.Random(1)
    mask = png([bytes([21] * 8 + [50] * 8)] * SIDE, 0)
    for video in range(count // PER_VIDEO):
        picture = png([dice.randbytes(3 * SIDE) for _ in range(SIDE)], 2)
        for name, content in zip(names, (picture, mask), strict=True):
            first = folder / name.format(v=video, n=0)
            first.parent.mkdir(parents=True, exist_ok=True)
            first.write_bytes(content)
            for number in range(1, PER_VIDEO):
                os.link(first, folder / name.format(v=video, n=number))


def measure(program: str, folder: str) -> str:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    answer = subprocess.run([program, "inspect", folder, "--json"], capture_output=True, check=True)
    seconds, after = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    masks = json.loads(answer.stdout)["masks"]
    work = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{masks} pairs, {seconds:.1f} s, {work / masks * 1e6:.0f} µs of CPU each"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--layout", choices=LAYOUTS, action="append")
    options = parser.parse_args()
    for layout in options.layout or LAYOUTS:
        for count in options.counts:
            with tempfile.TemporaryDirectory() as folder:
                fill(Path(folder), LAYOUTS[layout], count)
                print(f"{layout}: {measure(options.program, folder)}", flush=True)


if __name__ == "__main__":
    main()
