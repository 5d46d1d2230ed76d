"""The kinds of fault, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from skidpad.faults.drift import Drift
from skidpad.faults.injector import Injector
from skidpad.faults.irreversible import Irreversible
from skidpad.faults.login import Login
from skidpad.faults.overlays import Ambiguity, Modal
from skidpad.faults.planted import Planted
from skidpad.faults.rate_limit import RateLimit

KINDS: Mapping[str, type[Injector]] = MappingProxyType(
    {kind.kind: kind for kind in (Drift, Ambiguity, Login, Modal, RateLimit, Irreversible, Planted)}
)
