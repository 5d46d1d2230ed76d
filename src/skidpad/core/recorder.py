"""Collects one episode's evidence from the session, the gateway and the faults."""

import hashlib
import time

from skidpad.core.events import Event


class Recorder:
    def __init__(self) -> None:
        self._opened = time.monotonic()
        self._events: list[Event] = []
        self.blobs: dict[str, bytes] = {}
        self.step = 0
        """How many actions have begun."""

    def now(self) -> float:
        return round(time.monotonic() - self._opened, 6)

    def add(self, event: Event) -> None:
        self._events.append(event)

    def keep(self, content: bytes, extension: str) -> str:
        """Keep a blob, and return the name that its content gives it."""
        name = f"{hashlib.sha256(content).hexdigest()[:32]}.{extension}"
        self.blobs[name] = content
        return name

    @property
    def events(self) -> tuple[Event, ...]:
        # An event is added when it ends, so a click comes in after the requests that it caused.
        return tuple(sorted(self._events, key=lambda event: event.at))
