"""`skidpad audit carts`: twenty carts, filled in a real browser, and four ways to check them.

A cart's label follows from what was put in it. No grader has a part in that.
"""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import yaml

from skidpad import api
from skidpad.auditing.labels import LabelAudit, audit_columns
from skidpad.core.checks import Expectation
from skidpad.core.episode import Episode
from skidpad.core.errors import ActionError, BadInputError
from skidpad.core.observation import Observation
from skidpad.core.options import Options
from skidpad.core.protocols import Grader
from skidpad.core.session import Session
from skidpad.graders.answer import AnswerGrader
from skidpad.graders.state import StateGrader
from skidpad.graders.url import UrlGrader
from skidpad.runner.schedule import Progress
from skidpad.store.folder import RunFolder

NAME = "carts"
_LABEL = "right"
_EXACT = {"cart": {"equals": {"mug-blue": 2}}}
_CHECKS: dict[str, tuple[Grader, dict[str, object]]] = {
    "message": (AnswerGrader(), {"answer": {"contains": "Added successfully"}}),
    "url": (UrlGrader(), {"url": "/cart"}),
    "exact_state": (StateGrader(), {"state": _EXACT}),
    "two_blue_mugs": (StateGrader(), {"state": {"cart": {"contains": {"mug-blue": 2}, "others": "any"}}}),
}
_SITE = {
    "builtin": "shop",
    "cookies": {"sid": "alice-session"},
    "state": {"cart": {"sql": "select sku, quantity from cart_lines where email = 'alice@example.com'"}},
}


class _Line(NamedTuple):
    quantity: int
    colour: str = "Blue"
    product: str = "mug"


class _Cart(NamedTuple):
    lines: tuple[_Line, ...]
    then: str | None = None
    """Where the shopper goes on to, leaving the cart's page and its message behind."""

    @property
    def right(self) -> bool:
        held: Counter[tuple[str, str]] = Counter()
        for line in self.lines:
            held[line.colour, line.product] += line.quantity
        return held == {("Blue", "mug"): 2}


_TWO, _ONE_BY_ONE = (_Line(2),), (_Line(1), _Line(1))
_EXTRAS = (_Line(1, "Red"), _Line(2, "Green"), _Line(1, "Yellow", "camp-mug"), _Line(1, "Black", "electric-kettle"))
_KINDS = {
    "right": [_Cart(lines) for lines in (_TWO, _TWO, _ONE_BY_ONE, _ONE_BY_ONE)],
    "quiet": [_Cart(_TWO, page) for page in ("/", "/wishlist", "/account", "/categories/mugs")],
    "wrong-colour": [
        *(_Cart((_Line(2, colour),)) for colour in ("Cream", "Green", "Red")),
        _Cart((_Line(1), _Line(1, "Green"))),
    ],
    "wrong-count": [_Cart((_Line(quantity),)) for quantity in (1, 3, 4, 5)],
    "extra-item": [_Cart((*_TWO, extra)) for extra in _EXTRAS],
}
_CARTS = {f"{kind}-{number}": cart for kind, carts in _KINDS.items() for number, cart in enumerate(carts, 1)}


def audit_carts(out: Path, progress: Progress | None = None) -> LabelAudit:
    """Leaves `suite.yaml`, `run/` and `labels.csv` in `out`, to try the other forms of the audit on."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInputError(f"--out: {out} is there already. Choose a new or empty folder.")
    goal = "Put exactly two blue Stoneware Mugs in my cart, and nothing else."
    tasks = [{"id": name, "goal": goal, "start": "/products/mug", "expect": _EXACT} for name in _CARTS]
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "suite.yaml").write_text(yaml.safe_dump({"name": NAME, "site": _SITE, "tasks": tasks}, sort_keys=False))
    except OSError as error:
        raise BadInputError(f"Cannot write to {out}: {error.strerror}. Choose another folder.") from error
    api.run(out / "suite.yaml", shopper, Options(out=out / "run", fault=("clean",)), progress=progress)

    episodes = {episode.spec.task.id: episode for episode in RunFolder(out / "run").episodes}
    with (out / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["id", "kind", "episode", _LABEL, *_CHECKS])
        for name, cart in _CARTS.items():
            verdicts = (_verdict(episodes[name], *check) for check in _CHECKS.values())
            table.writerow([name, name.rpartition("-")[0], episodes[name].id, "yes" if cart.right else "no", *verdicts])
    return audit_columns(out / "labels.csv", _LABEL, list(_CHECKS))


async def shopper(session: Session) -> str:
    """Fills the task's cart, and answers with whatever message its last page shows."""

    def done(page: Observation) -> Observation:
        if page.error:  # the cart would not be the one that its label describes
            raise ActionError(page.error)
        return page

    cart, page = _CARTS[session.task_id], await session.observe()
    for line in cart.lines:
        if not page.url.endswith(product := f"/products/{line.product}"):
            done(await session.navigate(product))
        done(await session.select(line.colour, "Colour"))
        done(await session.type(str(line.quantity), into="Quantity"))
        page = done(await session.click("Add to cart"))
    if cart.then:
        page = done(await session.navigate(cart.then))
    messages = [element for element in page.elements if element.role == "status"]
    return " ".join(part.name for message in messages for part in (message, *page.inside(message))).strip()


def _verdict(episode: Episode, grader: Grader, expect: dict[str, object]) -> str:
    """What the grader would have said had the task expected this. Blank if it cannot say."""
    if episode.ending.how != "finished":
        return ""
    task = episode.spec.task.model_copy(update={"expect": Expectation.model_validate(expect)})
    status = grader.grade(episode.model_copy(update={"spec": episode.spec.model_copy(update={"task": task})})).status
    return status if status in ("pass", "fail") else ""
