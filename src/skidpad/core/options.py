"""How to run a suite. The command line's flags and the library's options are these same fields."""

import math
from dataclasses import dataclass
from pathlib import Path

from skidpad.core.errors import BadInputError


@dataclass(frozen=True, kw_only=True)
class Options:
    out: Path | None = None
    """The run folder. Give the same one again to resume. By default, a new folder under runs/."""
    task: tuple[str, ...] = ()
    """Run only the task with this id. Repeat it for more."""
    fault: tuple[str, ...] = ()
    """Run only this bucket: a kind of fault, or clean. Repeat it for more."""
    limit: int | None = None
    """Run only the first so many tasks."""
    rollouts: int | None = None
    """How many times to run each task under each fault. By default, once."""
    concurrency: int | None = None
    """How many episodes to run at a time. By default, two for each core and at most eight."""
    seed: int = 0
    """Decides where faults fall. The same seed gives the same faults."""
    max_steps: int | None = None
    """The most actions in one episode. By default, 50."""
    retries: int | None = None
    """Further attempts after the site, the browser or the harness broke. By default, 2."""
    timeout: float | None = None
    """The most seconds for one episode. By default, 300."""

    def __post_init__(self) -> None:
        for name, least in (("limit", 1), ("rollouts", 1), ("concurrency", 1), ("max_steps", 1), ("retries", 0)):
            if (value := getattr(self, name)) is not None and value < least:
                raise BadInputError(f"--{name.replace('_', '-')} is {value}, and must be at least {least}.")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise BadInputError(f"--timeout is {self.timeout:g}, and must be a number of seconds above 0.")
        for name in ("task", "fault"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
