"""An env from another package. It need only show, act and report; recording and limits are added here."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic_core import to_jsonable_python

from skidpad.core.actions import Action, Malformed
from skidpad.core.episode import EpisodeSpec, State
from skidpad.core.errors import ActionError
from skidpad.core.events import Frame, Outcome
from skidpad.core.observation import Observation
from skidpad.core.plugins import load_plugin
from skidpad.core.recorder import Recorder
from skidpad.core.session import Brief
from skidpad.core.site import Site


class World(Protocol):
    """What a plug-in's context manager gives."""

    async def observe(self) -> Observation: ...

    async def act(self, action: Action) -> None:
        """Raises `ActionError` for an action that fails."""

    async def state(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class PluggedEnvs:
    site: Site

    @contextlib.asynccontextmanager
    async def __call__(self, spec: EpisodeSpec, recorder: Recorder) -> AsyncIterator["PluggedEnv"]:
        make, task = load_plugin("envs", self.site.env or ""), spec.task
        async with make(task=task, seed=spec.seed, settings=self.site.settings) as world:
            yield PluggedEnv(world, recorder, Brief(task_id=task.id, goal=task.goal, start_url=task.start))


@dataclass(frozen=True)
class PluggedEnv:
    world: World
    recorder: Recorder
    brief: Brief

    async def observe(self) -> tuple[Observation, Frame]:
        observation = await self.world.observe()
        return observation, self.recorder.frame(observation)

    async def act(self, action: Action) -> Outcome:
        if isinstance(action, Malformed):
            return Outcome(error=action.reason)
        try:
            await self.world.act(action)
        except ActionError as error:
            return Outcome(error=str(error))
        return Outcome()

    async def state(self) -> State:
        return dict(to_jsonable_python(await self.world.state()))  # a copy, which the world cannot change afterwards
