"""`convert`, read by PyTorch, onnxruntime and safetensors."""

import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import safetensors.torch
import torch
from conftest import ROOT, verisim
from PIL import Image
from torch import nn

sys.path.append(str(ROOT / "tests/bench"))
import peer

SIZES = ((64, 48), (53, 31), (30, 77), (5, 3))


class Up(nn.Upsample):
    """The published code upsamples with a fixed filter, and keeps that among its weights."""

    def __init__(self, channels):
        super().__init__(scale_factor=2, mode="bilinear")
        self.register_buffer("filt", torch.zeros(channels, 1, 4, 4))


class Block(nn.Module):
    def __init__(self, layers):
        super().__init__()
        self.conv_block = nn.Sequential(*layers)

    def forward(self, x):
        return x + self.conv_block(x)


def generator(blur_down, blur_up, norm, dropout=False, width=4, blocks=2):
    bias = norm is nn.InstanceNorm2d

    def unit(inputs, outputs, size=3, **options):
        return [nn.Conv2d(inputs, outputs, size, bias=bias, **options), norm(outputs), nn.ReLU()]

    layers = [nn.ReflectionPad2d(3), *unit(3, width, 7)]
    for c in (width, 2 * width):
        layers += unit(c, 2 * c, padding=1, stride=1 if blur_down else 2)
        layers += [peer.Down(2 * c)] * blur_down
    for _ in range(blocks):
        first, second = ([nn.ReflectionPad2d(1), *unit(4 * width, 4 * width)] for _ in range(2))
        layers.append(Block(first + [nn.Dropout()] * dropout + second[:-1]))
    for c in (2 * width, width):
        if blur_up:
            layers += [Up(2 * c), *unit(2 * c, c, padding=1)]
        else:
            layers += [nn.ConvTranspose2d(2 * c, c, 3, 2, 1, 1, bias=bias), norm(c), nn.ReLU()]
    layers += [nn.ReflectionPad2d(3), nn.Conv2d(width, 3, 7), nn.Tanh()]
    return nn.ModuleDict({"model": nn.Sequential(*layers)}).eval()


@pytest.fixture(scope="module")
def pictures(tmp_path_factory, renders):
    folder = tmp_path_factory.mktemp("pictures")
    for width, height in SIZES:
        picture = Image.open(renders / "camera/images/000000.png").resize((width, height))
        picture.save(folder / f"w{width}h{height}.png")
    return folder


def values_of(path):
    return np.asarray(Image.open(path), np.float32).transpose(2, 0, 1)[None] / 127.5 - 1


def assert_same_picture(values, path, levels=1):
    expected = values_of(path)
    assert values.shape == expected.shape
    assert np.abs(values - expected).max() * 127.5 <= levels + 0.01


def assert_onnx_translates_alike(model, pictures, folder, scale=(), levels=1):
    verisim("translate", model, pictures, "--out", folder / "t", "--precision", "f32", *scale)
    verisim("convert", model, "--out", folder / "g.onnx", *scale)
    onnx.checker.check_model(folder / "g.onnx", full_check=True)
    session = onnxruntime.InferenceSession(folder / "g.onnx")
    assert session.get_inputs()[0].shape == ["batch", 3, "height", "width"]
    assert values_of(folder / "t/w64h48.png").std() > 0.01
    for path in pictures.iterdir():
        (batch,) = session.run(["output"], {"input": values_of(path).repeat(2, axis=0)})
        assert_same_picture(batch[1:], folder / "t" / path.name, levels)


@pytest.mark.parametrize(
    "blur_down, blur_up, norm, dropout",
    [
        (True, True, nn.InstanceNorm2d, False),
        (False, False, nn.InstanceNorm2d, True),
        (True, False, nn.BatchNorm2d, True),
        (False, True, nn.Identity, False),
    ],
)
def test_every_architecture(blur_down, blur_up, norm, dropout, pictures, tmp_path):
    torch.manual_seed(1)
    source = generator(blur_down, blur_up, norm, dropout)
    for name, tensor in source.state_dict().items():
        if "running" in name:
            tensor.uniform_(0.05, 0.2)
    wrapped = {f"module.{name}": tensor for name, tensor in source.state_dict().items()}
    torch.save(wrapped, tmp_path / "source.pth")

    verisim("convert", tmp_path / "source.pth", "--out", tmp_path / "g.safetensors")
    verisim("convert", tmp_path / "g.safetensors", "--out", tmp_path / "g.pth")
    state = torch.load(tmp_path / "g.pth", weights_only=True)
    copy = generator(blur_down, blur_up, norm)
    assert [(name, tensor.dtype) for name, tensor in state.items()] == [
        (name, tensor.dtype) for name, tensor in copy.state_dict().items()
    ]
    for loaded in (state, safetensors.torch.load_file(tmp_path / "g.safetensors")):
        copy.load_state_dict(loaded, strict=True)
        x = torch.from_numpy(values_of(pictures / "w64h48.png"))
        assert torch.equal(copy.model(x), source.model(x))
    assert_onnx_translates_alike(tmp_path / "source.pth", pictures, tmp_path)


def test_a_run_loads_strictly_into_the_peer(run_folder, pictures, tmp_path):
    verisim("convert", run_folder, "--out", tmp_path / "latest_net_G.pth")
    network = peer.Generator(4, 4, channels_last=False)
    network.model[16], network.model[20] = Up(16), Up(8)
    state = torch.load(tmp_path / "latest_net_G.pth", weights_only=True)
    network.load_state_dict(state, strict=True)
    taps = torch.tensor([1.0, 3.0, 3.0, 1.0])
    assert torch.equal(state["model.20.filt"], (torch.outer(taps, taps) / 16).expand(8, 1, 4, 4))

    picture = pictures / "w64h48.png"
    verisim("translate", run_folder, picture, "--out", tmp_path, "--native", "--precision", "f32")
    with torch.no_grad():
        values, _ = network(torch.from_numpy(values_of(picture)))
    assert_same_picture(values.numpy(), tmp_path / picture.name)


# With resampling, a level that rounds the other way passes through the whole network.
@pytest.mark.parametrize("scale, levels", [([], 3), (["--native"], 1)])
def test_a_run_as_onnx(scale, levels, run_folder, pictures, tmp_path):
    assert_onnx_translates_alike(run_folder, pictures, tmp_path, scale, levels)


def test_two_stages_are_a_sequence(pictures, tmp_path):
    def chain():
        return nn.Sequential(*(generator(False, True, nn.InstanceNorm2d) for _ in range(2)))

    torch.manual_seed(2)
    torch.save(chain().state_dict(), tmp_path / "source.pth")
    verisim("convert", tmp_path / "source.pth", "--out", tmp_path / "g.safetensors")
    first, second = copy = chain()
    copy.load_state_dict(safetensors.torch.load_file(tmp_path / "g.safetensors"), strict=True)
    assert_onnx_translates_alike(tmp_path / "g.safetensors", pictures, tmp_path)
    with torch.no_grad():
        values = second.model(first.model(torch.from_numpy(values_of(pictures / "w64h48.png"))))
    assert_same_picture(values.numpy(), tmp_path / "t/w64h48.png")
