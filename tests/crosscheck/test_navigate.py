"""The direction to-virtual: `evaluate`, `locate` and the depth network's export, against
torchmetrics, SciPy, segmentation_models.pytorch and onnxruntime."""

import csv
import json
import shutil

import numpy as np
import onnx
import onnxruntime
import pytest
import scipy
import segmentation_models_pytorch as smp
import torch
import torchvision
from conftest import TINY, verisim
from PIL import Image
from safetensors.torch import load_file
from test_convert import generator, values_of
from test_metrics import agrees, cells, kernel, randomize, stand_in, value
from torch.nn.functional import cosine_similarity, interpolate
from torchmetrics.functional.image import peak_signal_noise_ratio
from torchmetrics.functional.image import structural_similarity_index_measure as ssim

EXACTLY = ("--device", "cpu", "--precision", "f32")
FRAMES, STRETCHES = 40, 5
SIDE, NET_SIDE = 48, 32
MEANS, SPREADS = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def pictures(folder, side=SIDE) -> torch.Tensor:
    opened = [Image.open(path) for path in sorted(folder.glob("*.png"))]
    arrays = [np.array(each.resize((side, side), Image.BICUBIC)) for each in opened]
    return torch.from_numpy(np.stack(arrays)).permute(0, 3, 1, 2).float()


def imagenet(levels: torch.Tensor) -> torch.Tensor:
    return torchvision.transforms.functional.normalize(levels / 255, MEANS, SPREADS)


def depths(folder) -> np.ndarray:
    return np.stack([np.array(Image.open(path)) / 100 for path in sorted(folder.iterdir())])


def poses(path) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 13)).reshape(-1, 3, 4)


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    """A project whose held-out real frames are a second path of its lumen, corrupted."""
    folder = tmp_path_factory.mktemp("ward")
    study = folder / "study"
    flight = ("--scene", "lumen", "--size", f"{SIDE}x{SIDE}", "--count", FRAMES)
    verisim("simulate", *flight, "--out", folder / "ct")
    verisim("simulate", *flight, "--out", folder / "held", "--path-seed", 1)
    verisim("simulate", *flight, "--out", folder / "scope", "--path-seed", 2, "--look", "camera")
    shutil.copytree(folder / "held", folder / "clean")
    types = ("--type", "contrast", "--type", "noise")
    verisim("corrupt", folder / "clean", "--out", folder / "spoilt", *types)
    verisim("new", study, "--synthetic", folder / "ct", "--real", folder / "scope")
    verisim("add", study, "--synthetic", folder / "held", "--split", "test")
    verisim("add", study, "--real", folder / "spoilt", "--split", "test")
    settings = [word for text in (*TINY, "learning_rate=0.002") for word in ("--set", text)]
    way = ("--direction", "to-virtual", "--method", "cut")
    verisim("train", study, "--run", "a", "--steps", 30, *way, *EXACTLY, *settings)
    verisim("translate", study / "runs/a", folder / "spoilt", "--out", folder / "made", *EXACTLY)
    with pytest.MonkeyPatch.context() as patch:
        stand_in(randomize(torchvision.models.resnet18()), "resnet18", folder, patch)
        verisim("depth", study, "--steps", 20, "--size", f"{NET_SIDE}x{NET_SIDE}", *EXACTLY)
        yield folder


@pytest.fixture(scope="module")
def answer(ward):
    return verisim("evaluate", ward / "study", "--run", "a", "--features", "resnet18", *EXACTLY)


@pytest.fixture(scope="module")
def located(ward):
    out = ward / "located"
    options = ("--run", "a", "--out", out, "--keep-out-of-body", *EXACTLY)
    verisim("locate", ward / "study", ward / "spoilt", *options)
    return out


@pytest.fixture(scope="module")
def read_depth(ward):
    verisim("convert", ward / "study/depth", "--out", ward / "depth.pth")
    net = smp.DeepLabV3Plus("resnet18", encoder_weights=None, classes=1).eval()
    net.load_state_dict(torch.load(ward / "depth.pth", weights_only=True))

    @torch.no_grad()
    def read(folder) -> np.ndarray:
        logarithm = net(imagenet(pictures(folder, NET_SIDE)))
        return interpolate(logarithm, SIDE, mode="bilinear").exp().clamp(0.5, 655)[:, 0].numpy()

    return read


def psnr_of(ward, name: str) -> np.ndarray:
    made, truth = pictures(ward / name), pictures(ward / "held/images")
    return peak_signal_noise_ratio(made, truth, 255, reduction="none", dim=(1, 2, 3)).numpy()


@pytest.mark.parametrize(("column", "name"), [(0, "spoilt"), (1, "made")])
def test_paired(ward, answer, column, name):
    made, truth = pictures(ward / name).double(), pictures(ward / "held/images").double()
    _, maps = ssim(made, truth, data_range=255, return_full_image=True)
    assert value(answer, "paired", "ssim", column) == agrees(maps[..., 5:-5, 5:-5].mean())
    assert value(answer, "paired", "psnr", column) == agrees(psnr_of(ward, name).mean())


@pytest.mark.parametrize(("column", "name"), [(0, "spoilt"), (1, "made"), (2, "held/images")])
def test_depth_errors(ward, answer, read_depth, column, name):
    truth = np.ma.masked_equal(depths(ward / "held/depth"), 0).reshape(FRAMES, -1)
    miss = read_depth(ward / name).reshape(FRAMES, -1) - truth
    assert value(answer, "depth", "abs_rel", column) == agrees((abs(miss) / truth).mean(1).mean())
    assert value(answer, "depth", "sq_rel", column) == agrees((miss**2 / truth).mean(1).mean())
    assert value(answer, "depth", "rmse", column) == agrees(np.sqrt((miss**2).mean(1)).mean())


def test_significance(ward, answer):
    gains = (psnr_of(ward, "made") - psnr_of(ward, "spoilt")).reshape(STRETCHES, -1).sum(1)
    test = scipy.stats.permutation_test((gains,), np.sum, permutation_type="samples")
    assert value(answer, "significance", "psnr_p", 1) == agrees(test.pvalue)
    assert value(answer, "significance", "psnr_difference", 1) == agrees(gains.sum() / FRAMES)


def test_feature_shift(ward, answer):
    verisim("convert", ward / "study/runs/a", "--out", ward / "a.pth")
    weights = torch.load(ward / "a.pth", weights_only=True)
    blur = "model.7.filt" in weights, "model.16.filt" in weights
    net = generator(*blur, torch.nn.InstanceNorm2d, blocks=4).requires_grad_(False)
    net.load_state_dict(weights)
    encoder = net["model"][: (12 if blur[0] else 10) + 2]
    before, after = (
        encoder(pictures(ward / name, NET_SIDE) / 127.5 - 1) for name in ("clean/images", "spoilt")
    )
    shifts = (1 - cosine_similarity(before, after)).mean((1, 2))
    correlation = scipy.stats.spearmanr(shifts, psnr_of(ward, "made")).statistic
    assert value(answer, "features", "feature_shift", 1) == agrees(shifts.mean())
    assert value(answer, "features", "shift_psnr_correlation", 1) == agrees(correlation)


def test_by_severity(ward, answer):
    images = json.loads((ward / "spoilt/corruptions.json").read_text())["images"]
    highest = np.array([max(step["severity"] for step in each["corruptions"]) for each in images])
    psnr = psnr_of(ward, "made")
    expected = [psnr.mean()] + [psnr[highest == level].mean() for level in np.unique(highest)]
    found = [cell["value"] for cell in cells(answer, "by_severity", "psnr", 1)]
    assert found == pytest.approx(expected, rel=1e-4)


def test_realism_is_against_virtual_frames(ward, answer):
    net = randomize(torchvision.models.resnet18())
    net.load_state_dict(load_file(ward / "resnet18.stand-in.safetensors"))
    net.fc = torch.nn.Identity()
    made, truth = (net(imagenet(pictures(ward / name, 224))) for name in ("made", "held/images"))
    overall, of_dataset = cells(answer, "by_dataset", "resnet18_kernel_512", 1)
    assert overall["value"] == of_dataset["value"] == agrees(kernel(made, truth))


def test_locate(ward, located, read_depth):
    found, truth = poses(located / "poses.csv"), poses(ward / "held/poses.csv")
    near = np.linalg.norm(found[..., 3] - truth[..., 3], axis=1) <= 5
    with (located / "track.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["z"]) for row in rows] == pytest.approx(found[:, 2, 3], rel=1e-6)
    assert np.linalg.det(found[..., :3]) == pytest.approx(1, abs=1e-5)
    assert depths(located / "depth") == pytest.approx(
        read_depth(ward / "made"), abs=0.006, rel=1e-4
    )
    assert 0 < near.mean() <= 1
    for path in located.glob("*/*.png"):
        assert "patient data" in Image.open(path).text["Warning"]


def test_onnx(ward, read_depth):
    verisim("convert", ward / "study/depth", "--out", ward / "depth.onnx")
    onnx.checker.check_model(ward / "depth.onnx", full_check=True)
    session = onnxruntime.InferenceSession(ward / "depth.onnx")
    batch = np.concatenate([values_of(path) for path in sorted((ward / "held/images").iterdir())])
    (depth,) = session.run(None, {"input": batch})
    assert depth[:, 0] == pytest.approx(read_depth(ward / "held/images"), rel=5e-3)
