"""Reading all the text in a tab's documents, including what an observation leaves out."""

import contextlib
import json

from skidpad.browser import frames, scripts
from skidpad.browser.cdp import CdpError
from skidpad.browser.tab import Tab
from skidpad.core.guard import Piece
from skidpad.core.observation import Box


async def read_markup(tab: Tab) -> list[Piece]:
    """Through iframes and open shadow roots. Raises `FrozenError` while a native dialog is open."""
    expression = scripts.applied(scripts.source(__package__, "markup.js"))
    pieces: list[Piece] = []
    for frame in (tab.id, *tab.parents):
        with contextlib.suppress(CdpError):  # the document has gone since it was observed
            found = json.loads((await tab.evaluate(frame, expression, by_value=True))["value"])
            origin = await frames.origin_of(tab, frame)
            pieces += [Piece(place, text, box and frames.shifted(Box(*box), origin)) for place, text, box in found]
    return pieces
