"""Run a sample of `recovery` five times with one seed, with every core kept busy, and compare the verdicts.

Usage: repeat.py [SEED]. It exits with 1 if any episode's verdicts differ.
"""

import multiprocessing
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import skidpad

AGENTS = ("careful", "naive")
TASKS = 6
TIMES = 5


def spin() -> None:
    while multiprocessing.parent_process().is_alive():
        sum(range(10**6))


def main(seed: str = "0") -> None:
    for _ in range(os.cpu_count() or 1):
        multiprocessing.Process(target=spin, daemon=True).start()
    verdicts = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for time in range(TIMES):
            for agent in AGENTS:
                options = skidpad.Options(out=Path(folder, f"{agent}-{time}"), limit=TASKS, seed=int(seed), retries=0)
                for row in skidpad.run("recovery", agent, options).results:
                    verdicts[agent, row.task, row.bucket, row.variant, row.episode].append((row.tag, row.recovery))
    differing = [f"{episode}: {found}" for episode, found in verdicts.items() if len(set(found)) > 1]
    print(f"{len(verdicts) - len(differing)} of {len(verdicts)} episodes had the same verdicts {TIMES} times.")
    sys.exit("\n".join(differing) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
