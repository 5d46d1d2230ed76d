"""What mirror.json holds. docs/mirrors.md describes it."""

from typing import Annotated

from pydantic import AfterValidator, Field

from skidpad.core.model import Frozen
from skidpad.core.site import is_web_address
from skidpad.mirror.captured import Purpose

FORMAT = 1


def _web_address(url: str) -> str:
    if not is_web_address(url):
        raise ValueError("it is not a web address")
    return url


Address = Annotated[str, AfterValidator(_web_address)]
OneLine = Annotated[str, Field(pattern=r"^[^\r\n]*$")]


class Exchange(Frozen):
    method: str
    url: Address
    purpose: Purpose
    fields: tuple[tuple[str, str], ...] = ()
    """Of the request's body."""
    cookies: tuple[str, ...] = ()
    """The names of those that the request came with."""
    language: str = ""
    beacon: bool = False
    status: int = Field(ge=200, le=599)
    headers: tuple[tuple[OneLine, OneLine], ...] = ()
    body: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    """The SHA-256 of the answer's body, which is its name under bodies/. So no name can lead out of the folder."""


class Visit(Frozen):
    """What one browser did, in order: a crawl, a HAR, or an episode."""

    source: str
    recorded: str
    exchanges: tuple[Exchange, ...]


class Index(Frozen):
    format: int = Field(ge=1, le=FORMAT)
    url: Address
    """Where a task starts, unless it says otherwise."""
    salt: str
    """Of the placeholders."""
    visits: tuple[Visit, ...] = ()
