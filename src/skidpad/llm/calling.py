"""What every call to a model goes through: the concurrency limit, the timeout, back-off, and scrubbing of errors."""

import asyncio
import contextlib
import logging
import math
import random
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from skidpad.core.errors import AdapterError
from skidpad.core.http import retry_after_seconds
from skidpad.core.text import shorten
from skidpad.llm.endpoint import Endpoint

log = logging.getLogger(__name__)

T = TypeVar("T")

_LONGEST_BODY = 20_000
_LONGEST_ERROR = 500


class CallError(Exception):
    """One attempt failed. The message is the server's own, and is not scrubbed yet."""

    def __init__(
        self, message: str, *, passing: bool = True, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.passing = passing
        self.status = status
        self.retry_after = retry_after

    @classmethod
    def from_status(cls, status: int, body: str, retry_after: str | None) -> "CallError":
        wait = retry_after_seconds(retry_after)
        if wait is None and retry_after and re.fullmatch(r"\d{1,9}\.\d+", retry_after):  # against the RFC, but common
            wait = float(retry_after)
        if wait is None and (delay := re.search(r"retryDelay\W+(\d{1,9}(?:\.\d+)?)s", body)):  # Google's way to say it
            wait = float(delay[1])
        # An empty account also gets a 429, and no wait mends that.
        passing = (status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in body
        return cls(f"HTTP {status}: {body}", passing=passing, status=status, retry_after=wait)


@dataclass(frozen=True)
class Patience:
    timeout: float = 120
    """Seconds for one attempt."""
    attempts: int = 5
    first_wait: float = 1
    """Seconds before the second attempt, if the server names no time. It doubles for each later one."""
    longest_wait: float = 120


class Caller:
    """One for each model in a run, so that all episodes share its limit and obey the same Retry-After."""

    def __init__(self, endpoint: Endpoint, patience: Patience, concurrency: int | None = None) -> None:
        self._endpoint = endpoint
        self._secrets = endpoint.secrets
        self._patience = patience
        self._slots = asyncio.Semaphore(concurrency) if concurrency else contextlib.nullcontext()
        self._closed_until = 0.0

    async def call(self, send: Callable[[], Awaitable[T]], deadline: float = math.inf) -> tuple[T, float]:
        """What `send` returns, and the seconds that its last attempt took. Raises `AdapterError`.

        `deadline`, by `time.monotonic`, is when the episode's time runs out. A call that is in trouble gives up before
        it, so that a provider's outage is not scored as the agent's own slowness.
        """
        failure: CallError | None = None
        not_before = 0.0
        for attempt in range(1, self._patience.attempts + 1):
            await self._wait(not_before, deadline, failure)
            async with self._slots:
                await self._wait(0, deadline, failure)  # another call may have been told to wait, while this one queued
                began = time.monotonic()
                timeout = min(self._patience.timeout, deadline - began if failure else math.inf)
                try:
                    async with asyncio.timeout(timeout):
                        return await send(), round(time.monotonic() - began, 6)
                except TimeoutError:
                    failure = CallError(f"no reply within {timeout:.3g} s")
                except CallError as error:
                    failure = error
                if not failure.passing:
                    break
                if failure.retry_after is not None:
                    self._closed_until = max(self._closed_until, time.monotonic() + failure.retry_after)
                else:
                    pause = min(self._patience.first_wait * 2 ** (attempt - 1), self._patience.longest_wait)
                    not_before = time.monotonic() + pause * random.uniform(0.75, 1)
            log.debug("Attempt %d failed. %s", attempt, self._error(failure))
        raise self._error(failure, f"It was tried {attempt} times." if attempt > 1 else "")

    async def _wait(self, not_before: float, deadline: float, failure: CallError | None) -> None:
        while (seconds := max(not_before, self._closed_until) - time.monotonic()) > 0:
            if seconds > min(self._patience.longest_wait, deadline - time.monotonic()):
                raise self._error(failure, f"The next try would be in {math.ceil(seconds)} s, which is too late.")
            await asyncio.sleep(seconds)

    def _error(self, failure: CallError | None, remark: str = "") -> AdapterError:
        endpoint = self._endpoint
        said = self._secrets.scrub(str(failure or "it has asked us to wait")[:_LONGEST_BODY])
        said = shorten(" ".join(said.split()), _LONGEST_ERROR).removesuffix(".")
        if failure and failure.status in (401, 403):
            remark = f"{'Check' if endpoint.key else 'Set'} {endpoint.key_variable}."
        elif failure and failure.status == 404:
            remark = "Check --model and --base-url."
        return AdapterError(f"{endpoint.label} at {endpoint.url.origin()}: {said}. {remark}".strip())
