"""`export`, read by pycocotools, Pillow, PyYAML and the standard library."""

import csv
import json
import shutil
import xml.etree.ElementTree as ET
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pycocotools.mask
import pytest
import yaml
from conftest import verisim
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo
from pycocotools.coco import COCO

FORMATS = ("folder", "coco", "voc", "yolo", "nnunet", "cvat")
SPLITS = {"a": "train", "b": "validation", "c": "test"}
ODD_NAMES = ('#1: a, "b" <&>', "肝臓", "no")
IGNORED = None

# The classes of each kind of mask, by value.
KINDS = {
    "grey": {0: "background", **dict(zip((1, 2, 5), ODD_NAMES, strict=True)), 255: IGNORED},
    "no background": {0: "wall", 1: "liver", 255: IGNORED},
    "16 bits": {0: "background", 300: "liver", 65535: "tool"},
    "colours": {0x7F7F7F: "background", 0x000000: "tool", 0xFF7272: "liver"},
}


@dataclass
class Study:
    folder: Path
    classes: dict
    masks: dict

    def export(self, name, *options):
        out = self.folder / name
        words = ("export", self.folder / "study", "--run", "a", "--out", out, "--format", name)
        return out, verisim(*words, *options)

    def regions(self, frame):
        """The pixels of each class that the frame shows."""
        mask = self.masks[frame]
        return {self.classes[value]: mask == value for value in np.unique(mask)}

    def objects(self, frame):
        return {k: v for k, v in self.regions(frame).items() if k not in (IGNORED, "background")}


def values_of(file):
    Image.open(file).verify()
    pixels = np.asarray(Image.open(file)).astype(np.int64)
    return pixels @ [1 << 16, 1 << 8, 1] if pixels.ndim == 3 else pixels


def save_mask(mask, kind, path):
    if kind == "colours":
        mask = mask[..., None] >> np.array([16, 8, 0]) & 255
    Image.fromarray(mask.astype(np.uint16 if kind == "16 bits" else np.uint8)).save(path)


def random_mask(values, size, random):
    """Nested rings with specks, so that there are holes, islands and touching corners."""
    y, x = np.mgrid[: size[1], : size[0]]
    rings = (np.hypot(x - size[0] / 2, y - size[1] / 3) // 5).astype(int)
    rings += random.random(rings.shape) < 0.03
    return np.array(values)[rings % len(values)]


def make_project(folder, run_folder, *domains):
    verisim("new", folder / "study", *domains)
    shutil.copytree(run_folder, folder / "study/runs/a")


@pytest.fixture(scope="module", params=KINDS)
def study(request, tmp_path_factory, renders, run_folder):
    folder, classes, masks = tmp_path_factory.mktemp("study"), KINDS[request.param], {}
    random = np.random.default_rng(7)
    legend = [
        {"name": name}
        | ({"color": f"#{value:06x}"} if request.param == "colours" else {"value": value})
        for value, name in classes.items()
        if name
    ]
    for (frame, split), size in zip(SPLITS.items(), ((67, 45), (40, 61), (853, 481)), strict=True):
        for part in ("images", "masks"):
            (folder / "source" / part / split).mkdir(parents=True)
        picture = Image.open(renders / "plain/images/000000.png").resize(size)
        picture.save(folder / f"source/images/{split}/{frame}.png")
        masks[frame] = random_mask(list(classes), size, random)
        save_mask(masks[frame], request.param, folder / f"source/masks/{split}/{frame}.png")
    (folder / "source/classes.json").write_text(json.dumps({"classes": legend}))
    make_project(folder, run_folder, "--synthetic", folder / "source", "--real", renders / "camera")
    return Study(folder, classes, masks)


def assert_same_regions(found, expected):
    assert found.keys() == expected.keys()
    for name, pixels in expected.items():
        assert np.array_equal(found[name], pixels), name


def assert_mask_means(study, frame, mask, names):
    assert_same_regions({names[v]: mask == v for v in np.unique(mask)}, study.regions(frame))


def test_folder(study):
    out, _ = study.export("folder")
    frames = json.loads((out / "manifest.json").read_text())["frames"]
    assert {frame["name"]: frame["split"] for frame in frames} == SPLITS
    for frame in frames:
        assert np.array_equal(values_of(out / frame["mask"]), study.masks[frame["name"]])
        assert Image.open(out / frame["image"]).size == study.masks[frame["name"]].shape[::-1]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_coco(study):
    out, _ = study.export("coco")
    coco = COCO(out / "annotations.json")
    assert len(coco.imgs) == len(SPLITS)
    for image in coco.imgs.values():
        frame = Path(image["file_name"]).stem
        assert Image.open(out / "images" / image["file_name"]).width == image["width"]
        painted = np.zeros((image["height"], image["width"]), np.int64)
        for annotation in coco.imgToAnns[image["id"]]:
            pixels, value = coco.annToMask(annotation), annotation["category_id"]
            painted += pixels.astype(np.int64) * value
            runs = pycocotools.mask.encode(pixels)
            assert annotation["segmentation"]["counts"] == runs["counts"].decode()
            assert annotation["area"] == pixels.sum()
            assert annotation["bbox"] == list(pycocotools.mask.toBbox(runs))
            assert annotation["iscrowd"] == (study.classes[value] is IGNORED)
            assert coco.cats[value]["name"] == (study.classes[value] or "ignored")
        assert np.array_equal(painted, study.masks[frame])
        part = COCO(out / f"annotations_{SPLITS[frame]}.json")
        assert part.dataset["images"] == [image]
        assert part.dataset["annotations"] == coco.imgToAnns[image["id"]]


def read_labelmap(study, text):
    """The class of each colour."""
    classes = {
        (name or "ignored").replace(":", "_").replace("#", "_"): name
        for name in study.classes.values()
    }
    names = {}
    for line in text.splitlines():
        if not line.startswith("#"):
            name, color, _, _ = line.split(":")
            names[int.from_bytes(bytes(map(int, color.split(","))))] = classes.get(name, name)
    assert names[0] == "background"
    return names


def test_voc(study):
    out, _ = study.export("voc")
    names = read_labelmap(study, (out / "labelmap.txt").read_text())
    lists = {path.stem: path.read_text().split() for path in out.glob("ImageSets/Segmentation/*")}
    assert lists == {"train": ["a"], "val": ["b"], "test": ["c"], "trainval": ["a", "b"]}
    for frame in SPLITS:
        mask = Image.open(out / f"SegmentationClass/{frame}.png")
        assert mask.mode == "P"
        assert mask.getpalette()[3:6] + mask.getpalette()[-3:] == [128, 0, 0, 224, 224, 192]
        assert Image.open(out / f"JPEGImages/{frame}.jpg").size == mask.size
        by_line = dict(enumerate(names.values())) | {255: IGNORED}
        assert_mask_means(study, frame, np.asarray(mask), by_line)
        assert_mask_means(study, frame, np.asarray(mask.convert("RGB")) @ [65536, 256, 1], names)

        boxes = ET.parse(out / f"Annotations/{frame}.xml").findall("object/bndbox")
        objects = values_of(out / f"SegmentationObject/{frame}.png")
        for number, pixels in enumerate(study.objects(frame).values(), 1):
            rows, columns = np.nonzero(pixels)
            corners = [columns.min(), rows.min(), columns.max(), rows.max()]
            assert [int(side.text) - 1 for side in boxes[number - 1]] == corners
            assert np.array_equal(objects == number, pixels)


def test_cvat(study):
    out, _ = study.export("cvat")
    with zipfile.ZipFile(out / "annotations.zip") as archive:
        names = read_labelmap(study, archive.read("labelmap.txt").decode())
        assert sorted(archive.read("ImageSets/Segmentation/default.txt").decode().split()) == [
            *SPLITS
        ]
        for name in archive.namelist():
            assert archive.read(name) == (out / name).read_bytes()
    for frame in SPLITS:
        assert_mask_means(study, frame, values_of(out / f"SegmentationClass/{frame}.png"), names)


def test_nnunet(study):
    out, _ = study.export("nnunet")
    (root,) = out.glob("Dataset[0-9][0-9][0-9]_*")
    dataset = json.loads((root / "dataset.json").read_text())
    labels = dataset["labels"]
    assert list(labels.values()) == list(range(len(labels)))
    assert labels["background"] == 0
    assert labels.get("ignore", len(labels) - 1) == len(labels) - 1
    assert dataset["numTraining"] == len(list(root.glob("imagesTr/*"))) == 2
    assert json.loads((root / "splits_final.json").read_text()) == [{"train": ["a"], "val": ["b"]}]
    names = {value: IGNORED if name == "ignore" else name for name, value in labels.items()}
    for frame, part in zip(SPLITS, ("Tr", "Tr", "Ts"), strict=True):
        mask = Image.open(root / f"labels{part}/{frame}.png")
        assert mask.mode == "L"
        assert Image.open(root / f"images{part}/{frame}_0000.png").size == mask.size
        assert_mask_means(study, frame, np.asarray(mask), names)


def test_yolo(study):
    """Trainers round a polygon's vertices down, and draw its edge too."""
    out, answer = study.export("yolo")
    data = yaml.safe_load((out / "data.yaml").read_text())
    for frame, split in zip(SPLITS, ("train", "val", "test"), strict=True):
        size = Image.open(out / data["path"] / data[split] / f"{frame}.png").size
        drawn = {name: Image.new("1", size) for name in data["names"].values()}
        for line in (out / f"labels/{split}/{frame}.txt").read_text().splitlines():
            number, *ring = line.split()
            vertices = (np.array(ring, np.float32).reshape(-1, 2) * size).astype(int)
            pen = ImageDraw.Draw(drawn[data["names"][int(number)]])
            pen.polygon(vertices.ravel().tolist(), fill=1)
            pen.line(vertices.ravel().tolist(), fill=1)
        assert_same_regions({k: np.asarray(v) for k, v in drawn.items()}, study.objects(frame))
    assert answer["overlap"] == 1
    ignored = sum(np.sum(study.regions(frame).get(IGNORED, 0)) for frame in SPLITS)
    assert answer["ignored_pixels_lost"] == ignored


@pytest.fixture(scope="module")
def ward(tmp_path_factory, renders, run_folder):
    """Sources whose names and metadata give a patient away, and whose class numbers differ."""
    folder = tmp_path_factory.mktemp("Roe")
    exif = Image.Exif()
    exif[0x010E] = "Patient Roe"
    shutil.copytree(renders / "plain", folder / "plain")
    for path in (folder / "plain").glob("*/*.png"):
        Image.open(path).save(path, exif=exif)
    text = PngInfo()
    text.add_text("File", str(folder))
    Image.open(renders / "plain/depth/000002.png").save(
        folder / "plain/depth/000002.png", pnginfo=text
    )
    depth = values_of(folder / "plain/depth/000001.png") / 7
    floats = Image.fromarray(depth.astype(np.float32))
    floats.save(
        folder / "plain/depth/000001.png", "TIFF", description="Roe", compression="tiff_lzw"
    )
    camera = json.loads((folder / "plain/camera.json").read_text()) | {"file": str(folder)}
    (folder / "plain/camera.json").write_text(json.dumps(camera))

    for part in ("images", "masks"):
        (folder / "ward" / part).mkdir(parents=True)
    for i in range(3):
        picture = Image.open(renders / f"camera/images/{i:06}.png")
        picture.save(folder / f"ward/images/Roe1957_{i}.jpg", exif=exif, comment="Roe")
        mask = random_mask([1, 2, 3], picture.size, np.random.default_rng(i))
        save_mask(mask, "grey", folder / f"ward/masks/Roe1957_{i}.png")
    Image.new("RGB", picture.size).save(folder / "ward/images/Roe1957_2.jpg")
    legend = [{"value": v, "name": n} for v, n in {1: "Fat", 2: "liver", 3: "blood"}.items()]
    (folder / "ward/classes.json").write_text(json.dumps({"classes": legend}))
    make_project(folder, run_folder, "--synthetic", folder / "plain", "--real", folder / "ward")
    return Study(folder, {}, {})


@pytest.mark.parametrize("name", FORMATS)
def test_what_leaves(name, ward):
    out, answer = ward.export(name, "--with-real", "--confirm-real")
    assert (answer["images"], answer["real"]) == (5, 2)
    for path in out.rglob("*"):
        assert "Roe" not in str(path.relative_to(out))
        assert not path.name.startswith(".")
        if path.suffix in (".png", ".jpg"):
            picture = Image.open(path)
            assert not picture.getexif()
            assert "Roe" not in str(picture.info)
            assert ("Synthetic" in str(picture.info)) != path.name.startswith("case")
        elif path.is_file() and path.suffix != ".zip":
            assert b"Roe" not in path.read_bytes()

    frames = {f["name"]: f for f in json.loads((out / "manifest.json").read_text())["frames"]}
    for frame in ("000000", "000001", "000002"):
        depth = np.asarray(Image.open(out / frames[frame]["depth"]))
        assert np.array_equal(depth, Image.open(ward.folder / f"plain/depth/{frame}.png"))
    tables = [list(csv.reader((f / "poses.csv").open())) for f in (out, ward.folder / "plain")]
    assert tables[0][0] == tables[1][0]
    assert np.array_equal(*(np.array(table[1:], float) for table in tables))


def test_one_numbering_for_both_domains(ward, tmp_path):
    words = ("export", ward.folder / "study", "--run", "a", "--out", tmp_path)
    answer = verisim(*words, "--with-real", "--confirm-real")
    classes = json.loads((tmp_path / "classes.json").read_text())["classes"]
    values = {entry["name"].lower(): entry["value"] for entry in classes}
    assert (values["liver"], values["fat"]) == (1, 2)
    assert len(set(values.values())) == 6
    renumbered = np.array([0, values["fat"], values["liver"], values["blood"]])
    for frame in json.loads(Path(answer["key"]).read_text())["frames"]:
        source = values_of(ward.folder / f"ward/masks/{frame['source_name']}.png")
        assert np.array_equal(
            values_of(tmp_path / f"masks/{frame['name']}.png"), renumbered[source]
        )


def test_burnt_in_text_stays_behind(renders, run_folder, tmp_path):
    ward = tmp_path / "ward"
    verisim("simulate", "--out", ward, "--look", "camera", "--count", 10, "--size", "320x200")
    text = Image.new("1", (320, 200))
    ImageDraw.Draw(text).text((90, 60), "ROE, JANE 1957-03-04", fill=1, font_size=14)
    for path in (ward / "images").iterdir():
        Image.composite(Image.new("RGB", text.size, "white"), Image.open(path), text).save(path)
    make_project(tmp_path, run_folder, "--synthetic", renders / "plain", "--real", ward)
    out, answer = Study(tmp_path, {}, {}).export("folder", "--with-real", "--confirm-real")

    def contrast(path):
        grey, ink = np.asarray(Image.open(path).convert("L"), float), np.asarray(text)
        return abs(grey[ink].mean() - grey[np.roll(ink, 1, axis=1) & ~ink].mean())

    assert answer["real"] == 10
    assert contrast(ward / "images/000000.png") > 100
    for path in out.glob("images/case*"):
        assert contrast(path) < 5
