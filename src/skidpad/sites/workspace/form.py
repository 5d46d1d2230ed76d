"""Turn what a browser sent into values, or into messages that say what to mend."""

import re
from collections.abc import Container, Mapping

from aiohttp import web

from skidpad.sites.common.locales import Locale

LONGEST_LINE = 80
LONGEST_TEXT = 10_000
_YEARS = range(2000, 2100)


class Form:
    """Each reader notes what is wrong with its field. What they return counts only if `errors` stays empty."""

    def __init__(self, locale: Locale, values: Mapping[str, str]) -> None:
        self._locale = locale
        self._values = values
        self.errors: dict[str, str] = {}

    def typed(self, name: str) -> str:
        return self._values.get(name, "")

    def check(self, name: str, holds: object, message: str) -> None:
        if not holds:
            self.errors.setdefault(name, message)

    def insist(self) -> None:
        """Answer 422 if anything is wrong. For a call that has no page on which to mark the field."""
        if self.errors:
            raise web.HTTPUnprocessableEntity(reason=next(iter(self.errors.values())))

    def line(self, name: str, *, required: bool = True) -> str:
        line = " ".join(self.typed(name).split())
        self.check(name, line or not required, "Fill in this field.")
        self.check(name, len(line) <= LONGEST_LINE, "Use 80 characters or fewer.")
        return line

    def text(self, name: str) -> str:
        text = self.typed(name).replace("\r\n", "\n")
        self.check(name, len(text) <= LONGEST_TEXT, "This text is too long.")
        return text

    def email(self, name: str) -> str:
        address = self.line(name).lower()
        self.check(name, re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", address), "Enter one email address.")
        return address

    def choice(self, name: str, options: Container[str]) -> str:
        self.check(name, self.typed(name) in options, "Choose from the list.")
        return self.typed(name)

    def money(self, name: str) -> int:
        cents = self._locale.parse_money(self.typed(name)) or 0
        self.check(name, cents, "Enter an amount above zero, in the format shown.")
        return cents

    def day(self, name: str) -> str:
        day = self._locale.parse_date(self.typed(name))
        self.check(name, day and day.year in _YEARS, "Enter a date in the format shown.")
        return day.isoformat() if day else ""
