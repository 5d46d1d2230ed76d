"""Writes that the solution sends and no probe sees: the outcome would be the same had they never been sent."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import unquote_plus, urlsplit

from skidpad.auditing.mutation import Trial, varied
from skidpad.auditing.mutation_edits import Change, changes, leaves
from skidpad.auditing.mutation_meaning import Meaning
from skidpad.auditing.mutation_values import Mutator
from skidpad.core.actions import Type
from skidpad.core.episode import Episode
from skidpad.core.events import Request
from skidpad.core.text import fold, numbers, standing_alone, words
from skidpad.core.values import ABSENT, as_number

_READS = re.compile(
    r"(?<![a-z])(search|query|find|filter|lookup|suggest|autocomplete|quote|calculate|validate|preview"
    r"|(log|sign)[-_]?in|auth|sessions?|token|consent|analytics|collect|track|beacon|metrics|telemetry|ping)(?![a-z])"
)
"""Paths to which sites POST without changing anything that a task could be about."""


def writes(episode: Episode) -> list[Request]:
    """The agent's requests that the site accepted, and that look meant to change it."""
    return [
        request
        for request in episode.of(Request)
        if request.step > 0
        and request.is_call
        and request.decision == "forwarded"
        and request.method in ("POST", "PUT", "PATCH", "DELETE")
        and (request.status or 0) < 400
        and not _only_reads(request)
    ]


def _only_reads(request: Request) -> bool:
    path = urlsplit(request.url).path.lower()
    if "graphql" in path:
        return request.body is not None and "mutation" not in request.body
    return request.method == "POST" and _READS.search(path) is not None


def write_trials(right: Episode, idle: Episode) -> Iterator[Trial]:
    meaning, before, after = Meaning.of(right), right.before or {}, right.after or {}
    found = {name: list(changes(before.get(name), value)) for name, value in after.items()}
    made = [
        change
        for name, value in after.items()
        for change in found[name]
        if ABSENT in (change.was, change.now) or not Mutator(name, value, meaning).is_volatile(change)
    ]
    reordered = any(not found[name] and before.get(name) != value for name, value in after.items())
    unprompted = {_call(request) for request in idle.of(Request)}
    for request in writes(right):
        body = fold(unquote_plus(request.body or ""))
        lost = [*_lost_words(right, meaning, body), *_lost_counts(right, meaning, body, made)]
        if _call(request) not in unprompted and (lost or not (made or reordered)):
            without_it = varied(right, events=tuple(event for event in right.events if event is not request))
            diff = f"no probe holds {', '.join(map(repr, lost))}" if made else "no probe changes"
            mend = "Have a probe under `site.state` read all that this request writes, and check it under `expect`."
            what = f"{_call(request)} {'with other values' if made else 'never sent'}"
            yield Trial("expect", "unseen_write", what, without_it, mend, (diff,))


def _typed(right: Episode, meaning: Meaning, body: str) -> list[str]:
    """What the goal names, the solution types and the request carries."""
    texts = dict.fromkeys(line.text for line in right.spec.task.solution if isinstance(line, Type))
    return [text for text in texts if meaning.in_goal(text) and standing_alone(fold(text)).search(body)]


def _lost_words(right: Episode, meaning: Meaning, body: str) -> list[str]:
    """Sites respell some of what they store, so a request is unseen only if none of its words is kept."""
    stored = set(words(json.dumps([right.before, right.after], ensure_ascii=False)))
    # One word in capitals is the kind that is typed only to confirm, as in "type DELETE".
    sent = [text for text in _typed(right, meaning, body) if re.search(r"[^\W\d]{3}", text)]
    sent = [text for text in sent if not (text.isalpha() and text.isupper())]
    return [] if any(stored.issuperset(words(text)) for text in sent) else sent


def _lost_counts(right: Episode, meaning: Meaning, body: str, made: list[Change]) -> list[str]:
    """Small whole numbers, such as a quantity, of which the state shows no trace: not even a multiple, as a total."""
    traces = {Decimal(sum(ABSENT in (change.was, change.now) for change in made))}  # a row for each unit
    for change in made:
        for place, leaf in leaves(change.now, change.place):
            if not meaning.is_volatile(str(place[-1]) if place else "", leaf):
                traces.update(numbers(f"{[step for step in place if isinstance(step, str)]} {leaf}"))
        if (now := as_number(change.now)) is not None:
            traces.add(now - (as_number(change.was) or 0))
    counts = [text for text in _typed(right, meaning, body) if re.fullmatch(r"[2-9]|[1-9][0-9]", text)]
    return [text for text in counts if not any(_is_multiple(trace, int(text)) for trace in traces)]


def _is_multiple(number: Decimal, of: int) -> bool:
    whole = int(number if number == int(number) else number * 100)
    return whole != 0 and whole % of == 0


def _call(request: Request) -> str:
    return f"{request.method} {urlsplit(request.url).path}"
