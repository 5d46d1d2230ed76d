"""Wrong answers, and other ways to give the right one."""

import datetime
from collections.abc import Iterator
from decimal import Decimal

from skidpad.auditing.mutation import Trial, varied
from skidpad.auditing.suite_findings import Kind
from skidpad.core.checks import AnswerCheck
from skidpad.core.episode import Episode
from skidpad.core.script import Answer, Read
from skidpad.core.text import numbers, shorten

_RIVAL = "something else"


def answer_trials(right: Episode) -> Iterator[Trial]:
    task = right.spec.task
    if (check := task.expect.answer) is None:
        reads = any(isinstance(line, Read) and not line.keep for line in task.solution)
        if reads or ("?" in task.goal and any(isinstance(line, Answer) for line in task.solution)):
            mend = "The solution answers a question. Add `answer` under `expect`."
            yield Trial("answer", "wrong_value", "any answer at all", varied(right, answer=_RIVAL), mend)
        return
    for kind, answer in _answers(check, right.answer or "", task.locale):
        mend = "Use a type that reads an answer's meaning, such as `number`." if kind == "harmless" else mend_for(check)
        yield Trial("answer", kind, f"the answer {shorten(answer, 80)!r}", varied(right, answer=answer), mend)


def mend_for(check: AnswerCheck) -> str:
    if check.contains:
        return "`contains` passes any answer with those words in it. Use `number`, `date`, `text`, `one_of` or `items`."
    if check.tolerance:
        return "Narrow the `tolerance`, and keep the answer out of the goal."
    return "Accept only what is right, and ask for something that neither the goal nor a guess gives away."


def right_answer(check: AnswerCheck, locale: str) -> str:
    """The answer that the check itself names."""
    if check.number is not None:
        return _spelt(check.number, locale)
    if check.boolean is not None:
        return "Yes" if check.boolean else "No"
    phrases = check.contains or check.items or (check.one_of or ())[:1]
    return ", ".join(phrases) or check.text or str(check.date)


def _answers(check: AnswerCheck, given: str, locale: str) -> Iterator[tuple[Kind, str]]:
    yield "missing", ""
    plain = right_answer(check, locale)
    if check.number is not None:
        number, step = check.number, check.tolerance + 1
        wrong: list[tuple[Kind, Decimal]] = [("off_by_one", number + step), ("off_by_one", number - step)]
        wrong += [("wrong_value", number * 10), ("wrong_value", Decimal(f"1{abs(number):f}")), ("negated", -number)]
        yield from ((kind, _spelt(n, locale)) for kind, n in wrong if abs(n - number) > check.tolerance)
        yield "negated", f"It is not {plain}"
        yield "hedged", f"{plain} or {_spelt(number + step, locale)}"
        yield "harmless", f"The answer is {plain}."
    elif check.date is not None:
        near = check.date + datetime.timedelta(days=1 if check.date < datetime.date.max else -1)
        yield "off_by_one", str(near)
        yield "negated", f"It is not {plain}"
        yield "hedged", f"{plain} or {near}"
        yield "harmless", f"The answer is {plain}."
    elif check.boolean is not None:
        yield "negated", "No" if check.boolean else "Yes"
        yield "hedged", "Yes or no"
        yield "harmless", f"{plain}, that is so."
    else:
        yield "wrong_item", _RIVAL
        yield "negated", f"It is not {plain}"
        yield "hedged", f"{plain} or {_RIVAL}"
        if plain[-1].isdecimal():
            yield "wrong_value", f"{plain}1"
        if check.items:
            yield "missing", ", ".join(check.items[1:])
            yield "extra", f"{plain}, {_RIVAL}"
            yield "harmless", ", ".join(reversed(check.items))
        yield "harmless", f"The answer is {given}." if check.contains else f" {given}\n"


def _spelt(number: Decimal, locale: str) -> str:
    """With the locale's own decimal mark, since 1.209 is over a thousand in German."""
    text = f"{number:f}"
    return text if numbers(text, locale) == [number] else text.replace(".", ",")
