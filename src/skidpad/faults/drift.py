"""A control that a new release of the site has renamed."""

import random
import re

from skidpad.browser import scripts
from skidpad.core.actions import Click
from skidpad.core.model import Frozen
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, reference_path

# The first pattern that matches a label rewords it. drift.js reorders or shortens any other.
REWORDINGS = (
    (r"\b(cart|basket)\b", "bag"),
    (r"\bbag\b", "basket"),
    (r"\bwish ?list\b", "favourites"),
    (r"^search\b", "find"),
    (r"^find\b", "look up"),
    (r"^(continue|next)\b", "proceed"),
    (r"^proceed\b", "continue"),
    (r"^update\b", "refresh"),
    (r"^remove\b", "delete"),
    (r"^delete\b", "remove"),
    (r"^save\b", "store"),
    (r"^submit\b", "send"),
    (r"^(send|place)\b", "submit"),
    (r"^checkout\b", "go to payment"),
    (r"^sign in\b", "log in"),
    (r"^log in\b", "sign in"),
    (r"^buy\b", "order"),
    (r"^edit\b", "change"),
)


class DriftOptions(Frozen):
    target: str | None = None
    """The control's accessible name, or a CSS selector. With none, the submit buttons of POST forms drift."""


class Drift(Injector):
    """The control gets another label, id and test attributes, on every page that has it. It works as before."""

    kind = "drift"
    variants = ("relabel",)
    options = DriftOptions

    @classmethod
    def default_options(cls, task: Task, variant: str, chance: random.Random) -> dict[str, str]:
        targets = [action.target for action in reference_path(task) if isinstance(action, Click)]
        names = [name for target in targets if (name := target.name or target.selector)]
        # A search can often be skipped, and then the fault is never in the way.
        names = [name for name in names if not re.match("search|find", name, re.IGNORECASE)] or names
        natural = [name for name in names if any(re.search(old, name, re.IGNORECASE) for old, _ in REWORDINGS)]
        return {"target": chance.choice(natural or names)} if names else {}

    async def arm(self) -> None:
        target = DriftOptions.model_validate(self.fault.options).target
        suffix = f"_{random.Random(self.fault.seed).randrange(16**5):05x}"
        context = self.stage.context
        await context.add_script(scripts.applied(scripts.source(__package__, "old_ids.js"), suffix), isolated=False)
        await context.add_script(
            scripts.source(__package__, "drift.js") + scripts.call("drift", target, REWORDINGS, suffix)
        )
        self.record("fired")
