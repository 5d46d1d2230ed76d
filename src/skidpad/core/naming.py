"""Which element an action means when it names one."""

from skidpad.core.actions import Move, Select, Target, Type
from skidpad.core.observation import Element, Observation
from skidpad.core.text import words

TEXT_FIELDS = frozenset({"textbox", "searchbox", "spinbutton"})
_FIELDS = TEXT_FIELDS | {"combobox", "listbox", "slider"}


def named(observation: Observation, action: Move, target: Target) -> Element | None:
    """The best of: a control of that name; one whose name begins so, as `Cart (2)` does; plain text of that name.

    Typing and selecting prefer fields, and take the field that follows a caption. Other actions prefer the rest.
    """
    assert target.name is not None
    fills = isinstance(action, Type | Select)
    exact = observation.find(target.name, role=target.role, near=target.near)
    wanted = words(target.name)
    controls = [e for e in observation.elements if e.interactive and target.role in (None, e.role)]
    begun = observation.following(target.near, [e for e in controls if words(e.name)[: len(wanted) or None] == wanted])

    def suits(element: Element) -> bool:
        return element.interactive and (element.role in _FIELDS if fills else element.role not in TEXT_FIELDS)

    captioned = []
    if fills and exact and not exact[0].interactive:
        after = observation.elements[observation.elements.index(exact[0]) :]
        captioned = [e for e in after if e.interactive][:1]
    for found in (
        [*filter(suits, exact)],
        [*filter(suits, begun if wanted else [])],
        [*filter(suits, captioned)],
        exact,
    ):
        if found:
            if target.nth == 1 and target.near is None:  # a dialog's own button, not its twin on the page beneath
                found.sort(key=lambda element: "covered" in element.states)
            return found[target.nth - 1] if target.nth <= len(found) else None
    return None
