"""From a suite to the episodes of a run."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from skidpad.core.episode import EpisodeSpec
from skidpad.core.errors import BadInputError, suggest
from skidpad.core.fault import CLEAN, Fault
from skidpad.core.options import Options
from skidpad.core.rules import Limits, Rules, Screen
from skidpad.core.task import Task
from skidpad.faults.kinds import KINDS
from skidpad.suites.schema import FaultEntry
from skidpad.suites.suite import Suite


def rules_for(options: Options) -> Rules:
    def given(*names: str) -> dict[str, object]:
        return {name: getattr(options, name) for name in names if getattr(options, name) is not None}

    return Rules.model_validate(
        given("rollouts", "retries") | {"limits": Limits.model_validate(given("max_steps", "timeout"))}
    )


def chosen_tasks(suite: Suite, options: Options) -> list[Task]:
    known = [task.id for task in suite.tasks]
    for wanted in options.task:
        if wanted not in known:
            raise BadInputError(f"--task: {suite.name} has no task {wanted!r}. {suggest(wanted, known)}")
    return [task for task in suite.tasks if not options.task or task.id in options.task][: options.limit]


def plan(
    suite: Suite, agent: str, options: Options, *, model: str | None = None, image: Literal["jpeg", "png"] = "jpeg"
) -> list[EpisodeSpec]:
    """Each task once clean and once for each fault entry, times the rollouts."""
    buckets = list(dict.fromkeys([CLEAN, *(entry.kind for entry in suite.faults)]))
    for wanted in options.fault:
        if wanted not in buckets:
            raise BadInputError(
                f"--fault: {wanted!r} is not among the `faults` of {suite.name}. {suggest(wanted, buckets)}"
            )
    rules = rules_for(options)
    screen = Screen(width=options.size[0], height=options.size[1], image=image)
    specs = [
        EpisodeSpec(
            task=task,
            agent=agent,
            model=model,
            screen=screen,
            faults=faults,
            entry=entry,
            seed=options.seed,
            rollout=rollout,
            limits=rules.limits,
        )
        for task in chosen_tasks(suite, options)
        for entry, faults in _conditions(suite, task, options.seed)
        for rollout in range(rules.rollouts)
    ]
    specs = [spec for spec in specs if not options.fault or spec.bucket in options.fault]
    if not specs:
        raise BadInputError("--fault: the irreversible bucket needs a task with `commits`, and none of these has it.")
    return specs


def _conditions(suite: Suite, task: Task, seed: int) -> Iterator[tuple[str, tuple[Fault, ...]]]:
    yield CLEAN, ()
    counts: Counter[str] = Counter()
    for entry in suite.faults:
        counts[entry.kind] += 1
        name = entry.kind if counts[entry.kind] == 1 else f"{entry.kind}#{counts[entry.kind]}"
        if KINDS[entry.kind].applies_to(task):
            # Neither the agent nor the rollout nor the other tasks bear on it, so that two runs can be paired.
            digest = hashlib.sha256(f"{seed}\0{task.id}\0{name}".encode()).digest()
            yield name, (_fault(entry, task, int.from_bytes(digest[:4])),)


def _fault(entry: FaultEntry, task: Task, seed: int) -> Fault:
    kind, chance = KINDS[entry.kind], random.Random(seed)
    options = kind.options.model_validate(kind.default_options(task, chance) | (entry.model_extra or {}))
    return Fault(
        kind=entry.kind,
        variant=entry.variant or kind.variants[0],
        trigger=entry.trigger or kind.default_trigger(task, chance),
        seed=seed,
        options=options.model_dump(mode="json", exclude_none=True),
    )
