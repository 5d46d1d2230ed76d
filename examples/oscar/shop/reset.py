"""Put the seeded rows back. Safe while the server runs; signs everyone out."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

var = Path(os.environ.get("SHOP_VAR", Path(__file__).resolve().parent / "var"))
with closing(sqlite3.connect(var / "pristine.sqlite3")) as src, closing(sqlite3.connect(var / "shop.sqlite3")) as dst:
    src.backup(dst)
