"""The pretrained networks and the segmenter against PyTorch, on the published weights."""

import subprocess

import numpy as np
import pytest
import segmentation_models_pytorch as smp
import timm
import torch
import torch.nn.functional as F
from conftest import PROGRAM, verisim
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import Dinov2Config, Dinov2Model

PROBE = PROGRAM.parents[2] / "tests/segment/probe"
MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("networks")
    verisim(
        "simulate", "--out", folder / "real", "--look", "camera", "--count", 12, "--size", "160x96"
    )
    return folder


def published(folder, name):
    """Downloads them if this machine has not yet."""
    return verisim("weights", "--out", folder / "weights", "--only", name)["weights"][0]["path"]


def picture(folder, size):
    path = folder / "picture.png"
    Image.open(folder / "real/images/000000.png").resize(size).save(path)
    return path


def levels_of(path):
    return torch.tensor(np.array(Image.open(path)))[None]


def normalized(levels):
    return (levels.movedim(-1, -3) / 255 - MEAN) / DEVIATION


def probe(what, weights, path):
    out = path.with_name("out.safetensors")
    subprocess.run([PROBE, what, weights, path, out], check=True)
    return {name: tensor.clone() for name, tensor in load_file(out).items()}


def assert_close(ours, theirs, limit=1e-4):
    assert ours.shape == theirs.shape
    error = ((ours - theirs).norm() / theirs.norm()).item()
    print(f"relative error {error:.1e}")
    assert error < limit


@pytest.mark.parametrize("name", ["resnet18", "resnet50"])
@torch.no_grad()
def test_resnet(folder, name):
    weights, path = published(folder, name), picture(folder, (171, 97))
    net = timm.create_model(name).eval()
    net.load_state_dict(load_file(weights))
    stages = net.forward_intermediates(normalized(levels_of(path)), intermediates_only=True)
    for index, stage in enumerate(stages[-4:]):
        assert_close(probe(f"resnet{index}", weights, path)["out"], stage[0].permute(1, 2, 0))


@torch.no_grad()
def test_dinov2(folder):
    weights, path = published(folder, "dinov2-small"), picture(folder, (14 * 16, 14 * 9))
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518, patch_size=14)
    net = Dinov2Model.from_pretrained(None, config=config, state_dict=load_file(weights)).eval()
    states = net(normalized(levels_of(path)), output_hidden_states=True)
    expected = {5: net.layernorm(states.hidden_states[6]), 11: states.last_hidden_state}
    for index, tokens in expected.items():
        assert_close(probe(f"dino{index}", weights, path)["out"], tokens[0, 1:].view(9, 16, 384))


@pytest.mark.parametrize("encoder", ["resnet18", "resnet50"])
@torch.no_grad()
def test_stored_segmenter(folder, encoder):
    project = folder / encoder
    verisim("new", project, "--synthetic", folder / "real", "--real", folder / "real")
    options = ("--steps", 8, "--size", "96x64", "--encoder", encoder, "--precision", "f32")
    answer = verisim("segment", project, "--device", "cpu", *options)
    net = smp.DeepLabV3Plus(encoder, encoder_weights=None, classes=len(answer["classes"])).eval()
    net.load_state_dict(load_file(answer["model"]))
    # So large that the widest of the dilated filters reaches into the picture.
    path = picture(folder, (640, 64))
    logits = F.avg_pool2d(net(normalized(levels_of(path))), 2)
    assert_close(probe("deeplab", answer["model"], path)["out"], logits[0].permute(1, 2, 0))


def test_training_step(folder):
    path, start = picture(folder, (96, 64)), folder / "start.safetensors"
    torch.manual_seed(0)
    net = smp.DeepLabV3Plus("resnet18", encoder_weights=None, classes=4).train()
    net.encoder.load_state_dict(load_file(published(folder, "resnet18")))
    before = {name: tensor.clone() for name, tensor in net.state_dict().items()}
    save_file(before, start)
    ours = probe("step", start, path)

    pixels = ours["step.pixels"].view(-1, 64, 96, 4)
    truth = torch.where(pixels[..., 3] < 4, pixels[..., 3], 255).long()
    assert len(truth.unique()) == 5
    kept = ours["step.dropout"].view(-1, 4, 6, 256).permute(0, 3, 1, 2)
    (dropout,) = (each for each in net.modules() if isinstance(each, torch.nn.Dropout))
    dropout.register_forward_hook(lambda _module, inputs, _output: inputs[0] * kept)
    logits = net(normalized(pixels[..., :3]))
    dice = smp.losses.DiceLoss("multiclass", ignore_index=255)
    loss = F.cross_entropy(logits, truth, ignore_index=255) + dice(logits, truth)
    loss.backward()
    torch.optim.Adam(net.parameters(), lr=ours["step.rate"].item()).step()

    assert_close(ours["step.loss"][0], loss.detach())
    # Adam's first change is the rate times the gradient's sign, which rounding flips near zero.
    for name, weight in net.named_parameters():
        clear = weight.grad.abs() > 0.1 * weight.grad.abs().mean()
        changes = [(each - before[name])[clear] for each in (ours[name], weight.detach())]
        assert (changes[0].sign() == changes[1].sign()).float().mean() > 0.99, name
        assert changes[0].abs().mean() == pytest.approx(changes[1].abs().mean(), rel=0.02), name
    for name, statistic in net.named_buffers():
        if "running" in name:
            assert_close(ours[name], statistic, 1e-3)
