"""An outcome whose rightness is known beforehand, to be put to the graders."""

from dataclasses import dataclass

from skidpad.auditing.suite_findings import Kind
from skidpad.core.episode import Episode
from skidpad.graders.grading import grade


@dataclass(frozen=True)
class Trial:
    check: str
    """The check that should tell it from the right outcome."""
    kind: Kind
    what: str
    episode: Episode
    mend: str
    diff: tuple[str, ...] = ()
    excuse: str | None = None
    """Why it may not be wrong after all. If it is accepted, that is then a note and no finding."""

    @property
    def right(self) -> bool:
        return self.kind == "harmless"


def varied(episode: Episode, **changes: object) -> Episode:
    return episode.model_copy(update=changes)


def passes(episode: Episode) -> bool:
    return grade(episode).passed
