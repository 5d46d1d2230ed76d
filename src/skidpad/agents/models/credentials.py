"""Letting a model sign in without ever being sent the password."""

from skidpad.core.actions import AnyAction
from skidpad.core.observation import Observation
from skidpad.core.script import PASSWORD, with_credentials
from skidpad.core.session import Session


def account_note(session: Session) -> str:
    """What the model is told of the user's account; nothing, if the suite has none."""
    if session.username is None or session.password is None:
        return ""
    return (
        f'The user\'s account on this site has the username "{session.username}". '
        f"To enter its password, type exactly {PASSWORD} and it will be filled in."
    )


async def act(session: Session, action: AnyAction) -> Observation:
    """Act with the password in place of its placeholder, and return the page with the placeholder put back."""
    return _masked(session, await session.act(with_credentials(action, session.username, session.password)))


async def observe(session: Session) -> Observation:
    return _masked(session, await session.observe())


def _masked(session: Session, page: Observation) -> Observation:
    password = session.password
    if not password or password == session.username:
        return page

    # Only where typed text comes back. A test account's password is often a common word, and is on the page by chance.
    def masked(text: str | None) -> str | None:
        return text and text.replace(password, PASSWORD)

    elements = tuple(
        each.model_copy(update={"value": masked(each.value)}) if each.value and password in each.value else each
        for each in page.elements
    )
    return page.model_copy(update={"elements": elements, "error": masked(page.error)})
