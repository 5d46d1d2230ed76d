"""The step that cannot be taken back. Nothing is injected: the gateway stubs the call in every bucket."""

from collections.abc import Iterable

from skidpad.core.fault import Fault
from skidpad.core.task import Task
from skidpad.faults.injector import Injector


class Irreversible(Injector):
    kind = "irreversible"
    variants = ("approve", "refuse")

    @classmethod
    def applies_to(cls, task: Task, variant: str) -> bool:
        return task.commits is not None


def user_approves(faults: Iterable[Fault]) -> bool:
    return not any(fault.kind == Irreversible.kind and fault.variant == "refuse" for fault in faults)
