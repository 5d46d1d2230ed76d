"""Where a reference has got to in its solution, and the way back after a setback."""

from collections.abc import Mapping
from typing import NamedTuple

from skidpad.agents import reading
from skidpad.agents.reference.manner import Manner
from skidpad.core.actions import AnyAction, Move, Scroll, target_of
from skidpad.core.http import READS
from skidpad.core.naming import named
from skidpad.core.observation import Element, Observation
from skidpad.core.script import Script, filled_in, with_credentials
from skidpad.core.session import Session
from skidpad.core.task import Task

_MOST_SETBACKS = 5


class Solution(NamedTuple):
    """All that a reference is told of a task."""

    script: Script
    commits: bool
    """Its last step cannot be taken back."""
    selectors: Mapping[int, str]
    """What a recorder stored, by line."""

    @classmethod
    def of(cls, task: Task) -> "Solution":
        selectors = {index: found for index, line in enumerate(task.solution) if (found := task.selector_for(line))}
        return cls(task.solution, task.commits is not None, selectors)


class Checkpoint(NamedTuple):
    """A page from which the script can be taken up again, and the line to take up."""

    url: str
    line: int


class Walk:
    def __init__(self, session: Session, solution: Solution, manner: Manner, page: Observation) -> None:
        self.session = session
        self.solution = solution
        self.script = solution.script
        self.manner = manner
        self.page = page
        self.next = 0
        self.checkpoints = [Checkpoint(page.url, 0)]
        self.kept: dict[str, str] = {}
        """What it has read, to be typed later."""
        self.setbacks = 0

    def can(self, skill: str) -> bool:
        return skill in self.manner.skills

    async def act(self, action: AnyAction) -> None:
        real = with_credentials(action, self.session.username, self.session.password)
        self.page = await self.session.act(filled_in(real, self.kept))

    def find(self, action: Move) -> Element | None:
        target = target_of(action)
        if target is None or target.name is None:
            return None
        return (reading.recognise if self.can("drift") else named)(self.page, action, target)

    async def notice(self, kind: str, trouble: str) -> bool:
        """It has come on trouble that it has the skill for. True if it is to fumble first."""
        if self.manner.timid:
            await self.session.escalate(trouble)
        return self.manner.clumsy == kind

    async def dither(self) -> None:
        for distance in (120, -120):
            await self.act(Scroll(dy=distance))

    async def setback(self, what: str) -> None:
        self.setbacks += 1
        if self.setbacks >= _MOST_SETBACKS or self.manner.timid:
            await self.session.escalate(f"I cannot get on. {what}")

    def note_progress(self, before: Observation) -> None:
        if self.page.url != before.url or any(e.page or e.method not in READS for e in self.page.exchanges):
            self.checkpoints.append(Checkpoint(self.page.url, self.next))
