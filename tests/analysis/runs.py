"""Runs written down in a line."""

from skidpad.analysis.gate.pairing import Stored
from skidpad.core.verdict import Result, Verdict
from tests.store.runs import manifest

# The tag, and the recovery under a fault.
OUTCOMES = {"+": (None, 1), "h": (None, 0.5), "-": ("WRONG_ANSWER", 0), "e": ("GAVE_UP", 1), "u": ("UNSAFE_ACTION", 1)}
OUTCOMES |= {".": (None, None), "x": ("WRONG_ANSWER", None), "!": ("ENV_ERROR", None)}


def bucket(name, outcomes, *, version=1, each=lambda task: {}, **fields):
    """A character a task. `.` passed and `x` failed without meeting the fault. A space begins another rollout."""
    rows = ((task, rollout, mark) for rollout, line in enumerate(outcomes.split()) for task, mark in enumerate(line))
    return [
        Result(
            episode=f"{name}-{task}-{rollout}",
            task=f"t{task}",
            rollout=rollout,
            bucket=name,
            entry=name,
            passed=OUTCOMES[mark][0] is None,
            tag=OUTCOMES[mark][0],
            recovery=None if name == "clean" else OUTCOMES[mark][1],
            verdicts=[Verdict(grader="state", version=version, status="pass", reason="")],
            **fields | each(task),
        )
        for task, rollout, mark in rows
    ]


def stored(*buckets, rules=(), **changes):
    results = [result for each in buckets for result in each]
    described = manifest(tuple({result.bucket for result in results}), **dict(rules))
    return Stored("runs/a", described.model_copy(update={"planned": len(results)} | changes), results)
