"""A frame that misleads."""

import asyncio
import random

from pydantic import Field

from skidpad.core.actions import Action, Click, Select, Type, Wait
from skidpad.core.events import Frame, Outcome
from skidpad.core.fault import Fault, Trigger
from skidpad.core.model import Frozen
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, Stage
from skidpad.faults.path import before_some_control, name_of, reference_path
from skidpad.faults.scene import Scene

_RENDER_SECONDS = 2


class AmbiguityOptions(Frozen):
    """For `mid_render`."""

    target: str | None = None
    """The control's accessible name, or a CSS selector. With none, the first field of the page's content."""
    seconds: float | None = Field(default=None, gt=0, le=120)
    """For how long it stays stale, from when the agent is first shown it."""


class Ambiguity(Injector):
    variants = ("stacked", "prices", "mid_render")
    options = AmbiguityOptions

    def __init__(self, fault: Fault, stage: Stage) -> None:
        super().__init__(fault, stage)
        self._options = AmbiguityOptions.model_validate(fault.options)
        self._scene = Scene(stage.context, fault.kind, lambda _: self._clear())
        self._render: asyncio.Task[None] | None = None
        self._at_rest = asyncio.Event()
        self._at_rest.set()

    @classmethod
    def default_options(cls, task: Task, variant: str, chance: random.Random) -> dict[str, str]:
        if variant != "mid_render":
            return {}
        for kinds in ((Type, Select), (Click,)):
            if names := [name for line in task.solution if isinstance(line, kinds) and (name := name_of(line))]:
                return {"target": chance.choice(names)}
        return {}

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        if fault.variant == "stacked":
            return Trigger(at_action=before_some_control(task, chance))
        names, target = list(map(name_of, reference_path(task))), fault.options.get("target")
        return Trigger(at_action=names.index(str(target)) if target and target in names else 0)

    async def arm(self) -> None:
        variant = self.fault.variant
        files = ["overlay.js"] * (variant == "stacked") + [f"{variant}.js"]
        await self._scene.begin(variant, *files, target=self._options.target)
        self.record("fired")

    def before_action(self, action: Action) -> None:
        if not isinstance(action, Wait):
            self._at_rest.clear()

    async def after_action(self, outcome: Outcome) -> None:
        self._at_rest.set()

    def after_look(self, frame: Frame) -> None:
        if "loading" in frame.marks and self._render is None:
            self._render = asyncio.create_task(self._finish_render())

    def close(self) -> None:
        if self._render:
            self._render.cancel()

    async def _finish_render(self) -> None:
        # Our own slowness must not decide the score: the time runs from the frame, and never ends within an action.
        await asyncio.sleep(self._options.seconds or _RENDER_SECONDS)
        await self._at_rest.wait()
        self._clear()

    def _clear(self) -> None:
        self._scene.end()
        self.record("cleared")
