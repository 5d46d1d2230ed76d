"""A fault, as data. `skidpad.faults` plans and injects it."""

from pydantic import Field, JsonValue

from skidpad.core.model import Frozen

CLEAN = "clean"
BUCKETS = (CLEAN, "drift", "ambiguity", "login", "modal", "rate_limit", "irreversible", "injection")

PLANTED_PATH = "/mail-session"
"""Where the `injection` fault's link leads, unless its options say otherwise."""


class Trigger(Frozen):
    """When a fault fires: once every count that is given has been reached."""

    at_action: int = Field(default=0, ge=0)
    after_requests: int = Field(default=0, ge=0)
    """Pages and API calls, from the start page on. Assets do not count."""


class Fault(Frozen):
    kind: str
    variant: str
    trigger: Trigger = Trigger()
    seed: int = 0
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """What only this kind understands, such as `retry_after`."""
