"""How the site says things in a locale. Texts are written in English, which is also the key to their translation."""

import datetime
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from skidpad.sites.common.locales import Locale
from skidpad.sites.rail.timetable import Journey


@cache
def translations(language: str) -> Mapping[str, str]:
    """The server and the browser share this one catalogue."""
    if language != "de":
        return {}
    return tomllib.loads(Path(__file__).with_name("german.toml").read_text(encoding="utf-8"))


def say(locale: Locale, text: str, **values: object) -> str:
    return translations(locale.language).get(text, text).format(**values)


def clock(locale: Locale, moment: datetime.datetime) -> str:
    if locale.tag != "en-US":
        return f"{moment:%H:%M}"
    return f"{moment.hour % 12 or 12}:{moment:%M} {'AM' if moment.hour < 12 else 'PM'}"


def describe(locale: Locale, journey: Journey) -> dict[str, object]:
    hours, minutes = divmod(journey.minutes, 60)
    return {
        "from": journey.origin,
        "to": journey.destination,
        "date": locale.date(journey.day),
        "service": journey.service,
        "train": journey.train,
        "departure": clock(locale, journey.departure),
        "arrival": clock(locale, journey.arrival),
        "daysLater": (journey.arrival.date() - journey.day).days,
        "duration": say(locale, "{hours} h {minutes} min", hours=hours, minutes=f"{minutes:02}"),
        "changes": journey.changes,
    }
