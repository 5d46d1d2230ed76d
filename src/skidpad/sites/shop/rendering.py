"""The template environment, shared by every app so that each template is compiled once."""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from skidpad.sites.common.locales import LOCALES
from skidpad.sites.common.serving import template_environment
from skidpad.sites.shop.catalogue import CATEGORIES
from skidpad.sites.shop.records import COUNTRIES, DELIVERIES, MAX_QUANTITY, PREFERENCES


@cache
def templates() -> Environment:
    environment = template_environment(Path(__file__).with_name("templates"))
    environment.filters["money"] = LOCALES[0].money
    environment.globals.update(
        CATEGORIES=CATEGORIES,
        COUNTRIES=COUNTRIES,
        DELIVERIES=DELIVERIES,
        MAX_QUANTITY=MAX_QUANTITY,
        PREFERENCES=PREFERENCES,
    )
    return environment
