from pathlib import Path

import pytest

from skidpad.suites.suite import load_suite

MUGS = Path(__file__).with_name("mugs.yaml")


@pytest.fixture
def mugs(monkeypatch):
    """The example suite, with every kind of key."""
    monkeypatch.setenv("SHOP_PASSWORD", "correct-horse")
    return load_suite(MUGS)
