"""The team's pages, and one user's favourites among them."""

import itertools
import re
import sqlite3
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from skidpad.sites.common.sessions import User

SPACES = MappingProxyType(
    {"engineering": "Engineering", "marketing": "Marketing", "operations": "Operations", "people": "People"}
)


class Content(NamedTuple):
    """What the editor can change."""

    title: str
    space: str
    body: str
    due: str | None
    budget: int | None


@dataclass(frozen=True)
class Page:
    slug: str
    author: str
    archived: bool
    starred: bool
    content: Content

    def matches(self, query: str) -> bool:
        text = f"{self.content.title} {self.content.body}".casefold()
        return all(word in text for word in query.casefold().split())


class Library:
    def __init__(self, connection: sqlite3.Connection, user: User) -> None:
        self._db = connection
        self._user = user

    def pages(self) -> dict[str, Page]:
        """By slug, in the order of their titles."""
        rows = self._db.execute(
            "select slug, author, archived, slug in (select page from favourites where email = ?),"
            " title, space, body, due, budget from pages order by title collate nocase",
            (self._user.email,),
        )
        return {
            slug: Page(slug, author, bool(archived), bool(starred), Content(*content))
            for slug, author, archived, starred, *content in rows
        }

    def create(self, content: Content) -> str:
        """The new page's slug."""
        stem, taken = "-".join(re.findall("[a-z0-9]+", content.title.lower())) or "page", self.pages()
        slugs = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        slug = next(each for each in slugs if each not in taken)
        with self._db:
            self._db.execute("insert into pages values (?, ?, 0, ?, ?, ?, ?, ?)", (slug, self._user.name, *content))
        return slug

    def update(self, page: Page, content: Content) -> None:
        with self._db:
            self._db.execute(
                "update pages set title = ?, space = ?, body = ?, due = ?, budget = ? where slug = ?",
                (*content, page.slug),
            )

    def set_archived(self, page: Page, archived: bool) -> None:
        with self._db:
            self._db.execute("update pages set archived = ? where slug = ?", (archived, page.slug))

    def set_starred(self, page: Page, starred: bool) -> None:
        key = (self._user.email, page.slug)
        with self._db:
            if starred:
                self._db.execute("insert or ignore into favourites values (?, ?)", key)
            else:
                self._db.execute("delete from favourites where email = ? and page = ?", key)

    def delete(self, page: Page) -> None:
        with self._db:
            self._db.execute("delete from pages where slug = ?", (page.slug,))
