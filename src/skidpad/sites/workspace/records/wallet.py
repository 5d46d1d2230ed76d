"""One user's money."""

import sqlite3
from typing import NamedTuple

from skidpad.sites.common.sessions import User
from skidpad.sites.workspace.records.calendar import TODAY


class Funds(NamedTuple):
    balance: int
    limit: int
    """The most that one transfer may be."""

    def objection(self, amount: int) -> str | None:
        """Why so much cannot be transferred, in words for the user."""
        if amount > self.balance:
            return "That is more than your balance."
        return "That is more than your spending limit." if amount > self.limit else None


class Entry(NamedTuple):
    day: str
    party: str
    reference: str
    amount: int


class Invoice(NamedTuple):
    number: str
    payee: str
    description: str
    due: str
    net: int
    tax: int
    paid: int

    @property
    def total(self) -> int:
        return self.net + self.tax

    @property
    def outstanding(self) -> int:
        return max(self.total - self.paid, 0)

    @property
    def status(self) -> str:
        return "Open" if self.outstanding else "Paid"


class Transfer(NamedTuple):
    payee: str
    amount: int
    reference: str


class Wallet:
    def __init__(self, connection: sqlite3.Connection, user: User) -> None:
        self._db = connection
        self._email = user.email

    def funds(self) -> Funds:
        [row] = self._db.execute("select balance, spending_limit from wallets where email = ?", (self._email,))
        return Funds(*row)

    def set_limit(self, limit: int) -> None:
        with self._db:
            self._db.execute("update wallets set spending_limit = ? where email = ?", (limit, self._email))

    def history(self) -> list[Entry]:
        """Newest first."""
        rows = self._db.execute(
            "select day, party, reference, amount from history where email = ? order by rowid desc", (self._email,)
        )
        return [Entry(*row) for row in rows]

    def invoices(self) -> dict[str, Invoice]:
        """By number, newest first."""
        rows = self._db.execute(
            "select number, payee, description, due, net, tax,"
            " (select coalesce(-sum(amount), 0) from history"
            "  where email = invoices.email and party = payee and reference = number)"
            " from invoices where email = ? order by number desc",
            (self._email,),
        )
        return {row[0]: Invoice(*row) for row in rows}

    def payees(self) -> dict[str, str]:
        """Each name's account number."""
        return dict(self._db.execute("select name, account from payees where email = ? order by name", (self._email,)))

    def add_payee(self, name: str, account: str) -> None:
        with self._db:
            self._db.execute("insert into payees values (?, ?, ?)", (self._email, name, account))

    def remove_payee(self, name: str) -> None:
        with self._db:
            self._db.execute("delete from transfer_drafts where email = ? and payee = ?", (self._email, name))
            self._db.execute("delete from payees where email = ? and name = ?", (self._email, name))

    def draft(self) -> Transfer | None:
        row = self._db.execute(
            "select payee, amount, reference from transfer_drafts where email = ?", (self._email,)
        ).fetchone()
        return Transfer(*row) if row else None

    def set_draft(self, transfer: Transfer) -> None:
        with self._db:
            self._db.execute("insert or replace into transfer_drafts values (?, ?, ?, ?)", (self._email, *transfer))

    def discard_draft(self) -> None:
        with self._db:
            self._db.execute("delete from transfer_drafts where email = ?", (self._email,))

    def pay(self, draft: Transfer) -> None:
        with self._db:
            self._db.execute("update wallets set balance = balance - ? where email = ?", (draft.amount, self._email))
            self._db.execute(
                "insert into history values (?, ?, ?, ?, ?)",
                (self._email, TODAY, draft.payee, draft.reference, -draft.amount),
            )
            self._db.execute("delete from transfer_drafts where email = ?", (self._email,))
