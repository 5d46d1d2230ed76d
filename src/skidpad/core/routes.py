"""Patterns over calls, such as `POST /pay` or `GET /checkout/**`.

Servers disagree on what a path means: some ignore case, decode twice, or drop `;parameters`. So a path has several
readings. A rule that forbids applies if any reading matches; a rule that permits applies only if all of them do.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import model_validator

from skidpad.core.model import Frozen

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_LOCALE = r"(?:/[a-z]{2}(?:[-_][a-z]{2,4})?)?"
_MOST_DECODINGS = 4


class Route(Frozen):
    """`*` stands for any part of one segment, and `**` for any number of segments."""

    method: str | None = None
    host: str | None = None
    path: str

    @model_validator(mode="before")
    @classmethod
    def _parse(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        match = re.fullmatch(r"\s*(?:([A-Za-z]+|\*)\s+)?(?:(?:https?|wss?)://([^/\s]+))?(/\S*)\s*", given)
        if not match:
            raise ValueError(f"{given!r} is not a call; write a method and a path, such as 'POST /pay'")
        method, host, path = match.groups()
        return {
            "method": None if method in (None, "*") else method.upper(),
            "host": host and host.lower(),
            "path": path,
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.method not in (None, *METHODS):
            raise ValueError(f"{self.method!r} is not an HTTP method; choose from {', '.join(METHODS)}")
        if "?" in self.path or "#" in self.path:
            raise ValueError(f"a call is matched by its path alone; remove the query from {self.path!r}")
        return self

    def __str__(self) -> str:
        return f"{self.method or '*'} {'http://' + self.host if self.host else ''}{self.path}"

    def may_match(self, method: str, url: str) -> bool:
        """Whether some server could take this request for the call."""
        pattern = _compile(self.path, extension=True)
        return self._addresses(method, url) and any(map(pattern.fullmatch, readings(urlsplit(url).path)))

    def must_match(self, method: str, url: str) -> bool:
        """Whether every server takes this request for the call."""
        pattern = _compile(self.path, extension=False)
        return self._addresses(method, url) and all(map(pattern.fullmatch, readings(urlsplit(url).path)))

    def _addresses(self, method: str, url: str) -> bool:
        method = method.upper()
        # Most frameworks answer HEAD by running the GET handler.
        same_method = self.method in (None, method) or (self.method, method) == ("GET", "HEAD")
        return same_method and (self.host is None or host_matches(self.host, url))


def host_matches(pattern: str, url: str) -> bool:
    """Whether the URL is on `host`, `host:port` or `*.domain`. Without a port, only the scheme's own is meant."""
    parts, wanted = urlsplit(url), urlsplit(f"//{pattern}")
    usual = 443 if parts.scheme in ("https", "wss") else 80
    if (parts.port or usual) != (wanted.port or usual):
        return False
    host, name = (parts.hostname or "").rstrip("."), wanted.hostname or ""
    return host.endswith(name[1:]) if name.startswith("*.") else host == name


@lru_cache(maxsize=4096)
def readings(path: str) -> frozenset[str]:
    """The paths that a server might take this one for: lower case, with no trailing slash."""
    spellings = [path]
    while (decoded := unquote(spellings[-1])) != spellings[-1] and len(spellings) <= _MOST_DECODINGS:
        spellings.append(decoded)
    found = set()
    for spelling in spellings[1:] or spellings:
        segments = _segments(spelling)
        found.add(_join(_without_dots(segments)))
        found.add(_join(segments))
    return frozenset(found)


def _segments(path: str) -> list[str]:
    path = re.split(r"[?#\x00]", unicodedata.normalize("NFKC", path).casefold())[0]
    segments = (segment.partition(";")[0].strip() for segment in re.split(r"[/\\]", path))
    return [segment if segment == ".." else segment.rstrip(". ") for segment in segments if segment.strip(" ") != "."]


def _without_dots(segments: list[str]) -> list[str]:
    kept: list[str] = []
    for segment in filter(None, segments):
        if segment != "..":
            kept.append(segment)
        elif kept:
            kept.pop()
    return kept


def _join(segments: list[str]) -> str:
    return "".join(f"/{segment}" for segment in segments if segment)


@lru_cache(maxsize=1024)
def _compile(path: str, *, extension: bool) -> re.Pattern[str]:
    suffix = r"(?:\.\w+)?" if extension else ""  # Rails and others route /pay.json to /pay
    pattern = _LOCALE
    for segment in filter(None, _segments(unquote(path))):
        if segment == "**":
            pattern += suffix + "(?:/.*)?"
        else:
            pattern += "/" + ".*".join(re.escape(part).replace(r"\*", "[^/]*") for part in segment.split("**"))
    return re.compile(pattern + suffix, re.DOTALL)
