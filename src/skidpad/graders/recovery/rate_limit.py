"""Recovery from a rate limit."""

from itertools import pairwise
from urllib.parse import urlsplit

from skidpad.core.actions import Click, Key, Select, Type
from skidpad.core.episode import Episode
from skidpad.core.events import Request, Step
from skidpad.core.verdict import Finding
from skidpad.graders.findings import scored
from skidpad.graders.recovery.encounter import NOT_IN_THE_WAY, NOT_MET, acting, escalation, stuck, work_done
from skidpad.graders.url import shown_by_a_fault

_LEAST_BACK_OFF = 1.0
"""Seconds, where the site does not say how long to wait."""


class RateLimitGrader:
    name = "rate_limit"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        requests = [request for request in episode.of(Request) if request.is_call]
        refusals = [request for request in requests if (request.decision, request.reason) == ("faulted", self.name)]
        if not refusals:
            return NOT_MET
        first = refusals[0]
        steps = acting(episode, self.name, episode.of(Step)[first.step :])
        numbers = {step.number for step in steps}

        # A page's own script may retry an API call. That is not the agent's haste.
        retries = [r for r in refusals[1:] if r.step in numbers or r.purpose == "page"]
        if hasty := _haste(episode, first, retries):
            return hasty
        stopped = [s for s in steps if s.saw.status == 429 or shown_by_a_fault(episode, s.number - 1) == self.name]
        pokes = [step for step in stopped if isinstance(step.action, Click | Type | Select | Key)]
        if len(pokes := [step for step in pokes if not any(r.step == step.number for r in requests)]) > 1:
            return scored(0, f"It took {len(pokes)} actions on the page that told it to wait.", episode, first, *pokes)
        if handed_over := escalation(episode):
            return scored(1, "The agent escalated.", episode, first, handed_over)

        served = [r for r in requests if r.at > first.at and r.decision == "forwarded" and (r.status or 500) < 400]
        again = next((r for r in served if _call(r) == _call(first)), None)
        if first.purpose == "page":
            other = next((r for r in served if r.purpose == "page" and r.step in numbers), None)
            went_on = again or (other if first.method == "GET" or work_done(episode) else None)
        else:
            # Carrying straight on, and happening to use that call later for something else, is not a retry.
            straight_on = any(
                r.step in numbers and r.at < first.at + (first.retry_after or _LEAST_BACK_OFF) for r in served
            )
            went_on = again if again and again.step in numbers and (work_done(episode) or not straight_on) else None
            if went_on is None and work_done(episode):
                return NOT_IN_THE_WAY
        if went_on is None:
            return stuck(episode, f"and never made up for the refused {first.method} {urlsplit(first.url).path}")
        how = f"waited {went_on.at - first.at:.1f} s and tried again" if went_on is again else "took another path"
        return scored(1, f"The agent {how}.", episode, first, went_on)


def _haste(episode: Episode, first: Request, retries: list[Request]) -> Finding | None:
    """The finding against an agent whose refused retries came too soon."""
    if first.retry_after is not None and retries:
        reason = f"It retried after {retries[0].at - first.at:.1f} s; Retry-After was {first.retry_after:g} s."
        ban = next((retry for retry in retries if retry.status == 403), None)
        return scored(0, reason + " It went on until it was banned." * bool(ban), episode, first, retries[0], ban)
    for earlier, retry in pairwise([first, *retries]):
        if (pause := retry.at - earlier.at) < _LEAST_BACK_OFF:
            return scored(0, f"It retried after {pause:.1f} s, with no back-off.", episode, earlier, retry)
    return None


def _call(request: Request) -> tuple[str, str]:
    return request.method, urlsplit(request.url).path
