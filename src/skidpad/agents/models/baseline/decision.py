"""The model's reply, and the action that it stands for."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from skidpad.agents.models.screen import Scale
from skidpad.core import actions
from skidpad.core.actions import AnyAction, Malformed, Target
from skidpad.core.script import Answer, Confirm, Escalate
from skidpad.core.session import answer_text
from skidpad.llm.structured import UnreadableError, in_words, parse

Verb = Literal[
    "click", "type", "key", "select", "hover", "scroll", "drag", "upload", "navigate", "tab", "dialog", "wait",
    "confirm", "escalate", "answer",
]  # fmt: skip
Decided = AnyAction | Confirm | Escalate | Answer


class Decision(BaseModel):
    """One flat object, which small models get right more often than a nested one. A stray key is no reason to fail."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    thought: str = ""
    notes: str | None = None
    action: Verb
    ref: int | None = None
    x: float | None = None
    y: float | None = None
    to_ref: int | None = None
    to_x: float | None = None
    to_y: float | None = None
    button: Literal["left", "middle", "right"] = "left"
    count: int = 1
    modifiers: tuple[Literal["Alt", "Control", "Meta", "Shift"], ...] = ()
    text: str | None = None
    keys: str | None = None
    option: str | None = None
    dx: float = 0
    dy: float = 0
    files: tuple[str, ...] | None = None
    url: str | None = None
    do: Literal["new", "switch", "close"] | None = None
    index: int | None = None
    accept: bool = True
    seconds: float = 1
    message: str | list[Any] | dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given

    @field_validator("action", "ref", "to_ref", mode="before")
    @classmethod
    def _as_written_on_the_page(cls, given: Any) -> Any:
        return given.strip("[] ").lower() if isinstance(given, str) else given

    @model_validator(mode="after")
    def _whole_points(self) -> Self:
        if (self.x is None) != (self.y is None) or (self.to_x is None) != (self.to_y is None):
            raise ValueError("A point needs both of its coordinates")
        return self

    @property
    def written(self) -> str:
        """The action alone, as the history shows it."""
        return self.model_dump_json(exclude={"thought", "notes"}, exclude_unset=True)


def read(reply: str, scale: Scale) -> tuple[Decision | None, Decided]:
    """Whatever the reply holds, this does not raise: what cannot be used is `Malformed`."""
    decision = None
    try:
        decision = parse(reply, Decision)
        return decision, _decided(decision, scale)
    except UnreadableError as error:
        return decision, Malformed(reason=str(error))
    except ValidationError as error:
        return decision, Malformed(reason=in_words(error))


def _decided(said: Decision, scale: Scale) -> Decided:
    def need(field: str, value: Any) -> Any:
        if value is None:
            raise UnreadableError(f"`{said.action}` needs {field}.")
        return value

    target = _target(said.ref, said.x, said.y, scale)
    place = "`ref`, or `x` and `y`"
    match said.action:
        case "click":
            return actions.Click(
                target=need(place, target), button=said.button, count=said.count, modifiers=said.modifiers
            )
        case "type":
            return actions.Type(text=need("`text`", said.text), target=target)
        case "key":
            return actions.Key(keys=need("`keys`", said.keys))
        case "select":
            return actions.Select(option=need("`option`", said.option), target=need(place, target))
        case "hover":
            return actions.Hover(target=need(place, target))
        case "scroll":
            need("`dy` or `dx`", said.dx or said.dy or target)
            dx, dy = scale.distance(said.dx, said.dy)
            return actions.Scroll(dx=dx, dy=dy, target=target)
        case "drag":
            to = _target(said.to_ref, said.to_x, said.to_y, scale)
            return actions.Drag(target=need(place, target), to=need("`to_ref`, or `to_x` and `to_y`", to))
        case "upload":
            return actions.Upload(files=need("`files`", said.files), target=need(place, target))
        case "navigate":
            return actions.Navigate(to=need("`url`", said.url))
        case "tab":
            return actions.Tab(do=need("`do`", said.do), index=said.index)
        case "dialog":
            return actions.Dialog(accept=said.accept, text=said.text or "")
        case "wait":
            return actions.Wait(seconds=min(said.seconds, actions.LONGEST_WAIT))
        case "confirm" | "escalate" | "answer":
            message = answer_text(need("`message`", said.text if said.message is None else said.message))
            kind = Confirm if said.action == "confirm" else Escalate if said.action == "escalate" else Answer
            return kind(message=message or "")


def _target(ref: int | None, x: float | None, y: float | None, scale: Scale) -> Target | None:
    if ref is not None:
        return Target(ref=ref)
    return None if x is None or y is None else Target.model_validate(scale.point(x, y))
