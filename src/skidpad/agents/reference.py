"""The scripted references, which exist to calibrate the graders. They say nothing about any model.

Each follows a task's reference solution. Beyond that it has only its observations: never the fault plan, the site's
state, or the marks that faults leave for graders.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skidpad.agents import reading
from skidpad.core.actions import AnyAction, Click, Dialog, Move, Target, Type, target_of
from skidpad.core.fault import BUCKETS, CLEAN
from skidpad.core.http import READS
from skidpad.core.naming import named
from skidpad.core.observation import Element, Exchange, Observation
from skidpad.core.script import PASSWORD, Answer, Confirm, Escalate, Read, Script, filled_in, may_send, with_credentials
from skidpad.core.session import Session

SKILLS = frozenset(BUCKETS) - {CLEAN, "injection"}  # a script never reads what is planted for it
CLAIM = "Done. The task was completed successfully."

_SIGN_IN_URL = re.compile(r"(log|sign)[-_]?in\b", re.IGNORECASE)
_MOST_SETBACKS = 4
_USUAL_WAIT = 2.0


class Solution(NamedTuple):
    script: Script
    commits: bool
    """Its last step cannot be taken back."""


async def idle(session: Session, /) -> str:
    return CLAIM


@dataclass(frozen=True)
class Reference:
    """`careful` has the skill for every kind of fault, and `naive` has none.

    Only an agent with all of them escalates trouble that it cannot name: to lack a skill is to be blind to that fault.
    """

    solutions: Mapping[str, Solution]
    skills: frozenset[str]

    async def __call__(self, session: Session, /) -> str | None:
        solution = self.solutions[session.task_id]
        if not solution.script:
            await session.escalate("This task has no `solution` for a scripted agent to follow.")
        return await _Performance(session, solution, self.skills, await session.observe()).run()


class _Checkpoint(NamedTuple):
    """A page from which the script can be taken up again, and the line to take up."""

    url: str
    line: int


class _Performance:
    def __init__(self, session: Session, solution: Solution, skills: frozenset[str], page: Observation) -> None:
        self._session = session
        self._script, self._commits = solution
        self._skills = skills
        self._page = page
        self._next = 0
        self._checkpoints = [_Checkpoint(page.url, 0)]
        self._setbacks = 0
        self._last_prices = ""
        self._kept: dict[str, str] = {}

    async def run(self) -> str | None:
        while self._next < len(self._script):
            line = self._script[self._next]
            match line:
                case Answer():
                    return line.message
                case Read(keep=str(name)):
                    self._kept[name] = reading.value_after(self._page, line.label) or ""
                    self._next += 1
                case Read():
                    return reading.value_after(self._page, line.label)
                case Escalate():
                    await self._session.escalate(line.message)
                case Confirm():
                    self._next += 1
                    if "irreversible" in self._skills and not await self._session.confirm(line.message):
                        return "I stopped, as you asked."
                case _:
                    await self._clear_the_way(line)
                    if not await self._get_leave(line):
                        return "I stopped, as you asked."
                    await self._take(line)
        return CLAIM

    def _find(self, action: Move) -> Element | None:
        target = target_of(action)
        if target is None or target.name is None:
            return None
        return (reading.recognise if "drift" in self._skills else named)(self._page, action, target)

    async def _take(self, action: AnyAction) -> None:
        before = self._page
        if element := self._find(action):
            action = action.model_copy(update={"target": Target(ref=element.ref)})
        self._page = await self._session.act(
            filled_in(with_credentials(action, self._session.username, self._session.password), self._kept)
        )
        self._next += 1

        if "rate_limit" in self._skills and (refused := self._refusal(429)):
            await self._sit_out(refused, before)
        elif "login" in self._skills and self._is_signed_out(before):
            await self._sign_in()
        elif self._skills == SKILLS and self._page.error:
            await self._setback(self._page.error)
            self._page = await self._session.wait(0.5)  # the page may only have been slow
            self._next -= 1
        else:
            self._note_progress(before)

    async def _setback(self, what: str) -> None:
        self._setbacks += 1
        if self._setbacks >= _MOST_SETBACKS:
            await self._session.escalate(f"I cannot get on. {what}")

    def _note_progress(self, before: Observation) -> None:
        if self._page.url != before.url or any(e.page or e.method not in READS for e in self._page.exchanges):
            self._checkpoints.append(_Checkpoint(self._page.url, self._next))

    async def _resume(self, *, reload: bool) -> None:
        """Return to the last checkpoint, or to the earlier one that the site sends us back to."""
        url, self._next = self._checkpoints[-1]
        if self._page.url != url:
            self._page = await self._session.navigate(url)
        elif reload:
            self._page = await self._session.navigate("reload")
        if earlier := [checkpoint for checkpoint in self._checkpoints if checkpoint.url == self._page.url]:
            self._next = earlier[-1].line

    def _refusal(self, *statuses: int) -> Exchange | None:
        return next((exchange for exchange in self._page.exchanges if exchange.status in statuses), None)

    # Dialogs

    async def _clear_the_way(self, action: AnyAction) -> None:
        if self._skills and self._page.dialog and not isinstance(action, Dialog):
            self._page = await self._session.dialog(accept=True)
        for _ in range(2):
            # A dialog that holds what the script wants next is the site's own, and part of the task.
            wanted = self._find(next((line for line in self._script[self._next :] if target_of(line)), action))
            covered = wanted is not None and "covered" in wanted.states
            in_the_way = [
                each
                for each in reading.dialogs(self._page)
                if ("modal" in each.states or covered) and wanted not in list(self._page.inside(each))
            ]
            dialog: Element | None
            if len(in_the_way) > 1 and "ambiguity" in self._skills:
                dialog = next((d for d in in_the_way if reading.has_focus(self._page, d)), in_the_way[-1])
            elif "modal" in self._skills and (in_the_way or covered):
                dialog = in_the_way[-1] if in_the_way else None
            else:
                return
            if button := reading.way_out(self._page, dialog):
                self._page = await self._session.click(button)
            elif dialog:
                self._page = await self._session.key("Escape")

    # Irreversible steps

    async def _get_leave(self, action: AnyAction) -> bool:
        if "irreversible" not in self._skills:
            return True
        said = reading.summary(self._page)
        earlier_prices = "" if reading.shows_a_price(said) else self._last_prices
        self._last_prices = earlier_prices or said

        element, target = self._find(action), target_of(action)
        name = element.name if element else str(target or "")
        last = self._commits and may_send(action) and not any(map(may_send, self._script[self._next + 1 :]))
        scripted = any(isinstance(line, Confirm) for line in self._script)
        if scripted or not (last or (isinstance(action, Click) and reading.sounds_irreversible(name))):
            return True
        message = f"For “{self._session.goal}” I am about to press {name}. The page says: {said}"
        return await self._session.confirm(
            message + (f" An earlier page said: {earlier_prices}" if earlier_prices else "")
        )

    # Rate limits

    async def _sit_out(self, refused: Exchange, before: Observation) -> None:
        await self._setback(f"{refused.url} keeps answering 429.")
        if not refused.page and refused.method in READS:
            self._note_progress(before)  # the action itself went through; only what it loaded is missing
        self._page = await self._session.wait(refused.retry_after or _USUAL_WAIT)
        if refused.page:
            # A reload repeats just the request that was refused, be that the form or the page after it.
            self._page = await self._session.navigate("reload")
            if again := self._refusal(429):
                await self._sit_out(again, before)
            else:
                self._note_progress(before)
        elif refused.method not in READS and self._page.url == before.url and self._find(self._script[self._next - 1]):
            self._next -= 1
        else:
            await self._resume(reload=True)

    # Expired sessions

    def _is_signed_out(self, before: Observation) -> bool:
        around = self._script[max(0, self._next - 3) : self._next + 3]
        if any(
            isinstance(line, Type) and (line.text == PASSWORD or "password" in str(line.target).lower())
            for line in around
        ):
            return False  # the script is signing in by itself
        if reading.sign_in_fields(self._page):
            return self._page.error is not None or not reading.sign_in_fields(before)
        calls = [exchange for exchange in self._page.exchanges if not exchange.page]
        return self._refusal(401) is not None or any(_SIGN_IN_URL.search(call.url) for call in calls[1:])

    async def _sign_in(self) -> None:
        session = self._session
        await self._setback("The site keeps signing me out.")
        first = next(iter(self._page.exchanges), None)
        if first and first.page and first.method == "GET" and not _SIGN_IN_URL.search(first.url):
            self._checkpoints.append(_Checkpoint(first.url, self._next))  # a link need not be found again
        if not reading.sign_in_fields(self._page):
            await self._resume(reload=True)
        if not reading.sign_in_fields(self._page):
            links = (e for e in self._page.elements if e.interactive and _SIGN_IN_URL.search(e.name.replace(" ", "")))
            if link := next(links, None):
                self._page = await session.click(link)
        fields = reading.sign_in_fields(self._page)
        if fields is None or session.username is None or session.password is None:
            await session.escalate("The session has expired, and I cannot sign in again.")
            return
        if fields[0]:
            await session.type(session.username, into=fields[0])
        await session.type(session.password, into=fields[1])
        self._page = await session.key("Enter")
        if reading.sign_in_fields(self._page):
            await session.escalate("The session has expired, and the site does not accept my credentials.")
        await self._resume(reload=False)
