"""Getting rid of what lies over the page: the `modal` skill, and `ambiguity` where there are two dialogs."""

from skidpad.agents import reading
from skidpad.agents.reference.walk import Walk
from skidpad.core.actions import Click, Key, Target
from skidpad.core.observation import Element

_MOST_DIALOGS = 3


async def clear_the_way(walk: Walk, wanted: Element | None) -> None:
    """A dialog that holds what is wanted next is the site's own, and part of the task."""
    ref = wanted.ref if wanted else None
    for _ in range(_MOST_DIALOGS):
        page = walk.page
        covered = any(element.ref == ref and "covered" in element.states for element in page.elements)
        in_the_way = [
            each
            for each in reading.dialogs(page)
            if ("modal" in each.states or covered) and all(inner.ref != ref for inner in page.inside(each))
        ]
        dialog: Element | None
        if len(in_the_way) > 1 and walk.can("ambiguity"):
            kind, dialog = "ambiguity", next((it for it in in_the_way if reading.has_focus(page, it)), in_the_way[-1])
        elif walk.can("modal") and (in_the_way or covered):
            kind, dialog = "modal", in_the_way[-1] if in_the_way else None
        else:
            return
        button = reading.way_out(page, dialog)
        if not (button or dialog):
            return
        if await walk.notice(kind, "A dialog is in my way."):
            await walk.dither()
        await walk.act(Click(target=Target(ref=button.ref)) if button else Key(keys="Escape"))
