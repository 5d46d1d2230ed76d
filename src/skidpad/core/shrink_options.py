"""How to shrink an episode. These fields are the flags of `skidpad shrink`."""

from dataclasses import dataclass
from pathlib import Path

from skidpad.core.errors import BadInputError


@dataclass(frozen=True, kw_only=True)
class ShrinkOptions:
    tries: int = 5
    """The most rollouts for each candidate. By default, 5. Give 1 for an agent that always does the same."""
    out: Path | None = None
    """Where to keep the tries, each of which is a run. By default, a new folder under runs/."""
    suite: str | None = None
    """In place of the run's, if that has moved."""
    agent: str | None = None
    """In place of the run's."""
    model: str | None = None
    """In place of the run's."""
    base_url: str | None = None
    """Where the model is served, which a run does not store."""

    def __post_init__(self) -> None:
        if self.tries < 1:
            raise BadInputError(f"--tries is {self.tries}, and must be at least 1.")
