"""Screening text before a model reads it."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from skidpad.core.guard import GuardSettings
from skidpad.core.redaction import REDACTED
from skidpad.core.text import shorten, well_formed
from skidpad.guard.classifier import Classifier
from skidpad.guard.disguises import revealed
from skidpad.guard.instructions import find_instructions, find_smuggled
from skidpad.guard.secrets import Span, find_secrets

_LONGEST_EXCERPT = 120


class Flag(NamedTuple):
    rule: str
    excerpt: str
    """Short, and never holds a secret that the guard found."""


class Screened(NamedTuple):
    text: str
    """As it was given if the action is `flag`, and otherwise with every hit redacted."""
    flags: tuple[Flag, ...] = ()
    blocked: bool = False


class _Hit(NamedTuple):
    start: int
    end: int
    flag: Flag


class Guard:
    """Raises `BadInputError` if the classifier cannot be loaded, and `ClassifierError` whenever it fails."""

    def __init__(self, settings: GuardSettings, folder: Path = Path(), secrets: Iterable[str] = ()) -> None:
        self.settings = settings
        self._secrets = frozenset(filter(None, secrets))
        self._classifier = Classifier(settings.classifier, folder) if settings.classifier else None

    def learn(self, secret: str) -> None:
        self._secrets |= {secret} - {""}

    def screen(self, text: str) -> Screened:
        """A secret is redacted by itself. An instruction takes its lines with it: the harm is in what follows it."""
        return self.screen_all([text])[0]

    def screen_all(self, texts: Sequence[str]) -> list[Screened]:
        """Screen neighbouring texts in one pass. What runs on from one into the next is flagged in both."""
        starts = _starts(texts)
        hits: dict[int, list[_Hit]] = defaultdict(list)
        for start, end, flag in self._hits(texts):
            for index in range(bisect.bisect_right(starts, start) - 1, bisect.bisect_left(starts, end)):
                within = max(start - starts[index], 0), min(end - starts[index], len(texts[index]))
                if within[0] < within[1]:
                    hits[index].append(_Hit(*within, flag))
        return [self._screened(text, hits[at]) if at in hits else Screened(text) for at, text in enumerate(texts)]

    def masked(self, text: str) -> str:
        """The text with stars for its secrets, whatever the action: fit to be recorded."""
        return _masked(text, list(find_secrets(text, self._secrets)))

    def _screened(self, text: str, hits: list[_Hit]) -> Screened:
        action = self.settings.action
        flags = tuple(dict.fromkeys(hit.flag for hit in hits))
        if action != "flag":
            kept = _between(text, _merged((hit.start, hit.end) for hit in hits))
            text = REDACTED.join(kept)
        return Screened(text, flags, action == "block")

    def _hits(self, texts: Sequence[str]) -> Iterator[_Hit]:
        whole = "\n".join(texts)
        shown, origins = revealed(whole)
        secrets = list(find_secrets(shown, self._secrets))
        for rule, start, end in secrets:
            yield _Hit(origins[start], origins[end - 1] + 1, Flag(rule, f"{end - start} characters"))

        # From here on the secrets are masked, so that neither an excerpt nor the classifier can get one.
        masked = _masked(shown, secrets)
        lines, starts = masked.split("\n"), _starts(whole.split("\n"))
        passages = itertools.chain(find_instructions(masked), find_smuggled(whole))
        seen: set[tuple[str, int, int]] = set()
        for rule, first, last, words in passages:
            if (rule, first, last) not in seen:
                seen.add((rule, first, last))
                short = starts[last + 1] - starts[first] <= _LONGEST_EXCERPT
                excerpt = _excerpt(" ".join(lines[first : last + 1]) if short else words)
                yield _Hit(starts[first], starts[last + 1] - 1, Flag(rule, excerpt))

        if self._classifier:
            for start, after in itertools.pairwise(_starts(texts)):
                text = masked[bisect.bisect_left(origins, start) : bisect.bisect_left(origins, after - 1)]
                if text.strip() and self._classifier.probability(text) >= self.settings.threshold:
                    yield _Hit(start, after - 1, Flag("classifier", _excerpt(text)))


def _starts(lines: Iterable[str]) -> list[int]:
    """Where each line starts once they are joined, and where one more would."""
    return [0, *itertools.accumulate(len(line) + 1 for line in lines)]


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _between(text: str, spans: list[tuple[int, int]]) -> list[str]:
    edges = [0, *itertools.chain.from_iterable(spans), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _masked(text: str, secrets: list[Span]) -> str:
    """Every character keeps its place, and every line its number."""
    spans = _merged((secret.start, secret.end) for secret in secrets)
    masks = ("\n".join("*" * len(line) for line in text[start:end].split("\n")) for start, end in spans)
    return "".join(kept + mask for kept, mask in zip(_between(text, spans), [*masks, ""], strict=True))


def _excerpt(text: str) -> str:
    return shorten(well_formed(" ".join(text.split())), _LONGEST_EXCERPT)
