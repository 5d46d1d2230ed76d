import json
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of upstream's 1,000 products and of its results on them."""
    if not (folder := os.environ.get("SKIDPAD_REFERENCE_DATA")):
        pytest.skip("SKIDPAD_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder, "webshop")


@pytest.fixture(scope="session")
def golden(reference):
    def rows(name):
        return [json.loads(line) for line in (reference / f"{name}_golden.jsonl").read_bytes().splitlines()]

    return rows
