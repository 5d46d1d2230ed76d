"""From a target to a point, with what was meant and what lies there."""

import contextlib
from dataclasses import dataclass

from skidpad.browser import frames
from skidpad.browser.cdp import CdpError, Params
from skidpad.browser.observer import Observer
from skidpad.browser.tab import Tab
from skidpad.core.actions import Move, Target
from skidpad.core.errors import ActionError
from skidpad.core.events import Outcome
from skidpad.core.naming import named
from skidpad.core.observation import Point


@dataclass(frozen=True)
class Aim:
    outcome: Outcome
    frame: str
    """The frame whose `aim.js` now holds the element."""
    can: Params
    """Whether the element is disabled, editable, picked, a select or a file field."""


async def aim(tab: Tab, observer: Observer, action: Move, target: Target, *, may_scroll: bool = True) -> Aim:
    await frames.introduce(tab)
    if point := target.point:
        hit, frame, _ = await frames.touch(tab, point)
        if hit is None:
            raise ActionError(f"The point {target} is outside the viewport.")
        return Aim(Outcome(hit=hit, point=point), frame, await tab.run(frame, "holdTouched"))

    query: Params = {"selector": target.selector, "nth": target.nth} if target.selector else {"ref": target.ref}
    if target.name is not None:
        element = named(await observer.elements(), action, target)
        if element is None:
            raise ActionError(f"Nothing on the page is named {target}.")
        query = {"ref": element.ref}

    before = Point(*await tab.run(tab.id, "scrollOffset"))
    candidates = [observer.frame_of.get(query["ref"], tab.id)] if "ref" in query else [tab.id, *tab.parents]
    frame, found = await _find(tab, candidates, query, may_scroll)
    if found is None:
        raise ActionError(f"Nothing on the page matches {target}." if target.selector else f"{target} is gone.")
    if found.get("invalid"):
        raise ActionError(f"{target} is not a valid CSS or XPath selector.")

    origin = await frames.origin_of(tab, frame)
    meant = frames.touched(found["meant"], origin)
    if found["point"] is None:
        return Aim(Outcome(meant=meant), frame, found["can"])
    after = Point(*await tab.run(tab.id, "scrollOffset"))
    point = Point(round(found["point"][0] + origin.x, 1), round(found["point"][1] + origin.y, 1))
    hit, hit_frame, reaches = await frames.touch(tab, point)
    covered = not (reaches and hit_frame == frame) and meant.role != "iframe"
    scrolled = Point(after.x - before.x, after.y - before.y)
    return Aim(Outcome(meant=meant, hit=hit, point=point, scrolled=scrolled, covered=covered), frame, found["can"])


async def _find(tab: Tab, candidates: list[str], query: Params, may_scroll: bool) -> tuple[str, Params | None]:
    for frame in candidates:
        with contextlib.suppress(CdpError):  # the frame has gone
            if found := await tab.run(frame, "aim", query, may_scroll):
                return frame, found
    return tab.id, None
