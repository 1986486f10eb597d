"""Measures how well burnt-in text is found, and how often anatomy is taken for it.

Needs Pillow, ffmpeg and the DejaVu fonts. FRAMES are pictures named VIDEO_NUMBER, as in Endoscapes:

    python measure_text.py build/app/cli/verisim FRAMES...
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

CASES = 40
SAMPLES = 15
FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSerif.ttf"]
COLORS = ["white", "white", "yellow", "lime", "black"]
TEXTS = ["SAMPLE, PATIENT  1961-04-12", "Example Patient", "ID 00482913", "2021/03/14 09:26:{:02}"]


def encode(frames: list[Any], path: Path) -> None:
    size = f"{frames[0].width}x{frames[0].height}"
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-i", "-"]
    command = ["ffmpeg", "-v", "error", *source, "-c:v", "mpeg4", "-q:v", "4", str(path)]
    subprocess.run(command, input=b"".join(frame.tobytes() for frame in frames), check=True)


def letter(frames: list[Any], dice: random.Random) -> tuple[Any, str]:
    """Writes on all frames. Returns where the ink is, and what it is like."""
    size, color, text = dice.choice([12, 16, 22, 32]), dice.choice(COLORS), dice.choice(TEXTS)
    font = ImageFont.truetype(dice.choice(FONTS), size)
    width, height = frames[0].size
    # Black on the black border would not show.
    margin = width // 6 if color == "black" else 4
    room = max(width - int(font.getlength(text.format(0))) - margin, margin)
    place = dice.randint(margin, room), dice.randint(4, height - 2 * size)
    ink = Image.new("1", frames[0].size)
    for number, frame in enumerate(frames):
        for target, fill in (frame, color), (ink, "white"):
            ImageDraw.Draw(target).text(place, text.format(number * 7 % 60), fill, font)
    return ink, f"{color} {size}"


def inspect(program: str, folder: Path) -> dict[str, list[dict[str, int]]]:
    answer = subprocess.run(
        [program, "frames", folder, "--dry-run", "--json"], capture_output=True, check=True
    )
    return {video["name"]: video["text"] for video in json.loads(answer.stdout)["videos"]}


def is_covered(ink: Any, boxes: list[dict[str, int]]) -> bool:
    for box in boxes:
        ink.paste(0, (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]))
    return ink.getbbox() is None


def measure(program: str, paths: list[Path], folder: Path) -> None:
    videos = defaultdict(list)
    for path in paths:
        videos[path.stem.split("_")[0]].append(path)
    long = [frames[:SAMPLES] for frames in videos.values() if len(frames) > SAMPLES // 2]
    dice, inks = random.Random(1), {}
    for case in range(CASES):
        for kind in "moving", "still":
            chosen = dice.choice(long) if kind == "moving" else [dice.choice(paths)] * 5
            frames = [Image.open(path).convert("RGB") for path in chosen]
            inks[f"{kind}{case}"] = (kind, *letter(frames, dice))
            encode(frames, folder / f"{kind}{case}.mp4")
    for name, chosen in videos.items():
        frames = [Image.open(path).convert("RGB") for path in chosen[:SAMPLES]]
        encode(frames, folder / f"plain{name}.mp4")

    found, covered = inspect(program, folder), Counter[str]()
    for name, (kind, ink, style) in inks.items():
        if is_covered(ink, found[name]):
            covered[kind] += 1
        else:
            print(f"not covered: {name}, {style}, {len(found[name])} boxes")
    print(f"Wholly covered, of {CASES} each: {dict(covered)}")
    marked = {name: boxes for name, boxes in found.items() if name.startswith("plain") and boxes}
    print(f"Boxes in {len(marked)} of {len(videos)} videos without added text: {marked}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1], sorted(map(Path, sys.argv[2:])), Path(scratch))
