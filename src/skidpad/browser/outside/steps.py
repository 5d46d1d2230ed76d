"""An outside agent's steps, as they are put together from the pieces that the watcher sees."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from skidpad.browser.cdp import Params
from skidpad.browser.context import Context
from skidpad.browser.tab import Tab
from skidpad.core.actions import Action, Type
from skidpad.core.events import Outcome
from skidpad.core.protocols import StepLog


@dataclass
class Draft:
    action: Action
    outcome: Outcome
    tab: Tab
    pressed: bool = False
    """A mouse button is still down."""
    ended: bool = False

    @property
    def unfinished(self) -> bool:
        """Clearing a field is the first half of typing into it."""
        return self.pressed or (isinstance(self.action, Type) and not self.action.text)

    def is_on(self, other: Outcome) -> bool:
        a, b = self.outcome.hit, other.hit
        return a is not None and b is not None and (a.selector, a.role, a.name) == (b.selector, b.role, b.name)


class Steps:
    """A step stays a draft until the agent turns to something else. Only then can it be known to be whole."""

    def __init__(self, context: Context, log: StepLog, after_action: Callable[[Outcome], Awaitable[None]]) -> None:
        self._context = context
        self._log = log
        self._after_action = after_action
        self._unsettled: list[Outcome] = []
        self._commands: list[asyncio.Future[Params]] = []
        self._looked: tuple[float, object] = (-math.inf, None)
        self.last: Draft | None = None

    @property
    def open(self) -> Draft | None:
        return None if self.last is None or self.last.ended else self.last

    def begin(self, draft: Draft) -> None:
        """Raises `EpisodeOver` at the step cap."""
        self.end()
        self._log.begin_step()
        self.last = draft

    def revise(self, action: Action) -> None:
        """The last step turns out to have been this, even if it had seemed to be over."""
        assert self.last is not None
        self.last.action = action
        if self.last.ended:
            self._log.revise_step(action)

    def command(self) -> asyncio.Future[Params]:
        """A future for the reply to a command that is part of the open step."""
        self._commands.append(asyncio.get_running_loop().create_future())
        return self._commands[-1]

    def end(self) -> None:
        if draft := self.open:
            draft.ended = True
            self._log.end_step(draft.action, draft.outcome)
            self._unsettled.append(draft.outcome)

    async def settle(self) -> None:
        """End the open step as a built-in agent's ends: wait for the page, fire the faults that are due, and look."""
        while self.last and (self.open or self._unsettled):
            commands, self._commands = self._commands, []
            await self.last.tab.attempt(asyncio.gather(*commands))
            if self._context.tabs:
                await self._context.settle()
            self.end()
            while self._unsettled:
                await self._after_action(self._unsettled.pop(0))
            await self.look()

    async def look(self, unless_within: float = 0) -> None:
        """Take a frame, unless one is that many seconds fresh and the page has not scrolled since."""
        if not self._context.tabs:
            return
        tab, now = await self._context.active(), asyncio.get_running_loop().time
        view = (tab, await tab.attempt(tab.run(tab.id, "scrollOffset")) if tab.dialog is None else None)
        if now() - self._looked[0] >= unless_within or view != self._looked[1]:
            await self._log.look()
            self._looked = (now(), view)
