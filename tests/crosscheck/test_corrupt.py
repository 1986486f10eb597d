"""`corrupt` against the imagecorruptions package, and `dark` against its formula in NumPy."""

import importlib
import json
import sys
import types
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import verisim
from PIL import Image
from scipy import stats

SEVERITIES = range(1, 6)
# At sides of 36, 78 and 285, SciPy's rounding darkens the zoom's last row or column.
SIZES = [(32, 33), (37, 32), (78, 36), (50, 101), (128, 96), (36, 285)]
# How rarely two samples of one distribution may fail a comparison.
CHANCE = 1e-5


@pytest.fixture(scope="module")
def package():
    """imagecorruptions, given two names that its libraries have since dropped."""
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        patch.setattr(np, "float_", np.float64, raising=False)
        patch.setitem(sys.modules, "pkg_resources", types.SimpleNamespace(resource_filename=None))
        yield importlib.import_module("imagecorruptions")


def read(path: Path) -> np.ndarray:
    return np.array(Image.open(path).convert("RGB"))


def save(pictures: list[np.ndarray], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(folder / f"{number}.png")
    return folder


@pytest.fixture(scope="module")
def scene(renders) -> np.ndarray:
    return read(renders / "camera/images/000000.png")


@pytest.fixture(scope="module")
def pictures(scene, tmp_path_factory) -> Path:
    random = np.random.default_rng(0)
    speckled = [random.integers(0, 256, (h, w, 3), np.uint8) for w, h in SIZES]
    flat = np.full((40, 48, 3), (255, 128, 7), np.uint8)
    return save([*speckled, flat, scene], tmp_path_factory.mktemp("pictures"))


def corrupt(folder: Path, out: Path, *options: object) -> list[tuple]:
    """The source, the result and the recorded steps of each picture."""
    answer = verisim("corrupt", folder, "--out", out, *options)
    entries = json.loads(Path(answer["record"]).read_text())["images"]
    assert len(entries) == answer["images"] == len(list(folder.iterdir()))
    return [
        (read(folder / entry["source"]), read(out / f"{entry['name']}.png"), entry["corruptions"])
        for entry in entries
    ]


def corrupt_copies(picture: np.ndarray, count: int, kind: str, severity: int, folder: Path):
    copies = save([picture] * count, folder / "in")
    results = corrupt(copies, folder / "out", "--type", kind, "--severity", severity)
    return np.array([result for _, result, _ in results], float)


def assert_alike(ours: np.ndarray, theirs: np.ndarray):
    """In their whole distribution, and in their means."""
    ours, theirs = ours.ravel(), theirs.ravel()
    error = np.sqrt(ours.var() / ours.size + theirs.var() / theirs.size)
    assert stats.ks_2samp(ours, theirs, method="asymp").pvalue > CHANCE
    assert abs(ours.mean() - theirs.mean()) <= stats.norm.isf(CHANCE / 2) * error


@pytest.mark.parametrize("severity", SEVERITIES)
@pytest.mark.parametrize("kind", ["contrast", "defocus", "motion", "zoom"])
def test_within_one_level(package, pictures, kind, severity, tmp_path, monkeypatch):
    name = kind if kind == "contrast" else f"{kind}_blur"
    options = ["--type", kind, "--severity", severity, "--seed", severity]
    for source, result, (step,) in corrupt(pictures, tmp_path, *options):
        monkeypatch.setattr(np.random, "uniform", lambda *_, step=step: step["angle"])
        expected = package.corrupt(source, severity, name)
        assert np.abs(result.astype(int) - expected).max() <= 1


def bands(*levels: int) -> np.ndarray:
    """Sixteen rows of each level."""
    return np.repeat(np.uint8(levels), 16 * 256 * 3).reshape(-1, 256, 3)


def assert_independent(results: np.ndarray):
    """From one picture, row, column and channel to the next."""
    noise = results - results.mean(axis=(0, 2, 3), keepdims=True)
    for axis in range(4):
        together = (noise * np.roll(noise, 1, axis)).mean() / noise.var()
        assert abs(together) < 0.012


def assert_same_noise(ours: np.ndarray, theirs: np.ndarray):
    for top in range(0, ours.shape[1], 16):
        assert_alike(ours[:, top : top + 16], theirs[:, top : top + 16])
    assert_independent(ours)


@pytest.mark.parametrize("severity", SEVERITIES)
def test_noise(package, severity, tmp_path):
    source = bands(0, 40, 128, 250)
    np.random.seed(severity)
    theirs = [package.corrupt(source, severity, "gaussian_noise") for _ in range(8)]
    ours = corrupt_copies(source, 8, "noise", severity, tmp_path)
    assert_same_noise(ours, np.array(theirs, float))


@pytest.mark.parametrize("severity", SEVERITIES)
def test_dark(severity, tmp_path):
    white = [0.6, 0.5, 0.4, 0.3, 0.2][severity - 1]
    photons = [600, 250, 120, 50, 30][severity - 1]
    sigma = [0.008, 0.012, 0.018, 0.026, 0.038][severity - 1]
    source, random = bands(20, 45, 130, 230), np.random.default_rng(severity)
    light = np.stack([white * ((source - 20.0) / 210) ** 2] * 8)
    caught = np.clip(random.poisson(light * photons) / photons, 0, 1)
    expected = np.floor(255 * np.clip(random.normal(caught, sigma), 0, 1))
    assert_same_noise(corrupt_copies(source, 8, "dark", severity, tmp_path), expected)


def fog_measures(veils: np.ndarray) -> list[np.ndarray]:
    """Of each veil: its thickness, its spread, a corner, and its roughness at each scale."""
    measures = [veils.mean(axis=(1, 2)), veils.std(axis=(1, 2)), veils[:, 0, 0]]
    for gap in (1, 2, 4, 8, 16):
        measures.append((veils[:, gap:] - veils[:, :-gap]).std(axis=(1, 2)))
        measures.append((veils[:, :, gap:] - veils[:, :, :-gap]).std(axis=(1, 2)))
    return measures


@pytest.mark.parametrize("severity", SEVERITIES)
def test_fog(package, scene, severity, tmp_path):
    source, count = scene[:36, :60] // 4 * 3, 200
    np.random.seed(severity)
    theirs = np.array([package.corrupt(source, severity, "fog") for _ in range(count)], float)
    ours = corrupt_copies(source, count, "fog", severity, tmp_path)
    # What is left of the scene shows in the differences between channels, which hold no fog.
    remains = np.diff(theirs).mean(axis=0)
    assert np.abs(np.diff(ours).mean(axis=0) - remains).max() < 0.5
    share = (remains * np.diff(source.astype(float))).sum() / (np.diff(source / 1.0) ** 2).sum()
    veils = [(results - share * source).mean(axis=3) for results in (ours, theirs)]
    for our_measure, their_measure in zip(*map(fog_measures, veils), strict=True):
        assert_alike(our_measure, their_measure)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_grey(package, scene, depth, tmp_path):
    grey = scene[..., 0]
    stored = grey.astype(depth) * (np.iinfo(depth).max // 255)
    source = save([stored], tmp_path / "in") / "0.png"
    verisim("corrupt", source, "--out", tmp_path, "--type", "zoom", "--severity", 3)
    expected = package.corrupt(grey, 3, "zoom_blur")
    assert np.abs(read(tmp_path / "0.png").astype(int) - expected).max() <= 1
