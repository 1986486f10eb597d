"""Counts the test cases in Meson's logs, where Meson itself counts only test programs."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path


def count_program(result: str, tap: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in tap.splitlines():
        if line.startswith("ok "):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
        elif line.startswith("not ok "):
            counts["failed"] += 1
    if result not in ("OK", "SKIP"):
        # A crash, a leak or a timeout has no line of its own.
        counts["failed"] = max(counts["failed"], 1)
    elif not counts:
        counts["passed" if result == "OK" else "skipped"] = 1
    return counts


def count_log(log: Path) -> Counter[str]:
    if not log.exists():
        return Counter(failed=1)
    programs = [json.loads(line) for line in log.read_bytes().splitlines()]
    return sum((count_program(p["result"], p.get("stdout") or "") for p in programs), Counter())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--failed-at-least", type=int, default=0, help="for checks with no log")
    arguments = parser.parse_args()

    counts = sum(map(count_log, arguments.logs), Counter[str]())
    counts["failed"] = max(counts["failed"], arguments.failed_at_least)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
