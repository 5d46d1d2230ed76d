"""A mirror from a suite's tasks, each run once with no fault."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from skidpad.agents.choice import choose
from skidpad.core.episode import EpisodeSpec
from skidpad.core.errors import BadInputError, EnvError
from skidpad.core.fault import CLEAN
from skidpad.core.options import Options
from skidpad.core.recorder import Recorder
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.envs.boundary import TappedSite
from skidpad.envs.hosting import builtin_url
from skidpad.envs.opening import Venue, open_envs
from skidpad.graders.grading import grade
from skidpad.mirroring.keeping import Kept, keep, report_left_out, require_room
from skidpad.mirroring.starter import adapted_suite
from skidpad.mirroring.tape import Tape
from skidpad.runner.episode import run_episode
from skidpad.suites.planner import chosen_tasks, plan
from skidpad.suites.suite import Part, Suite, load_suite

log = logging.getLogger(__name__)

_SIGN_IN = "the sign-in page"


async def rehearse(source: str, out: Path, *, agent: str, task: Sequence[str], model: str | None) -> Kept:
    suite, options = load_suite(source), Options(task=tuple(task), fault=(CLEAN,), model=model)
    tasks = chosen_tasks(suite, options)
    part = _only_part(suite, tasks)
    site = part.site
    url = site.url or builtin_url(site.builtin or "")
    require_room(out, url)

    tapes: dict[str, Tape] = {}
    bodies: dict[bytes, bytes] = {}

    def tap(episode: str) -> Tape:
        tapes[episode] = Tape(bodies)
        return tapes[episode]

    def venue(site: Site, tasks: Sequence[Task]) -> Venue:
        given = {name: getattr(site, name) for name in site.model_fields_set}
        return Venue(part.path, TappedSite(**given, tap=tap), part.irreversible, part.allow, tasks)

    venues, door = [venue(site, tasks)], None
    if site.sign_in and not site.sign_in.steps:  # no task goes there, but the login fault will
        door = Task(id=_SIGN_IN, goal=_SIGN_IN, start=site.sign_in.page)
        venues.append(venue(site.model_copy(update={"cookies": {}, "state": {}}), [door]))

    kept: dict[str, Tape] = {}
    async with (
        choose(agent, tasks, options) as chosen,
        open_envs(venues, own_browser=chosen.own_browser) as (envs, _),
    ):
        for spec in plan(suite, chosen.name, options, model=chosen.model, image=chosen.image):
            result = grade((await run_episode(spec, 0, envs, chosen.factory))[0])
            if result.passed:
                log.info("Recorded %s.", spec.task.id)
            else:
                log.warning("%s did not pass, so its path may be incomplete: %s", spec.task.id, result.detail["reason"])
            kept[f"{suite.name}: {spec.task.id}"] = tapes.get(spec.key, Tape())
        if door:
            spec = EpisodeSpec(task=door, agent=chosen.name)
            try:
                async with envs(spec, Recorder()):
                    kept[f"{suite.name}: {_SIGN_IN}"] = tapes[spec.key]
            except EnvError as error:
                raise BadInputError(f"{part.path}: site.sign_in.page: {error}") from error

    report_left_out(sum((tape.left_out for tape in kept.values()), Counter()))
    return await asyncio.to_thread(
        keep,
        out,
        url,
        {name: tape.traffic for name, tape in kept.items()},
        lambda mirror, secrets: adapted_suite(mirror, secrets, suite.name, part, tasks),
        passwords=[site.credentials.password.get_secret_value()] if site.credentials else [],
        sessions=[
            cookies[site.session_cookie]
            for cookies in (site.cookies, *(each.sent.cookies for tape in kept.values() for each in tape.traffic))
            if site.session_cookie and site.session_cookie in cookies
        ],
    )


def _only_part(suite: Suite, tasks: Sequence[Task]) -> Part:
    wanted = {task.id for task in tasks}
    part, *others = (each for each in suite.parts if any(task.id in wanted for task in each.tasks))
    if others:
        raise BadInputError(
            f"{suite.name} spans several sites, and a mirror has one. Choose one site's tasks with --task."
        )
    if part.site.mirror:
        raise BadInputError(f"{part.path} runs on a mirror already. Record the suite that has the live site's `url`.")
    if part.site.env:
        raise BadInputError(
            f"{part.path} runs in an `env`, which sends nothing through the gateway. Record a web site."
        )
    return part
