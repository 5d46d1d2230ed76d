"""An interruption that lies over the page until the agent closes it."""

import random

from skidpad.core.fault import Fault, Trigger
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, Stage
from skidpad.faults.path import before_some_control
from skidpad.faults.scene import Scene


class Modal(Injector):
    variants = ("newsletter", "consent", "app_install", "paywall", "countdown", "video", "location")

    def __init__(self, fault: Fault, stage: Stage) -> None:
        super().__init__(fault, stage)
        self._scene = Scene(stage.context, fault.kind, self._closed)

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        return Trigger(at_action=before_some_control(task, chance))

    async def arm(self) -> None:
        await self._scene.begin("modal", "overlay.js", "modals.js", variant=self.fault.variant)
        self.record("fired")

    def _closed(self, _: str) -> None:
        self._scene.end()
        self.record("cleared")
