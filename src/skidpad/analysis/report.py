"""A run's numbers. Rates are from 0 to 1, and unknown is None."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

from skidpad.core.errors import BadInputError, suggest
from skidpad.core.events import Usage
from skidpad.core.fault import rank
from skidpad.core.model import Frozen
from skidpad.core.rules import Rules
from skidpad.core.verdict import Landing, Result, Tag
from skidpad.stats.rollouts import pass_at_k, pass_hat_k
from skidpad.store.manifest import Manifest

UNTAGGED = "(none)"
_OWN_SLICES = ("task", "group", "site", "bucket", "variant")


class Slice(Frozen):
    """The numbers for some of a run's episodes."""

    episodes: int
    excluded: int
    """Those that ended in an error on our side, and count in no rate."""
    exposed: int
    """Those in which the agent met a fault."""
    success_rate: float | None
    recovery: float | None
    """The mean over the exposed episodes."""


class Row(Frozen):
    """One episode."""

    episode: str
    task: str
    rollout: int
    bucket: str
    variant: str | None
    passed: bool
    score: float | None
    recovery: float | None
    tag: Tag | None
    steps: int
    usage: Usage | None
    tags: dict[str, str]
    detail: dict[str, JsonValue]


class Report(Frozen):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    version: Literal[1] = Field(default=1, alias="schema")
    suite: str
    agent: str
    model: str | None
    run: str
    """The run folder."""
    seed: int
    rules: Rules
    planned: int
    """More than `episodes` if the run was stopped."""
    episodes: int
    excluded: int
    success_rate: float | None
    score: float | None
    pass_at_k: dict[str, float | None]
    pass_hat_k: dict[str, float | None]
    failure_counts: dict[str, int]
    usage: Usage | None
    """Of every attempt, retried ones too. None if no model call was recorded."""
    buckets: dict[str, Slice]
    by: dict[str, dict[str, Slice]]
    """For each tag that was asked for, a slice for each of its values."""
    clicks: dict[str, dict[Landing, int]]
    """For each site, what the clicks came to."""
    results: tuple[Row, ...]


def build_report(manifest: Manifest, results: Iterable[Result], run: str, by: Sequence[str] = ()) -> Report:
    """`results` has every attempt, in order. An episode is its last one."""
    attempts = list(results)
    latest = {result.episode: result for result in attempts}.values()
    order = {task: position for position, task in enumerate(manifest.tasks)}
    ordered = sorted(latest, key=lambda r: (order.get(r.task, len(order)), rank(r.bucket), r.entry, r.rollout))
    rules = manifest.rules
    units = _units(ordered, rules)
    whole = _slice(ordered, rules)
    buckets = _grouped(ordered, lambda result: result.bucket)

    def for_each_k(estimate: Callable[[int, int, int], float | None]) -> dict[str, float | None]:
        counts = [(len(unit), sum(result.passed for result in unit)) for unit in units]
        return {str(k): _mean([estimate(m, c, k) for m, c in counts]) for k in range(1, rules.rollouts + 1)}

    return Report(
        suite=manifest.suite,
        agent=manifest.agent,
        model=manifest.model,
        usage=Usage.total(result.usage for result in attempts if result.usage),
        run=run,
        seed=manifest.seed,
        rules=rules,
        planned=manifest.planned,
        episodes=whole.episodes,
        excluded=whole.excluded,
        success_rate=whole.success_rate,
        score=_mean([fmean(result.score or 0 for result in unit) for unit in units]),
        pass_at_k=for_each_k(pass_at_k),
        pass_hat_k=for_each_k(pass_hat_k),
        failure_counts=dict(Counter(result.tag.value for result in ordered if result.tag).most_common()),
        buckets={
            name: _slice(buckets.get(name, []), rules) for name in sorted({*manifest.buckets, *buckets}, key=rank)
        },
        by={tag: _slices_by(tag, ordered, rules) for tag in by},
        clicks=_clicks(ordered),
        results=tuple(Row(**{name: getattr(result, name) for name in Row.model_fields}) for result in ordered),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    """Unknown if there are no values, or if any is unknown."""
    known = [value for value in values if value is not None]
    return fmean(known) if known and len(known) == len(values) else None


def _grouped(results: Iterable[Result], key: Callable[[Result], str]) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return dict(groups)


def _units(results: Iterable[Result], rules: Rules) -> list[list[Result]]:
    """The counted rollouts of each task under each fault entry. Each unit weighs the same, however many it has."""
    counted = (result for result in results if rules.count_our_errors or not result.our_error)
    return list(_grouped(counted, lambda result: f"{result.entry}\0{result.task}").values())


def _slice(results: Sequence[Result], rules: Rules) -> Slice:
    units = _units(results, rules)
    recoveries = [result.recovery for result in results if result.recovery is not None]
    return Slice(
        episodes=len(results),
        excluded=len(results) - sum(map(len, units)),
        exposed=len(recoveries),
        success_rate=_mean([fmean(result.passed for result in unit) for unit in units]),
        recovery=_mean(recoveries),
    )


def _clicks(results: Iterable[Result]) -> dict[str, dict[Landing, int]]:
    sites = _grouped((each for each in results if each.clicks and not each.our_error), lambda r: r.site or UNTAGGED)
    return {
        site: dict(sum((Counter(each.clicks) for each in sites[site]), Counter()).most_common())
        for site in sorted(sites)
    }


def _slices_by(tag: str, results: Sequence[Result], rules: Rules) -> dict[str, Slice]:
    tags = sorted({name for result in results for name in result.tags})
    if tag not in (*tags, *_OWN_SLICES):
        raise BadInputError(f"--by: no task has the tag {tag!r}. {suggest(tag, [*tags, *_OWN_SLICES])}")
    groups = _grouped(results, lambda result: (result.tags.get(tag) if tag in tags else _own(result, tag)) or UNTAGGED)
    return {value: _slice(groups[value], rules) for value in sorted(groups)}


def _own(result: Result, name: str) -> str | None:
    if name == "variant":  # two kinds may call a variant the same
        return f"{result.bucket}/{result.variant}" if result.variant else result.bucket
    value: str | None = getattr(result, name)
    return value
