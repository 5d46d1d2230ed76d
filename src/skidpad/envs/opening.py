"""Getting a suite's envs ready, and trying them, so that a mistake costs one message and not a run of errors."""

import contextlib
import dataclasses
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import NamedTuple

from skidpad.browser.chromium import Chromium
from skidpad.browser.locate import SETTING, find_chromium
from skidpad.core.episode import EpisodeSpec
from skidpad.core.errors import BadInputError, EnvError, describe
from skidpad.core.http import site_url
from skidpad.core.protocols import EnvFactory
from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.envs.canaries import send_canaries
from skidpad.envs.plugged import PluggedEnvs
from skidpad.envs.web import WebEnvs
from skidpad.gateway.authority import Authority

_MOST_START_PAGES = 20


class Opened(NamedTuple):
    envs: EnvFactory
    versions: dict[str, str]


@contextlib.asynccontextmanager
async def open_envs(
    suite_file: Path,
    site: Site,
    irreversible: tuple[Route, ...],
    allow: tuple[Route, ...],
    tasks: Sequence[Task],
    *,
    own_browser: bool,
) -> AsyncIterator[Opened]:
    """Raises `BadInputError` unless the browser starts, the reset and sign-in work, and probes and start pages load."""
    trial = EpisodeSpec(task=tasks[0], agent="preflight")
    if site.env is not None:
        if own_browser:
            raise BadInputError(f"--agent: a cmd: agent needs a browser, and the env {site.env!r} has none to lend.")
        try:
            async with PluggedEnvs(site)(trial, Recorder()) as world:
                await world.state()
        except Exception as error:
            raise BadInputError(f"{suite_file}: site.env: {describe(error)}") from error
        yield Opened(PluggedEnvs(site), {})
        return

    authority = Authority()
    async with contextlib.aclosing(Chromium(find_chromium(), authority.key_hash)) as chromium:
        try:
            version = await chromium.version()
            await send_canaries(chromium, authority)
        except EnvError as error:
            raise BadInputError(f"{error} Set {SETTING} to a Chromium that works, and takes its flags.") from error
        envs = WebEnvs(site, suite_file.parent, irreversible, allow, chromium, authority)
        other_starts = {task.start: task.id for task in tasks if task.start != trial.task.start}
        try:
            async with envs(trial, Recorder()) as env:
                await env.state()
                for start, task in list(other_starts.items())[:_MOST_START_PAGES]:
                    await env.open(site_url(env.site_url, start), f"the start page of {task}")
        except EnvError as error:
            raise BadInputError(f"{suite_file}: {error}") from error
        yield Opened(dataclasses.replace(envs, own_browser=own_browser), {"chromium": version})
