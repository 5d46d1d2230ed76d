"""The template environment, shared by every app so that each template is compiled once."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from skidpad.sites.shop.catalogue import CATEGORIES
from skidpad.sites.shop.records import COUNTRIES, DELIVERIES, MAX_QUANTITY, PREFERENCES


def money(cents: int) -> str:
    return f"${cents // 100:,}.{cents % 100:02}"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["money"] = money
    environment.globals.update(
        CATEGORIES=CATEGORIES,
        COUNTRIES=COUNTRIES,
        DELIVERIES=DELIVERIES,
        MAX_QUANTITY=MAX_QUANTITY,
        PREFERENCES=PREFERENCES,
    )
    return environment
