"""Writes samples/, so that the readers are tested on what other programs write and decode.

Needs imagecodecs, numpy, Pillow, pypng, safetensors, tifffile and torch:

    python make_samples.py PNGSUITE_FOLDER
"""

import argparse
import hashlib
import sys
from pathlib import Path
from typing import Any

import numpy as np
import png
import tifffile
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


def write_tiffs() -> None:
    """The first word of each name says what the file shows."""
    out = OUT / "tiff"
    out.mkdir(exist_ok=True)

    def write(name: str, values: Any, **options: Any) -> None:
        tifffile.imwrite(out / f"{name}.tif", values, metadata=None, **options)

    picture, labels, deep = Image.fromarray(PICTURE), Image.fromarray(LABELS), np.uint16(257)
    planes = {"photometric": "rgb", "planarconfig": "separate"}
    for compression in "raw", "tiff_lzw", "packbits", "tiff_adobe_deflate":
        picture.save(out / f"picture-{compression}.tif", compression=compression)
    picture.convert("CMYK").save(out / "picture-cmyk.tif", compression="tiff_lzw")
    picture.save(out / "picture-pages.tif", save_all=True, append_images=[labels])
    write("picture-strips", PICTURE, rowsperstrip=5, compression="zstd")
    write("picture-tiles", PICTURE, tile=(16, 16), compression="zlib", bigtiff=True)
    write("picture-planes", PICTURE.transpose(2, 0, 1), rowsperstrip=7, **planes)
    write("picture-tiled-planes", PICTURE.transpose(2, 0, 1) * deep, tile=(16, 16), **planes)
    write("picture-16-bit", PICTURE * deep, byteorder=">", compression="lzw", predictor=True)
    write("picture-float", (PICTURE / 255).astype("f4"), photometric="rgb", compression="zlib")
    write("picture-half", PICTURE.astype("f2"), photometric="rgb", compression="zlib")
    write("picture-spare", np.dstack([PICTURE, LABELS]), photometric="rgb", extrasamples=[0])
    write(
        "lossy-jpeg", PICTURE, compression="jpeg", subsampling=(1, 1), compressionargs={"level": 98}
    )
    picture.convert("YCbCr").save(out / "lossy-ycbcr.tif", compression="tiff_lzw")
    for name, mode in ("picture", "RGB"), ("picture-cmyk", "CMYK"):
        sideways = picture.convert(mode).transpose(Image.Transpose.ROTATE_90)
        sideways.save(out / f"{name}-turned.tif", tiffinfo={ORIENTATION: 6})
    picture.convert("CMYK").rotate(180).save(out / "picture-over.tif", tiffinfo={ORIENTATION: 3})

    grey = PICTURE[..., 1]
    write("grey-8-bit", grey)
    write("grey-negative", 255 - grey, photometric="miniswhite")
    write("grey-12-bit", (grey * (4095 / 255)).round().astype("u2"), bitspersample=12)
    Image.fromarray(grey).convert("LA").save(out / "grey-alpha.tif")
    Image.fromarray(grey).quantize(16).save(out / "grey-palette.tif")
    alpha = np.where(X < 8, 0, 255).astype(np.uint8)
    Image.fromarray(np.dstack([PICTURE, alpha])).save(out / "hidden-alpha.tif")
    multiplied = np.dstack([PICTURE * (alpha // 255)[..., None], alpha // 2]) * deep
    write("hidden-multiplied", multiplied, photometric="rgb", extrasamples=[1], compression="zlib")

    for kind in "u1", "i1", "i2", "u4", "i4", "i8", "f4", "f8":
        write(f"labels-{kind}", LABELS.astype(kind), compression="zlib")
    write("labels-4-bit", LABELS, bitspersample=4)
    labels.transpose(Image.Transpose.ROTATE_90).save(
        out / "labels-turned.tif", tiffinfo={ORIENTATION: 6}
    )
    labels.putpalette(COLORS.astype(np.uint8).tobytes())
    labels.save(out / "labels-palette.tif", compression="tiff_lzw")
    write("deep-tiles", LABELS * np.uint16(13107), tile=(16, 16), byteorder=">", compression="zlib")
    write("deep-i4", LABELS.astype("i4") * 13107, compression="zlib")
    write("colors-rgb", COLORS[LABELS].astype("u1"), compression="lzw")
    write("binary-array", LABELS == 1)
    Image.fromarray(LABELS == 1).save(out / "binary-fax.tif", compression="group4")
    write("fractions", LABELS.astype("f4") / 2, compression="zlib")
    write("negative", LABELS.astype("i2") - 1, compression="zlib")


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
    write_tiffs()
    write_resized()
    write_weights()
    write_pngsuite_sums(Path(sys.argv[1]))
