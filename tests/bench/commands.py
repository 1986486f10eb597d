"""Runs the programs that the benchmarks time."""

import json
import os
import resource
import subprocess
import tempfile
from typing import Any


class CommandError(Exception):
    pass


def run_counted(
    *command: object, env: dict[str, str] | None = None
) -> tuple[Any, resource.struct_rusage]:
    """The JSON that a command prints, and what it used."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        child = subprocess.Popen(words, stdout=output, stderr=messages, env=env)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if child.returncode:
            raise CommandError(f"{' '.join(words)} failed:\n{messages.read()[-2000:]}")
        return json.load(output), usage


def run(*command: object, env: dict[str, str] | None = None) -> tuple[Any, float]:
    """The JSON that a command prints, and its peak memory in MiB."""
    answer, usage = run_counted(*command, env=env)
    return answer, usage.ru_maxrss / 1024
