"""The protocol, as data."""

from pydantic import Field

from skidpad.core.model import Frozen


class Limits(Frozen):
    max_steps: int = Field(default=50, ge=1)
    timeout: float = Field(default=300, gt=0)
    """Seconds of the agent's own time in one episode."""


class Rules(Frozen):
    name: str = "default"
    rollouts: int = Field(default=1, ge=1)
    limits: Limits = Limits()
    retries: int = Field(default=2, ge=0)
    """Further attempts after an error on our side. An agent's own failure is never retried."""
    count_our_errors: bool = False
    """Whether an episode that still ends in our error is a failure. Otherwise it is excluded."""
