"""The translation methods as their papers state them, in plain PyTorch and f64.

Each method takes a Step, and gives its losses by name and what each optimiser lowers. Nothing here
shares the engine's short cuts. Only the random draws and the weights are the engine's.
"""

import torch
import torch.nn.functional as F

TAPS = (0, 4, 7, 10, 11)  # of a strided generator with two blocks
TAU = 0.07
SIM_WINDOW = 6


def layers(weights):
    def convolve(name, x, **options):
        return F.conv2d(
            x, weights[f"model.{name}.weight"], weights[f"model.{name}.bias"], **options
        )

    def block(index):
        def half(member, x):
            padded = F.pad(x, [1] * 4, "reflect")
            return F.instance_norm(convolve(f"{index}.conv_block.{member}", padded))

        return lambda x: x + half(5, half(1, x).relu())

    def down(index):
        return lambda x: convolve(index, x, stride=2, padding=1)

    def up(index):
        return lambda x: F.conv_transpose2d(x, weights[f"model.{index}.weight"], None, 2, 1, 1)

    pad, unit = torch.nn.ReflectionPad2d(3), [F.instance_norm, F.relu]
    encoder = [pad, lambda x: convolve(1, x), *unit, down(4), *unit, down(7), *unit]
    decoder = [up(12), *unit, up(15), *unit, pad, lambda x: convolve(19, x), torch.tanh]
    return [*encoder, block(10), block(11), *decoder]


def generate(weights, x, first=0, last=None):
    for layer in layers(weights)[first : None if last is None else last + 1]:
        x = layer(x)
    return x


def judged(weights, picture, classes, target):
    x = torch.cat([picture, classes], 1)
    for index, stride in [(0, 2), (2, 2), (5, 2), (8, 1), (11, 1)]:
        x = F.conv2d(x, weights[f"model.{index}.weight"], weights[f"model.{index}.bias"], stride, 1)
        if index < 11:
            x = F.leaky_relu(F.instance_norm(x) if index else x, 0.2)
    return (x - target).square().mean()


def head(weights, tap, x):
    hidden = F.linear(x, weights[f"mlp_{tap}.0.weight"], weights[f"mlp_{tap}.0.bias"]).relu()
    return F.linear(hidden, weights[f"mlp_{tap}.2.weight"], weights[f"mlp_{tap}.2.bias"])


def embed(weights, tap, x):
    z = head(weights, tap, x)
    return z / (z.norm(dim=-1, keepdim=True) + 1e-7)


def rows(features):
    return features.flatten(2).mT


def mean(values):
    return torch.stack(list(values)).mean()


def pooled(step, block, fake, classes):
    """What the discriminator is shown, once the pool has had the fakes."""
    numbers = (classes * torch.arange(1, classes.shape[1] + 1).view(-1, 1, 1)).sum(1, keepdim=True)
    pool, shown = list(step.before(f"{block}_pool")["pictures"].detach()), []
    draws = step.indices(f"{block}_pool.pictures").view(-1, 2)
    pictures = torch.cat([fake.detach(), numbers], 1) if classes.shape[1] else fake.detach()
    for picture, (slot, swapped) in zip(pictures, draws, strict=True):
        shown.append(pool[slot] if swapped else picture)
        if slot >= 0:
            pool[slot] = picture
    step.expect_state(f"{block}_pool", {"pictures": torch.stack(pool)})
    shown = torch.stack(shown)
    if not classes.shape[1]:
        return shown, classes
    planes = F.one_hot(shown[:, 3].long(), classes.shape[1] + 1)[..., 1:].permute(0, 3, 1, 2)
    return shown[:, :3], planes.double()


def discriminator(step, fake, real, suffix="", pool=False):
    """Returns its verdict on `fake`. Methods with a pool step their generators first."""
    block = "D" + suffix
    shown = pooled(step, block, *fake) if pool else (fake[0].detach(), fake[1])
    on_fake = step.report("d_fake" + suffix, judged(step.before(block), *shown, 0))
    on_real = step.report("d_real" + suffix, judged(step.before(block), *real, 1))
    step.lower([block], (on_fake + on_real) / 2)
    weights = step.before(block) if pool else step.after(block)
    return step.weigh("gan" + suffix, "gan", judged(weights, *fake, 1))


def contest(step, fake, pool=False):
    return discriminator(step, (fake, step.x_classes), (step.y, step.y_classes), pool=pool)


def patch_pairs(step, name, source, output, mirrored=False):
    """Keys and queries for each tap."""
    g, f = step.before("G"), step.before("F")
    for tap, layer in enumerate(TAPS):
        positions = step.indices(f"patches.{name}.{tap}")
        queries = generate(g, output, last=layer)
        queries = rows(queries.flip(3) if mirrored else queries)[:, positions]
        keys = rows(generate(g, source, last=layer))[:, positions]
        yield embed(f, tap, keys).detach(), embed(f, tap, queries)


def nce(keys, queries):
    return -(queries @ keys.mT / TAU).log_softmax(-1).diagonal(0, 1, 2).mean()


def both_passes(step):
    fake, same = generate(step.before("G"), step.x), generate(step.before("G"), step.y)
    return (
        fake,
        list(patch_pairs(step, "x", step.x, fake)),
        list(patch_pairs(step, "y", step.y, same)),
    )


def content(step, name, weight, loss, of_x, of_y):
    first = step.weigh(name, weight, mean(loss(*each) for each in of_x))
    return (first + step.weigh(name + "_identity", weight, mean(loss(*each) for each in of_y))) / 2


def cut(step):
    fake, of_x, of_y = both_passes(step)
    return fake, ["G", "F"], contest(step, fake) + content(step, "nce", "nce", nce, of_x, of_y)


def fastcut(step):
    mirrored = bool(step.indices("mirrored")[0])
    original = step.x.flip(3) if mirrored else step.x
    fake = generate(step.before("G"), original.flip(3) if mirrored else original)
    term = mean(nce(*each) for each in patch_pairs(step, "x", original, fake, mirrored))
    return fake, ["G", "F"], contest(step, fake) + step.weigh("nce", "nce", term)


def src(step):
    gamma = 50 + (10 - 50) * step.progress

    def hdce(keys, queries):
        own = torch.eye(keys.shape[1], dtype=torch.bool)
        kin = (keys @ keys.mT).masked_fill(own, -torch.inf)
        weights = ((kin - kin.amax(-1, keepdim=True)) / gamma).exp()
        logits = weights * (queries @ keys.mT) - (queries * keys).sum(-1, keepdim=True)
        return (logits / TAU).masked_fill(own, -torch.inf).logsumexp(-1).mean()

    def jensen_shannon(keys, queries):
        p, q = (keys @ keys.mT).softmax(-1), (queries @ queries.mT).softmax(-1)
        middle = ((p + q) / 2).log()
        return sum(F.kl_div(middle, each, reduction="batchmean") for each in (p, q)) / 2

    fake, of_x, of_y = both_passes(step)
    relations = step.weigh("src", "src", mean(jensen_shannon(*each) for each in of_x))
    loss = contest(step, fake) + relations + content(step, "hdce", "hdce", hdce, of_x, of_y)
    return fake, ["G", "F"], loss


def srunit(step):
    fake, blocks, loss = cut(step)
    g, f = step.before("G"), step.before("F")
    tap = int(step.indices("disturbed tap").argmax())
    original = generate(g, step.x, last=TAPS[tap])
    noise = 0.001 * F.normalize(step.noise(f"noise.{tap}").permute(0, 3, 1, 2), dim=1)
    new = generate(g, generate(g, original + noise, first=TAPS[tap] + 1), last=TAPS[tap])
    positions = step.indices(f"patches.robust.{tap}")
    moved = embed(f, tap, rows(new)[:, positions]) - embed(f, tap, rows(original)[:, positions])
    term = moved.norm(dim=-1).mean() / 0.001 / len(TAPS) * (step.progress >= 0.25)
    return fake, blocks, loss + step.weigh("robust", "robust", term)


def negcut(step):
    def negatives(makers, name, picture):
        for tap, layer in enumerate(TAPS):
            features = rows(generate(step.before("G"), picture, last=layer))
            gist = embed(step.before("F_average"), tap, features).mean(1, keepdim=True).detach()
            noise = step.noise(f"noise.{name}.{tap}")[:, 0]
            yield embed(makers, tap, torch.cat([gist.expand(-1, noise.shape[1], -1), noise], -1))

    def against(pair, others):
        keys, queries = pair
        logits = torch.cat([(queries * keys).sum(-1, keepdim=True), queries @ others.mT], -1)
        return -(logits / TAU).log_softmax(-1)[..., 0].mean()

    def cases(makers):
        passes = [(of_x, negatives(makers, "x", step.x)), (of_y, negatives(makers, "y", step.y))]
        return [list(zip(*each, strict=True)) for each in passes]

    fake, of_x, of_y = both_passes(step)
    every = [case for each in cases(step.before("N")) for case in each]
    variety = mean(F.l1_loss(*others.chunk(2, 1)) for _, others in every)
    hardness = mean(against(*case) for case in every)
    step.lower(["N"], -hardness - step.weigh("diversity", "diversity", variety))
    old, new = step.before("F_average"), step.after("F")
    step.expect_state("F_average", {key: 0.9 * old[key] + 0.1 * new[key] for key in old})
    term = content(step, "nce", "nce", against, *cases(step.after("N")))
    return fake, ["G", "F"], contest(step, fake) + term


def cyclegan(step):
    g, h = step.before("G"), step.before("G_back")
    x, y = (step.x, step.x_classes), (step.y, step.y_classes)
    loss = 0
    for suffix, there, back, (start, classes), goal in [("", g, h, x, y), ("_back", h, g, y, x)]:
        fake = generate(there, start)
        loss += discriminator(step, (fake, classes), goal, suffix, pool=True)
        loss += step.weigh("cycle" + suffix, "cycle", F.l1_loss(generate(back, fake), start))
        same = F.l1_loss(generate(there, goal[0]), goal[0])
        loss += step.weigh("identity" + suffix, "identity", same)
    return generate(g, step.x), ["G", "G_back"], loss


def local_global(step):
    def stages(block):
        weights = step.before(block)
        if "model.1.weight" in weights:
            return [weights]
        return [{k[2:]: v for k, v in weights.items() if k.startswith(i)} for i in "01"]

    def verdict(suffix, fake, real):
        return discriminator(step, (fake, fake[:, :0]), (real, real[:, :0]), suffix, pool=True)

    has_local, has_global = bool(step.before("D_local")), bool(step.before("D"))
    suffixes = ["_local"] * has_local + [""] * has_global
    domains = [step.x] + [step.clean] * has_local + [step.y] * has_global
    there, back, result, loss = stages("G"), stages("G_back"), step.x, 0
    for i, (suffix, g, h) in enumerate(zip(suffixes, there, back, strict=True)):
        start, result, spoiled = result, generate(g, result), generate(h, domains[i + 1])
        loss += verdict(suffix, result, domains[i + 1])
        loss += verdict(suffix + "_back", spoiled, domains[i])
        cycle = F.l1_loss(generate(h, result), start.detach())
        loss += step.weigh("cycle" + suffix, "cycle", cycle)
        cycle = F.l1_loss(generate(g, spoiled), domains[i + 1])
        loss += step.weigh("cycle" + suffix + "_back", "cycle", cycle)

    def resilient(tap, layer):
        positions = step.indices(f"patches.x.{tap}")
        q, p = (
            embed(step.before("F"), tap, rows(generate(weights, picture, last=layer))[:, positions])
            for weights, picture in [(there[0], step.x), (back[-1], result)]
        )
        logits = (q @ q.detach().mT).diagonal_scatter((q * p.detach()).sum(-1), 0, 1, 2)
        return -(logits / TAU).log_softmax(-1).diagonal(0, 1, 2).mean()

    term = mean(resilient(*each) for each in enumerate(TAPS))
    return result, ["G", "G_back", "F"], loss + step.weigh("resilient", "resilient", term)


def gcgan(step):
    def turn(x, times=-1):
        return x.rot90(times, (2, 3)) if x.shape[2] == x.shape[3] else x.flip(2)

    g = step.before("G")
    fake, turned = generate(g, step.x), generate(g, turn(step.x))
    real = (turn(step.y), turn(step.y_classes))
    loss = contest(step, fake, pool=True)
    loss += discriminator(step, (turned, turn(step.x_classes)), real, "_turned", pool=True)
    geometry = F.l1_loss(fake, turn(turned, 1).detach()) + F.l1_loss(turned, turn(fake).detach())
    for name, y in [("identity", step.y), ("identity_turned", real[0])]:
        loss += step.weigh(name, "identity", F.l1_loss(generate(g, y), y))
    return fake, ["G"], loss + step.weigh("geometry", "geometry", geometry)


def distancegan(step):
    def distances(batch):
        first, second = batch.chunk(2, 2) if len(batch) == 1 else (batch[:-1], batch[1:])
        return (first - second).abs().mean((1, 2, 3))

    def standard(batch, domain):
        usual = torch.cat([distances(each) for each in domain])
        return (distances(batch) - usual.mean()) / usual.std(correction=0)

    fake = generate(step.before("G"), step.x)
    term = F.l1_loss(standard(step.x, step.all_x), standard(fake, step.all_y))
    return fake, ["G"], contest(step, fake, pool=True) + step.weigh("distance", "distance", term)


def similarity_maps(features, positions):
    _, channels, height, width = features.shape
    features = (features - features.mean((2, 3), keepdim=True)) / channels**0.5
    maps = []
    for position in positions.tolist():
        y, x = divmod(position, width)
        top = max(min(y - SIM_WINDOW // 2, height - SIM_WINDOW), 0)
        left = max(min(x - SIM_WINDOW // 2, width - SIM_WINDOW), 0)
        around = features[:, :, top : top + SIM_WINDOW, left : left + SIM_WINDOW]
        maps.append((torch.einsum("nc,nchw->nhw", features[:, :, y, x], around) / 10).tanh())
    return torch.stack(maps, 1).flatten(2)


def fesim(step, heads=None):
    def mismatch(before, after):
        quarter = after.topk(after.shape[-1] // 4).values[..., -1:]
        cosine = F.cosine_similarity(before * (after >= quarter), after * (after >= quarter), -1)
        return F.smooth_l1_loss(cosine, torch.ones_like(cosine))

    fake = generate(step.before("G"), step.x)
    maps = zip(*(seen_maps(step, heads, "x", each) for each in (step.x, fake)), strict=True)
    term = mean(mismatch(*each) for each in maps)
    return fake, ["G"], contest(step, fake) + step.weigh("sim", "sim", term)


def seen_maps(step, heads, name, picture):
    for tap, features in enumerate(step.network.structure(picture)):
        seen = head(heads, tap, features.movedim(1, -1)).movedim(-1, 1) if heads else features
        yield similarity_maps(seen, step.indices(f"patches.{name}.{tap}"))


def lesim(step):
    def info_nce(*maps):
        a, b, other = (F.normalize(each, dim=-1) for each in maps)
        logits = torch.cat([a @ b.mT, a @ other.mT, b @ other.mT], -1) / TAU
        return -logits.log_softmax(-1).diagonal(0, 1, 2).mean()

    pictures = step.x, generate(step.before("G"), step.x).detach(), step.y.rot90(2, (2, 3))
    maps = zip(*(seen_maps(step, step.before("S"), "heads", p) for p in pictures), strict=True)
    step.lower(["S"], step.report("sim_nce", mean(info_nce(*each) for each in maps)))
    return fesim(step, step.after("S"))


def scc(step, fake):
    def one(x, y):
        centres = torch.cartesian_prod(*[torch.linspace(-1, 1, 9).double()] * 2)
        of_x = ((x.flatten() - centres[:, :1]).square() / 2).exp()
        of_y = ((y.flatten() - centres[:, 1:]).square() / 2).exp()
        n, both = x.numel(), of_x * of_y
        matrix = 0.5 * (of_x @ of_x.T) * (of_y @ of_y.T) / n**2 + 0.5 * both @ both.T / n
        means = of_x.mean(1) * of_y.mean(1)
        fit = torch.linalg.solve(matrix + 0.05 * torch.eye(81).double(), means)
        return 1 + fit @ matrix @ fit - 2 * fit @ means

    return mean(one(*each) for each in zip(step.x, fake, strict=True))


def vgg(step, fake):
    return F.l1_loss(step.network.content(step.x), step.network.content(fake))


def ss(step, fake):
    a, b, product = step.x.mean(1, keepdim=True), fake.mean(1, keepdim=True), 1
    for scale, weight in enumerate([0.0448, 0.2856, 0.3001, 0.2363, 4 * 0.1333]):
        side = min(11, *a.shape[2:])
        bell = (-((torch.arange(side).double() - side // 2) ** 2) / (2 * 1.5**2)).exp()
        window = (bell.outer(bell) / bell.sum() ** 2)[None, None]
        ma, mb, aa, bb, ab = (F.conv2d(each, window) for each in (a, b, a * a, b * b, a * b))
        value = (2 * (ab - ma * mb) + 0.06**2) / (aa - ma**2 + bb - mb**2 + 0.06**2)
        if scale == 4:
            value = value * (2 * ma * mb + 0.02**2) / (ma**2 + mb**2 + 0.02**2)
        product = product * ((value.mean() + 1) / 2) ** weight
        a, b = F.avg_pool2d(a, 2), F.avg_pool2d(b, 2)
    return 1 - product


def dense_head(step, picture, weight_of):
    def convolve(name, x):
        weight, bias = weight_of(name)
        return F.conv2d(x, weight, bias, padding="same")

    x = None
    for index, features in reversed(list(enumerate(step.network.structure(picture)))):
        finer = convolve(f"read.{index}", features)
        x = finer if x is None else finer + F.interpolate(x, finer.shape[2:], mode="bilinear")
    return convolve("score", F.leaky_relu(convolve("mix", F.leaky_relu(x, 0.2)), 0.2))


def class_weights(labels):
    small = F.avg_pool2d(labels, 4)
    weights = small / small.mean((2, 3), keepdim=True).clamp(min=0.005).sqrt()
    totals = weights.sum((1, 2, 3), keepdim=True)
    return (weights / totals / len(labels)).nan_to_num()


def mask(step, fake):
    def entropy(head, picture, labels):
        logits = dense_head(
            step, picture, lambda name: (head[f"{name}.weight"], head[f"{name}.bias"])
        )
        return F.cross_entropy(logits, class_weights(labels), reduction="sum")

    lesson = (step.y, step.y_classes) if step.has_real_masks else (step.x, step.x_classes)
    step.lower(["M"], step.report("mask_head", entropy(step.before("M"), *lesson)))
    return entropy(step.after("M"), fake, step.x_classes)


def texture(step, fake):
    vectors = {key: u.detach().flatten() for key, u in step.before("T_spectral").items()}

    def loss(head, picture, labels, target):
        def normalised(name):
            """Each use makes one power iteration, as in PyTorch's spectral_norm."""
            weight = head[f"{name}.weight_orig"]
            matrix = weight.flatten(1)
            v = F.normalize(matrix.T @ vectors[f"{name}.weight_u"], dim=0).detach()
            u = vectors[f"{name}.weight_u"] = F.normalize(matrix @ v, dim=0).detach()
            return weight / (u @ matrix @ v), head[f"{name}.bias"]

        errors = (dense_head(step, picture, normalised) - target).square()
        if not step.has_real_masks:
            return errors.mean()
        return (errors[:, 0].mean() + (errors[:, 1:] * class_weights(labels)).sum()) / 2

    head = step.before("T")
    on_real = step.report("d_real_texture", loss(head, step.y, step.y_classes, 1))
    on_fake = step.report("d_fake_texture", loss(head, fake.detach(), step.x_classes, 0))
    step.lower(["T"], (on_real + on_fake) / 2)
    return loss(step.after("T"), fake, step.x_classes, 1)
