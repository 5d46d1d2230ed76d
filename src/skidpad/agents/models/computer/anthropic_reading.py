"""The members of Anthropic's browser toolset that read the browser as text. They cost no step."""

import re
from collections.abc import Sequence

from skidpad.agents.models.computer.album import Json
from skidpad.agents.models.computer.anthropic_actions import element_of
from skidpad.agents.models.computer.arguments import Arguments
from skidpad.agents.models.page_text import page_text, pixels_away
from skidpad.core.observation import Element, Observation, TabInfo
from skidpad.core.text import shorten, words

READERS = frozenset({"read_page", "find", "get_page_text"})
TAB_MEMBERS = frozenset({"new_tab", "list_tabs", "switch_tab", "close_tab"})
"""The API wants the browser's state as the whole of their result."""

_LONGEST = 30_000
_MOST_FOUND = 20


def reading(name: str, given: Arguments, page: Observation) -> str:
    match name:
        case "read_page":
            text = _listed(_chosen(given, page), page)
        case "find":
            text = "\n".join(_listed([element], page) for element in _found(given.text("query"), page))
        case _:
            text = shorten("\n".join(element.name for element in page.elements if element.name), _LONGEST)
    return text or "Nothing was found."


def browser_state(tabs: Sequence[TabInfo], *, opened: bool) -> Json:
    """A tab's id is its index. `opened` says that the call made the active tab."""

    def line(text: str) -> str:
        return shorten(" ".join(text.split()), 500)

    listed = [
        {"tab_id": str(index), "title": line(tab.title), "url": line(tab.url), "active": tab.active}
        for index, tab in enumerate(tabs)
    ]
    changes = [{"type": "tab_opened", "tab_id": tab["tab_id"]} for tab in listed if opened and tab["active"]]
    return {"type": "browser_state", "tabs": listed} | ({"state_changes": changes} if changes else {})


def _chosen(given: Arguments, page: Observation) -> list[Element]:
    elements = list(page.elements)
    if "ref" in given:
        root = element_of(given, page)
        elements = [root, *page.inside(root)]
    wanted = given.text("filter", "")
    if wanted != "all" and "ref" not in given:
        elements = [element for element in elements if not pixels_away(element, page.viewport)]
    return [element for element in elements if element.interactive or wanted != "interactive"]


def _found(query: str, page: Observation) -> list[Element]:
    """By the words that they share with the query. No second model is asked, so a synonym finds nothing."""
    wanted = set(words(query))

    def score(element: Element) -> tuple[int, bool]:
        return 2 * len(wanted.intersection(words(element.name))) + (element.role in wanted), element.interactive

    return sorted((each for each in page.elements if score(each)[0]), key=score, reverse=True)[:_MOST_FOUND]


def _listed(elements: list[Element], page: Observation) -> str:
    return re.sub(r"(?m)^( *)\[(?=\d)", r"\1[ref_", page_text(elements, page.viewport, _LONGEST))
