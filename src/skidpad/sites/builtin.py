"""The built-in sites, by name."""

import importlib
from pathlib import Path

from aiohttp import web

BUILTIN_SITES = ("shop", "rail", "workspace")


def create_site(name: str, database: Path) -> web.Application:
    """A freshly seeded site whose whole state is in `database`, a file that must be absent or empty."""
    app: web.Application = importlib.import_module(f"skidpad.sites.{name}.app").create_app(database)
    return app
