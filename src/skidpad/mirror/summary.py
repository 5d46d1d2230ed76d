"""What a mirror holds, for people and for scripts."""

from collections import Counter

from skidpad.core.model import Frozen
from skidpad.mirror.captured import Purpose
from skidpad.mirror.folder import Mirror


class Held(Frozen):
    method: str
    url: str
    purpose: Purpose
    status: int
    """Of the newest recording."""
    answers: int
    """How many different ones were recorded."""


class Source(Frozen):
    source: str
    recorded: str
    requests: int


class Summary(Frozen):
    format: int
    url: str
    checksum: str
    origins: tuple[str, ...]
    counts: dict[Purpose, int]
    visits: tuple[Source, ...]
    requests: tuple[Held, ...]


def summarise(mirror: Mirror) -> Summary:
    newest = {(each.method, each.url): each for each in mirror.exchanges}
    answers = Counter(each[:2] for each in {(it.method, it.url, it.status, it.body) for it in mirror.exchanges})
    purposes = Counter(each.purpose for each in newest.values())
    return Summary(
        format=mirror.index.format,
        url=mirror.index.url,
        checksum=mirror.checksum,
        origins=mirror.origins,
        counts={"page": purposes["page"], "api": purposes["api"], "asset": purposes["asset"]},
        visits=tuple(
            Source(source=each.source, recorded=each.recorded, requests=len(each.exchanges))
            for each in mirror.index.visits
        ),
        requests=tuple(
            Held(method=each.method, url=each.url, purpose=each.purpose, status=each.status, answers=answers[key])
            for key, each in newest.items()
        ),
    )
