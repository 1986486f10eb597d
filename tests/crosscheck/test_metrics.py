"""`evaluate` agrees with torchmetrics and SciPy, on networks with seeded random weights."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import scipy
import torch
import torchvision
from conftest import TINY, verisim
from PIL import Image
from safetensors.torch import save_file
from torch_fidelity import feature_extractor_inceptionv3 as fidelity
from torchmetrics.functional import classification
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance

BRIEFLY = ("--steps", 8, "--size", "32x32", "--device", "cpu", "--precision", "f32")
VIDEOS = 3
# More frames than a ResNet's first stage has features, and fewer than its second has.
FRAMES = 72


def agrees(value):
    return pytest.approx(float(value), rel=1e-4, abs=1e-9)


def frames_of(folder: Path, kind: str = "images") -> list[Path]:
    return sorted((folder / kind).iterdir())


def video_of(path: Path) -> int:
    return int(path.stem.split("_")[0]) % VIDEOS


def simulate_videos(folder: Path, count: int, first: int) -> Path:
    """Frames without a scope's border, whose names tell three videos from `first` on."""
    made = folder.with_suffix(".made")
    verisim("simulate", "--out", made, "--count", count, "--size", "67x45", "--seed", first)
    for kind in ("images", "masks"):
        (folder / kind).mkdir(parents=True)
        for i, path in enumerate(frames_of(made, kind)):
            path.rename(folder / kind / f"{first + i % VIDEOS}_{i:03}.png")
    return folder


def make_study(folder: Path, count: int) -> Path:
    study = folder / "study"
    renders = simulate_videos(folder / "renders", count, 30)
    real = simulate_videos(folder / "real", count, 60)
    for path in frames_of(real):
        Image.open(path).point(lambda level: 40 + level * 0.8).save(path)
    verisim("new", study, "--synthetic", renders, "--real", real)
    settings = [word for text in TINY for word in ("--set", text)]
    options = ["--method", "constructs", "--device", "cpu"]
    verisim("train", study, "--run", "a", "--steps", 1, *options, *settings)
    return study


def randomize(net: torch.nn.Module) -> torch.nn.Module:
    """Gives every layer something to do, and keeps the features' size near 1."""
    torch.manual_seed(0)
    for layer in net.modules():
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
        if isinstance(layer, torch.nn.BatchNorm2d):
            for values in (layer.weight, layer.running_var):
                torch.nn.init.uniform_(values, 0.7, 1.2)
            for values in (layer.bias, layer.running_mean):
                torch.nn.init.normal_(values, std=0.1)
    return net.eval().requires_grad_(False)


def stand_in(net: torch.nn.Module, name: str, folder: Path, patch: pytest.MonkeyPatch) -> None:
    save_file(net.state_dict(), folder / f"{name}.stand-in.safetensors")
    patch.setenv("VERISIM_WEIGHTS", str(folder))
    patch.setenv("HF_HUB_OFFLINE", "1")


def cells(answer: dict, table: str, key: str, column: int = 0) -> list[dict]:
    (rows,) = (entry["rows"] for entry in answer["tables"] if entry["key"] == table)
    return [row["cells"][column] for row in rows if row["key"] == key]


def value(answer: dict, table: str, key: str, column: int = 0) -> float:
    (cell,) = cells(answer, table, key, column)
    return cell["value"]


class Given(torch.nn.Module):
    """Lets torchmetrics take features in place of pictures."""

    def __init__(self, count: int):
        super().__init__()
        self.num_features = count

    def forward(self, features):
        return features


def frechet(a: torch.Tensor, b: torch.Tensor) -> float:
    metric = FrechetInceptionDistance(feature=Given(a.shape[1]))
    metric.update(a.double(), real=False)
    metric.update(b.double(), real=True)
    return float(metric.compute())


def kernel(a: torch.Tensor, b: torch.Tensor) -> float:
    metric = KernelInceptionDistance(feature=Given(a.shape[1]), subsets=1, subset_size=len(a))
    metric.update(a.double(), real=False)
    metric.update(b.double(), real=True)
    return float(metric.compute()[0])


def as_batch(pictures) -> torch.Tensor:
    return torch.from_numpy(np.stack([np.array(each) for each in pictures])).permute(0, 3, 1, 2)


def test_inception(tmp_path, monkeypatch):
    """torch-fidelity's network, on pytorch-fid's input."""

    def resize(x, size, align_corners):
        resized = torch.nn.functional.interpolate(x, size, mode="bilinear")
        return 128 + 128 * (resized / 127.5 - 1)

    extractor = fidelity.FeatureExtractorInceptionV3
    monkeypatch.setattr(fidelity, "load_state_dict_from_url", lambda *_, **__: None)
    monkeypatch.setattr(extractor, "load_state_dict", lambda *_: None)
    monkeypatch.setattr(fidelity, "interpolate_bilinear_2d_like_tensorflow1x", resize)
    depths = ["64", "192", "768", "2048"]
    net = randomize(extractor("inception", depths))
    stand_in(net, "fid-inception", tmp_path, monkeypatch)
    study = make_study(tmp_path, 3)
    answer = verisim("evaluate", study, "--run", "a", "--features", "fid-inception", *BRIEFLY)

    renders, real = (
        net(as_batch(map(Image.open, frames_of(tmp_path / side)))) for side in ("renders", "real")
    )
    for depth, a, b in zip(depths, renders, real, strict=True):
        assert value(answer, "realism", f"inception_frechet_{depth}") == agrees(frechet(a, b))
    assert value(answer, "realism", "inception_kernel_2048") == agrees(kernel(renders[3], real[3]))


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """A folder with a study that has been evaluated, the answer, and the ResNet that was used."""
    folder = tmp_path_factory.mktemp("evaluated")
    net = randomize(torchvision.models.resnet18())
    with pytest.MonkeyPatch.context() as patch:
        stand_in(net, "resnet18", folder, patch)
        study = make_study(folder, FRAMES)
        patients = simulate_videos(folder / "patients", 9, 90)
        words = ("evaluate", study, "--run", "a", *BRIEFLY)
        answer = verisim(*words, "--features", "resnet18", "--out", folder / "out")
        verisim("add", study, "--real", patients, "--split", "test")
        downstream = verisim(*words, "--features", "none", "--downstream", "--no-baseline")
    answer["tables"] += [table for table in downstream["tables"] if table["key"] == "downstream"]
    return folder, answer, net


def resnet_features(net, folder: Path) -> list[torch.Tensor]:
    x = as_batch(Image.open(path).resize((224, 224), Image.BICUBIC) for path in frames_of(folder))
    x = torchvision.transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))(x / 255)
    x = net.maxpool(net.relu(net.bn1(net.conv1(x))))
    return [
        (x := stage(x)).mean((2, 3)) for stage in (net.layer1, net.layer2, net.layer3, net.layer4)
    ]


def test_resnet_distances_and_their_intervals(evaluated):
    folder, answer, net = evaluated
    renders, real = (resnet_features(net, folder / side) for side in ("renders", "real"))
    videos = torch.tensor([video_of(path) for path in frames_of(folder / "renders")])
    figures = [("frechet", frechet, a, b) for a, b in zip(renders, real, strict=True)]
    for name, distance, a, b in [*figures, ("kernel", kernel, renders[3], real[3])]:
        (cell,) = cells(answer, "realism", f"resnet18_{name}_{a.shape[1]}")
        whole = distance(a, b)
        without = np.array([distance(a[videos != v], b[videos != v]) for v in range(VIDEOS)])
        error = scipy.stats.sem(VIDEOS * whole - (VIDEOS - 1) * without)
        assert cell["value"] == agrees(whole)
        assert cell["high"] == agrees(scipy.stats.t.interval(0.95, VIDEOS - 1, whole, error)[1])


def stored_pixels(folder: Path, masks: list[Path]) -> list[list[torch.Tensor]]:
    """Each stored segmentation of `masks`: for every frame, its pixels' predictions and truths."""
    truths = [np.array(Image.open(path)).ravel() for path in masks]
    values = np.unique([np.array(Image.open(path)) for path in frames_of(folder / "real", "masks")])
    found = []
    for path in (folder / "study/evaluation/results").iterdir():
        numbers = np.array(json.loads(path.read_text())["numbers"], dtype=float)
        if len(numbers) % 3 or numbers[-3] != len(masks) - 1:
            continue
        frame, cell, count = numbers.astype(int).reshape(-1, 3).T
        frames = []
        for i, mask in enumerate(truths):
            truth, predicted = divmod(np.repeat(cell[frame == i], count[frame == i]), len(values))
            assert np.array_equal(values[truth], np.sort(mask))
            frames.append(torch.from_numpy(np.stack([predicted, truth])))
        found.append(frames)
    return found


def class_scores(metric, frames: list[torch.Tensor]) -> np.ndarray:
    """For the classes that the truth holds."""
    predicted, truth = torch.cat(frames, dim=1)
    scores = metric(predicted, truth, num_classes=255, average="none")
    return scores[truth.unique()].numpy()


def matches_a_column(figures: dict[str, list], answer: dict, table: str, columns: int) -> bool:
    """Stored results do not say whose they are."""
    return any(
        all(
            [
                cell["value"]
                for cell in cells(answer, table, key, column)
                if cell["value"] is not None
            ]
            == [agrees(number) for number in numbers]
            for key, numbers in figures.items()
        )
        for column in range(columns)
    )


def test_consistency(evaluated):
    folder, answer, _ = evaluated
    results = stored_pixels(folder, frames_of(folder / "renders", "masks"))
    assert len(results) == 2
    for frames in results:
        recall = class_scores(classification.multiclass_recall, frames)
        iou = class_scores(classification.multiclass_jaccard_index, frames)
        right = classification.multiclass_accuracy(*torch.cat(frames, dim=1), 255, "micro")
        figures = {"pixel_accuracy": [right], "class_accuracy": [recall.mean()], "accuracy": recall}
        figures |= {"miou": [iou.mean()], "iou": iou}
        assert matches_a_column(figures, answer, "consistency", 2)


def test_downstream(evaluated):
    folder, answer, _ = evaluated
    masks = frames_of(folder / "patients", "masks")
    results = stored_pixels(folder, masks)
    videos = np.array([video_of(path) for path in masks])
    assert len(results) == 3
    for frames in results:
        dice = class_scores(classification.multiclass_f1_score, frames)
        each = np.array(
            [class_scores(classification.multiclass_f1_score, [f]).mean() for f in frames]
        )
        medians = [np.median(each[videos == video]) for video in range(VIDEOS)]
        figures = {"dice": [dice.mean()], "class_dice": dice}
        figures |= {"median_dice": [np.median(medians)], "patient_dice": medians}
        assert matches_a_column(figures, answer, "downstream", 3)


def test_csv_holds_the_answer(evaluated):
    folder, answer, _ = evaluated
    with (folder / "out/scores.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = (r for r in csv.DictReader(file) if r["metric"] == "miou" and r["run"] == "a")
    (cell,) = cells(answer, "consistency", "miou", 1)
    assert [float(row[key]) for key in cell] == [agrees(number) for number in cell.values()]
    assert float(row["value"]) == agrees(answer["miou"])
    assert (row["frames"], row["videos"]) == (str(FRAMES), str(VIDEOS))
