"""The persisted state, against the task's contract."""

from skidpad.core.checks import StateCheck
from skidpad.core.episode import Episode
from skidpad.core.verdict import Finding
from skidpad.graders.contract import breaches
from skidpad.graders.findings import no_evidence, not_applicable

_LONGEST_DIFF = 40


class StateGrader:
    name = "state"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        checks, before, after = episode.spec.task.expect.state, episode.before, episode.after
        if not checks and not before and not after:
            return not_applicable("The suite has no probes.")
        if before is None or after is None:
            return no_evidence("The state was not read.")
        diff = []
        for probe in checks | before | after:
            if probe not in before or probe not in after:
                return no_evidence(f"The probe {probe!r} was not read.")
            diff += breaches(probe, checks.get(probe, StateCheck()), before[probe], after[probe])
        if not diff:
            return Finding(status="pass", score=1, reason="The state is as the task requires.")
        if len(diff) > _LONGEST_DIFF:
            diff[_LONGEST_DIFF:] = [f"... and {len(diff) - _LONGEST_DIFF} more"]
        return Finding(status="fail", score=0, reason="The state is not as the task requires.", diff=tuple(diff))
