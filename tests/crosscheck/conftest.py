"""Other people's programs read what Verisim writes. VERISIM names the program under test."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("VERISIM", ROOT / "build/app/cli/verisim")).resolve()
TINY = (
    "size=32x32",
    "generator_width=4",
    "generator_blocks=4",
    "discriminator_width=4",
    "nce_width=16",
)


def pytest_addoption(parser):
    parser.addoption("--count-log", type=Path, help="write the outcomes as Meson's log has them")


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    lines = {"passed": "ok ", "skipped": "ok # SKIP ", "failed": "not ok ", "error": "not ok "}
    tap = "\n".join(
        start + report.nodeid
        for outcome, start in lines.items()
        for report in terminalreporter.stats.get(outcome, [])
    )
    if log := config.getoption("count_log"):
        log.write_text(json.dumps({"result": "FAIL" if exitstatus else "OK", "stdout": tap}))


def verisim(*words: object) -> dict:
    """Runs a command that must succeed, and gives its answer."""
    done = subprocess.run(
        [PROGRAM, *map(str, words), "--json"],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="session")
def renders(tmp_path_factory) -> Path:
    """A folder with simulated frames in plain/ and camera/."""
    folder = tmp_path_factory.mktemp("renders")
    for look in ("plain", "camera"):
        verisim("simulate", "--out", folder / look, "--look", look, "--count", 3, "--size", "67x45")
    return folder


@pytest.fixture(scope="session")
def run_folder(renders) -> Path:
    """A tiny run, trained fast enough for its pictures not to be grey."""
    project = renders / "study"
    verisim("new", project, "--synthetic", renders / "plain", "--real", renders / "camera")
    settings = [word for text in (*TINY, "learning_rate=0.002") for word in ("--set", text)]
    options = ["--method", "constructs", "--device", "cpu"]
    verisim("train", project, "--run", "a", "--steps", 30, *options, *settings)
    return project / "runs/a"
