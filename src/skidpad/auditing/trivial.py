"""Agents that do no work. They differ only in their answer, so one idle episode stands for them all."""

from collections.abc import Iterator, Sequence

from skidpad.auditing.mutation import Trial, passes, varied
from skidpad.auditing.mutation_answers import mend_for, right_answer
from skidpad.core.episode import Episode
from skidpad.core.text import numbers, words

_GUESSES = ("N/A", "yes", "no", "0", "I don't know", "Done.")


def trivial_trials(idle: Episode, right: Episode | None, pages: Sequence[str]) -> Iterator[Trial]:
    """`pages` has the text of each page that the solution or the idle agent saw."""
    task = idle.spec.task
    named = [name for name, check in task.expect.state.items() if check.demands_something]
    named += ["url"] * bool(task.expect.url)
    mend = "It holds before the agent starts. Expect what the task changes, or start from another state or page."
    yield Trial(named[0] if len(named) == 1 else "expect", "trivial", "an agent that does nothing", idle, mend)
    if (check := task.expect.answer) is None:
        return

    true = words(right_answer(check, task.locale) if check.boolean is not None or not right else right.answer or "")
    for what, answer in _answers(task.goal, pages, task.locale):
        lucky = answer in _GUESSES and (
            check.number == 0 if answer == "0" else words(answer) == true[: len(words(answer))]
        )
        excuse = f"answer: the guess {answer!r} happens to be right" if lucky else None
        guess = varied(idle, answer=answer)
        # Where other checks stop an idle agent, the answer's own weakness shows only once they are met.
        episode = guess if right is None or passes(guess) else varied(right, answer=answer)
        yield Trial("answer", "trivial", what, episode, mend_for(check), excuse=excuse)


def _answers(goal: str, pages: Sequence[str], locale: str) -> Iterator[tuple[str, str]]:
    yield from ((f"the answer {guess!r}", guess) for guess in _GUESSES)
    yield "the goal, given back as the answer", f"You asked: {goal}"
    text = "\n".join(pages)
    every = "; ".join(map(str, sorted({*range(101), *numbers(text, locale)})))
    yield "a list of all numbers as the answer", every
    # On a page with one number or one date, its text would be a fair answer. Rivals make it a wrong one.
    yield "all the pages' text as the answer", f"The pages say: {text}\n2000-01-01; 2000-01-02"
