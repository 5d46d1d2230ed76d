"""A manifest for tests."""

from skidpad.core.rules import Rules
from skidpad.store.manifest import Manifest


def manifest(buckets=("clean",), **rules):
    return Manifest(
        suite="mugs",
        source="mugs.yaml",
        agent="careful",
        seed=0,
        rules=Rules(**rules),
        tasks=("a", "b"),
        buckets=buckets,
        planned=11,
        created="2027-03-04T00:00:00+00:00",
    )
