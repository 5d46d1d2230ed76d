"""Writes that the solution sends and no probe sees: the outcome would be the same had they never been sent."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote_plus, urlsplit

from skidpad.auditing.mutation import Trial, varied
from skidpad.auditing.mutation_edits import changes
from skidpad.auditing.mutation_meaning import Meaning
from skidpad.auditing.mutation_values import Mutator
from skidpad.core.actions import Type
from skidpad.core.episode import Episode
from skidpad.core.events import Request
from skidpad.core.text import fold, words
from skidpad.core.values import ABSENT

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
    meaning = Meaning.of(right)
    unprompted = {_call(request) for request in idle.of(Request)}
    made = any(
        not Mutator(name, after, meaning).is_volatile(change) or ABSENT in (change.was, change.now)
        for name, after in (right.after or {}).items()
        for change in changes((right.before or {}).get(name), after)
    )
    stored = set(words(json.dumps([right.before, right.after], ensure_ascii=False)))
    # Numbers, dates and a list's options are stored in other spellings, so only typed words can be looked for.
    texts = dict.fromkeys(fold(line.text) for line in right.spec.task.solution if isinstance(line, Type))
    typed = [text for text in texts if re.search(r"[^\W\d]{3}", text) and meaning.in_goal(text)]
    for request in writes(right):
        if _call(request) in unprompted:
            continue
        body = fold(unquote_plus(request.body or ""))
        sent = [text for text in typed if text in body]
        lost = bool(sent) and not any(stored.issuperset(words(text)) for text in sent)
        if not made or lost:
            without_it = varied(right, events=tuple(event for event in right.events if event is not request))
            diff = (f"no probe holds {', '.join(map(repr, sent))}",) if lost else ("no probe changes",)
            mend = "Add a probe under `site.state` that reads what this request writes, and check it under `expect`."
            yield Trial("expect", "unseen_write", f"{_call(request)} never sent", without_it, mend, diff)


def _call(request: Request) -> str:
    return f"{request.method} {urlsplit(request.url).path}"
