"""What part a field plays in a request, judged by its name and the look of its value."""

import re
from enum import Enum, auto
from functools import lru_cache

from skidpad.core.redaction import is_secret_name


class Role(Enum):
    PLAIN = auto()
    PRIVATE = auto()
    """A person's secret, short enough to be guessed from a hash: a password, a PIN, a card."""
    PROOF = auto()
    """A machine's secret. It says who is asking, and not what for."""
    HANDLE = auto()
    """It says what is asked for, and is a secret too if it looks like one: a `key`, a page's cursor."""


_PASSWORD = re.compile(r"pass_?(word|wd|phrase|code)|(?<![a-z])(pwd?|pass)(?![a-z])")
_PRIVATE = re.compile(r"card_?n(o|um)|(?<![a-z])(pin|otp|cv[vc]|ssn|iban)(?![a-z])")
_HANDLE = re.compile(r"(page|next|prev|continuation|cursor|sync)_?token|(^|_)(key|code|ticket)$")
_PROOF = re.compile(
    r"(api|access|secret|private|auth|session|form)_?key|(?<![a-z])(jwt|bearer)(?![a-z])|sess_?id|^session$|saml_?response"
)
_ABOUT_A_SECRET = re.compile(
    r"_(ur[il]|endpoint|path|type|name|label|text|title|message|error|hint|placeholder|policy|domain|header|param|method)$"
)
_NOISE = re.compile(
    r"_|_dc|_rsc|cb|cache_?bust(er)?|bust|no_?cache|rnd|utm_\w+|[gf]b?clid|\w*nonce|__(view_?state|event_?validation)\w*"
    r"|form_build_id|(trace|correlation|client_mutation)_?id|idempotency_?key"
)
_NOISE_IF_A_CLOCK = re.compile(r"_*(t|ts|r|v|z|rand|random|time|time_?stamp|now|cache|sent_at|client_time)")
_CLOCK = re.compile(r"[12]\d{9}(\d{3})?(\.\d+)?|0\.\d{8,}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z")
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)


@lru_cache(maxsize=4096)
def leaf(name: str) -> str:
    """The last word of a path such as `user[authToken]`, as `auth_token`."""
    parts = [part for part in re.split(r"[.\[\]]+", name) if part and not part.isdecimal() and part != "value"]
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", parts[-1]).lower() if parts else ""


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role:
    word = leaf(name)
    if _ABOUT_A_SECRET.search(word):
        return Role.PLAIN
    if "token" not in word and (_PASSWORD.search(word) or _PRIVATE.search(word)):
        return Role.PRIVATE
    if _PROOF.search(word):
        return Role.PROOF
    if _HANDLE.search(word):
        return Role.HANDLE
    return Role.PROOF if is_secret_name(word) else Role.PLAIN


def is_password(name: str) -> bool:
    return role_of(name) is Role.PRIVATE and bool(_PASSWORD.search(leaf(name)))


def looks_random(value: str) -> bool:
    """As a token does, and a word, a number or a product's code does not."""
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value) and not re.search(r"\s", value)
    return bool(mixed and (re.search(r"[A-Za-z\d]{12}", value) or (len(value) >= 20 and not _is_slug(value))))


def _is_slug(value: str) -> bool:
    return bool(re.fullmatch(r"(?:[a-z]+|\d+)(?:[-_./](?:[a-z]+|\d+))*", value))


def is_noise(name: str, value: str, *, asset: bool = False) -> bool:
    """Whether it differs from one visit to the next while the request means the same."""
    word = leaf(name)
    if _NOISE.fullmatch(word) or (asset and word in ("v", "ver", "version", "rev")):
        return True
    if word == "request_id":  # inside a body's own data it may well name a support request
        return "." not in name and bool(_UUID.fullmatch(value))
    if not value:
        return bool(_CLOCK.fullmatch(name))
    return bool(_NOISE_IF_A_CLOCK.fullmatch(word) and _CLOCK.fullmatch(value))
