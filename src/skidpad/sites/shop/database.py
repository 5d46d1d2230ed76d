"""The shop's opening state."""

from functools import cache
from pathlib import Path

from skidpad.sites.common.database import read_sql
from skidpad.sites.shop.catalogue import variants

OPENING_STOCK = 40


@cache
def opening_script() -> str:
    schema, seed = (read_sql(Path(__file__).with_name(name)) for name in ("schema.sql", "seed.sql"))
    stock = ", ".join(f"('{sku}', {OPENING_STOCK})" for sku in variants())
    return f"{schema}\ninsert into stock values {stock};\n{seed}"
