"""Reading text as a person would: without regard to case or spacing, and numbers by their value."""

import re
import unicodedata
from decimal import Decimal

_NUMBER = re.compile(r"(?:(?<![\w.,])[-\u2212])?(?<![\d.,])(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)|(?<=\D[.,])\d+(?:[.,]\d+)*")
_DECIMAL_COMMA = frozenset(
    "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl no pl pt ro ru sk sl sr sv tr uk vi".split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """The text in one case, with single spaces and no compatibility forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def numbers(text: str, locale: str = "en") -> list[Decimal]:
    """Every number in the text. The locale decides only what is ambiguous, such as `1.209`."""
    point = "," if re.split("[-_]", locale.lower())[0] in _DECIMAL_COMMA else "."
    found = (_value(match.group().replace("\u2212", "-"), point) for match in _NUMBER.finditer(text))
    return [value for values in found for value in values]


def _value(spelling: str, point: str) -> list[Decimal]:
    for mark in (point, "." if point == "," else ","):
        group = "." if mark == "," else ","
        whole = rf"\d*|[1-9]\d{{0,2}}(?:{re.escape(group)}\d{{3}})+"
        if re.fullmatch(rf"-?(?:{whole})(?:{re.escape(mark)}\d+)?", spelling):
            return [Decimal(spelling.replace(group, "").replace(mark, "."))]
    return [Decimal(part) for part in re.split("[.,]", spelling) if part]  # a list or a date, such as 1,2,3


def mentions(text: str, phrase: str, locale: str = "en") -> bool:
    """Whether the text names the phrase: as whole words, or by value if the phrase is an amount."""
    wanted = fold(phrase)
    if re.fullmatch(r"[^\w\s]? ?\d[\d.,]* ?[^\w\s]?", wanted) and not re.match(r"0\d", wanted):
        values = numbers(wanted, locale)
        if len(values) == 1:
            return values[0] in numbers(text, locale)
    # A plural still names the thing: "two Blue Mugs".
    plural = "(?:e?s)?" if wanted[-1:].isalpha() else ""
    return re.search(rf"(?<!\w){re.escape(wanted)}{plural}(?!\w)", fold(text)) is not None


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def well_formed(text: str) -> str:
    """The text without lone surrogates, which JavaScript and JSON allow and UTF-8 does not."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
