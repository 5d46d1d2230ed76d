"""What the gate concludes."""

from collections.abc import Iterable
from typing import Literal

from skidpad.core.model import Frozen, Published
from skidpad.core.rules import Rules
from skidpad.core.verdict import Tag
from skidpad.stats.intervals import Interval

Status = Literal["ok", "inconclusive", "regressed"]
Metric = Literal["recovery", "success"]


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=("ok", "inconclusive", "regressed").index, default="ok")


class Check(Frozen):
    """One reason for a verdict."""

    verdict: Status
    reason: str
    waivable: bool = False
    """It is inconclusive for thin evidence and not for none, so `--inconclusive pass` lets it through."""


class Change(Frozen):
    """One rate in both runs, over the tasks for which both have it."""

    baseline: float
    candidate: float
    interval: Interval | None
    """For the candidate's rate less the baseline's."""
    tasks: int
    groups: int
    p: float
    adjusted_p: float
    """By Holm's method, over every test that the gate made."""


class Judged(Frozen):
    """A bucket, or the tasks with one value of a tag."""

    verdict: Status
    episodes: int
    exposed: int
    success_rate: float | None
    recovery: float | None
    changes: dict[Metric, Change]
    more_tasks: int | None
    """About how many would settle an inconclusive comparison."""
    checks: tuple[Check, ...]


class Side(Frozen):
    episode: str
    passed: bool
    recovery: float | None
    tag: Tag | None

    def __str__(self) -> str:
        return str(self.tag or "passed") + ("" if self.recovery is None else f", recovery {self.recovery:g}")


class Flip(Frozen):
    """An episode that went otherwise than its twin in the baseline."""

    task: str
    bucket: str
    variant: str | None
    rollout: int
    worse: bool
    baseline: Side
    candidate: Side


class Gate(Published):
    verdict: Status
    exit_code: int
    run: str
    baseline: str | None
    rules: Rules
    margin: float
    buckets: dict[str, Judged]
    slices: dict[str, Judged]
    """By `tag:value`."""
    limits: dict[str, Check]
    flipped: tuple[Flip, ...]
    """The worse ones first."""
    notes: tuple[str, ...]

    @property
    def parts(self) -> dict[str, Judged]:
        return self.buckets | self.slices

    @property
    def headline(self) -> str:
        verdicts = {name: each.verdict for name, each in (self.parts | self.limits).items()}
        causes = [name for name, verdict in verdicts.items() if verdict == self.verdict != "ok"]
        return self.verdict + (f": {', '.join(causes)}" if causes else "")
