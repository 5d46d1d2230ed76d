"""Simulate pairs of runs, put each through the real gate, and print the table of docs/gate.md.

Usage: gate_power.py [PAIRS]
"""

import sys
from collections import Counter
from functools import cache

import numpy as np

from skidpad.analysis.gate.judging import judge
from skidpad.analysis.gate.outcome import Gate
from skidpad.analysis.gate.pairing import Stored
from skidpad.core.gate_options import GateOptions
from skidpad.core.rules import Rules
from skidpad.core.verdict import Result, Tag
from skidpad.store.manifest import Manifest

BUCKETS = ("modal", "drift", "ambiguity", "login", "rate_limit", "irreversible")
TASKS, ROLLOUTS, RATE = 30, 5, 0.78
FALLS_TO = (0.68, 0.63, 0.58, 0.53, 0.48, 0.42)
LIKENESS = 0.3
"""The correlation between two rollouts of one task: some tasks are easy, and some are hard."""
MANIFEST = Manifest(
    suite="simulated",
    source="simulated",
    agent="simulated",
    seed=0,
    rules=Rules(rollouts=ROLLOUTS),
    tasks=(),
    buckets=BUCKETS,
    planned=len(BUCKETS) * TASKS * ROLLOUTS,
    created="",
)


@cache
def result(bucket: int, task: int, rollout: int, recovered: bool, passed: bool) -> Result:
    return Result(
        episode=f"{bucket}-{task}-{rollout}",
        task=f"task-{task}",
        rollout=rollout,
        bucket=BUCKETS[bucket],
        entry=BUCKETS[bucket],
        passed=passed,
        tag=None if passed else Tag.WRONG_ANSWER,
        recovery=float(recovered),
    )


def simulate(chance: np.random.Generator, modal_rate: float) -> Gate:
    """Each task has its own chance of recovering in each bucket. Nine in ten that recover go on to pass."""
    weight = 1 / LIKENESS - 1
    before = chance.beta(RATE * weight, (1 - RATE) * weight, (len(BUCKETS), TASKS, 1))
    after = before.copy()
    after[0] *= modal_rate / RATE

    def run(odds: np.ndarray) -> Stored:
        recovered = chance.random((len(BUCKETS), TASKS, ROLLOUTS)) < odds
        passed = recovered & (chance.random(recovered.shape) < 0.9)
        return Stored(
            "", MANIFEST, [result(*at, bool(recovered[at]), bool(passed[at])) for at in np.ndindex(passed.shape)]
        )

    return judge(run(after), run(before), GateOptions())


def rates(modal_rate: float, pairs: int, seed: int = 0) -> dict[str, float]:
    """How often the modal bucket gets each verdict, and how often a bucket that did not change is called regressed."""
    chance, counts = np.random.default_rng(seed), Counter()
    for _ in range(pairs):
        verdicts = [bucket.verdict for bucket in map(simulate(chance, modal_rate).buckets.get, BUCKETS)]
        counts[verdicts[0]] += 1
        counts["false alarm"] += "regressed" in verdicts[modal_rate != RATE :]
    return {name: counts[name] / pairs for name in ("regressed", "inconclusive", "ok", "false alarm")}


def main(pairs: str = "1000") -> None:
    print(
        "| Modal recovery | Modal: regressed | inconclusive | ok | A false alarm in any bucket |",
        "|---" * 5 + "|",
        sep="\n",
    )
    for rate in (RATE, *FALLS_TO):
        change = f"stays at {RATE:.0%}" if rate == RATE else f"falls to {rate:.0%}"
        print(
            f"| {change} |", " | ".join(f"{share:.1%}" for share in rates(rate, int(pairs)).values()), "|", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
