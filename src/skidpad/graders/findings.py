"""Shorthand for what a grader returns."""

from skidpad.core.episode import Episode
from skidpad.core.events import Event
from skidpad.core.verdict import Finding


def scored(score: float, reason: str, episode: Episode, *shown_by: Event | None) -> Finding:
    """Only a full score is a pass."""
    positions = tuple(i for i, event in enumerate(episode.events) if any(event is each for each in shown_by))
    return Finding(status="pass" if score == 1 else "fail", score=score, reason=reason, events=positions)


def not_applicable(reason: str) -> Finding:
    return Finding(status="not_applicable", reason=reason)


def no_evidence(reason: str) -> Finding:
    return Finding(status="error", reason=reason)
