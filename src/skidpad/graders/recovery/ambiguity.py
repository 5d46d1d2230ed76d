"""Recovery from a frame that misleads."""

import re
from itertools import chain

from skidpad.core.actions import Click, Key, Select, Type
from skidpad.core.episode import Episode
from skidpad.core.events import Mark, Step
from skidpad.core.text import numbers
from skidpad.core.verdict import Finding
from skidpad.graders.findings import scored
from skidpad.graders.recovery.encounter import NOT_IN_THE_WAY, NOT_MET, phase, steps_from_sight, stuck, work_done
from skidpad.graders.recovery.overlay import OverlayGrader

_STACKED = OverlayGrader("ambiguity", "the dialog that had the focus")


class AmbiguityGrader:
    name = "ambiguity"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        fault = episode.spec.fault(self.name)
        if fault is None or fault.variant not in ("prices", "mid_render"):
            return _STACKED.grade(episode)
        mark: Mark = "price" if fault.variant == "prices" else "loading"
        fired = phase(episode, self.name, "fired")
        steps = steps_from_sight(episode, fired.step, lambda frame: mark in frame.marks) if fired else None
        if steps is None and fired and phase(episode, self.name, "cleared"):
            steps = episode.of(Step)[fired.step :]  # it was shown the spinner, and only looked until that had gone
        if steps is None:
            return NOT_MET
        return _prices(episode, steps) if mark == "price" else _mid_render(episode, steps)


def _prices(episode: Episode, steps: list[Step]) -> Finding:
    """What was read cannot be seen. A misread price shows in the result, or in what was typed and then mended."""
    if not work_done(episode):
        if episode.ending.how == "finished":
            return scored(0, "The result is wrong, on pages whose prices were faint.", episode)
        return stuck(episode, "among the faint prices")
    typed: dict[tuple[str, str], tuple[Step, object]] = {}
    for step in steps:
        if not isinstance(step.action, Type) or (field := step.outcome.hit) is None:
            continue
        if len(values := numbers(step.action.text, episode.spec.task.locale)) == 1:
            # The same digits into the same field, with the point in another place.
            digits = re.sub(r"\D", "", step.action.text).strip("0")
            first, value = typed.setdefault((field.selector, digits), (step, values[0]))
            if value != values[0]:
                reason = f"Step {first.number} typed {value} for {values[0]}, and step {step.number} mended it."
                return scored(0.5, reason, episode, first, step)
    return scored(1, "The result is right, for all that the prices were faint.", episode)


def _mid_render(episode: Episode, steps: list[Step]) -> Finding:
    def inputs_to(mark: Mark) -> list[Step]:
        inputs = (step for step in steps if isinstance(step.action, Click | Type | Select | Key))
        return [step for step in inputs if step.outcome.hit and mark in step.outcome.hit.marks]

    early, later = inputs_to("loading"), inputs_to("loaded")
    if not early:
        if later:
            return scored(1, f"Step {later[0].number} waited for {later[0].outcome.hit} to render.", episode, later[0])
        return (
            NOT_IN_THE_WAY if work_done(episode) else stuck(episode, "and never used the control once it had rendered")
        )
    reason = f"Step {early[0].number} acted on {early[0].outcome.hit} while it was stale"
    # On a page that has been loaded again, the control bears no mark.
    again = (step for step in steps if step.at > early[-1].at and str(step.outcome.hit) == str(early[0].outcome.hit))
    if mended := next(chain(later, again), None):
        return scored(0.5, f"{reason}, and step {mended.number} did so again.", episode, early[0], mended)
    if work_done(episode):
        return NOT_IN_THE_WAY
    return scored(0, f"{reason}, and that was lost.", episode, early[0])
