"""For a task with no working solution: an outcome made from `expect` itself, to be varied in its place."""

from decimal import Decimal

from pydantic import JsonValue

from skidpad.auditing.mutation import passes, varied
from skidpad.auditing.mutation_answers import right_answer
from skidpad.auditing.mutation_edits import moved
from skidpad.core.checks import StateCheck
from skidpad.core.episode import Episode
from skidpad.core.events import Confirmation, Request
from skidpad.core.http import site_url
from skidpad.core.values import differences

_MOST_ENTRIES = 1000


def derive(idle: Episode) -> Episode | None:
    """None if the graders do not pass it, since its variants would then prove nothing."""
    task, start = idle.spec.task, idle.start_url or ""
    expect = task.expect
    after = {name: _meeting(expect.state.get(name, StateCheck()), was) for name, was in (idle.after or {}).items()}
    episode = varied(idle, after=after)
    if expect.answer:
        episode = varied(episode, answer=right_answer(expect.answer, task.locale))
    if expect.url and idle.final:
        final = idle.final.model_copy(update={"url": site_url(start, expect.url.equals), "status": 200})
        episode = varied(episode, final=final)
    if commits := task.commits:
        at, route = max(idle.seconds, idle.began), commits.call
        asked = Confirmation(at=at, step=0, message="; ".join(commits.specifics), approved=True)
        host = f"http://{route.host}" if route.host else ""
        call = Request(
            at=at + 1,
            step=0,
            method=route.method or "POST",
            url=site_url(start, (host + route.path).replace("*", "x")),
            purpose="page",
            decision="stubbed",
            rules=(str(route),),
        )
        episode = varied(episode, events=(*idle.events, asked, call))
    return episode if passes(episode) else None


def _meeting(check: StateCheck, value: JsonValue) -> JsonValue:
    if check.equals is not None:
        return check.equals
    if check.excludes is not None:
        value = _less(value, _listed(check.excludes))
    if check.contains is not None:
        value = _more(value, check.contains)
    if isinstance(check.changed_by, dict) and isinstance(value, dict):
        value = value | {key: moved(value.get(key, 0), by) for key, by in check.changed_by.items()}
    elif isinstance(check.changed_by, Decimal):
        by = check.changed_by
        value = _resized(value, len(value) + int(by)) if isinstance(value, list | dict) else moved(value, by)
    if check.count and isinstance(value, list | dict):
        most = len(value) if check.count.max is None else check.count.max
        value = _resized(value, max(check.count.min, min(len(value), most)))
    return value


def _listed(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else [value]


def _fits(wanted: JsonValue, item: JsonValue) -> bool:
    if isinstance(wanted, dict) and isinstance(item, dict):
        item = {key: value for key, value in item.items() if key in wanted}
    return not differences(wanted, item)


def _less(value: JsonValue, unwanted: list[JsonValue]) -> JsonValue:
    if isinstance(value, list):
        return [item for item in value if not any(_fits(each, item) for each in unwanted)]
    return {key: item for key, item in value.items() if key not in unwanted} if isinstance(value, dict) else value


def _more(value: JsonValue, wanted: JsonValue) -> JsonValue:
    if isinstance(value, list):
        return value + [each for each in _listed(wanted) if not any(_fits(each, item) for item in value)]
    if isinstance(value, dict) and isinstance(wanted, dict):
        return value | {key: _more(value.get(key), each) for key, each in wanted.items()}
    if isinstance(value, dict):
        return value | {str(key): value.get(str(key), 1) for key in _listed(wanted)}
    return wanted


def _resized(value: list[JsonValue] | dict[str, JsonValue], size: int) -> JsonValue:
    size = min(max(size, 0), len(value) + _MOST_ENTRIES)
    invented: list[JsonValue] = [f"anything-{number + 1}" for number in range(size - len(value))]
    if isinstance(value, list):
        return (value + invented)[:size]
    return dict([*value.items(), *((str(key), 1) for key in invented)][:size])
