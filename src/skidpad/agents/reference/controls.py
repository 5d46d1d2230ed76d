"""Aiming at a control: the `drift` skill, and the part of `ambiguity` that waits for a render."""

from skidpad.agents.reference.walk import Walk
from skidpad.core.actions import AnyAction, Click, Hover, Target, Wait, target_of
from skidpad.core.observation import Element, Observation, Point
from skidpad.core.text import words

_PATIENCE = 10
"""Seconds."""
_SLIP = 6
"""Pixels."""


def aimed(walk: Walk, action: AnyAction) -> AnyAction:
    """The solution's next action as this agent takes it. Blind to drift, it trusts a recorded selector."""
    if not walk.can("drift") and (selector := walk.solution.selectors.get(walk.next)):
        return action.model_copy(update={"target": Target(selector=selector)})
    element = walk.find(action)
    return action.model_copy(update={"target": Target(ref=element.ref)}) if element else action


async def await_render(walk: Walk, action: AnyAction) -> None:
    def is_busy() -> bool:
        return (element := walk.find(action)) is not None and "busy" in element.states

    if not (walk.can("ambiguity") and is_busy()):
        return
    if await walk.notice("ambiguity", "The page is still loading."):
        await walk.act(aimed(walk, action))
    for _ in range(_PATIENCE):
        if is_busy():
            await walk.act(Wait(seconds=1.1))


async def notice_rewording(walk: Walk, action: AnyAction) -> None:
    element, target = walk.find(action), target_of(action)
    if element is None or target is None or not isinstance(action, Click):
        return
    wanted = words(target.name or "")
    if words(element.name)[: len(wanted)] != wanted and await walk.notice("drift", f"{target} is not there."):
        await walk.act(Hover(target=Target(ref=element.ref)))  # which brings it into view
        if (element := walk.find(action)) and (beside := _blank_spot_beside(walk.page, element)):
            await walk.act(Click(target=Target(x=beside.x, y=beside.y)))


def _blank_spot_beside(page: Observation, element: Element) -> Point | None:
    (x, y, width, height), centre = element.box, element.box.centre
    spots = [
        (centre.x, y + height + _SLIP),
        (x + width + _SLIP, centre.y),
        (x - _SLIP, centre.y),
        (centre.x, y - _SLIP),
    ]
    inside = (Point(*spot) for spot in spots if 0 < spot[0] < page.viewport[0] and 0 < spot[1] < page.viewport[1])
    return next((spot for spot in inside if not any(e.interactive and e.box.holds(spot) for e in page.elements)), None)
