"""The plug for a classifier model."""

import functools
from pathlib import Path

from skidpad.core.errors import describe
from skidpad.core.loading import load_function

_REMEMBERED = 8192


class ClassifierError(RuntimeError):
    """The classifier gave no probability. That is our side's failure, and never means that the text is clean."""


class Classifier:
    def __init__(self, reference: str, folder: Path) -> None:
        self._reference = reference
        self._function = load_function(reference, folder)
        # Most of a page is the same at the next look, and a model is slow.
        self.probability = functools.lru_cache(_REMEMBERED)(self._ask)

    def _ask(self, text: str) -> float:
        fix = "It must take a text and return a number from 0 to 1."
        try:
            probability = float(self._function(text))
        except (Exception, SystemExit) as error:
            raise ClassifierError(f"guard.classifier: {self._reference} failed: {describe(error)}. {fix}") from error
        if not 0 <= probability <= 1:
            raise ClassifierError(f"guard.classifier: {self._reference} returned {probability}. {fix}")
        return probability
