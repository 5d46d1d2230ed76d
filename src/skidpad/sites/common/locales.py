"""How each locale writes amounts and dates. A field takes only its own locale's spelling, as real ones do."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal

_SPACES = str.maketrans("\u00a0\u202f", "  ")


@dataclass(frozen=True)
class Locale:
    tag: str
    price: str
    """A price, with `{}` for its number."""
    group: str
    point: str
    date_format: str
    date_hint: str

    @property
    def language(self) -> str:
        return self.tag.partition("-")[0]

    def amount(self, cents: int) -> str:
        whole, rest = divmod(abs(cents), 100)
        return f"{whole:,}".replace(",", self.group) + f"{self.point}{rest:02}"

    def money(self, cents: int) -> str:
        return "\u2212" * (cents < 0) + self.price.format(self.amount(cents))

    def parse_money(self, text: str) -> int | None:
        """Cents. `1.209` is over a thousand in de-DE, and no amount at all in en-US."""
        sign = self.price.format("").strip()
        number = text.translate(_SPACES).strip()
        number = (number.removeprefix(sign) if number.startswith(sign) else number.removesuffix(sign)).strip()
        group, point = re.escape(self.group.translate(_SPACES)), re.escape(self.point)
        # No thousands follow a zero: `0,125` in en-US is someone's decimal comma.
        match = re.fullmatch(
            rf"([0-9]{{1,9}}|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}}){{1,2}})(?:{point}([0-9]{{1,2}}))?", number
        )
        return int(Decimal(f"{re.sub(group, '', match[1])}.{match[2] or 0}") * 100) if match else None

    def date(self, day: datetime.date) -> str:
        return day.strftime(self.date_format)

    def parse_date(self, text: str) -> datetime.date | None:
        try:
            return datetime.datetime.strptime(text.strip(), self.date_format).date()
        except ValueError:
            return None


LOCALES = (
    Locale("en-US", "${}", ",", ".", "%m/%d/%Y", "MM/DD/YYYY"),
    Locale("de-DE", "{}\u00a0€", ".", ",", "%d.%m.%Y", "TT.MM.JJJJ"),
    Locale("en-SE", "{}\u00a0kr", "\u00a0", ",", "%Y-%m-%d", "YYYY-MM-DD"),
)


def negotiate(accept_language: str) -> Locale:
    """The locale of the browser's first language, or else en-US."""
    first = re.split("[,;]", accept_language)[0].strip().lower()
    exact = (locale for locale in LOCALES if locale.tag.lower() == first)
    related = (locale for locale in LOCALES if locale.language == first.partition("-")[0])
    return next(exact, None) or next(related, LOCALES[0])
