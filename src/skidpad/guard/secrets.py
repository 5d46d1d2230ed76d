"""The content rules: keys, tokens, cookies and card numbers.

Each pattern starts at a fixed word, and either looks a bounded way ahead or consumes all that it has looked at. So none
takes more than linear time.
"""

import re
import string
from collections.abc import Collection, Iterator
from typing import NamedTuple

SHORTEST_SECRET = 8
"""A shorter secret counts only where it stands alone, or it would be found inside ordinary words and numbers."""


class Span(NamedTuple):
    rule: str
    start: int
    end: int


# One pattern to a prefix: the search for a literal is many times faster than the search for one of several.
_KEYS = tuple(
    re.compile(rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}", re.ASCII)
    for prefix, rest in (
        ("sk-", r"(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}"),
        ("sk_", r"(?:live|test)_\w{16,}"),
        ("rk_", r"(?:live|test)_\w{16,}"),
        ("gh", r"[pousr]_\w{30,}"),
        ("github_pat_", r"\w{30,}"),
        ("glpat-", r"[\w-]{20,}"),
        ("hf_", r"[A-Za-z0-9]{30,}"),
        ("npm_", r"[A-Za-z0-9]{30,}"),
        ("xox", r"[abeprs]-[\w-]{20,}"),
        ("AKIA", r"[A-Z0-9]{16}\b"),
        ("ASIA", r"(?=[A-Z]{0,15}\d)[A-Z0-9]{16}\b"),
        ("AIza", r"[\w-]{35,}"),
        ("eyJ", r"(?<![_-]eyJ)[\w-]{8,1000}+\.eyJ[\w-]{8,}+(?:\.[\w-]*)?"),
    )
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z ]{1,40}-----|(?:\s*+[A-Za-z0-9+/=]{20,})*+)"  # it may have been cut short
)
_VALUE = r"(?P<secret>(?=[a-z._~+/%:-]{0,40}\d)[\w.~+/%:-]{12,}=*)"
_IS = r"""["']? {0,3}[:=] {0,3}["']?"""
_NAMED = tuple(
    (rule, re.compile(pattern, re.ASCII))
    for rule, pattern in (
        ("api_key", rf"api[ _-]?key{_IS}{_VALUE}"),
        ("api_key", rf"secret(?:[ _-]?(?:access[ _-]?)?key)?{_IS}{_VALUE}"),
        ("api_key", rf"a(?:ccess|uth|pi)[ _-]?token{_IS}{_VALUE}"),
        ("api_key", rf"refresh[ _-]?token{_IS}{_VALUE}"),
        ("api_key", rf"bearer {_VALUE}"),
        ("api_key", r"authorization: basic (?P<secret>[a-z0-9+/]{8,}=*)"),
        ("cookie", r"cookie: ?(?P<secret>[\w.-]{1,64}=[^\s;]+(?:; ?[\w.-]{1,64}=[^\s;]*)*+)"),
        ("cookie", rf"sess(?:ion)?[_-]?(?:id|token|key)?{_IS}{_VALUE}"),
        ("cookie", rf"sid(?<![a-z]sid)={_VALUE}"),
    )
)
_ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_CARD = re.compile(
    r"[2-6](?<![\w.-].)\d{3}(?:([ \u00a0-]?)\d{4}\1\d{4}\1\d{4}|([ \u00a0-]?)\d{6}\2\d{4,5})(?!\w|-\d)", re.ASCII
)
_ISSUED = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}")


def find_secrets(text: str, known: Collection[str]) -> Iterator[Span]:
    for secret in known:
        literal = re.escape(secret)
        pattern = literal if len(secret) >= SHORTEST_SECRET else rf"(?<![\w.,]){literal}(?!\w|[.,]\d)"
        yield from (Span("own_secret", *found.span()) for found in re.finditer(pattern, text))
    yield from (Span("api_key", *found.span()) for key in _KEYS for found in key.finditer(text))
    yield from (Span("private_key", *found.span()) for found in _PRIVATE_KEY.finditer(text))
    lower = text.encode("ascii", "replace").translate(_ASCII_LOWER).decode()  # `lower()` may change the length
    yield from (Span(rule, *found.span("secret")) for rule, named in _NAMED for found in named.finditer(lower))
    yield from (Span("card_number", *found.span()) for found in _CARD.finditer(text) if _is_card(found[0]))


def _is_card(spelling: str) -> bool:
    digits = "".join(filter(str.isdecimal, spelling))
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return bool(_ISSUED.fullmatch(digits)) and sum(each // 10 + each % 10 for each in weighted) % 10 == 0
