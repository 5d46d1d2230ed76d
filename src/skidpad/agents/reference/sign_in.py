"""Signing in again: the `login` skill."""

import re

from skidpad.agents import reading
from skidpad.agents.reference.dialogs import clear_the_way
from skidpad.agents.reference.limits import persist, resume
from skidpad.agents.reference.walk import Checkpoint, Walk
from skidpad.core.actions import Click, Key, Target, Type
from skidpad.core.observation import Element, Exchange, Observation
from skidpad.core.script import PASSWORD, USERNAME

_SIGN_IN = re.compile(r"(log|sign)[-_ ]?in\b|anmelden", re.IGNORECASE)


def is_signed_out(walk: Walk, before: Observation) -> bool:
    page = walk.page
    around = walk.script[max(0, walk.next - 3) : walk.next + 3]
    typing = [line for line in around if isinstance(line, Type)]
    if any(line.text == PASSWORD or "password" in str(line.target).lower() for line in typing):
        return False  # the script is signing in by itself
    if reading.sign_in_fields(page):
        return page.error is not None or not reading.sign_in_fields(before)
    calls = [exchange for exchange in page.exchanges if not exchange.page]
    refused = any(exchange.status == 401 for exchange in page.exchanges)
    return refused or _is_barred(page) or _is_a_shell(page) or any(_SIGN_IN.search(call.url) for call in calls[1:])


async def sign_in(walk: Walk, sent: Exchange | None) -> None:
    """`sent` is the first request of the action that met the expiry."""
    session = walk.session
    await walk.setback("The site has signed me out.")
    if await walk.notice("login", "The site has signed me out."):
        await walk.dither()
    if sent and sent.page and sent.method == "GET" and not _SIGN_IN.search(sent.url):
        walk.checkpoints.append(Checkpoint(sent.url, walk.next))  # a link need not be found again

    if not (reading.sign_in_fields(walk.page) or _is_barred(walk.page) or _is_a_shell(walk.page)):
        await resume(walk, reload=True)
    if not reading.sign_in_fields(walk.page) and (links := _ways_in(walk.page)):
        await clear_the_way(walk, links[0])
        await persist(walk, Click(target=Target(ref=links[0].ref)))
    fields = reading.sign_in_fields(walk.page)
    if fields is None or session.username is None or session.password is None:
        await session.escalate("The session has expired, and I cannot sign in again.")
        return
    for field, text in zip(fields, (USERNAME, PASSWORD), strict=True):
        if field:
            await clear_the_way(walk, field)
            await walk.act(Type(text=text, target=Target(ref=field.ref)))
    await clear_the_way(walk, fields[1])
    await persist(walk, Key(keys="Enter"))
    if reading.sign_in_fields(walk.page):
        await session.escalate("The session has expired, and the site does not accept my credentials.")
    await resume(walk, reload=False)


def _ways_in(page: Observation) -> list[Element]:
    return [element for element in page.elements if element.interactive and _SIGN_IN.search(element.name)]


def _is_barred(page: Observation) -> bool:
    """It has been sent to sign in, and that page does not open."""
    return (page.status or 0) >= 400 and _SIGN_IN.search(page.url.partition("?")[0]) is not None


def _is_a_shell(page: Observation) -> bool:
    """All that the page's content offers is to sign in."""
    controls = [element for element in reading.content(page) if element.interactive]
    return len(controls) == 1 and controls[0] in _ways_in(page)
