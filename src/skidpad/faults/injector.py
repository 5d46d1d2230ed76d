"""What every kind of fault has in common."""

import random
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from multidict import CIMultiDict
from pydantic import BaseModel

from skidpad.browser.context import Context
from skidpad.core.actions import AnyAction, Move
from skidpad.core.events import FaultEvent, Outcome
from skidpad.core.fault import Fault, Trigger
from skidpad.core.model import Frozen
from skidpad.core.protocols import Grader
from skidpad.core.recorder import Recorder
from skidpad.core.script import may_send
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.gateway.traffic import Outgoing, Reply


@dataclass(frozen=True)
class Stage:
    """What a fault can reach."""

    context: Context
    recorder: Recorder
    site: Site
    url: str
    own_cookies: dict[str, str] = field(default_factory=dict)
    """Cookies that a fault has taken from the browser, and with which probes still name the episode's user."""


class Injector:
    """One fault in one episode. The class describes the kind; a subclass overrides only the hooks that it needs."""

    kind: ClassVar[str]
    variants: ClassVar[tuple[str, ...]]
    """The first is the default."""
    options: ClassVar[type[BaseModel]] = Frozen
    grader: ClassVar[Grader | None] = None

    def __init__(self, fault: Fault, stage: Stage) -> None:
        self.fault = fault
        self.stage = stage

    @classmethod
    def unmet_need(cls, site: Site, variant: str) -> str | None:
        """What the suite must add before this fault can run."""
        return None

    @classmethod
    def applies_to(cls, task: Task, variant: str) -> bool:
        return True

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        return Trigger()

    @classmethod
    def default_options(cls, task: Task, variant: str, chance: random.Random) -> dict[str, str]:
        return {}

    async def arm(self) -> None:
        """Called once, between two actions, when the trigger has been reached."""

    def after_action(self, outcome: Outcome) -> None: ...

    def on_request(self, request: Outgoing) -> Reply | None:
        """Called for each page and API call once the trigger has been reached."""
        return None

    def on_response(self, request: Outgoing, headers: CIMultiDict[str]) -> None: ...

    def record(self, phase: Literal["fired", "cleared"]) -> None:
        recorder = self.stage.recorder
        recorder.add(FaultEvent(at=recorder.now(), step=recorder.step, fault=self.kind, phase=phase))


def reference_path(task: Task) -> list[Move]:
    """The solution's actions. A fault that is placed among them is one that an agent has to meet."""
    return [line for line in task.solution if isinstance(line, AnyAction)]


def sending_positions(task: Task) -> list[int]:
    """For each action of the solution that may reach the site, the number of actions before it."""
    positions = [index for index, action in enumerate(reference_path(task)) if may_send(action)]
    return positions[:-1] if task.commits else positions  # the call that commits ends at the gateway
