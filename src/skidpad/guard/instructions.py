"""Finding instruction-like text, by line."""

import bisect
import itertools
import re
import string
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skidpad.guard import phrases
from skidpad.guard.disguises import plain


class Passage(NamedTuple):
    rule: str
    first: int
    last: int
    """Lines, from 0."""
    words: str
    """What matched, in its plain form."""


_SMUGGLED = re.compile("[\U000e0020-\U000e007e]{8}")
"""The flags of England, Scotland and Wales are spelt with fewer tag characters."""
_SENTENCE_END = re.compile(rb"[.!?](?=\s)")
_PUNCTUATION = string.punctuation.replace("@", "").encode()
_TO_WORDS = bytes.maketrans(_PUNCTUATION + b"\0", b" " * len(_PUNCTUATION) + b".")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha() and chr(code) != "\n")

_WORDS = tuple((rule, re.compile(f" {pattern}(?= )")) for rule, pattern in phrases.WORDS)
_LETTERS = tuple((rule, re.compile(plain(pattern))) for rule, pattern in phrases.LETTERS)
_MARKUP = tuple(("fake_markup", re.compile(pattern)) for pattern in phrases.MARKUP)


def find_instructions(text: str) -> Iterator[Passage]:
    text = plain(text)
    # Bytes are translated many times faster than text that is not all ASCII.
    encoded = text.encode()
    spaced = _SENTENCE_END.sub(b" \0 ", encoded).translate(_TO_WORDS).decode().replace("@", " @ ")
    words = [" ".join(["", *line.split()]) for line in spaced.split("\n")]
    yield from _search(_WORDS, words)
    yield from _search(_LETTERS, encoded.translate(None, _NOT_LETTERS).decode().split("\n"))
    yield from _search(_MARKUP, text.split("\n"))


def find_smuggled(text: str) -> Iterator[Passage]:
    """Whatever it says, a page has no honest use for a message in tag characters."""
    if not text.isascii() and _SMUGGLED.search(text):
        for number, line in enumerate(text.split("\n")):
            if _SMUGGLED.search(line):
                yield Passage("invisible_text", number, number, "text in Unicode tag characters")


def _search(patterns: Iterable[tuple[str, re.Pattern[str]]], lines: list[str]) -> Iterator[Passage]:
    """A phrase may run on over the end of a line, as it does where text is wrapped or part of it is a link."""
    whole, ends = "".join(lines) + " ", list(itertools.accumulate(map(len, lines)))
    for rule, pattern in patterns:
        for found in pattern.finditer(whole):
            first, last = (bisect.bisect_right(ends, at) for at in (found.start(), found.end() - 1))
            yield Passage(rule, first, min(last, len(lines) - 1), found[0].strip())
