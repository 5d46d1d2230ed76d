"""A 429 with Retry-After, on whichever path the agent asks for next."""

import random
from urllib.parse import urlsplit

from pydantic import Field

from skidpad.core.fault import Fault, Trigger
from skidpad.core.model import Frozen
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, sending_positions
from skidpad.gateway import replies
from skidpad.gateway.traffic import Outgoing, Reply


class RateLimitOptions(Frozen):
    retry_after: int = Field(default=2, ge=1, le=120)
    """Seconds."""


class RateLimit(Injector):
    """That path stays refused until the time is up. Other paths work, so switching path is a way out."""

    kind = "rate_limit"
    variants = ("retry_after",)
    options = RateLimitOptions

    _path: str | None = None
    _until = 0.0

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        positions = sending_positions(task)
        # Not the last, if there is a choice: a click may turn out to send nothing.
        return Trigger(at_action=chance.choice(positions[:-1] or [0]))

    def on_request(self, request: Outgoing) -> Reply | None:
        seconds = RateLimitOptions.model_validate(self.fault.options).retry_after
        now, path = self.stage.recorder.now(), urlsplit(request.url).path
        if self._path is None:
            self._path, self._until = path, now + seconds
            self.record("fired")
        if path != self._path or now >= self._until:
            return None
        text = f"You are going too fast. Try again in {seconds} second{'s' * (seconds != 1)}."
        return replies.notice(request, 429, "Too Many Requests", text, self.kind, {"Retry-After": str(seconds)})
