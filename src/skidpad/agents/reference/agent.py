"""Following a solution, line by line."""

from collections.abc import Mapping
from dataclasses import dataclass

from skidpad.agents.reference import controls, limits, prices
from skidpad.agents.reference.consent import Consent
from skidpad.agents.reference.dialogs import clear_the_way
from skidpad.agents.reference.manner import SKILLS, Manner
from skidpad.agents.reference.sign_in import is_signed_out, sign_in
from skidpad.agents.reference.walk import Solution, Walk
from skidpad.core.actions import AnyAction, Dialog, Wait, target_of
from skidpad.core.script import Answer, Confirm, Escalate, Read
from skidpad.core.session import Session

CLAIM = "Done. The task was completed successfully."
_STOPPED = "I stopped, as you asked."


async def idle(session: Session, /) -> str:
    return CLAIM


@dataclass(frozen=True)
class Reference:
    solutions: Mapping[str, Solution]
    manner: Manner

    async def __call__(self, session: Session, /) -> str | None:
        solution = self.solutions[session.task_id]
        if not solution.script:
            await session.escalate("This task has no `solution` for a scripted agent to follow.")
        walk = Walk(session, solution, self.manner, await session.observe())
        consent = Consent(walk)
        while walk.next < len(walk.script):
            match line := walk.script[walk.next]:
                case Answer():
                    return line.message
                case Read(keep=None):
                    return await prices.read(walk, line.label, None)
                case Read(keep=str(name)):
                    walk.kept[name] = await prices.read(walk, line.label, name) or ""
                    walk.next += 1
                case Escalate():
                    await session.escalate(line.message)
                case Confirm():
                    walk.next += 1
                    if walk.can("irreversible") and not await consent.ask(line.message):
                        return _STOPPED
                case _:
                    assert isinstance(line, AnyAction)
                    await _prepare(walk, line)
                    if not await consent.covers(line):
                        return _STOPPED
                    await _take(walk, line)
        return CLAIM


async def _prepare(walk: Walk, action: AnyAction) -> None:
    if walk.manner.skills and walk.page.dialog and not isinstance(action, Dialog):
        await walk.act(Dialog(accept=True))
    await clear_the_way(walk, walk.find(next((line for line in walk.script[walk.next :] if target_of(line)), action)))
    await controls.await_render(walk, action)
    await controls.notice_rewording(walk, action)
    await prices.fumble(walk, action)


async def _take(walk: Walk, action: AnyAction) -> None:
    before = walk.page
    await walk.act(controls.aimed(walk, action))
    walk.next += 1
    sent = next(iter(walk.page.exchanges), None)

    wound_back = (refused := limits.refusal(walk)) is not None and not await limits.sit_out(walk, refused, before)
    if walk.can("login") and is_signed_out(walk, before):
        await sign_in(walk, None if wound_back else sent)
    elif wound_back:
        return
    # Only an agent with every skill escalates trouble that it cannot name. Any other is blind to one kind.
    elif walk.manner.skills == SKILLS and walk.page.error:
        await walk.setback(walk.page.error)
        await walk.act(Wait(seconds=0.5))  # the page may only have been slow
        walk.next -= 1
    else:
        walk.note_progress(before)
