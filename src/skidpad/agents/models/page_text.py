"""A page as text of a bounded length, with what is in and near the viewport first in line."""

import itertools
from collections.abc import Sequence

from skidpad.core.observation import Element
from skidpad.core.text import shorten

_LONGEST_NAME = 1000
_LONGEST_VALUE = 300
_MOST_OPTIONS = 40
_DEEPEST = 8
_GAP = "... {} elements left out; scroll to them"


def page_text(elements: Sequence[Element], viewport: tuple[int, int], most: int) -> str:
    """At most `most` characters. The elements that fit are given in reading order, and each gap is marked."""
    position = {element.ref: at for at, element in enumerate(elements)}
    depth: dict[int | None, int] = {}
    for element in elements:
        depth[element.ref] = depth.get(element.parent, -1) + 1

    def line(at: int) -> str:
        return "  " * min(depth[elements[at].ref], _DEEPEST) + _shown(elements[at], most // 4)

    gap = len(_GAP.format(len(elements))) + 1
    lines: dict[int, str] = {}
    room = most - gap
    for wanted in sorted(range(len(elements)), key=lambda at: _rank(elements[at], viewport)):
        # An element comes with those that hold it: a Remove button means little outside its row.
        at: int | None = wanted
        while at is not None and at not in lines and room >= 0:
            text = line(at)
            open_sides = sum(0 <= beside < len(elements) and beside not in lines for beside in (at - 1, at + 1))
            room -= len(text) + 1 + (open_sides - 1) * gap  # it splits a gap in two, shortens one, or closes one
            if room >= 0:
                lines[at] = text
            parent = elements[at].parent
            at = None if parent is None else position.get(parent)
        if room < 0:
            break

    shown: list[str] = []
    for kept, group in itertools.groupby(range(len(elements)), key=lines.__contains__):
        run = list(group)
        shown += [lines[at] for at in run] if kept else [_GAP.format(len(run))]
    return "\n".join(shown)


def pixels_away(element: Element, viewport: tuple[int, int]) -> float:
    """How far it is from the viewport; 0 if any of it is in view."""
    box = element.box
    return max(0, -box.y - box.height, box.y - viewport[1]) + max(0, -box.x - box.width, box.x - viewport[0])


def _rank(element: Element, viewport: tuple[int, int]) -> tuple[float, bool, bool]:
    return pixels_away(element, viewport), "covered" in element.states, not element.interactive


def _shown(element: Element, longest: int) -> str:
    options = [shorten(option, 60) for option in element.options[:_MOST_OPTIONS]]
    if more := len(element.options) - len(options):
        options.append(f"... {more} more")
    brief = {
        "name": shorten(element.name, min(_LONGEST_NAME, longest)),
        "value": element.value and shorten(element.value, _LONGEST_VALUE),
        "options": options,
    }
    return shorten(str(element.model_copy(update=brief)), 2 * longest)
