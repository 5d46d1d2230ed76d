"""Keeping keys out of all that is stored or shown. Servers echo them, and a URL may hold one."""

import base64
import contextlib
import json
import logging
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from yarl import URL

HIDDEN = "{key}"

_SHORTEST_IN_ERRORS = 3
_SHORTEST_IN_REPLIES = 8  # a local server's key is often a word such as EMPTY, which a model may well say
_PIECE = 12  # a server that cuts its message short still echoes part of a key
_SDK_LOGGERS = ("httpx", "httpx2", "openai._base_client", "anthropic._base_client")


class Secrets:
    def __init__(self, keys: Iterable[str | None] = (), urls: Iterable[URL | None] = ()) -> None:
        values = {*keys, *(part for url in urls if url for part in _private_parts(url))}
        spellings = {spelling for value in values if value for spelling in _spellings(value)}
        self._spellings = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))

    def __repr__(self) -> str:
        return "<Secrets>"

    def scrub(self, text: str) -> str:
        """An error or a log line, without any key or any long piece of one."""
        for secret in self._spellings:
            if len(secret) >= _SHORTEST_IN_ERRORS:
                text = text.replace(secret, HIDDEN)
        pieces = {secret[at : at + _PIECE] for secret in self._spellings for at in range(len(secret) - _PIECE + 1)}
        covered = {at + i for at in range(len(text)) if text[at : at + _PIECE] in pieces for i in range(_PIECE)}
        return "".join(
            character if at not in covered else "" if at - 1 in covered else HIDDEN for at, character in enumerate(text)
        )

    def scrub_reply(self, text: str) -> str:
        """A reply without any whole key. It is gentler than `scrub`, because the reply is still to be acted on."""
        for secret in self._spellings:
            if len(secret) >= _SHORTEST_IN_REPLIES:
                text = text.replace(secret, HIDDEN)
        return text

    @contextlib.contextmanager
    def kept_from_logs(self) -> Iterator[None]:
        """The SDKs log each request's URL, and a program that embeds us may be listening."""

        def clean(record: logging.LogRecord) -> bool:
            record.msg, record.args, record.exc_info = self.scrub_reply(record.getMessage()), None, None
            return True

        with contextlib.ExitStack() as stack:
            for logger in map(logging.getLogger, _SDK_LOGGERS):
                logger.addFilter(clean)
                stack.callback(logger.removeFilter, clean)
            yield


def basic_credentials(url: URL) -> str | None:
    """The URL's user and password, as an Authorization header holds them."""
    if url.user is None and url.password is None:
        return None
    return base64.b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode()


def _private_parts(url: URL) -> Iterator[str | None]:
    yield url.password or url.user
    yield basic_credentials(url)
    yield from (value for name, value in url.query.items() if name != "api-version")  # a date, which replies may hold
    # Words such as `v1beta` and `deployments` are no secret, and an error reads badly without them.
    yield from (part for part in url.parts if len(part) >= 16 or (len(part) >= 8 and re.search(r"\d", part)))


def _spellings(value: str) -> set[str]:
    escaped = json.dumps(value)[1:-1]
    in_query = URL.build(query={"k": value}).raw_query_string.removeprefix("k=")
    return {value, quote(value, safe=""), in_query, escaped, escaped.replace("/", "\\/")}
