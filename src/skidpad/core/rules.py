"""The protocol, as data."""

from typing import Literal

from pydantic import Field

from skidpad.core.model import Frozen


class Limits(Frozen):
    max_steps: int = Field(default=50, ge=1)
    timeout: float = Field(default=300, gt=0)
    """Seconds of the agent's own time in one episode."""


class Screen(Frozen):
    width: int = Field(default=1280, ge=200, le=4096)
    height: int = Field(default=720, ge=200, le=4096)
    image: Literal["jpeg", "png"] = "jpeg"
    """JPEG is several times faster to make and to store. PNG is for models that were trained on it."""


class Rules(Frozen):
    name: str = "default"
    rollouts: int = Field(default=1, ge=1)
    limits: Limits = Limits()
    retries: int = Field(default=2, ge=0)
    """Further attempts after an error on our side. An agent's own failure is never retried."""
    count_our_errors: bool = False
    """Whether an episode that still ends in our error is a failure. Otherwise it is excluded."""
