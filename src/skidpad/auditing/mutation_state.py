"""Wrong final states, less those that the task expressly permits."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from skidpad.auditing.mutation import Trial, passes, varied
from skidpad.auditing.mutation_edits import Change, changes, leaves, reordered
from skidpad.auditing.mutation_meaning import Meaning
from skidpad.auditing.mutation_values import Mutant, Mutator
from skidpad.core.checks import StateCheck
from skidpad.core.episode import Episode
from skidpad.core.site import Probe
from skidpad.core.text import shorten
from skidpad.core.values import ABSENT, differences, without

_MOST_CHANGES = 25
_LONGEST_DIFF = 4
_TWICE = "Add an exact `count`, or have the probe count like rows (`group by`) and expect that number."


def state_trials(right: Episode, probes: Mapping[str, Probe], *, wrote: bool) -> tuple[list[Trial], list[str]]:
    """The trials, and what could not be tried. `wrote` says that the solution sent the site a write."""
    before, after, meaning = right.before or {}, right.after or {}, Meaning.of(right)
    states = [_State(right, name, probes.get(name), before[name], after[name], meaning) for name in after]
    held = any(state.is_held for state in states)
    trials = [trial for state in states for trial in state.trials(held=held, wrote=wrote)]
    changed = [state for state in states if state.made]
    untested = [
        f"{state.name}: only the first {_MOST_CHANGES} of {len(state.made)} changes were varied"
        for state in changed
        if len(state.made) > _MOST_CHANGES
    ]
    if own := [state for state in changed if state.is_per_user and state.is_held]:
        # What is done for someone else leaves this user's probes as they were, and the shared ones as if all were well.
        theirs = varied(right, after=after | {state.name: state.before for state in own})
        trials.append(Trial(own[0].name, "another_user", "another user's change", theirs, own[0].pin))
    elif changed and not any(trial.kind == "another_user" for trial in trials):
        untested.append("another user's change: no probe that the task changes names a user")
    return trials, untested


@dataclass(frozen=True)
class _State:
    """One probe in the right outcome."""

    right: Episode
    name: str
    probe: Probe | None
    before: JsonValue
    after: JsonValue
    meaning: Meaning

    @cached_property
    def check(self) -> StateCheck:
        return self.right.spec.task.expect.state.get(self.name, StateCheck())

    @cached_property
    def mutator(self) -> Mutator:
        # A query of one column loses the column's name, which says whether its values are mere ids.
        column = re.match(r"\s*select\s+(?:\w+\.)?(id|uuid|number)\s+from\s", self._source, re.IGNORECASE)
        return Mutator("id" if column and not self.check.equals else self.name, self.after, self.meaning)

    @cached_property
    def made(self) -> list[Change]:
        return [change for change in changes(self.before, self.after) if not self.mutator.is_volatile(change)]

    @cached_property
    def is_held(self) -> bool:
        """The task fails if this probe stays as it was."""
        return self.before != self.after and not passes(self._with(self.before))

    @property
    def is_per_user(self) -> bool:
        return re.search(r":username\b|\{username\}", self._source) is not None

    @property
    def _source(self) -> str:
        return self.probe.sql or str(self.probe.http or "") if self.probe else ""

    @property
    def pin(self) -> str:
        volatile = (self.mutator.is_volatile(Change(place, None, leaf)) for place, leaf in leaves(self.after))
        value = json.dumps(self.after, ensure_ascii=False)
        if len(value) > 100 or any(volatile) or not self.right.spec.task.solution:
            return "Use `equals`, or give `contains` every field and value that matters. `ignore` only what may vary."
        return f"Say what must be there: `{self.name}: {{equals: {value}}}`, or `contains` with whole entries."

    def trials(self, *, held: bool, wrote: bool) -> Iterator[Trial]:
        """`held` says that some probe's change is checked."""
        seen = {repr(self.after)}
        for mutant, mend, excuse in self._mutants(held=held, wrote=wrote):
            diff = [] if repr(mutant.value) in seen else differences(self.after, mutant.value, self.name)
            if diff:
                seen.add(repr(mutant.value))
                lines = tuple(shorten(str(line), 240) for line in diff[:_LONGEST_DIFF])
                excuse = excuse and f"{self.name}: {excuse}"
                yield Trial(self.name, mutant.kind, mutant.what, self._with(mutant.value), mend, lines, excuse)
        unsorted = self.probe and self.probe.sql and not re.search(r"order\s+by", self.probe.sql, re.IGNORECASE)
        if (unsorted or not self.check.ordered) and (other := reordered(self.after)) != self.after:
            mend = "A query's rows come in any order. Add `order by` to the probe, or remove `ordered`."
            yield Trial(self.name, "harmless", "the same rows in another order", self._with(other), mend)

    def _mutants(self, *, held: bool, wrote: bool) -> Iterator[tuple[Mutant, str, str | None]]:
        """Each with its mend, and its excuse if it has one."""
        check, pin = self.check, self.pin
        named = wrote and self.meaning.in_goal(self.name)
        for change in self.made[:_MOST_CHANGES]:
            asked = self.mutator.is_asked_for(change)
            # With nothing else checked, a change is the task's own unless it came of only looking.
            essential = not held and (wrote or (asked and not self._answers_for(change)))
            free = check.others_may_change and not check.count and passes(self._with(self.mutator.undone(change)))
            for mutant in self.mutator.of(change):
                if self._is_ignored(mutant.value):
                    excuse = None if essential or mutant.asked else "the solution changes what `ignore` leaves out"
                    yield mutant, "Narrow `ignore`: it leaves out what the task is about.", excuse
                elif free:
                    wanted = essential or (asked and (check.demands_something or named))
                    yield mutant, pin, None if wanted else "the solution makes a change that `any` leaves free"
                elif mutant.kind == "doubled" and change.was is ABSENT and isinstance(self.after, list):
                    yield mutant, _TWICE if len(_sized(mutant.value)) > len(self.after) else pin, mutant.doubt
                elif not (mutant.kind == "missing" and not asked and self._is_in_range(mutant.value)):
                    yield mutant, pin, mutant.doubt
        if not check.others_may_change:
            for mutant in self.mutator.around(list(changes(self.before, self.after))):
                if not self._is_ignored(mutant.value) and not self._is_in_range(mutant.value):
                    yield mutant, pin, None

    def _answers_for(self, change: Change) -> bool:
        """Whether the task is a question, or the page that it ends on already shows this, as with a search log."""
        expect = self.right.spec.task.expect
        shown = expect.url is not None and any(str(leaf) in expect.url.equals for _, leaf in leaves(change.now))
        return expect.answer is not None or shown

    def _is_ignored(self, value: JsonValue) -> bool:
        ignore = self.check.ignore
        return bool(ignore) and not differences(without(self.after, ignore), without(value, ignore))

    def _is_in_range(self, value: JsonValue) -> bool:
        """Whether it has another number of entries, which a range of counts permits."""
        count, size = self.check.count, len(_sized(value))
        if count is None or size == len(_sized(self.after)):
            return False
        return count.min <= size and (count.max is None or size <= count.max)

    def _with(self, value: JsonValue) -> Episode:
        return varied(self.right, after=(self.right.after or {}) | {self.name: value})


def _sized(value: JsonValue) -> list[JsonValue] | dict[str, JsonValue]:
    return value if isinstance(value, list | dict) else []
