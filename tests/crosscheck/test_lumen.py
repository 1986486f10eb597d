"""Flights through a lumen, against OpenCV's lenses, SciPy's rotations and shapes that are known."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from conftest import verisim
from PIL import Image
from scipy.ndimage import map_coordinates
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from skimage.measure import marching_cubes

STL_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
# A room away from the origin, so that no mistake of axes or unit goes unseen.
LOW, HIGH = np.array([30.0, -70, 100]), np.array([54.0, -40, 190])
TURNS = Rotation.from_euler("xyz", [[10, -20, 30], [170, 15, -100], [-80, 40, 5]], degrees=True)
PLACES = np.array([[40.0, -55, 120], [45, -50, 150], [38, -60, 170]])
WIDTH, HEIGHT = 80, 60
MATRIX = np.array([[52.0, 0, 41.3], [0, 49, 28.1], [0, 0, 1]])
# Half a step of the depth file, and a little for single precision.
DEPTH_TOLERANCE = 0.006


def write_obj(path: Path, points, faces, header=""):
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in points]
    path.write_text("\n".join([header, *lines, *(f"f {a} {b} {c}" for a, b, c in faces + 1), ""]))
    return path


def write_room(folder: Path):
    points = np.array(np.meshgrid(*zip(LOW, HIGH, strict=True))).reshape(3, -1).T
    return write_obj(folder / "room.obj", points, ConvexHull(points).simplices)


def matrices():
    poses = np.tile(np.eye(4), (len(PLACES), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = TURNS.as_matrix(), PLACES
    return poses


def read_poses(folder: Path):
    return np.loadtxt(folder / "poses.csv", delimiter=",", skiprows=1)[:, 1:].reshape(-1, 3, 4)


def read_frame(folder: Path, kind: str, index: int):
    return np.asarray(Image.open(folder / kind / f"{index:06d}.png"), float)


def read_camera(folder: Path):
    return json.loads((folder / "camera.json").read_text())


def pixel_grid(width, height):
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).reshape(-1, 2).astype(float)


def with_unit_depth(plane):
    return np.c_[plane.reshape(-1, 2), np.ones(plane.size // 2)]


def pinhole_rays(camera):
    pixels = pixel_grid(camera["width"], camera["height"])
    return with_unit_depth((pixels - [camera["cx"], camera["cy"]]) / [camera["fx"], camera["fy"]])


def render_room(folder: Path, *options):
    np.savetxt(folder / "poses.txt", matrices().reshape(-1, 16))
    given = ["--mesh", write_room(folder), "--poses", folder / "poses.txt"]
    verisim("simulate", "--out", folder / "out", *given, *options)
    return folder / "out"


def assert_room_depth(folder: Path, rays):
    """`rays` have a z of 1, so the distance to the nearest of the six planes is the depth."""
    for index, pose in enumerate(matrices()):
        ways = rays @ pose[:3, :3].T
        expected = ((np.where(ways > 0, HIGH, LOW) - pose[:3, 3]) / ways).min(1)
        depth = read_frame(folder, "depth", index).ravel() * read_camera(folder)["depth_unit_mm"]
        np.testing.assert_allclose(depth, expected, atol=DEPTH_TOLERANCE)


def save_calibration(path: Path, terms, **more):
    store = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    values = {"image_width": WIDTH, "image_height": HEIGHT, "camera_matrix": MATRIX}
    for key, value in (values | {"distortion_coefficients": terms} | more).items():
        store.write(key, value)
    store.release()
    return path


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_opencv_pinhole(tmp_path, suffix):
    terms = np.array([[-0.12, 0.03, 0.004, -0.003, 0.002, 0.05, 0.01, 0.001]])
    out = render_room(tmp_path, "--camera", save_calibration(tmp_path / f"a.{suffix}", terms))
    pixels, until = pixel_grid(WIDTH, HEIGHT)[:, None], (cv2.TERM_CRITERIA_COUNT, 200, 0)
    plane = cv2.undistortPointsIter(pixels, MATRIX, terms, np.eye(3), np.eye(3), until)
    assert_room_depth(out, with_unit_depth(plane))


def test_opencv_fisheye(tmp_path):
    terms = np.array([[-0.04, 0.02, -0.005, 0.001]])
    out = render_room(
        tmp_path, "--camera", save_calibration(tmp_path / "a.yml", terms, fisheye_model=1)
    )
    plane = cv2.fisheye.undistortPoints(pixel_grid(WIDTH, HEIGHT)[:, None], MATRIX, terms)
    assert_room_depth(out, with_unit_depth(plane))


def test_c3vd_lens_at_another_size(tmp_path):
    lens = {"width": 1350, "height": 1080, "cx": 678.5448, "cy": 542.9759}
    lens |= {"a0": 769.2436, "a1": 0, "a2": -8.127706e-4, "a3": 6.256742e-7, "a4": -1.196622e-9}
    lens |= {"c": 0.999987, "d": 0.002883, "e": -0.002963}
    (tmp_path / "a.json").write_text(json.dumps(lens))
    out = render_room(tmp_path, "--camera", tmp_path / "a.json", "--size", "45x36")
    pixels = (pixel_grid(45, 36) + 0.5) * 30 - 0.5 - [lens["cx"], lens["cy"]]
    sensor = pixels @ np.linalg.inv([[lens["c"], lens["d"]], [lens["e"], 1]]).T
    ahead = np.polyval([lens[f"a{i}"] for i in (4, 3, 2, 1, 0)], np.hypot(*sensor.T))
    # The corners look backwards, where there is no depth.
    assert (ahead < 0).any()
    ways = np.c_[sensor, ahead] @ TURNS[0].as_matrix().T
    expected = ((np.where(ways > 0, HIGH, LOW) - PLACES[0]) / ways).min(1) * ahead.clip(0)
    depth = read_frame(out, "depth", 0).ravel() / 100
    np.testing.assert_allclose(depth, expected, atol=DEPTH_TOLERANCE)


POSE_FILES = {
    "rows of 12": (lambda: matrices()[:, :3].reshape(-1, 12), []),
    "by columns": (lambda: matrices().transpose(0, 2, 1).reshape(-1, 16), []),
    "blocks": (lambda: matrices().reshape(-1, 4), []),
    "timed quaternions": (lambda: np.c_[[0.5, 1, 1.5], PLACES, TURNS.as_quat()], []),
    "metres": (lambda: np.c_[PLACES / 1000, TURNS.as_quat()], ["--pose-units", "m"]),
    "ras": (lambda: (np.diag([-1, -1, 1, 1]) @ matrices()).reshape(-1, 16), ["--pose-axes", "ras"]),
    "inverse": (lambda: np.linalg.inv(matrices()).reshape(-1, 16), ["--invert-poses"]),
}


@pytest.mark.parametrize("form", POSE_FILES)
def test_forms_of_poses(tmp_path, form):
    table, options = POSE_FILES[form]
    np.savetxt(tmp_path / "poses.txt", table())
    given = ["--mesh", write_room(tmp_path), "--poses", tmp_path / "poses.txt", *options]
    verisim("simulate", "--out", tmp_path / "out", "--size", "24x16", *given)
    np.testing.assert_allclose(read_poses(tmp_path / "out"), matrices()[:, :3], atol=1e-4)
    assert_room_depth(tmp_path / "out", pinhole_rays(read_camera(tmp_path / "out")))


@pytest.fixture(scope="module", params=["airway", "colon"])
def stretch(request, tmp_path_factory) -> Path:
    out = tmp_path_factory.mktemp(request.param)
    course = ["--from", 30, "--to", 36, "--count", 3, "--size", "160x128", "--look", "camera"]
    verisim("simulate", "--scene", "lumen", "--organ", request.param, "--out", out, *course)
    return out


def test_depth_lies_on_the_written_mesh(stretch):
    corners = np.fromfile(stretch / "mesh.stl", STL_RECORD, offset=84)["corners"].astype(float)
    pose, rays = read_poses(stretch)[1], pinhole_rays(read_camera(stretch))
    a, b, c = ((corners - pose[:, 3]) @ pose[:, :3]).transpose(1, 0, 2)
    # A ray is a positive mix of the corners of the triangles that it meets.
    sides, volume = np.array([np.cross(b, c), np.cross(c, a), np.cross(a, b)]), np.cross(b, c) * a
    sides /= volume.sum(1)[:, None]
    depth = read_frame(stretch, "depth", 1).ravel() / 100
    for pixel in range(0, len(rays), 331):
        shares = sides @ rays[pixel]
        nearest = 1 / shares[:, (shares >= 0).all(0)].sum(0).max()
        assert depth[pixel] == pytest.approx(nearest, abs=DEPTH_TOLERANCE)


def test_one_frame_reprojects_into_another(stretch):
    camera, poses = read_camera(stretch), read_poses(stretch)
    points = pinhole_rays(camera) * read_frame(stretch, "depth", 2).reshape(-1, 1) / 100
    seen = (points @ poses[2, :, :3].T + poses[2, :, 3] - poses[0, :, 3]) @ poses[0, :, :3]
    pixels = seen[:, :2] / seen[:, 2:] * [camera["fx"], camera["fy"]] + [camera["cx"], camera["cy"]]

    def warp(picture):
        return map_coordinates(picture, pixels.T[::-1], order=1, cval=np.nan)

    def hue(index):
        picture = read_frame(stretch, "images", index)
        return picture[..., 1] / picture.sum(2)

    miss = np.abs(warp(read_frame(stretch, "depth", 0) / 100) - seen[:, 2])
    assert np.nanmedian(miss) < 0.02
    # Vessels stay on the wall, and do not travel with the scope.
    both = miss < 0.1
    assert both.mean() > 0.7
    assert np.corrcoef(warp(hue(0))[both], hue(2).ravel()[both])[0, 1] > 0.8


# From, to and radius in mm. The last is too thin for a scope of 3 mm.
TREE = [
    ([0, 0, 90], [0, 0, 45], 8),
    ([0, 0, 45], [-22, 0, 20], 5.5),
    ([0, 0, 45], [25, 4, 24], 5),
    ([-22, 0, 20], [-26, 18, 0], 3.5),
    ([-22, 0, 20], [-42, -10, 26], 3),
    ([25, 4, 24], [30, -14, 2], 3.5),
    ([25, 4, 24], [44, 16, 22], 2.6),
    ([0, 0, 65], [0, 28, 60], 1.1),
]


def tree_distance(points):
    """Negative inside."""
    distances = []
    for start, end, radius in TREE:
        run, offset = np.subtract(end, start), points - start
        share = (offset @ run / (run @ run)).clip(0, 1)
        distances.append(np.linalg.norm(offset - share[..., None] * run, axis=-1) - radius)
    return np.min(distances, 0)


@pytest.mark.parametrize("top", [104, 80], ids=["closed", "cut open"])
def test_paths_reach_every_branch_of_a_segmentation(tmp_path, top):
    corner, spacing = np.array([-50, -22, -8]), np.array([0.8, 0.8, 1.25])
    axes = [np.arange(*span) for span in zip(corner, [52, 34, top], spacing, strict=True)]
    voxels = tree_distance(np.stack(np.meshgrid(*axes, indexing="ij"), -1)) < 0
    points, faces, *_ = marching_cubes(voxels.astype(float), 0.5, spacing=spacing)
    mesh = write_obj(tmp_path / "tree.obj", (points + corner) / 10, faces, "# SPACE=RAS")
    options = ["--mesh", mesh, "--units", "cm", "--scope-diameter", 3, "--size", "16x16"]
    answer = verisim("simulate", "--out", tmp_path / "out", *options)
    assert (answer["branches"], answer["organ"], answer["axes"]) == (4, "airway", "RAS")

    places = read_poses(tmp_path / "out")[:, :, 3]
    assert tree_distance(places).max() < -0.75
    assert places[0, 2] > 60
    nearest = [np.linalg.norm(places - end, axis=1).min() for _, end, _ in TREE[3:]]
    assert max(nearest[:-1]) < 6
    assert nearest[-1] > 20
