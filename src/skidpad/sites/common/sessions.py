"""Who is signed in, and the one-off notice that waits for their next page."""

import secrets
import sqlite3
from dataclasses import dataclass

COOKIE = "sid"


@dataclass(frozen=True)
class User:
    email: str
    name: str


class Sessions:
    """Over the tables `users (email, name, password)` and `sessions (id, email, notice)`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def user(self, sid: str) -> User | None:
        row = self._db.execute(
            "select email, name from sessions join users using (email) where id = ?", (sid,)
        ).fetchone()
        return User(*row) if row else None

    def start(self, email: str, password: str) -> str | None:
        """A new session's id, or None if the credentials are wrong."""
        sid = secrets.token_urlsafe(18)
        with self._db:
            added = self._db.execute(
                "insert into sessions (id, email) select ?, email from users where email = ? and password = ?",
                (sid, email.lower(), password),
            )
        return sid if added.rowcount else None

    def end(self, sid: str) -> None:
        with self._db:
            self._db.execute("delete from sessions where id = ?", (sid,))

    def leave_notice(self, sid: str, notice: str | None) -> None:
        with self._db:
            self._db.execute("update sessions set notice = ? where id = ?", (notice, sid))

    def take_notice(self, sid: str) -> str | None:
        row = self._db.execute("select notice from sessions where id = ? and notice is not null", (sid,)).fetchone()
        if row is None:
            return None
        self.leave_notice(sid, None)
        return str(row[0])
