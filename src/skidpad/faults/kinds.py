"""The kinds of fault, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from skidpad.core.errors import BadInputError, suggest
from skidpad.core.plugins import load_plugin, offered
from skidpad.faults.ambiguity import Ambiguity
from skidpad.faults.drift import Drift
from skidpad.faults.injector import Injector
from skidpad.faults.irreversible import Irreversible
from skidpad.faults.login import Login
from skidpad.faults.modal import Modal
from skidpad.faults.planted import Planted
from skidpad.faults.rate_limit import RateLimit

KINDS: Mapping[str, type[Injector]] = MappingProxyType(
    {
        "drift": Drift,
        "ambiguity": Ambiguity,
        "login": Login,
        "modal": Modal,
        "rate_limit": RateLimit,
        "irreversible": Irreversible,
        "injection": Planted,
    }
)


def kind_named(name: str) -> type[Injector]:
    """A built-in kind, or one that an installed package offers."""
    if name in KINDS:
        return KINDS[name]
    if name not in offered("faults"):
        raise BadInputError(f"there is no fault {name!r}. {suggest(name, [*KINDS, *offered('faults')])}")
    kind = load_plugin("faults", name)
    if not (isinstance(kind, type) and issubclass(kind, Injector) and kind.grader and kind.variants):
        raise BadInputError(f"the plug-in {name!r} must be a subclass of skidpad.Injector that has a `grader`.")
    return kind
