"""Changes that land a moment after their response, as they do behind a real shop's queue.

They are here so that a harness which reads state before it has settled gets the wrong answer.
"""

import asyncio
import sqlite3
import time
from typing import Literal

DELAY_SECONDS = 0.15

Kind = Literal["reserve", "wish"]


class Jobs:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._added = asyncio.Event()

    def add(self, kind: Kind, email: str, subject: str) -> None:
        """Queue a job within the caller's transaction, so that no reader sees the cause without the job."""
        due = time.monotonic() + DELAY_SECONDS
        self._db.execute("insert into jobs values (null, ?, ?, ?, ?)", (kind, email, subject, due))
        self._added.set()

    async def work(self) -> None:
        """Apply jobs in order as they fall due, until cancelled."""
        while True:
            job = self._db.execute("select id, kind, email, subject, due from jobs order by id limit 1").fetchone()
            if job is None:
                self._added.clear()
                await self._added.wait()
                continue
            number, kind, email, subject, due = job
            if (remaining := due - time.monotonic()) > 0:
                # Look again afterwards: the job may have been withdrawn meanwhile.
                await asyncio.sleep(remaining)
                continue
            with self._db:
                self._apply(kind, email, subject)
                self._db.execute("delete from jobs where id = ?", (number,))

    def _apply(self, kind: Kind, email: str, subject: str) -> None:
        match kind:
            case "wish":
                self._db.execute("insert or ignore into wishlist values (?, ?)", (email, subject))
            case "reserve":
                self._db.execute("delete from reservations where email = ? and sku = ?", (email, subject))
                self._db.execute(
                    "insert into reservations select email, sku, quantity from cart_lines where email = ? and sku = ?",
                    (email, subject),
                )
