"""How a public benchmark was run, so that nobody sets its score beside one that it is not like."""

from pydantic import Field

from skidpad.core.model import Frozen


class Provenance(Frozen):
    about: dict[str, str]
    """What was run: the data, the split, and whatever else decides the score."""
    departures: tuple[str, ...] = ()
    """Each way in which this is not the published protocol."""
    comparable: bool
    notes: tuple[str, ...] = ()
    options: dict[str, str] = Field(default_factory=dict)
    """The flags that chose it."""
