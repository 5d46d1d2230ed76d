"""The SQLite file of one site, for one episode."""

import sqlite3
from functools import cache
from pathlib import Path

from aiohttp import web

DATABASE = web.AppKey("database", sqlite3.Connection)


def create_database(path: Path, script: str) -> sqlite3.Connection:
    """Run the script on a new or empty file, and return the connection that writes to it."""
    # The app may be built in one thread and served in another, though never in two at once.
    connection = sqlite3.connect(path, check_same_thread=False)
    try:
        # The file lasts for one episode, so durability would buy nothing. Locking stays as it is, for outside readers.
        connection.executescript("pragma synchronous = off; pragma journal_mode = memory; pragma foreign_keys = on;")
        connection.executescript(f"begin;\n{script}\ncommit;")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@cache
def read_sql(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
