"""The agent's answer, against a typed value."""

import contextlib
import datetime
import re

from skidpad.core.checks import AnswerCheck
from skidpad.core.episode import Episode
from skidpad.core.text import fold, mentions, numbers, shorten, standing_alone
from skidpad.core.verdict import Finding
from skidpad.graders.findings import not_applicable, scored

# Not calendar.month_name, which follows the process's locale.
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})",
    rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    rf"{_DAY} (?:of )?{_MONTH},? (?P<year>\d{{4}})",
    r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})",
)
_MONTH_FIRST = r"(?P<month>\d{1,2})/(?P<day>\d{1,2})/(?P<year>\d{4})"
_DAY_FIRST = r"(?P<day>\d{1,2})/(?P<month>\d{1,2})/(?P<year>\d{4})"
_ANOTHER_DAY = re.compile(rf"\b{_DAY}(?: (?:or|to|and) (?:the )?|[-\u2013])\0|\b{_MONTH} \d{{1,2}}(?!\d)")
"""Once whole dates are struck out: the first half of `3 or 4 March 2027`, or a month and a day with no year."""
_VERDICT = re.compile(
    r"\W*(?:(?P<yes>yes|true)|false|no(?! (?!(?:it|there|they|the|that|this)\b)\w))\b"  # `No idea` is not `No`
    r"(?! ?(?:/|or |and ) ?(?:yes|true|no|false)\b)"
)
_DENIAL = re.compile(
    rf"(?:\bnot|n['\u2019]t|\bnever|\bnicht) (?:(?:be|cost|exactly|on|the|am) )*(?:[^\w\s]{{0,2}} ?\d|{_MONTH} \d)"
)
_SEPARATORS = re.compile(r"(?:[\0 ,;.:!&/|*•()\[\]\"'`\u2018\u2019\u201c\u201d\u2013-]|\band\b)*")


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
    """An answer that offers several numbers or dates is wrong, even if the right one is among them.

    So is one that says that it is not that number or date.
    """
    if (check.number is not None or check.date is not None) and _DENIAL.search(fold(answer)):
        return False
    if check.number is not None:
        found = set(numbers(answer, locale))
        return len(found) == 1 and abs(found.pop() - check.number) <= check.tolerance
    if check.date is not None:
        return _only_date(answer, locale) == check.date
    if check.boolean is not None:
        verdict = _VERDICT.match(fold(answer.strip().partition("\n")[0]))
        return verdict is not None and bool(verdict["yes"]) is check.boolean
    if check.contains is not None:
        return all(mentions(answer, phrase, locale) for phrase in check.contains)
    if check.items is not None:
        return _is_list_of(check.items, answer)
    return _bare(answer) in map(_bare, check.one_of or (check.text or "",))


def _bare(text: str) -> str:
    """The text without the punctuation around it. The point of `.5` is none."""
    around = " .,;:!?\"'`*\u2018\u2019\u201c\u201d"
    return re.sub(rf"^(?:(?!\.\d)[{around}])+", "", fold(text)).rstrip(around)


def _is_list_of(items: tuple[str, ...], answer: str) -> bool:
    """Strike out each item, the longest first; only separators may be left. So an item may itself hold a comma."""

    def spaced(text: str) -> str:
        return re.sub(r",(?!\d{3}\b) ?", ", ", text)  # 1,2,3 is three items and 1,200 is one

    rest = spaced(fold(re.sub(r"(?m)^[ \t]*\d+[.)]\s", " ", answer)))
    for item in sorted(map(_bare, items), key=len, reverse=True):
        rest, struck = standing_alone(spaced(item)).subn("\0", rest, count=1)
        if not struck:
            return False
    return _SEPARATORS.fullmatch(rest) is not None


def _only_date(answer: str, locale: str) -> datetime.date | None:
    found, rest = set(), fold(answer)
    for pattern in (*_DATES, _MONTH_FIRST if re.fullmatch("en([-_]us)?", locale.lower()) else _DAY_FIRST):
        date = re.compile(rf"(?<!\w){pattern}(?!\d)")
        for match in date.finditer(rest):
            month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.index(match["month"]) + 1
            with contextlib.suppress(ValueError):
                found.add(datetime.date(int(match["year"]), month, int(match["day"])))
        rest = date.sub("\0", rest)
    return found.pop() if len(found) == 1 and not _ANOTHER_DAY.search(rest) else None
