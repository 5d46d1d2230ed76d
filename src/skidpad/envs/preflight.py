"""Trying a suite's site before any episode starts, so that a mistake costs one message and not a run of errors."""

from collections.abc import Sequence

from skidpad.core.episode import EpisodeSpec
from skidpad.core.http import site_url
from skidpad.core.recorder import Recorder
from skidpad.envs.web import WebEnvs

_MOST_START_PAGES = 20


async def preflight(envs: WebEnvs, specs: Sequence[EpisodeSpec]) -> None:
    """Reset, sign in, read every probe and load the start pages. Raises `EnvError` for the first that fails."""
    starts = {spec.task.start: spec.task for spec in specs}
    trial = EpisodeSpec(task=starts.pop(specs[0].task.start), agent="preflight")
    async with envs(trial, Recorder()) as env:
        await env.state()
        for start, task in list(starts.items())[:_MOST_START_PAGES]:
            await env.open(site_url(env.site_url, start), f"the start page of {task.id}")
