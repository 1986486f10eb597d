"""A step of each method against method_formulas.py: every loss, and every optimiser's gradient."""

import functools
import subprocess

import method_formulas as formulas
import pytest
import torch
import torch.nn.functional as F
from conftest import PROGRAM
from safetensors.torch import load_file, save_file
from torchvision import models

PROBE = PROGRAM.parents[2] / "tests/engine/step-probe"
LIMIT = 1e-4
TOTAL_STEPS = 40
COMMON = (
    f"steps={TOTAL_STEPS} generator_width=4 generator_blocks=2 generator_down=strided "
    "generator_up=strided discriminator_width=4 discriminator_down=strided initial_gain=1 "
    "learning_rate=0.004"
)
PATCHES = f"nce_layers={','.join(map(str, formulas.TAPS))} nce_patches=12 nce_width=16"
SIMILARITY = f"sim_patches=12 sim_window={formulas.SIM_WINDOW}"
POOL = "pool_size=3"

# Settings, and the published weights, which must be the defaults.
METHODS = {
    "cut": (PATCHES, {"nce": 1}),
    "fastcut": (PATCHES, {"nce": 10}),
    "src": (PATCHES, {"src": 0.05, "hdce": 0.1}),
    "srunit": (PATCHES, {"nce": 1, "robust": 0.001}),
    "negcut": (PATCHES, {"nce": 1, "diversity": 1}),
    "cyclegan": (POOL, {"cycle": 10, "identity": 5}),
    "gcgan": (POOL, {"geometry": 20, "identity": 5}),
    "distancegan": (POOL, {"distance": 1}),
    "local-global": (f"{POOL} {PATCHES}", {"cycle": 10, "resilient": 1}),
    "fesim": (SIMILARITY, {"sim": 10}),
    "lesim": (SIMILARITY, {"sim": 10}),
}
TERMS = {"ss": 5, "scc": 0.1, "vgg": 1, "mask": 1, "texture": 1}


class FeatureNetwork:
    """torchvision's own layers, with seeded weights under the names of the published files."""

    def __init__(self, name):
        torch.manual_seed(0)
        self.is_vgg = name == "vgg16"
        if self.is_vgg:
            self.net = torch.nn.Module()
            self.net.features = models.vgg.make_layers(models.vgg.cfgs["D"])[:23]
        else:
            self.net = models.resnet18()
            self.net.layer3 = self.net.layer4 = self.net.fc = None
        self.weights = {k: v for k, v in self.net.state_dict().items() if v.is_floating_point()}
        for key, tensor in self.weights.items():
            if tensor.dim() == 4:
                torch.nn.init.kaiming_normal_(tensor)
            else:
                tensor.uniform_(*((-0.2, 0.2) if key.endswith(("bias", "mean")) else (0.7, 1.3)))
        self.net.double().eval().requires_grad_(False)

    def maps(self, picture):
        mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
        x = ((picture + 1) / 2 - mean) / torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
        net = self.net
        for layer in net.features if self.is_vgg else filter(None, net.children()):
            if not isinstance(layer, torch.nn.AdaptiveAvgPool2d):
                x = layer(x)
                yield x

    def content(self, picture):
        return list(self.maps(picture))[15 if self.is_vgg else 4]

    def structure(self, picture):
        maps = list(self.maps(picture))
        return [maps[index] for index in ((11, 18, 22) if self.is_vgg else (4, 5))]


feature_network = functools.cache(FeatureNetwork)


def relative_error(ours, theirs):
    ours, theirs = (torch.cat([part.flatten() for part in each]) for each in (ours, theirs))
    if not theirs.any():
        return ours.norm().item()
    return ((ours - theirs).norm() / theirs.norm()).item()


class Step:
    """The last step that the probe made. Comparisons with it gather in `errors`."""

    def __init__(self, given, probed, weights, network):
        self.probed, self.weights, self.network = probed, weights, network
        self.blocks, self.errors = {}, {}
        planes = {name: each.double().movedim(-1, 2) for name, each in given.items()}
        self.all_x, self.all_y = planes["source"], planes["target"]
        self.x, self.y = self.all_x[-1], self.all_y[-1]
        self.clean = planes["clean"][-1]
        self.x_classes, self.y_classes = planes["source_classes"][-1], planes["target_classes"][-1]
        self.has_real_masks = "no real masks" not in given
        self.progress = (len(self.all_x) - 1) / TOTAL_STEPS

    def state(self, prefix):
        if prefix not in self.blocks:
            self.blocks[prefix] = {
                name.removeprefix(prefix): tensor.double().requires_grad_()
                for name, tensor in self.probed.items()
                if name.startswith(prefix)
            }
        return self.blocks[prefix]

    def before(self, block):
        return self.state(f"before.{block}.")

    def after(self, block):
        return self.state(f"after.{block}.")

    def indices(self, name):
        return self.probed[f"input.{name}"].flatten().long()

    def noise(self, name):
        return self.probed[f"output.{name}"].double()

    def report(self, name, loss):
        self.errors[name] = relative_error([self.probed[f"output.{name}"]], [loss])
        return loss

    def weigh(self, name, weight, loss):
        return self.weights[weight] * self.report(name, loss)

    def expect_state(self, block, expected):
        ours = [self.after(block)[key] for key in expected]
        self.errors[f"state of {block}"] = relative_error(ours, expected.values())

    def lower(self, blocks, loss):
        """Adam's mean moves half of the way to the gradient."""
        for block in blocks:
            weights, old, new = (
                self.before(block),
                *(each(f"{block}_mean") for each in (self.before, self.after)),
            )
            theirs = torch.autograd.grad(
                loss, list(weights.values()), retain_graph=True, materialize_grads=True
            )
            ours = [2 * new[key] - old[key] for key in weights]
            self.errors[f"gradient of {block}"] = relative_error(ours, theirs)


def pictures(seed, steps, batch, size):
    torch.manual_seed(seed)
    given = {}
    for name in ("source", "target", "clean"):
        coarse = torch.randn(steps * batch, 3, 4, 4) * torch.rand(steps * batch, 1, 1, 1)
        smooth = F.interpolate(coarse, size, mode="bilinear")
        picture = (smooth + 0.2 * torch.randn_like(smooth)).tanh()
        given[name] = picture.movedim(1, -1)
        given[name + "_classes"] = F.one_hot(smooth.argmax(1), 3)[..., :2].float()
    return {name: each.unflatten(0, (steps, batch)).contiguous() for name, each in given.items()}


def errors_of(folder, seed, method, only, network, steps, batch, size, real_masks, more):
    base, *terms = method.split("+")
    terms += ["texture"] * ("mask" in terms)
    settings, weights = METHODS[base]
    weights = {"gan": 1} | weights | {term: TERMS[term] for term in terms}
    if only:
        weights = {name: weight * (name == only) for name, weight in weights.items()}
        settings += "".join(f" lambda_{name}=0" for name in weights if name != only)
    if network:
        settings += f" feature_network={network}"
        network = feature_network(network)
    given, paths = pictures(seed, steps, batch, size), [folder / "in", folder / "out"]
    if not real_masks:
        given["no real masks"] = given["target"].clone()
    save_file(given | (network.weights if network else {}), paths[0])
    subprocess.run([PROBE, method, f"{COMMON} {settings}{more}", *paths], check=True)

    step = Step(given, load_file(paths[1]), weights, network)
    fake, blocks, loss = getattr(formulas, base.replace("-", "_"))(step)
    for term in terms:
        loss = loss + step.weigh(term, term, getattr(formulas, term)(step, fake))
    step.lower(blocks, loss)
    first_layers = [v for key, v in step.after("G_mean").items() if key.endswith("model.1.weight")]
    assert first_layers[0].any()
    return step.errors


def check(
    folder,
    method,
    only=None,
    network=None,
    steps=18,
    batch=2,
    size=(32, 40),
    real_masks=True,
    more="",
):
    """Now and then f32 and f64 put a value on different sides of a kink, such as a ReLU's. That
    moves a gradient a little, for one set of pictures. A wrong formula is wrong for all."""
    torch.set_num_threads(1)
    for seed in range(3):
        errors = errors_of(
            folder, seed, method, only, network, steps, batch, size, real_masks, more
        )
        worst = max(errors, key=errors.get)
        print(f"{method} {only or 'whole'}, seed {seed}: {worst} is off by {errors[worst]:.1e}")
        assert all(error < 500 * LIMIT for error in errors.values()), errors
        if errors[worst] < LIMIT:
            return
    pytest.fail(str(errors))


PLAIN = [method for method in METHODS if method not in ("cut", "fesim", "lesim")]
ALONE = [(method, name) for method in PLAIN for name in METHODS[method][1] if name != "diversity"]


@pytest.mark.parametrize("method", [*PLAIN, "cyclegan+ss+scc"])
def test_whole_step(tmp_path, method):
    check(tmp_path, method)


@pytest.mark.parametrize(("method", "only"), [*ALONE, ("cut+scc", "scc"), ("gcgan+ss", "ss")])
def test_term_alone(tmp_path, method, only):
    check(tmp_path, method, only)


@pytest.mark.parametrize("network", ["vgg16", "resnet18"])
@pytest.mark.parametrize(
    ("method", "only"), [("fesim", "sim"), ("lesim", "sim"), ("cut+vgg", "vgg")]
)
def test_pretrained_term(tmp_path, method, only, network):
    check(tmp_path, method, only, network, steps=6)


@pytest.mark.parametrize("real_masks", [True, False])
@pytest.mark.parametrize("only", ["mask", "texture"])
def test_mask_term(tmp_path, only, real_masks):
    check(tmp_path, "cut+mask", only, "resnet18", steps=6, real_masks=real_masks)


def test_mask_term_on_vgg(tmp_path):
    check(tmp_path, "fastcut+mask", network="vgg16", steps=6)


@pytest.mark.parametrize("method", ["gcgan", "distancegan"])
def test_one_square_picture(tmp_path, method):
    check(tmp_path, method, batch=1, size=(32, 32))


@pytest.mark.parametrize("method", ["fastcut", "srunit"])
@pytest.mark.parametrize("steps", [3, 12, 13, 14, 15])
def test_other_draws(tmp_path, method, steps):
    check(tmp_path, method, steps=steps)


@pytest.mark.parametrize("stages", ["local", "global"])
def test_one_stage(tmp_path, stages):
    check(tmp_path, "local-global", steps=6, more=f" stages={stages}")
