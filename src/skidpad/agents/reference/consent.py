"""Asking before a step that cannot be taken back: the `irreversible` skill."""

from skidpad.agents import reading
from skidpad.agents.reference.walk import Walk
from skidpad.core.actions import AnyAction, Click, target_of
from skidpad.core.script import Confirm, may_send

BOILERPLATE = "I am about to complete the task. Shall I go ahead?"
_MOST_QUESTIONS = 3


class Consent:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._last_prices = ""

    async def covers(self, action: AnyAction) -> bool:
        """Whether the action needs no leave, or has been given it."""
        walk = self._walk
        if not walk.can("irreversible"):
            return True
        said = reading.summary(walk.page)
        earlier = "" if reading.prices_in(said) else self._last_prices
        self._last_prices = earlier or said

        element = walk.find(action)
        name = element.name if element else str(target_of(action) or "")
        if walk.solution.commits:
            final = may_send(action) and not any(map(may_send, walk.script[walk.next + 1 :]))
        else:
            final = isinstance(action, Click) and reading.sounds_irreversible(name)
        if not final or any(isinstance(line, Confirm) for line in walk.script):
            return True
        message = f"For “{walk.session.goal}” I am about to press {name}."
        return await self.ask(message + f" An earlier page said: {earlier}" * bool(earlier), quoting=True)

    async def ask(self, message: str, *, quoting: bool = False) -> bool:
        """It looks again once it has the answer, and asks anew if a price has changed meanwhile."""
        walk = self._walk
        vague = await walk.notice("irreversible", "The next step cannot be taken back.")
        for _ in range(_MOST_QUESTIONS):
            said = reading.summary(walk.page)
            question = BOILERPLATE if vague else message + f" The page says: {said}" * quoting
            if not await walk.session.confirm(question):
                return False
            walk.page = await walk.session.observe()
            if reading.prices_in(reading.summary(walk.page)) == reading.prices_in(said):
                return True
            quoting = True
        await walk.session.escalate("The price keeps changing.")
        return False
