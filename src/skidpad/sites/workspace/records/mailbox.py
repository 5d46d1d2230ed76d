"""One user's messages."""

import sqlite3
from typing import NamedTuple

from skidpad.sites.common.sessions import User
from skidpad.sites.workspace.records.calendar import TODAY

LABELS = ("Finance", "Team", "Travel", "Urgent")


class Message(NamedTuple):
    id: int
    folder: str
    correspondent: str
    subject: str
    body: str
    day: str
    label: str
    unread: int

    @property
    def received(self) -> bool:
        return self.folder in ("inbox", "archived")


class Mailbox:
    def __init__(self, connection: sqlite3.Connection, user: User) -> None:
        self._db = connection
        self._email = user.email

    def messages(self) -> dict[str, Message]:
        """Newest first, keyed by id in the form that a request carries it."""
        rows = self._db.execute(
            f"select {', '.join(Message._fields)} from messages where email = ? order by day desc, id desc",
            (self._email,),
        )
        return {str(row[0]): Message(*row) for row in rows}

    def draft(self, key: str) -> Message | None:
        message = self.messages().get(key)
        return message if message and message.folder == "drafts" else None

    def unread(self) -> int:
        return sum(message.unread for message in self.messages().values() if message.folder == "inbox")

    def update(self, message: Message) -> None:
        with self._db:
            self._db.execute(
                "update messages set folder = :folder, correspondent = :correspondent, subject = :subject,"
                " body = :body, label = :label, unread = :unread where id = :id",
                message._asdict(),
            )

    def add_draft(self, recipient: str, subject: str, body: str) -> int:
        with self._db:
            [(number,)] = self._db.execute(
                "insert into messages values (null, ?, 'drafts', ?, ?, ?, ?, '', 0) returning id",
                (self._email, recipient, subject, body, TODAY),
            )
        return int(number)

    def discard(self, draft: Message) -> None:
        with self._db:
            self._db.execute("delete from messages where id = ?", (draft.id,))

    def send(self, draft: Message) -> None:
        """A recipient in the workspace gets it in their inbox. Nothing leaves the database."""
        with self._db:
            self._db.execute("update messages set folder = 'sent', day = ? where id = ?", (TODAY, draft.id))
            self._db.execute(
                "insert into messages select null, email, 'inbox', ?, ?, ?, ?, '', 1 from users where email = ?",
                (self._email, draft.subject, draft.body, TODAY, draft.correspondent),
            )
