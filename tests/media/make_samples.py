"""Writes samples/, so that the readers are tested on what other programs write and decode.

Needs numpy, Pillow, pypng, safetensors and torch:

    python make_samples.py PNGSUITE_FOLDER
"""

import argparse
import hashlib
import sys
from pathlib import Path
from typing import Any

import numpy as np
import png
import torch
from PIL import Image
from safetensors.torch import save_file

OUT = Path(__file__).parent / "samples"
WIDTH, HEIGHT = 24, 16
ORIENTATION = 0x0112
Y, X = np.mgrid[:HEIGHT, :WIDTH]
PICTURE = np.stack([X * 10, Y * 15, 240 - X * 5 - Y * 7], -1).astype(np.uint8)
LABELS = (X // 8 + Y // 8 * 3).astype(np.uint8)
COLORS = np.array([[0, 0, 0], [255, 0, 0], [0, 130, 0], [9, 9, 200], [255, 0, 20], [7, 7, 7]])


def write_png(name: str, values: Any, **options: Any) -> None:
    with (OUT / name).open("wb") as file:
        png.Writer(WIDTH, HEIGHT, **options).write(file, values.reshape(HEIGHT, -1).tolist())


def write_pictures() -> None:
    picture = Image.fromarray(PICTURE)
    picture.save(OUT / "picture.png")
    picture.save(OUT / "progressive.jpg", quality=98, subsampling=0, progressive=True)
    picture.convert("CMYK").save(OUT / "cmyk.jpg", quality=98)
    picture.getchannel("G").save(OUT / "grey.png")
    picture.getchannel("G").save(OUT / "grey.jpg", quality=98)
    write_png("16-bit.png", PICTURE.astype(int) * 257, greyscale=False, bitdepth=16)
    picture.convert("RGBA").save(OUT / "opaque.png")
    hidden = np.dstack([PICTURE, np.where(X < 8, 0, 255).astype(np.uint8)])
    Image.fromarray(hidden).save(OUT / "hidden.png")

    turn = Image.Transpose
    stored = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    stored += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    for orientation, way in enumerate(stored, 2):
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        picture.transpose(way).save(OUT / f"turned-{orientation}.png", exif=exif)
        if orientation == 6:
            picture.transpose(way).save(OUT / "turned-6.jpg", exif=exif, quality=98, subsampling=0)
            Image.fromarray(LABELS).transpose(way).save(OUT / "mask-sideways.png")
            Image.fromarray(LABELS).transpose(way).save(OUT / "mask-turned.png", exif=exif)


def write_masks() -> None:
    labels = Image.fromarray(LABELS)
    labels.save(OUT / "mask-grey.png")
    labels.convert("RGB").save(OUT / "mask-equal-channels.png")
    labels.save(OUT / "mask-numbers.jpg")
    write_png("mask-palette.png", LABELS, palette=COLORS.tolist(), bitdepth=4)
    write_png("mask-colors.png", COLORS[LABELS], greyscale=False)
    write_png("mask-16-bit.png", LABELS.astype(int) * 13107, greyscale=True, bitdepth=16)
    Image.fromarray(np.where(LABELS == 1, 255, 0).astype(np.uint8)).save(OUT / "mask-binary.jpg")


def write_resized() -> None:
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (23, 37, 3), np.uint8))
    noise.save(OUT / "noise.png")
    for width, height in (11, 7), (50, 31), (37, 9), (5, 40), (1, 1):
        noise.resize((width, height), Image.Resampling.BICUBIC).save(
            OUT / f"noise-{width}x{height}.png"
        )
    noise.crop((4, 3, 30, 20)).resize((16, 24), Image.Resampling.BICUBIC).save(
        OUT / "noise-part.png"
    )


def write_weights() -> None:
    ramp = torch.arange(24, dtype=torch.float32).reshape(2, 3, 4) / 4 - 2
    state = {
        "f32": ramp,
        "f64": ramp.double(),
        "f16": ramp.half(),
        "bf16": ramp.bfloat16(),
        "strided": ramp.permute(2, 0, 1).contiguous().permute(1, 2, 0),
        "offset": torch.cat([ramp * 0, ramp])[2:],
        "steps": torch.tensor(-7),
        "empty": torch.zeros(0, 3),
    }
    dense = {key: tensor.contiguous().clone() for key, tensor in state.items()}
    save_file(dense, OUT / "weights.safetensors", {"note": "naïve"})
    torch.save(state, OUT / "weights.pth")
    torch.save(state, OUT / "weights-legacy.pth", _use_new_zipfile_serialization=False)
    checkpoint = {
        "epoch": 3,
        "options": argparse.Namespace(rate=0.1),
        "optimizer": {"state": {0: {"exp_avg": ramp}}},
        "state_dict": {**state, "f32": torch.nn.Parameter(ramp)},
    }
    torch.save(checkpoint, OUT / "weights-checkpoint.pth", pickle_protocol=4)
    torch.save({"a": state, "b": dense}, OUT / "two-networks.pth")
    torch.save(torch.nn.Linear(1, 1, bias=False).apply(zero), OUT / "whole-module.pth")


def zero(module: Any) -> None:
    torch.nn.init.zeros_(module.weight)


def decode_over_black(path: Path) -> bytes:
    width, height, rows, info = png.Reader(filename=path).read()
    samples = np.array([list(row) for row in rows]).reshape(height, width, -1)
    if "palette" in info and info["planes"] == 1 and not info["greyscale"]:
        pixels = np.array([(*color, 255)[:4] for color in info["palette"]])[samples[..., 0]]
    else:
        top = 2 ** info["bitdepth"] - 1
        if not info["alpha"]:
            shown = (samples != info.get("transparent", -1)).any(-1)
            samples = np.dstack([samples, shown * top])
        pixels = (samples * 255 + top // 2) // top
    colors = np.broadcast_to(pixels[..., :-1], (height, width, 3))
    return bytes(((colors * pixels[..., -1:] + 127) // 255).astype(np.uint8).tobytes())


def write_pngsuite_sums(folder: Path) -> None:
    lines = [
        f"{path.name} {hashlib.sha1(decode_over_black(path)).hexdigest()[:8]}\n"
        for path in sorted(folder.glob("*.png"))
    ]
    (OUT / "pngsuite-sums.txt").write_text("".join(lines))


if __name__ == "__main__":
    write_pictures()
    write_masks()
    write_resized()
    write_weights()
    write_pngsuite_sums(Path(sys.argv[1]))
