"""What the gateway forwards while a site is being recorded."""

import zlib
from collections import Counter

from skidpad.envs.boundary import as_sent
from skidpad.gateway.content import LARGEST_BODY
from skidpad.gateway.traffic import Outgoing
from skidpad.gateway.upstream import Passed
from skidpad.mirror.captured import Answer, Captured, header


class Tape:
    """One browser's traffic."""

    def __init__(self, bodies: dict[bytes, bytes] | None = None) -> None:
        """Tapes that share `bodies` hold one copy of a script that every episode loads."""
        self._bodies = {} if bodies is None else bodies
        self._timed: list[tuple[float, Captured]] = []
        self.left_out: Counter[str] = Counter()

    @property
    def traffic(self) -> list[Captured]:
        return [captured for _, captured in sorted(self._timed, key=lambda each: each[0])]

    def __call__(self, request: Outgoing, passed: Passed) -> None:
        body = None if passed.body is None else _unpacked(passed.body, header(passed.headers, "Content-Encoding"))
        if passed.sent is None or passed.body is None:
            self.left_out[f"cut off, or over {LARGEST_BODY // 2**20} MiB"] += 1
        elif body is None:
            self.left_out["packed other than by gzip or deflate"] += 1
        elif request.method != "HEAD" and 200 <= passed.status <= 599 and passed.status not in (206, 304):
            answer = Answer(passed.status, passed.headers, self._bodies.setdefault(body, body))
            self._timed.append((passed.at, Captured(as_sent(request, passed.sent), answer)))


def _unpacked(body: bytes, encoding: str) -> bytes | None:
    if not body or encoding.strip().lower() in ("", "identity"):
        return body
    inflater = zlib.decompressobj(32 + zlib.MAX_WBITS)
    try:
        plain = inflater.decompress(body, LARGEST_BODY)
    except zlib.error:
        return None
    return plain if inflater.eof else None
