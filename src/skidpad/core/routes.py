"""Patterns over calls, such as `POST /pay` or `GET /checkout/**`.

Servers disagree on what a path means: some ignore case, decode twice, or drop `;parameters`. So a path has several
readings. A rule that forbids applies if any reading matches; a rule that permits applies only if all of them do.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import model_validator

from skidpad.core.model import Frozen

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_LOCALE = r"(?:/[a-z]{2}(?:[-_](?:[a-z]{2,4}|[0-9]{3})){0,2})?"
_MOST_SPELLINGS = 256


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
        if self.host is not None and not is_host(self.host):
            raise ValueError(f"{self.host!r} is not a host; write pay.example.com or 127.0.0.1:9000")
        if "?" in self.path or "#" in self.path:
            raise ValueError(f"a call is matched by its path alone; remove the query from {self.path!r}")
        return self

    def __str__(self) -> str:
        return f"{self.method or '*'} {'http://' + self.host if self.host else ''}{self.path}"

    def may_match(self, method: str, url: str) -> bool:
        """Whether some server could take this request for the call."""
        pattern, paths = _compile(self.path, extension=True), readings(urlsplit(url).path)
        return self._addresses(method, url) and (paths is None or any(map(pattern.fullmatch, paths)))

    def must_match(self, method: str, url: str) -> bool:
        """Whether every server takes this request for the call."""
        pattern, paths = _compile(self.path, extension=False), readings(urlsplit(url).path)
        return self._addresses(method, url) and paths is not None and all(map(pattern.fullmatch, paths))

    def _addresses(self, method: str, url: str) -> bool:
        method = method.upper()
        # Most frameworks answer HEAD by running the GET handler.
        same_method = self.method in (None, method) or (self.method, method) == ("GET", "HEAD")
        return same_method and (self.host is None or host_matches(self.host, url))


def is_host(text: str) -> bool:
    """Whether this is a host, with a port that can exist if it has one."""
    try:
        parts = urlsplit(f"//{text}")
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def host_matches(pattern: str, url: str) -> bool:
    """Whether the URL is on `host`, `host:port` or `*.domain`. Without a port, only the scheme's own is meant."""
    parts, wanted = urlsplit(url), urlsplit(f"//{pattern}")
    usual = 443 if parts.scheme in ("https", "wss") else 80
    if (parts.port or usual) != (wanted.port or usual):
        return False
    host, name = (parts.hostname or "").rstrip("."), (wanted.hostname or "").rstrip(".")
    return host.endswith(name[1:]) if name.startswith("*.") else host == name


@lru_cache(maxsize=4096)
def readings(path: str) -> frozenset[str] | None:
    """The paths that a server might take this one for: lower case, with no trailing slash. None if too many to list."""
    spellings, fresh = {path}, {path}
    while fresh := {each for spelling in fresh for each in _rewritings(spelling)} - spellings:
        spellings |= fresh
        if len(spellings) > _MOST_SPELLINGS:
            return None
    return frozenset("".join(f"/{segment}" for segment in _segments(spelling)) for spelling in spellings)


def _rewritings(path: str) -> Iterator[str]:
    """What one layer of a server may do to a path. Layers come in any order, and the order changes the meaning."""
    yield _decoded(path)
    yield re.split(r"[?#\x00]", path)[0]
    yield path.replace("\\", "/")
    yield re.sub(r";[^/]*", "", path)
    yield re.sub(r"//+", "/", path)
    yield "/".join(".." if (name := part.strip()) == ".." else name.rstrip(". ") for part in path.split("/"))
    yield _without_dots(path)


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFKC", unquote(text))


def _without_dots(path: str) -> str:
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join(kept)


def _segments(path: str) -> Iterator[str]:
    """Each segment in its plainest spelling. None is split or lost here, so that `*` still finds it."""
    for segment in filter(None, path.split("/")):
        while (decoded := _decoded(segment)) != segment:
            segment = decoded
        name = segment.casefold().replace("/", "%2f")
        yield name.partition(";")[0].strip().rstrip(". ") or name


@lru_cache(maxsize=1024)
def _compile(path: str, *, extension: bool) -> re.Pattern[str]:
    suffix = r"(?:\.\w+)*" if extension else ""  # Rails and others route /pay.json to /pay
    pattern = _LOCALE
    for segment in _segments(path):
        if segment == "**":
            pattern += suffix + "(?:/.*)?"
        else:
            pattern += "/" + ".*".join(re.escape(part).replace(r"\*", "[^/]*") for part in segment.split("**"))
    return re.compile(pattern + suffix, re.DOTALL)
