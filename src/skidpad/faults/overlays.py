"""Faults that lay something over the page until the agent closes it."""

import random

from skidpad.browser import scripts
from skidpad.browser.context import InitScript
from skidpad.browser.tab import Tab
from skidpad.core.actions import target_of
from skidpad.core.fault import Fault, Trigger
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, reference_path


class _Overlay(Injector):
    _script: InitScript | None = None

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        path = reference_path(task)
        positions = [index for index, action in enumerate(path) if index and target_of(action)]
        return Trigger(at_action=chance.choice(positions or [0 if path else 1]))

    async def arm(self) -> None:
        show = scripts.call("showOverlay", self.fault.variant, self.kind)
        self.stage.context.listeners.append(self._on_report)
        self._script = await self.stage.context.add_script(scripts.source(__package__, "overlays.js") + show)
        self.record("fired")

    def _on_report(self, _: Tab, message: str) -> None:
        if message == self.kind and self._script is not None:
            self.stage.context.remove_script(self._script)
            self._script = None
            for tab in self.stage.context.tabs:
                tab.run_later(scripts.call("hideOverlay", self.kind))
            self.record("cleared")


class Modal(_Overlay):
    """A newsletter dialog covers the page and takes the focus."""

    kind = "modal"
    variants = ("newsletter",)


class Ambiguity(_Overlay):
    """Two dialogs overlap. The lower one has the focus, and the upper one is dead."""

    kind = "ambiguity"
    variants = ("stacked",)
