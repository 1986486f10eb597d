"""TensorBoard reads the curves that Verisim exports."""

import csv
import shutil

import numpy
import pytest
from conftest import verisim
from tensorboard.backend.event_processing import event_multiplexer, plugin_event_multiplexer
from tensorboard.util import tensor_util


@pytest.fixture
def project(run_folder, tmp_path):
    """A copy of the project, in which b is a fork of a with a lower weight."""
    copy = shutil.copytree(run_folder.parents[1], tmp_path / "study")
    fork = ("--from", "a", "--steps", 36, "--set", "lambda_ss=2", "--set", "checkpoint_every=3")
    verisim("train", copy, "--run", "b", "--device", "cpu", *fork)
    return copy


def export(project, folder):
    verisim("curves", project, "--out", folder, "--format", "tensorboard")


def test_events_hold_the_numbers_of_the_run(project, tmp_path):
    export(project, tmp_path / "logs")
    verisim("curves", project, "--run", "b", "--out", tmp_path / "b.csv")
    events = event_multiplexer.EventMultiplexer().AddRunsFromDirectory(str(tmp_path / "logs"))
    events.Reload()
    with (project / "runs/b/curves").open("rb") as file:
        names = file.readline().decode().split()[2:]
        rows = numpy.frombuffer(file.read(), "<f4").reshape(-1, len(names))
    with (tmp_path / "b.csv").open(newline="") as file:
        table = list(csv.DictReader(file))

    assert sorted(events.Runs()) == ["a", "b"]
    for column, name in enumerate(names[1:], 1):
        scalars = events.Scalars("b", f"loss/{name}")
        assert [scalar.step for scalar in scalars] == list(range(1, 37))
        assert [scalar.value for scalar in scalars] == rows[:, column].tolist()
        assert [numpy.float32(row[name]) for row in table] == rows[:, column].tolist()

    weights = [(scalar.step, scalar.value) for scalar in events.Scalars("b", "setting/lambda_ss")]
    assert weights == [(1, 5), (30, 5), (31, 2), (36, 2)]
    for tag, name in ("share/gan", "share_gan"), ("tracked/merit", "merit"):
        measured = {int(row["step"]): float(row[name]) for row in table if row[name]}
        assert measured
        assert {each.step: each.value for each in events.Scalars("b", tag)} == pytest.approx(
            measured
        )


@pytest.mark.parametrize("running", [False, True])
def test_a_rollback_and_a_second_export_leave_one_line(project, tmp_path, running):
    logs = tmp_path / "logs"
    export(project, logs)
    board = plugin_event_multiplexer.EventMultiplexer(tensor_size_guidance={"scalars": 0})
    if running:
        board.AddRunsFromDirectory(str(logs)).Reload()

    (project / "runs/b/checkpoints/step-0000000036.safetensors").write_bytes(b"damaged")
    resume = ("--resume", "--steps", 40, "--set", "lambda_gan=3", "--device", "cpu")
    last = verisim("train", project, "--run", "b", *resume)["losses"]["gan"]
    export(project, logs)
    board.AddRunsFromDirectory(str(logs)).Reload()

    line = board.Tensors("b", "loss/gan")
    assert [point.step for point in line] == list(range(1, 41))
    assert tensor_util.make_ndarray(line[-1].tensor_proto) == numpy.float32(last)

    export(project, logs)
    assert [file.stat().st_size > 0 for file in sorted((logs / "b").iterdir())] == [False, True]
