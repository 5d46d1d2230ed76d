"""The audit log: a line of JSON for each request, and for each thing that the guard flags."""

import datetime
import json
import logging
from collections.abc import Mapping
from typing import TextIO

from skidpad.core.events import Event
from skidpad.core.recorder import Recorder

log = logging.getLogger(__name__)

FORMAT = 1


class AuditLog(Recorder):
    """Writes events as they come, and keeps none."""

    def __init__(self, file: TextIO) -> None:
        super().__init__()
        self._file = file
        self.broken = False
        """A line could not be written. No request is sent after that."""

    def add(self, event: Event) -> None:
        self.write({"kind": event.kind} | event.model_dump(mode="json", exclude={"at", "step"}, exclude_defaults=True))

    def write(self, fields: Mapping[str, object]) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        try:
            print(json.dumps({"format": FORMAT, "time": now, **fields}), file=self._file, flush=True)
        except OSError as error:
            if not self.broken:
                log.error("The audit log cannot be written (%s), so every request is now refused.", error)
            self.broken = True
