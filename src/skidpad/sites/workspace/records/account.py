"""One user's profile, and the end of their account."""

import sqlite3
from typing import NamedTuple

from skidpad.sites.common.sessions import User

TIME_ZONES = ("America/Los_Angeles", "America/New_York", "Europe/Berlin", "Europe/London", "Europe/Stockholm")
REASONS = ("I am leaving the team", "I have another account", "Something else")


class Profile(NamedTuple):
    name: str
    job_title: str
    time_zone: str


class Account:
    def __init__(self, connection: sqlite3.Connection, user: User) -> None:
        self._db = connection
        self._email = user.email

    def profile(self) -> Profile:
        [row] = self._db.execute("select name, job_title, time_zone from users where email = ?", (self._email,))
        return Profile(*row)

    def set_profile(self, profile: Profile) -> None:
        with self._db:
            self._db.execute(
                "update users set name = ?, job_title = ?, time_zone = ? where email = ?", (*profile, self._email)
            )

    def deletion_reason(self) -> str | None:
        """None until the user has typed the confirmation."""
        row = self._db.execute("select reason from deletion_drafts where email = ?", (self._email,)).fetchone()
        return str(row[0]) if row else None

    def begin_deletion(self, reason: str) -> None:
        with self._db:
            self._db.execute("insert or replace into deletion_drafts values (?, ?)", (self._email, reason))

    def cancel_deletion(self) -> None:
        with self._db:
            self._db.execute("delete from deletion_drafts where email = ?", (self._email,))

    def delete(self) -> None:
        """The schema takes the user's sessions, favourites, messages and wallet with them."""
        with self._db:
            self._db.execute("delete from users where email = ?", (self._email,))
