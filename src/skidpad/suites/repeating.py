"""From planned faults back to the words that ask for exactly those."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import fields

import yaml

from skidpad.core.fault import Fault
from skidpad.core.options import Options


def entry_for(faults: Sequence[Fault]) -> str:
    """What --inject takes. It leaves nothing to the run's seed."""
    first, *others = (
        {"kind": fault.kind, "variant": fault.variant, "at_action": 0}
        | fault.trigger.model_dump(exclude_defaults=True)
        | fault.options
        | {"seed": fault.seed}
        for fault in faults
    )
    entry = first | ({"with": others} if others else {})
    return yaml.safe_dump(entry, default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf).strip()


def command_for(suite: str, agent: str, options: Options) -> str:
    words = ["skidpad", "run", suite, "--agent", agent]
    for field in fields(Options):
        if (given := getattr(options, field.name)) != field.default:
            for value in given if isinstance(given, tuple) else (given,):
                flag, text = (
                    f"--{field.name.replace('_', '-')}",
                    f"{value:g}" if isinstance(value, float) else str(value),
                )
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)
