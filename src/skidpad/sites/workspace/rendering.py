"""The templates and their translations, shared by every app so that each template is compiled once for a locale."""

import datetime
import tomllib
from functools import cache
from pathlib import Path

from jinja2 import Environment

from skidpad.sites.common.locales import Locale
from skidpad.sites.common.serving import template_environment


@cache
def german() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("german.toml").read_text(encoding="utf-8"))


def translate(locale: Locale, english: str) -> str:
    """For the site's own words only. What users wrote is shown as they wrote it."""
    return german().get(english, english) if locale.language == "de" else english


@cache
def templates(locale: Locale) -> Environment:
    environment = template_environment(Path(__file__).with_name("templates"))
    environment.filters.update(money=locale.money, day=lambda day: locale.date(datetime.date.fromisoformat(day)))
    environment.globals.update(locale=locale, _=lambda english: translate(locale, english))
    return environment
