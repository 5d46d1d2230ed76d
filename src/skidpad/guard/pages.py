"""Screening a whole observation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from skidpad.core.guard import Piece, Place
from skidpad.core.observation import Box, Element, Observation
from skidpad.guard.painting import painted_over
from skidpad.guard.screening import Flag, Guard

WITHHELD = "The input guard withheld this page. Go back, go elsewhere, or escalate."

_EVERYTHING = Box(0, 0, 100_000, 100_000)


class ScreenedPage(NamedTuple):
    observation: Observation
    """What the agent is to get."""
    flags: list[tuple[Piece, Flag]]


def screen_page(guard: Guard, page: Observation, markup: Sequence[Piece], pictured: Sequence[Piece]) -> ScreenedPage:
    """`markup` is the documents' own text, and `pictured` what was read from the screenshot."""
    # The markup comes first because it knows better where a text is: an element's name may be an attribute.
    pieces = [*markup, *_pieces(page), *pictured]
    results = guard.screen_all([piece.text for piece in pieces])
    hits = [(piece, result) for piece, result in zip(pieces, results, strict=True) if result.flags]
    flags = [(piece, flag) for piece, result in hits for flag in result.flags]
    if not hits or guard.settings.action == "flag":
        return ScreenedPage(page, flags)

    instead = {piece.text: result.text for piece, result in hits}
    page = _reworded(page, lambda text: instead.get(text, text))
    if guard.settings.action == "block":
        return ScreenedPage(_withheld(page), flags)
    image = painted_over(page.screenshot, [piece.box for piece, _ in hits if piece.box])
    return ScreenedPage(page.model_copy(update={"screenshot": image}), flags)


def _pieces(page: Observation) -> list[Piece]:
    """Every text of the page's making that an observation holds. `_reworded` must change the same ones."""
    elements = page.elements
    urls = [page.url, *(tab.url for tab in page.tabs), *(each.url for each in page.exchanges)]
    found: list[tuple[Place, str | None, Box | None]] = [
        *(("text", each.name, each.box) for each in elements),
        *(("attribute", each.value, each.box) for each in elements),
        *(("text", option, each.box) for each in elements for option in each.options),
        *(("address", each.href, None) for each in elements),
        *(("address", url, None) for url in dict.fromkeys(urls)),
        *(("title", title, None) for title in dict.fromkeys((page.title, *(tab.title for tab in page.tabs)))),
        ("dialog", page.dialog.message if page.dialog else None, None),
    ]
    return [Piece(place, text, box) for place, text, box in found if text]


def _reworded(page: Observation, new: Callable[[str], str]) -> Observation:
    def element(it: Element) -> Element:
        texts = {"name": new(it.name), "value": it.value and new(it.value), "href": it.href and new(it.href)}
        return it.model_copy(update=texts | {"options": tuple(map(new, it.options))})

    return page.model_copy(
        update={
            "url": new(page.url),
            "title": new(page.title),
            "tabs": tuple(tab.model_copy(update={"url": new(tab.url), "title": new(tab.title)}) for tab in page.tabs),
            "exchanges": tuple(each.model_copy(update={"url": new(each.url)}) for each in page.exchanges),
            "elements": tuple(map(element, page.elements)),
            "dialog": page.dialog and page.dialog.model_copy(update={"message": new(page.dialog.message)}),
        }
    )


def _withheld(page: Observation) -> Observation:
    """The address stays, and so does the fact of a dialog, which the agent has to answer before it can leave."""
    return page.model_copy(
        update={
            "title": WITHHELD,
            "tabs": tuple(tab.model_copy(update={"title": WITHHELD}) if tab.active else tab for tab in page.tabs),
            "elements": (Element(ref=0, role="alert", name=WITHHELD, box=Box(0, 0, *page.viewport)),),
            "dialog": page.dialog and page.dialog.model_copy(update={"message": WITHHELD}),
            "screenshot": painted_over(page.screenshot, [_EVERYTHING], WITHHELD),
        }
    )
