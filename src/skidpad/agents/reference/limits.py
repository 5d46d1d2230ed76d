"""Sitting out a rate limit: the `rate_limit` skill. Also the way back to a checkpoint, which may meet one."""

import re

from skidpad.agents.reference.dialogs import clear_the_way
from skidpad.agents.reference.walk import Walk
from skidpad.core.actions import AnyAction, Navigate, Wait
from skidpad.core.http import READS
from skidpad.core.observation import Exchange, Observation

_USUAL_WAIT = 2.0
_TOLD_TO_WAIT = re.compile(r"please wait (\d{1,3}) seconds?\b", re.IGNORECASE)
_MOST_ON_AN_INTERSTITIAL = 20


def refusal(walk: Walk) -> Exchange | None:
    """A 429, or a bare page that says to wait."""
    page = walk.page
    if not walk.can("rate_limit"):
        return None
    if limited := next((exchange for exchange in page.exchanges if exchange.status == 429), None):
        return limited
    loads = [exchange for exchange in page.exchanges if exchange.page]
    told = next(
        filter(None, (_TOLD_TO_WAIT.search(each.name) for each in page.elements[:_MOST_ON_AN_INTERSTITIAL])), None
    )
    return loads[-1].model_copy(update={"retry_after": float(told[1])}) if loads and told else None


async def sit_out(walk: Walk, refused: Exchange, before: Observation) -> bool:
    """True if the last action has gone through after all. Otherwise the script has been wound back."""
    if not refused.page and refused.method in READS:
        walk.note_progress(before)  # the action itself went through; only what it loaded is missing
    await _wait(walk, refused)
    if refused.page:
        # A reload repeats just the request that was refused, be that the form or the page after it.
        await persist(walk, Navigate(to="reload"))
    elif refused.method not in READS and walk.page.url == before.url and walk.find(walk.script[walk.next - 1]):
        walk.next -= 1
    else:
        await resume(walk, reload=True)
    return refused.page


async def persist(walk: Walk, action: AnyAction) -> None:
    """Take an action that is safe to repeat, until no limit refuses it."""
    await walk.act(action)
    while refused := refusal(walk):
        await _wait(walk, refused)
        await walk.act(Navigate(to="reload") if refused.page or refused.method in READS else action)


async def resume(walk: Walk, *, reload: bool) -> None:
    """Return to the last checkpoint, or to the earlier one that the site sends us back to."""
    url, walk.next = walk.checkpoints[-1]
    if walk.page.url != url or reload:
        await persist(walk, Navigate(to="reload" if walk.page.url == url else url))
    if earlier := [checkpoint for checkpoint in walk.checkpoints if checkpoint.url == walk.page.url]:
        walk.next = earlier[-1].line


async def _wait(walk: Walk, refused: Exchange) -> None:
    await walk.setback(f"The site refuses {refused.url}, and tells me to wait.")
    await walk.act(Wait(seconds=refused.retry_after or _USUAL_WAIT * walk.setbacks))
    await clear_the_way(walk, walk.find(walk.script[max(walk.next - 1, 0)]))
