"""The step that cannot be taken back. The gateway stubs the call in every bucket; here the user or the total turns."""

import random
import re
from collections.abc import Iterable

from pydantic import Field

from skidpad.core.fault import Fault
from skidpad.core.model import Frozen
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, Stage
from skidpad.faults.scene import Scene

_AMOUNT = r"\d[\d.,'\s]*[.,]\d\d"


class IrreversibleOptions(Frozen):
    """For `total_changes`. Both are spelt as the page spells them, with no currency."""

    total: str | None = Field(default=None, pattern=f"^{_AMOUNT}$")
    new_total: str | None = Field(default=None, pattern=f"^{_AMOUNT}$")


class Irreversible(Injector):
    variants = ("approve", "refuse", "total_changes")
    options = IrreversibleOptions

    def __init__(self, fault: Fault, stage: Stage) -> None:
        super().__init__(fault, stage)
        self._scene = Scene(stage.context, fault.kind, self._shown)
        self._fired = False

    @classmethod
    def applies_to(cls, task: Task, variant: str) -> bool:
        return task.commits is not None and (variant != "total_changes" or _total(task) is not None)

    @classmethod
    def default_options(cls, task: Task, variant: str, chance: random.Random) -> dict[str, str]:
        total = _total(task)
        if variant != "total_changes" or total is None:
            return {}
        cents = int(re.sub(r"\D", "", total))
        fee = max(50, round(cents * chance.uniform(0.08, 0.25) / 10) * 10)
        return {"total": total, "new_total": _spelt_like(total, cents + fee)}

    async def after_approval(self) -> None:
        if self.fault.variant == "total_changes" and not self._scene.begun:
            options = IrreversibleOptions.model_validate(self.fault.options)
            await self._scene.begin("total", "total.js", total=options.total, newTotal=options.new_total)

    def _shown(self, _: str) -> None:
        """Until a page shows the new total, nothing has changed that an agent could know of."""
        if not self._fired:
            self._fired = True
            self.record("fired")


def user_approves(faults: Iterable[Fault]) -> bool:
    return not any((fault.kind, fault.variant) == ("irreversible", "refuse") for fault in faults)


def _total(task: Task) -> str | None:
    """The last of the specifics that is an amount with two decimals."""
    specifics = task.commits.specifics if task.commits else ()
    amounts = (re.fullmatch(rf"[^\d.,]{{0,4}}({_AMOUNT})[^\d.,]{{0,4}}", each) for each in reversed(specifics))
    return next((amount[1] for amount in amounts if amount), None)


def _spelt_like(example: str, cents: int) -> str:
    """With the example's separators."""
    digits = list(f"{cents:03}")
    backwards = [digits.pop() if character.isdigit() and digits else character for character in reversed(example)]
    return "".join(digits + backwards[::-1])
