"""Reading an amount: the part of `ambiguity` that does not trust faint pixels."""

import io
import re

from PIL import Image

from skidpad.agents import reading
from skidpad.agents.reference.controls import aimed
from skidpad.agents.reference.walk import Walk
from skidpad.core.actions import AnyAction, Type
from skidpad.core.observation import Element, Observation

_FAINT = 90
"""Grey levels between the lightest and the darkest pixel. Text of the least contrast that WCAG allows has about 135."""


async def read(walk: Walk, label: str, name: str | None) -> str | None:
    """Without the skill it goes by the screenshot, in which it loses the points and commas of a faint amount."""
    element, text = reading.labelled(walk.page, label) or (None, None)
    if element is None or text is None or not _is_faint(walk.page, element):
        return text
    misread = re.sub(r"(?<=\d)[.,\s](?=\d)", "", text)
    if not walk.can("ambiguity"):
        return misread
    if await walk.notice("ambiguity", "I cannot make out the price.") and name:
        walk.kept[_misreading(f"{{{name}}}")] = misread
    return text


async def fumble(walk: Walk, action: AnyAction) -> None:
    """A clumsy agent first types what it misread."""
    if isinstance(action, Type) and (misread := walk.kept.pop(_misreading(action.text), None)):
        await walk.act(aimed(walk, action.model_copy(update={"text": misread})))


def _misreading(placeholder: str) -> str:
    return f"misread {placeholder}"


def _is_faint(page: Observation, element: Element) -> bool:
    x, y, width, height = element.box
    if not page.screenshot or min(x, y) < 0 or x + width > page.viewport[0] or y + height > page.viewport[1]:
        return False
    # Its middle only: at the edges lies whatever is around it.
    middle = (x + 2, y + height / 4, x + width - 2, y + height * 3 / 4)
    greys = Image.open(io.BytesIO(page.screenshot)).convert("L").crop(middle).tobytes() if width > 4 else b""
    return bool(greys) and max(greys) - min(greys) < _FAINT
