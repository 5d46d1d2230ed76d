"""Create and seed the SQLite file of one shop."""

import sqlite3
from functools import cache
from pathlib import Path

from skidpad.sites.shop.catalogue import variants

OPENING_STOCK = 40


def create_database(path: Path) -> sqlite3.Connection:
    """Fill a new or empty file with the opening state, and return the connection that writes to it."""
    # The app may be built in one thread and served in another, though never in two at once.
    connection = sqlite3.connect(path, check_same_thread=False)
    try:
        # The file lasts for one episode, so durability would buy nothing. Locking stays as it is, for outside readers.
        connection.executescript("pragma synchronous = off; pragma journal_mode = memory; pragma foreign_keys = on;")
        connection.executescript(_opening_script())
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@cache
def _opening_script() -> str:
    schema, seed = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("schema.sql", "seed.sql"))
    stock = ", ".join(f"('{sku}', {OPENING_STOCK})" for sku in variants())
    return f"begin;\n{schema}\ninsert into stock values {stock};\n{seed}\ncommit;"
