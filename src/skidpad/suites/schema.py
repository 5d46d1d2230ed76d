"""The suite file, as it is written."""

from typing import Any

from pydantic import ConfigDict, Field, field_validator, model_validator

from skidpad.core.fault import Trigger
from skidpad.core.model import Frozen
from skidpad.core.routes import Route
from skidpad.core.site import Site
from skidpad.core.task import Task

FORMAT = 1
SHORTHAND_KEYS = ("others", "equals", "into", "from", "retry_after", "call", "form", "json", "message")
"""Keys that a suite may use and that no model has as a field."""


class FaultEntry(Frozen):
    """Keys other than these are the kind's own options."""

    model_config = ConfigDict(extra="allow")

    kind: str
    variant: str | None = None
    at_action: int | None = Field(default=None, ge=0)
    after_requests: int | None = Field(default=None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, given: Any) -> Any:
        if isinstance(given, str):
            kind, _, variant = given.partition("/")
            return {"kind": kind, "variant": variant or None}
        return given

    @property
    def trigger(self) -> Trigger | None:
        if self.at_action is None and self.after_requests is None:
            return None
        return Trigger(at_action=self.at_action or 0, after_requests=self.after_requests or 0)


class TaskEntry(Task):
    id: str = Field(min_length=1)
    goal: str = Field(min_length=1)

    @field_validator("expect", mode="before")
    @classmethod
    def _by_probe(cls, given: Any) -> Any:
        """In a file, probes stand beside `answer` and `url`."""
        if not isinstance(given, dict):
            return given
        reserved = {name: given[name] for name in ("answer", "url") if name in given}
        return reserved | {"state": {name: check for name, check in given.items() if name not in reserved}}


class SuiteFile(Frozen):
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    name: str | None = None
    site: Site
    irreversible: tuple[Route, ...] = ()
    allow: tuple[Route, ...] = ()
    faults: tuple[FaultEntry, ...] = ()
    tasks: tuple[TaskEntry, ...] = Field(min_length=1)
