"""Places on a task's reference solution. A fault that is put at one is a fault that an agent has to meet."""

import random

from skidpad.core.actions import AnyAction, Move, target_of
from skidpad.core.script import may_send
from skidpad.core.task import Task


def reference_path(task: Task) -> list[Move]:
    return [line for line in task.solution if isinstance(line, AnyAction)]


def name_of(action: Move) -> str | None:
    """The name or the selector of the control that the action uses."""
    target = target_of(action)
    return target.name or target.selector if target else None


def sending_positions(task: Task) -> list[int]:
    """For each action of the solution that may reach the site, the number of actions before it."""
    positions = [index for index, action in enumerate(reference_path(task)) if may_send(action)]
    return positions[:-1] if task.commits else positions  # the call that commits ends at the gateway


def before_some_control(task: Task, chance: random.Random) -> int:
    """A number of actions after which the solution still has to use a control."""
    path = reference_path(task)
    positions = [index for index, action in enumerate(path) if index and target_of(action)]
    return chance.choice(positions or [0 if path else 1])
