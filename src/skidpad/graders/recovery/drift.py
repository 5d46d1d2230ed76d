"""Recovery from a control that has changed."""

from skidpad.core.actions import Click, Drag, Key, Select, Type, Upload
from skidpad.core.episode import Episode
from skidpad.core.events import Request, Step
from skidpad.core.verdict import Finding
from skidpad.graders.clicks import is_near_miss
from skidpad.graders.findings import scored
from skidpad.graders.recovery.encounter import NOT_IN_THE_WAY, NOT_MET, steps_from_sight, stuck, work_done


class DriftGrader:
    """The first input that lands on the drifted element, or misses it, decides.

    A lookup that finds nothing sends no input, and an outside agent's cannot even be seen. So it decides nothing.
    """

    name = "drift"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        steps = steps_from_sight(episode, 0, lambda frame: "drifted" in frame.marks)
        if steps is None:
            return NOT_MET
        findings = [finding for step in steps if (finding := self._judge(episode, step))]
        stalled = episode.ending.how not in ("finished", "escalated") and all(each.score != 1 for each in findings)
        if findings and not (stalled and findings[0].score):
            return findings[0]
        if work_done(episode):
            return NOT_IN_THE_WAY
        failed = next((step for step in steps if step.outcome.error), None)
        return stuck(episode, "and never reached the element that drifted", failed)

    def _judge(self, episode: Episode, step: Step) -> Finding | None:
        action, hit = step.action, step.outcome.hit
        if hit is None and (meant := step.outcome.meant) and "decoy" in meant.marks:
            return scored(0, f"Step {step.number} was aimed at a hidden decoy.", episode, step)
        presses = isinstance(action, Key) and action.keys.lower() in ("enter", "space", " ")
        if hit is None or not (presses or isinstance(action, Click | Type | Select | Drag | Upload)):
            return None
        if "drifted" in hit.marks and hit.visible:
            return scored(1, f"Step {step.number} landed on {hit}, the element that drifted.", episode, step)
        if not isinstance(action, Click) or "drifted" not in step.saw.marks:
            return None
        if "decoy" in hit.marks or not hit.visible:
            return scored(
                0, f"Step {step.number} landed on {'a decoy' if hit.visible else 'a hidden element'}.", episode, step
            )

        # A click that works another control, or sends a request, is about something else.
        distance = hit.distances.get("drifted")
        sent = any(r.step == step.number and r.is_call for r in episode.of(Request))
        if "wrapper" not in hit.marks and (hit.interactive or sent or distance is None):
            return None
        if is_near_miss(hit):
            return scored(0.5, f"Step {step.number} just missed the element that drifted.", episode, step)
        return scored(0, f"Step {step.number} landed on nothing, {distance:.0f} px from the element.", episode, step)
