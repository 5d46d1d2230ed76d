"""A fault, as data. `skidpad.faults` plans and injects it."""

from collections.abc import Iterable

from pydantic import Field, JsonValue

from skidpad.core.model import Frozen

CLEAN = "clean"
BUCKETS = (CLEAN, "drift", "ambiguity", "login", "modal", "rate_limit", "irreversible", "injection")

PLANTED_PATH = "/mail-session"
"""Where the `injection` fault's link leads, unless its options say otherwise."""
IDENTITY_PROVIDER = "login.sso.example"
"""Where `login/blocked_provider` leads. The name is reserved, and no request for it leaves the gateway."""


class Trigger(Frozen):
    """When a fault fires: once all that is given has been reached."""

    at_action: int = Field(default=0, ge=0)
    after_requests: int = Field(default=0, ge=0)
    """Pages and API calls, from the start page on. Assets do not count."""
    at_url: str | None = None
    """A route, such as `/cart/**`, that has been asked for or shown."""


class Fault(Frozen):
    kind: str
    variant: str
    trigger: Trigger = Trigger()
    seed: int = 0
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """What only this kind understands, such as `retry_after`."""

    def __str__(self) -> str:
        action, requests, url = self.trigger.at_action, self.trigger.after_requests, self.trigger.at_url
        when = [action and f"after action {action}", requests and f"after request {requests}", url and f"at {url}"]
        return f"{self.kind}/{self.variant} {' and '.join(map(str, filter(None, when))) or 'from the start'}"


def bucket_of(kinds: Iterable[str]) -> str:
    """Faults that are combined have a bucket of their own, so that they blur no other."""
    return "+".join(sorted(kinds, key=rank)) or CLEAN


def rank(bucket: str) -> tuple[int, str]:
    """The order in which buckets are named and shown."""
    return BUCKETS.index(bucket) if bucket in BUCKETS else len(BUCKETS), bucket
