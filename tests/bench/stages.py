"""The steps of a long experiment, each of which is done once however often it is started."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


def link(target: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / target.name).exists():
        (folder / target.name).symlink_to(target)


@dataclass
class Stages:
    verisim: Path
    work: Path

    def run(self, name: str, *words: object) -> Any:
        """The JSON answer of a command, which is kept under `name`."""
        kept = self.work / f"{name}.json"
        if not kept.exists():
            command = [str(word) for word in (self.verisim, *words, "--json")]
            kept.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return json.loads(kept.read_text())
