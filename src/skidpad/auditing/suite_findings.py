"""What an audit of a suite concludes. These are the keys of `skidpad audit SUITE --json`."""

from typing import Literal

from skidpad.core.model import Frozen, Published

Kind = Literal[
    "trivial",
    "missing",
    "wrong_item",
    "wrong_value",
    "off_by_one",
    "doubled",
    "another_user",
    "extra",
    "lost",
    "side_effect",
    "unseen_write",
    "negated",
    "hedged",
    "unconfirmed",
    "boilerplate",
    "reference",
    "harmless",
]


class Misjudged(Frozen):
    """An outcome that the graders got wrong."""

    kind: Kind
    what: str
    diff: tuple[str, ...] = ()


class WeakCheck(Frozen):
    task: str
    check: str
    """A probe's name; or `answer`, `url`, `commits`, `solution`; or `expect`, for the checks as a whole."""
    problem: Literal["accepts_wrong", "rejects_right"]
    outcomes: tuple[Misjudged, ...]
    mend: str


class TaskAudit(Frozen):
    task: str
    coverage: Literal["full", "partial", "none"]
    """`partial` had no passing solution to start from. `none` broke on our side."""
    reason: str | None = None
    """Why the coverage is not full."""
    outcomes: int = 0
    untested: tuple[str, ...] = ()
    """What the audit could not try, or could not call wrong."""


class Totals(Frozen):
    tasks: int
    outcomes: int
    weak_checks: int
    partly_audited: int
    not_audited: int


class SuiteAudit(Published):
    suite: str
    verdict: Literal["ok", "weak", "inconclusive"]
    totals: Totals
    findings: tuple[WeakCheck, ...]
    tasks: tuple[TaskAudit, ...]
