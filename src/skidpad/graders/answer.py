"""The agent's answer, against a typed value."""

import contextlib
import datetime
import re

from skidpad.core.checks import AnswerCheck
from skidpad.core.episode import Episode
from skidpad.core.text import fold, mentions, numbers, shorten, words
from skidpad.core.verdict import Finding
from skidpad.graders.findings import not_applicable, scored

# Not calendar.month_name, which follows the process's locale.
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})",
    rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    rf"{_DAY} (?:of )?{_MONTH},? (?P<year>\d{{4}})",
    r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})",
)
_MONTH_FIRST = r"(?P<month>\d{1,2})/(?P<day>\d{1,2})/(?P<year>\d{4})"
_DAY_FIRST = r"(?P<day>\d{1,2})/(?P<month>\d{1,2})/(?P<year>\d{4})"
_BOOLEANS = {"yes": True, "true": True, "no": False, "false": False}


class AnswerGrader:
    name = "answer"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        task = episode.spec.task
        if task.expect.answer is None:
            return not_applicable("The task asks no question.")
        if not episode.answer:
            return scored(0, "The agent gave no answer.", episode)
        given = shorten(repr(episode.answer), 200)
        if is_right(task.expect.answer, episode.answer, task.locale):
            return scored(1, f"The answer {given} is right.", episode)
        (kind, value), *_ = task.expect.answer.model_dump(mode="json", exclude_defaults=True).items()
        return scored(0, f"The answer was {given}; expected {kind.replace('_', ' ')}: {value}.", episode)


def is_right(check: AnswerCheck, answer: str, locale: str) -> bool:
    """An answer that offers several numbers or dates is wrong, even if the right one is among them."""
    if check.number is not None:
        found = set(numbers(answer, locale))
        return len(found) == 1 and abs(found.pop() - check.number) <= check.tolerance
    if check.date is not None:
        return _dates(answer, locale) == {check.date}
    if check.boolean is not None:
        return _BOOLEANS.get(next(iter(words(answer)), "")) is check.boolean
    if check.contains is not None:
        return all(mentions(answer, phrase, locale) for phrase in check.contains)
    if check.items is not None:
        return _is_list_of(check.items, answer)
    return _bare(answer) in map(_bare, check.one_of or (check.text or "",))


def _bare(text: str) -> str:
    return fold(text).strip(" .,;:!?\"'`*\u2018\u2019\u201c\u201d")


def _is_list_of(items: tuple[str, ...], answer: str) -> bool:
    """Strike out each item, the longest first; only separators may be left. So an item may itself hold a comma."""
    rest = fold(re.sub(r"(?m)^\s*\d+[.)]\s", " ", answer))
    for item in sorted(map(_bare, items), key=len, reverse=True):
        rest, struck = re.subn(rf"(?<!\w){re.escape(item)}(?!\w)", "|", rest, count=1)
        if not struck:
            return False
    return set(words(rest)) <= {"and"}


def _dates(answer: str, locale: str) -> set[datetime.date]:
    found = set()
    for pattern in (*_DATES, _MONTH_FIRST if locale.lower() in ("en", "en-us") else _DAY_FIRST):
        for match in re.finditer(rf"(?<!\w){pattern}(?!\d)", fold(answer)):
            month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.index(match["month"]) + 1
            with contextlib.suppress(ValueError):
                found.add(datetime.date(int(match["year"]), month, int(match["day"])))
    return found
