"""Which recorded exchanges are the same request as one that is being made."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from skidpad.core.http import READS, origin_of
from skidpad.mirror.captured import Sent
from skidpad.mirror.fields import Pairs, is_graphql_read, query_fields
from skidpad.mirror.format import Exchange, Index
from skidpad.mirror.roles import Role, is_noise, is_password, leaf, role_of
from skidpad.mirror.secrets import PLACEHOLDER, alias, is_secret

SIGNING_IN = "signing in"
"""It stands in a history for any write that sends one password."""

History = tuple[Hashable, ...]
"""The writes that a browser has made so far."""


@dataclass(frozen=True, eq=False)
class Take:
    """A recorded exchange, and how things stood when it was made."""

    exchange: Exchange
    visit: int
    after: History
    before_sign_in: bool
    """Its visit signed in later."""


def address(url: str) -> tuple[str, tuple[str, ...]]:
    """The origin and the path, whatever their spelling."""
    path = re.sub(r"(?i);jsessionid=[^/]*", "", urlsplit(url).path) or "/"
    return origin_of(url), tuple(unquote(segment, errors="backslashreplace") for segment in path.split("/"))


def sends_password(request: Sent | Exchange) -> bool:
    """One, as a sign-in does. A form that sets a password has two or three."""
    return request.method not in READS and sum(is_password(name) for name, _ in request.fields) == 1


def _names_a_thing(name: str, value: str, sent: Sent) -> bool:
    """Whether a field that is named like a secret says what is asked for: `sid=3`, `token=ETH`, an order's link."""
    if leaf(name) not in ("token", "sid", "session", "session_id"):
        return False
    in_a_link = leaf(name) == "token" and (sent.method, sent.purpose) == ("GET", "page")
    return bool(re.fullmatch(r"\d{1,7}|[A-Z]{2,4}", value) or (in_a_link and PLACEHOLDER.fullmatch(value)))


class Catalogue:
    def __init__(self, index: Index) -> None:
        self._salt = index.salt
        self._takes: defaultdict[Hashable, list[Take]] = defaultdict(list)
        self.sign_ins: list[Take] = []
        for number, visit in enumerate(index.visits):
            history: History = ()
            signs_in = any(sends_password(each) and each.status < 400 for each in visit.exchanges)
            for exchange in visit.exchanges:
                take = Take(exchange, number, history, signs_in and SIGNING_IN not in history)
                self._takes[self._key(exchange)].append(take)
                self.sign_ins += [take] * sends_password(exchange)
                history = self.after(history, exchange)

    def takes(self, sent: Sent) -> list[Take]:
        """In the order in which they were recorded."""
        takes = self._takes.get(self._key(sent), [])
        naming = {
            (name, alias(value, self._salt))
            for name, value in (*query_fields(sent.url), *sent.fields)
            if _names_a_thing(name, value, sent)
        }
        return [it for it in takes if not naming or naming <= {*query_fields(it.exchange.url), *it.exchange.fields}]

    def likeness(self, sent: Sent, take: Take) -> int:
        """How many of the fields that need not agree do."""
        asked = {(name, self._stored(name, value)) for name, value in (*query_fields(sent.url), *sent.fields)}
        recorded = (*query_fields(take.exchange.url), *take.exchange.fields)
        return len(asked.intersection(recorded))

    def after(self, history: History, exchange: Exchange) -> History:
        """The history once that exchange has been made."""
        if exchange.method in READS or exchange.beacon or exchange.status >= 400 or is_graphql_read(exchange.fields):
            return history
        if sends_password(exchange):  # to sign in again changes nothing
            return history if SIGNING_IN in history else (*history, SIGNING_IN)
        return (*history, self._key(exchange))

    def _key(self, request: Sent | Exchange) -> Hashable:
        method = "GET" if request.method == "HEAD" else request.method
        asset = bool(re.search(r"\.(css|m?js|png|jpe?g|gif|svg|webp|ico|woff2?|[ot]tf)$", urlsplit(request.url).path))
        return (
            method,
            address(request.url),
            self._telling(query_fields(request.url), asset),
            self._telling(request.fields),
        )

    def _telling(self, fields: Pairs, asset: bool = False) -> Hashable:
        """The fields that say what is asked for. The values of one name keep their order, which may be a ranking."""
        kept = [
            (name, self._stored(name, value))
            for name, value in fields
            if role_of(name) in (Role.PLAIN, Role.HANDLE) and not is_noise(name, value, asset=asset)
        ]
        return tuple(sorted(kept, key=lambda field: field[0]))

    def _stored(self, name: str, value: str) -> str:
        return alias(value, self._salt) if is_secret(name, value) else value
