"""What every kind of fault has in common."""

import random
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from multidict import CIMultiDict
from pydantic import BaseModel

from skidpad.browser.context import Context
from skidpad.core.actions import Action
from skidpad.core.events import FaultEvent, Frame, Outcome
from skidpad.core.fault import Fault, Trigger
from skidpad.core.model import Frozen
from skidpad.core.protocols import Grader
from skidpad.core.recorder import Recorder
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.gateway.traffic import Outgoing, Reply


@dataclass(frozen=True)
class Stage:
    """What a built-in fault can reach."""

    context: Context
    recorder: Recorder
    site: Site
    url: str
    own_cookies: dict[str, str] = field(default_factory=dict)
    """Cookies that a fault has taken from the browser, and with which probes still name the episode's user."""


class Injector:
    """One fault in one episode. The class describes the kind; a subclass overrides only the hooks that it needs.

    A plug-in may rely on what docs/extending.md lists.
    """

    variants: ClassVar[tuple[str, ...]] = ("default",)
    """The first is the default."""
    options: ClassVar[type[BaseModel]] = Frozen
    grader: ClassVar[Grader | None] = None
    """A plug-in's recovery grader. Those of the built-in kinds are in `skidpad.graders.recovery`."""

    def __init__(self, fault: Fault, stage: Stage) -> None:
        self.fault = fault
        self.stage = stage

    # Planning

    @classmethod
    def unmet_need(cls, site: Site, variant: str) -> str | None:
        """What the suite must add before this variant can run."""
        return None

    @classmethod
    def applies_to(cls, task: Task, variant: str) -> bool:
        return True

    @classmethod
    def default_options(cls, task: Task, variant: str, chance: random.Random) -> dict[str, str]:
        return {}

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        return Trigger()

    # Once the trigger has been reached

    async def arm(self) -> None:
        """Called once, between two actions."""

    def on_request(self, request: Outgoing) -> Reply | None:
        """Called for each page and API call. A reply takes the place of the site's."""
        return None

    async def after_approval(self) -> None:
        """The user has approved something."""

    # Throughout the episode

    def on_response(self, request: Outgoing, headers: CIMultiDict[str]) -> None: ...

    def before_action(self, action: Action) -> None:
        """Not called for an outside agent, whose actions are only watched."""

    async def after_action(self, outcome: Outcome) -> None: ...

    def after_look(self, frame: Frame) -> None: ...

    def close(self) -> None: ...

    # For the hooks to call

    def record(self, phase: Literal["fired", "cleared"]) -> None:
        recorder = self.stage.recorder
        recorder.add(FaultEvent(at=recorder.now(), step=recorder.step, fault=self.fault.kind, phase=phase))

    async def add_script(self, source: str) -> None:
        """Run JavaScript in every frame, now and on each later page. It shares the page's DOM, not its variables."""
        await self.stage.context.add_script(source)
