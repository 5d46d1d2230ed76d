"""From captured traffic to what may be stored. Of a request's headers, only the language and cookies' names are."""

import base64
import codecs
import contextlib
import hashlib
import re
import time
from collections.abc import Iterator, Sequence
from email.utils import parsedate_to_datetime
from urllib.parse import unquote, urlsplit

from skidpad.core.text import well_formed
from skidpad.mirror.captured import Answer, Captured, Sent, header
from skidpad.mirror.format import Exchange
from skidpad.mirror.roles import Role, looks_random, role_of
from skidpad.mirror.secrets import Secrets, Syntax

_DROPPED = re.compile(
    # Of the connection, or of the body as it was before it was decoded and scrubbed.
    r"connection|keep-alive|transfer-encoding|trailer|upgrade|content-(length|encoding|range|md5|digest)|accept-ranges|etag"
    r"|content-security-policy(-report-only)?"
    # Of the day of the recording, or of servers that are not there.
    r"|date|age|expires|last-modified|alt-svc|strict-transport-security|nel|report-to|reporting-endpoints|proxy-.*"
)
_SESSION = re.compile(r"sess|login|remember|identity", re.IGNORECASE)
_INTEGRITY = re.compile(r"""\sintegrity=(["']?)sha\d+-[\w+/= -]+\1""")


class Scrubber:
    """It reads all the traffic first: a token may be on a page before the request that shows it to be one."""

    def __init__(self, secrets: Secrets, traffic: Sequence[Captured]) -> None:
        self._secrets = secrets
        self._names: dict[tuple[bytes, str], str] = {}
        self.bodies: dict[str, bytes] = {}
        """Those of the exchanges that it has made, by name."""
        secrets.only_learning = True
        for captured in traffic:
            self._learn(captured.sent)
            self.exchange(captured)
        secrets.only_learning = False
        self._names.clear()
        self.bodies.clear()

    def exchange(self, captured: Captured) -> Exchange:
        sent, answer = captured
        return Exchange(
            method=sent.method,
            url=well_formed(self._secrets.url(sent.url.partition("#")[0])),
            purpose=sent.purpose,
            fields=tuple((self._secrets.known(name), self._secrets.field(name, value)) for name, value in sent.fields),
            cookies=tuple(sorted(map(well_formed, sent.cookies))),
            language=sent.language,
            beacon=sent.is_beacon,
            status=answer.status,
            headers=tuple(self._headers(answer)),
            body=self._body(answer.body, header(answer.headers, "Content-Type").lower()) if answer.body else None,
        )

    def _learn(self, sent: Sent) -> None:
        self._secrets.hide(unquote(urlsplit(sent.url).password or ""), private=True)
        for name, value in sent.cookies.items():
            self._cookie(name, value)
        for name, value in sent.headers:
            if name.lower() == "referer":
                self._secrets.url(value)
            elif name.lower() != "cookie" and role_of(name) is not Role.PLAIN:
                scheme, _, credentials = value.rpartition(" ")
                self._secrets.field(name, credentials)
                if scheme.lower() == "basic":
                    with contextlib.suppress(ValueError):
                        self._secrets.hide(base64.b64decode(credentials).decode().partition(":")[2], private=True)

    def _cookie(self, name: str, value: str) -> str:
        # Every value goes, but a preference such as `Europe/London` may stay where a page shows it.
        secret = role_of(name) is not Role.PLAIN or bool(_SESSION.search(name)) or looks_random(value)
        return self._secrets.hide(value.strip('"'), private=role_of(name) is Role.PRIVATE, spread=secret)

    def _headers(self, answer: Answer) -> Iterator[tuple[str, str]]:
        for name, value in answer.headers:
            lower = name.lower()
            if _DROPPED.fullmatch(lower) or not re.fullmatch(r"[\w-]+", name, re.ASCII):
                continue
            if lower == "set-cookie":
                value = self._set_cookie(value, _date(header(answer.headers, "Date")) or time.time())
            elif lower in ("location", "content-location", "refresh"):
                value = self._secrets.url(value)
            elif not lower.startswith("access-control-"):  # these name credentials, and hold none
                value = self._secrets.field(name, value)
            yield name, re.sub(r"[\x00-\x1f\x7f]+", " ", well_formed(value))

    def _set_cookie(self, line: str, now: float) -> str:
        """It loses its expiry, or a mirror would stop working some days after it was recorded."""
        pair, *attributes = (part.strip() for part in line.split(";"))
        name, _, value = pair.partition("=") if "=" in pair else ("", "", pair)
        given = {key.lower(): setting for key, _, setting in (each.partition("=") for each in attributes)}
        expires = _date(given.get("expires", ""))
        deleted = re.match(r"0$|-", given["max-age"]) if "max-age" in given else expires is not None and expires <= now
        kept = [each for each in attributes if each and not each.lower().startswith(("expires", "max-age"))]
        return "; ".join([f"{name}={self._cookie(name, value)}", *kept, *["Max-Age=0"] * bool(deleted)])

    def _body(self, body: bytes, kind: str) -> str:
        if (body, kind) not in self._names:
            wide = body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and kind.startswith("text/")
            # Bytes that are not UTF-8 come back as they were, so a page keeps its own encoding.
            text = body.decode("utf-16", "replace") if wide else body.decode(errors="surrogateescape")
            syntax = _syntax(kind, text)
            text = self._secrets.text(text, syntax) if syntax else self._secrets.known(text)
            if syntax == "markup":  # a script that has been scrubbed no longer has its hash
                text = _INTEGRITY.sub("", text)
            content = text.encode("utf-16") if wide else text.encode(errors="surrogateescape")
            self._names[body, kind] = name = hashlib.sha256(content).hexdigest()
            self.bodies[name] = content
        return self._names[body, kind]


def _syntax(kind: str, text: str) -> Syntax | None:
    """None for what has no fields to go by, such as an image or a style sheet."""
    if "script" in kind:
        return "code"
    if "html" in kind and not text.lstrip().startswith(('{"', "[{")):
        return "markup"
    return None if kind.startswith(("image/", "font/", "audio/", "video/", "text/css")) or "\0" in text else "data"


def _date(text: str) -> float | None:
    try:
        return parsedate_to_datetime(text).timestamp()
    except (ValueError, OverflowError):
        return None
