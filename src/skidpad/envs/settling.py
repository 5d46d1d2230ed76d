"""Waiting until persisted state has stopped changing."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from skidpad.core.episode import State
from skidpad.core.errors import EnvError
from skidpad.core.recorder import Recorder
from skidpad.core.site import Settle
from skidpad.core.values import Difference, differences, without
from skidpad.envs.probes import Probes
from skidpad.gateway.proxy import Gateway

_POLL = 0.05
_PATIENCE = 3
"""A write that has changed nothing yet is probably in a queue, and is given this many quiet periods."""


@dataclass
class Settler:
    probes: Probes
    settle: Settle
    gateway: Gateway
    recorder: Recorder
    volatile: Mapping[str, Sequence[str]]
    """The paths of each probe whose changes do not count."""
    _first: State | None = None

    async def read(self) -> State:
        """The state once no write is open, no work is pending, and the probes have read the same for long enough."""
        deadline = self.recorder.now() + self.settle.timeout
        # The quiet period runs from the agent's last write. If it made none, its last action may have been one.
        changed = self.gateway.last_write or (self.recorder.now() if self.recorder.step else -math.inf)
        previous = await self.probes.state()
        while True:
            pending = self.settle.pending and await self.probes.read("settle.pending", self.settle.pending)
            state = await self.probes.state()
            now = self.recorder.now()
            moving = self._changes(previous, state)
            changed = max(now if moving else changed, self.gateway.last_write or changed)

            if moving or pending not in (None, 0, "", [], {}, [0]):
                if now > deadline:
                    why = f"{moving[0].path} keeps changing" if moving else f"`settle.pending` still reads {pending}"
                    raise EnvError(
                        f"site.state: it did not settle in {self.settle.timeout:g} seconds: {why}. "
                        "List volatile paths under the probe's `ignore`, or raise `site.settle.timeout`."
                    )
            elif self._quiet_since(changed, state, overdue=now > deadline):
                self._first = self._first or state
                return state
            previous = state
            await asyncio.sleep(_POLL)

    def _quiet_since(self, changed: float, state: State, *, overdue: bool) -> bool:
        waited = self.recorder.now() - changed
        if overdue:  # a page that polls by POST never stops writing; the probes' own calm must do
            return waited >= self.settle.quiet or changed == self.gateway.last_write
        untouched = self.gateway.last_write and self._first is not None and not self._changes(self._first, state)
        patience = _PATIENCE if untouched and not self.settle.pending else 1
        return not self.gateway.open_writes and waited >= self.settle.quiet * patience

    def _changes(self, earlier: State, later: State) -> list[Difference]:
        def steady(state: State) -> State:
            return {name: without(value, self.volatile.get(name, ())) for name, value in state.items()}

        return differences(steady(earlier), steady(later))
