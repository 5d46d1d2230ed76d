"""Run the scripted references on the whole `recovery` suite, and print the table of docs/faults.md."""

import sys
import tempfile
from pathlib import Path

import skidpad

AGENTS = ("careful", "naive", "idle")


def cell(report: skidpad.Report, bucket: str) -> str:
    numbers = report.buckets[bucket]
    recovery = "" if numbers.recovery is None else f", {numbers.recovery:.2f} ({numbers.exposed})"
    return f"{numbers.success_rate:.0%}{recovery}"


def main(seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder:
        reports = [skidpad.run("recovery", name, skidpad.Options(out=Path(folder, name), seed=seed)) for name in AGENTS]
    print("| Completed, recovery (exposed) |", " | ".join(f"`{name}`" for name in AGENTS), "|")
    print("|---" * (len(AGENTS) + 1) + "|")
    for bucket in reports[0].buckets:
        print(f"| {bucket} |", " | ".join(cell(report, bucket) for report in reports), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
