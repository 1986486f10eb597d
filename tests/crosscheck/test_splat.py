"""plyfile reads what `splat` writes and the reverse, and PyTorch redraws and restyles it."""

import json

import numpy as np
import pytest
import timm
import torch
import torch.nn.functional as F
import torchvision
from conftest import verisim
from PIL import Image
from plyfile import PlyData, PlyElement
from safetensors.torch import save_file
from scipy.spatial.transform import Rotation
from scipy.special import sph_harm_y

WIDTH, HEIGHT, FOCAL, FRAMES = 40, 32, 30.0, 3
COLUMNS = {"xyz": 3, "n": 3, "f_dc": 3, "f_rest": 45, "opacity": 1, "scale": 3, "rot": 4}
SPELLED = {"xyz": ["x", "y", "z"], "n": ["nx", "ny", "nz"], "opacity": ["opacity"]}


def names_of(part):
    return SPELLED.get(part) or [f"{part}_{i}" for i in range(COLUMNS[part])]


NAMES = [name for part in COLUMNS for name in names_of(part)]


def pose_of(index):
    return Rotation.from_rotvec([0.05, -0.1 * index, 0.3]).as_matrix(), np.array([0.2, 0, index])


@pytest.fixture
def scene(tmp_path):
    """Posed frames of noise, one real frame, and random Gaussians in big-endian doubles."""
    random = np.random.default_rng(1)
    for folder, count, low in (("virtual", FRAMES, 40), ("real", 1, 120)):
        (tmp_path / folder / "images").mkdir(parents=True)
        for i in range(count):
            pixels = random.integers(low, 250, (HEIGHT, WIDTH, 3), dtype=np.uint8)
            Image.fromarray(pixels).save(tmp_path / folder / f"images/{i}.png")
    camera = {"fx": FOCAL, "fy": FOCAL, "cx": (WIDTH - 1) / 2, "cy": (HEIGHT - 1) / 2}
    (tmp_path / "virtual/camera.json").write_text(json.dumps(camera))
    rows = [[i, *np.column_stack(pose_of(i)).flat] for i in range(FRAMES)]
    np.savetxt(tmp_path / "virtual/poses.csv", rows, "%.9g", ",")

    vertices = np.zeros(400, [(name, "f8") for name in reversed(NAMES)])
    spreads = {"xyz": 3, "n": 0, "f_rest": 0.2, "scale": 0.5}
    for part in COLUMNS:
        for name in names_of(part):
            vertices[name] = random.normal(0, spreads.get(part, 1), len(vertices))
            vertices[name] += {"z": 10, "scale": -1}.get(name.split("_")[0], 0)
    PlyData([PlyElement.describe(vertices, "vertex")], byte_order=">").write(tmp_path / "given.ply")
    return tmp_path


def splat(scene, *options):
    words = ["--real", scene / "real", "--out", scene / "out", "--from", scene / "given.ply"]
    device = ["--device", "cpu", "--precision", "f32"]
    return verisim("splat", scene / "virtual", *words, "--steps", 0, *device, *options)


def read(path):
    vertices = PlyData.read(path)["vertex"]
    return {
        part: np.stack([vertices[name] for name in names_of(part)], 1).astype(float)
        for part in COLUMNS
    }


def harmonics(directions):
    polar, turn = np.arccos(directions[:, 2]), np.arctan2(directions[:, 1], directions[:, 0])
    columns = []
    for degree in range(4):
        for order in range(-degree, degree + 1):
            value = sph_harm_y(degree, abs(order), polar, turn) * (2**0.5 if order else 1)
            columns.append(value.imag if order < 0 else value.real)
    return np.stack(columns, 1)


def weights_of(gaussians, index):
    """What each Gaussian adds to each pixel."""
    turn, eye = pose_of(index)
    place = (gaussians["xyz"] - eye) @ turn
    depth, slopes = place[:, 2], place[:, :2] / place[:, 2:]
    limits = 1.3 * np.array([WIDTH, HEIGHT]) / 2 / FOCAL
    jacobian = np.dstack([np.tile(np.eye(2), (len(place), 1, 1)), -slopes.clip(-limits, limits)])
    axes = Rotation.from_quat(gaussians["rot"], scalar_first=True).as_matrix()
    drawn = (FOCAL / depth)[:, None, None] * jacobian @ turn.T @ axes
    drawn *= np.exp(gaussians["scale"])[:, None]
    inverse = np.linalg.inv(drawn @ drawn.transpose(0, 2, 1) + 0.3 * np.eye(2))
    pixels = np.indices((HEIGHT, WIDTH))[::-1].reshape(2, -1).T - [WIDTH / 2, HEIGHT / 2] + 0.5
    offsets = pixels - FOCAL * slopes[:, None]
    falloff = np.exp(-0.5 * np.einsum("gpi,gij,gpj->gp", offsets, inverse, offsets))
    alpha = np.minimum(0.99, falloff / (1 + np.exp(-gaussians["opacity"])))
    alpha *= (alpha >= 1 / 255) & (depth > 0.2)[:, None]
    order = np.argsort(depth)
    left = np.cumprod(1 - alpha[order], 0)[np.argsort(order)]
    return alpha * left / (1 - alpha) * (left >= 1e-4)


def coefficients_of(gaussians):
    return torch.tensor(np.dstack([gaussians["f_dc"], gaussians["f_rest"].reshape(-1, 3, 15)]))


def draw(gaussians, coefficients, index):
    offsets = gaussians["xyz"] - pose_of(index)[1]
    basis = torch.tensor(harmonics(offsets / np.linalg.norm(offsets, axis=1, keepdims=True)))
    colors = (0.5 + (coefficients * basis[:, None]).sum(2)).clamp(min=0)
    return (colors.T @ torch.tensor(weights_of(gaussians, index))).view(3, HEIGHT, WIDTH)


def picture(path):
    return torch.tensor(np.array(Image.open(path))).permute(2, 0, 1) / 255


def test_file_and_renders(scene):
    splat(scene, "--style-steps", 0)
    file = PlyData.read(scene / "out/models/001-restyled.ply")
    assert (file.text, file.byte_order) == (False, "<")
    assert file["vertex"].data.dtype == np.dtype([(name, "<f4") for name in NAMES])
    ours, given = read(scene / "out/models/001-restyled.ply"), read(scene / "given.ply")
    for part in COLUMNS:
        assert np.array_equal(ours[part], given[part].astype("f4"))
    for index in range(FRAMES):
        expected = draw(ours, coefficients_of(ours), index).clamp(0, 1)
        assert expected.std() > 0.1
        assert (picture(scene / f"out/images/{index}.png") - expected).abs().max() < 1 / 255


def vgg19(path):
    """In the old format of PyTorch, as the published file is."""
    layers = torchvision.models.vgg.make_layers(torchvision.models.vgg.cfgs["E"])[:21]
    for layer in layers:
        if hasattr(layer, "weight"):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(layers.state_dict(prefix="features."), path, _use_new_zipfile_serialization=False)
    return lambda x: [layers[:end](x) for end in (2, 7, 12, 21)]


def resnet18(path):
    net = timm.create_model("resnet18", zero_init_last=False).eval()
    save_file(net.state_dict(), path)
    return lambda x: [x, *net.forward_intermediates(x, [0, 1, 2], intermediates_only=True)]


@pytest.mark.parametrize("network", [vgg19, resnet18])
def test_first_style_step(scene, network, monkeypatch):
    """Adam's first step goes against the gradient's sign, for one of the frames."""
    torch.manual_seed(1)
    taps = network(scene / f"{network.__name__}.stand-in.safetensors")
    monkeypatch.setenv("VERISIM_WEIGHTS", str(scene))
    splat(scene, "--style-steps", 1, "--features", network.__name__)
    fitted = read(scene / "out/models/001-fitted.ply")
    moved = coefficients_of(read(scene / "out/models/001-restyled.ply")) - coefficients_of(fitted)
    normalize = torchvision.transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))

    def features(x):
        return taps(normalize(x.float())[None])

    def agreement(index):
        coefficients = coefficients_of(fitted).requires_grad_()
        ours = features(draw(fitted, coefficients, index))
        content = features(picture(scene / f"virtual/images/{index}.png"))
        if network is vgg19:
            loss = F.mse_loss(ours[3], content[3])
        else:
            loss = 10 * sum((ours[i] - content[i]).var((2, 3), False).mean() for i in (1, 2, 3))
        for a, b in zip(ours, features(picture(scene / "real/images/0.png")), strict=True):
            loss = loss + 10 * F.mse_loss(a.mean((2, 3)), b.mean((2, 3)))
            loss = loss + 10 * F.mse_loss(a.std((2, 3)), b.std((2, 3)))
        loss.backward()
        return (moved.sign() == -coefficients.grad.sign()).double().mean().item()

    agreements = sorted(map(agreement, range(FRAMES)))
    print(agreements)
    assert agreements[-1] > 0.998 > agreements[-2]
