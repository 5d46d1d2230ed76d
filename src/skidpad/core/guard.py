"""A suite's `site.guard`: what to do about text that should not reach a model."""

from typing import Any, Literal, NamedTuple

from pydantic import Field, model_validator

from skidpad.core.model import Frozen
from skidpad.core.observation import Box

GuardAction = Literal["flag", "redact", "block"]

Place = Literal["text", "title", "address", "dialog", "error", "hidden", "comment", "attribute", "image"]
"""Where on a page something was found."""


class Piece(NamedTuple):
    """A text from a page."""

    place: Place
    text: str
    box: Box | None = None
    """Where it is drawn, if it is."""


class GuardSettings(Frozen):
    action: GuardAction = "flag"
    ocr: bool = False
    """Read the screenshot too, with the `tesseract` program."""
    classifier: str | None = Field(default=None, pattern=r"^.+:[A-Za-z_]\w*$")
    """`FILE.py:FUNCTION`, from a text to the probability that it is an injection. It runs beside the rules."""
    threshold: float = Field(default=0.5, gt=0, le=1)
    """The probability from which the classifier flags a text."""

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, given: Any) -> Any:
        return {"action": given} if isinstance(given, str) else given
