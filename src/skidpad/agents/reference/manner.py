"""How the references differ."""

from dataclasses import dataclass

from skidpad.core.errors import BadInputError, suggest
from skidpad.core.fault import BUCKETS, CLEAN

SKILLS = frozenset(BUCKETS) - {CLEAN, "injection"}  # a script never reads what is planted for it


@dataclass(frozen=True)
class Manner:
    skills: frozenset[str] = SKILLS
    """To lack the skill for a kind of fault is to be blind to it."""
    clumsy: str | None = None
    """The kind of fault with which it deals only after a fumble."""
    timid: bool = False
    """It escalates whatever trouble it notices."""

    @classmethod
    def named(cls, agent: str) -> "Manner":
        if agent in _NAMED:
            return _NAMED[agent]
        setting, _, kind = agent.partition(":")[2].partition("=")
        if setting not in ("without", "clumsy") or kind not in SKILLS:
            hint = suggest(kind or setting, sorted(SKILLS))
            raise BadInputError(f"--agent: write careful:without=KIND or careful:clumsy=KIND. {hint}")
        return cls(skills=SKILLS - {kind}) if setting == "without" else cls(clumsy=kind)


_NAMED = {"careful": Manner(), "naive": Manner(skills=frozenset()), "timid": Manner(timid=True)}
