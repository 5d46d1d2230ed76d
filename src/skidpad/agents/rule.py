"""The WebShop paper's rule baseline: search for the instruction, and buy the first result with no options."""

from skidpad.core.session import Session

_BUTTONS = ("back to search", "next >")


async def rule(session: Session, /) -> None:
    if (await session.observe()).content is None:
        await _in_a_browser(session)
        return
    page = await session.command(f"search[{session.goal}]")
    if first := next((label for label in page.clickables if label not in _BUTTONS), None):
        await session.command(f"click[{first}]")
        await session.command("click[buy now]")


async def _in_a_browser(session: Session) -> None:
    await session.type(session.goal, into="Search for a product")
    page = await session.click("Search")
    if first := next((each for each in page.elements if "/item/" in (each.href or "")), None):
        await session.click(first)
        await session.click("Buy Now")
