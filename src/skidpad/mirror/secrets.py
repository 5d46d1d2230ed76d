"""Finding secrets in fields and in text, and what stands in their place."""

import contextlib
import hashlib
import html
import json
import re
from typing import Literal
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from skidpad.mirror.fields import XML_ELEMENT
from skidpad.mirror.roles import Role, is_password, looks_random, role_of

# Letters and digits only, so that a placeholder is at home in a URL, a cookie, markup and a script alike.
PRIVATE = "scrubbedsecret"
PLACEHOLDER = re.compile(r"scrubbed(?:secret|[\da-f]{12})")

Syntax = Literal["data", "markup", "code"]

_SHORTEST = 8
_JWT = re.compile(r"eyJ(?:(?<![\w-]eyJ)|(?<=%..eyJ))[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*")
_PARAMETER = re.compile(
    r"(?P<lead>(?:^|[?#]|(?<!&)&(?:amp;)?|\\u0026|;(?=jsessionid))(?P<name>[\w.%\[\]-]{1,80})=)"
    r"(?P<value>[\w.~%+/=:@!*-]+)(?=[\"'&#?<>\s\\)]|$)"
)
_ASSIGNMENT = re.compile(
    r"(?<![\w-])(?P<lead>(?P<name>[\w-]{2,80})(?:\\?[\"']\]?|&quot;)?\s{0,8}[:=]\s{0,8}(?P<quote>\\?\"|'|&quot;))"
    r"(?=(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\\n])){1,4096}+)(?P=quote))"
)
_NUMBER = re.compile(r'(?P<lead>"(?P<name>[\w-]{2,80})"\s*:\s*)\d+(?=\s*[,}])')
_TAG = re.compile(r"<(?:input|meta)\b(?:[^<>\"']|\"[^\"]*\"|'[^']*')*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?P<name>[\w-]+)\s*=\s*(?:"(?P<a>[^"]*)"|'(?P<b>[^']*)'|(?P<c>[^\s>]+))""")
_KEYWORDS = frozenset({"true", "false", "null", "include", "omit", "same-origin", "password", "required"})


def alias(value: str, salt: str) -> str:
    """One placeholder for each secret, so that a link that held it still leads to the request that held it."""
    if not value or PLACEHOLDER.fullmatch(value):
        return value
    return "scrubbed" + hashlib.sha256(f"{salt}\0{value}".encode(errors="replace")).hexdigest()[:12]


def is_secret(name: str, value: str) -> bool:
    role = role_of(name)
    return looks_random(value) if role is Role.HANDLE else role is not Role.PLAIN


class Secrets:
    """It learns each secret that it hides. So show it everything twice: the first time only teaches it."""

    def __init__(self, salt: str) -> None:
        self._salt = salt
        self._known: dict[str, str] = {}
        self._longest_first: list[str] | None = None
        self.only_learning = False
        """What it returns is being thrown away, so the search for known secrets can be spared."""

    def hide(self, value: str, *, private: bool = False, spread: bool = True) -> str:
        """Its placeholder. With `spread`, the value is hidden wherever else it turns up, unless it is too common."""
        if not value or PLACEHOLDER.fullmatch(value):
            return value
        instead = PRIVATE if private else self._known.get(value) or alias(value, self._salt)
        distinct = len(value) >= _SHORTEST or (private and len(value) >= 5 and not value.isalpha())
        if spread and distinct and value.lower() not in _KEYWORDS and self._known.get(value) != instead:
            escaped = json.dumps(value)[1:-1]
            spellings = {value, unquote(value), quote(value), quote(value, safe=""), quote_plus(value)}
            spellings |= {escaped, escaped.replace("/", "\\/"), json.dumps(value, ensure_ascii=False)[1:-1]}
            spellings |= {html.escape(value), html.escape(value).replace("&#x27;", "&#39;"), html.escape(value, False)}
            self._known |= dict.fromkeys(spellings, instead)
            self._longest_first = None
        return instead

    def field(self, name: str, value: str) -> str:
        """The value of a request's field, as it may be stored."""
        if not is_secret(name, value):
            return self.text(value, "data")
        # A word under a name such as `cookie_choice` is no reason to strike that word from every page.
        spread = is_password(name) or not value.isalpha() or len(value) >= 12
        return self.hide(value, private=role_of(name) is Role.PRIVATE, spread=spread)

    def url(self, url: str) -> str:
        def parameter(found: re.Match[str]) -> str:
            value = unquote_plus(found["value"])
            instead = self.field(unquote_plus(found["name"]), value)
            return found[0] if instead == value else found["lead"] + quote(instead, safe="")

        bare = re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)
        scrubbed = re.sub(r"(?P<lead>[?&#;](?P<name>[^=&?#;]+)=)(?P<value>[^&#]*)", parameter, bare)
        origin, rest = re.findall(r"(?s)^(\w+://[^/?#]*)?(.*)", scrubbed)[0]
        return str(origin) + self.known(self._tokens(rest))

    def text(self, text: str, syntax: Syntax) -> str:
        def tag(found: re.Match[str]) -> str:
            return self._tag(found[0])

        def named(found: re.Match[str]) -> str:
            value = unquote_plus(found["value"]) if found.re is _PARAMETER else found["value"]
            return found["lead"] + (self._shown(found["name"], value, syntax) or found["value"])

        if syntax == "markup":
            text = _TAG.sub(tag, text)
        if syntax == "data":
            text = _NUMBER.sub(lambda it: it["lead"] + "0" if role_of(it["name"]) is Role.PRIVATE else it[0], text)
            text = XML_ELEMENT.sub(named, text)
        return self.known(self._tokens(_PARAMETER.sub(named, self._assignments(text, syntax))))

    def known(self, text: str) -> str:
        """With the secrets that have been learnt so far hidden."""
        if self.only_learning:
            return text
        if self._longest_first is None:
            self._longest_first = sorted(self._known, key=lambda secret: (-len(secret), secret))
        for secret in filter(text.__contains__, self._longest_first):
            if secret.isdecimal():  # it may be a JSON number, or part of a longer one
                text = re.sub(rf"(?<![\w.]){secret}(?!\w)", "9" * len(secret), text)
            else:
                text = text.replace(secret, self._known[secret])
        return text

    def _tokens(self, text: str) -> str:
        return _JWT.sub(lambda found: self.hide(found[0]), text)

    def _assignments(self, text: str, syntax: Syntax) -> str:
        """A value is only looked ahead at, because an innocent one may hold JSON with secrets of its own."""
        pieces, done = [], 0
        for found in _ASSIGNMENT.finditer(text):
            if found.start() < done or role_of(found["name"]) is Role.PLAIN:
                continue
            value = found["value"]
            with contextlib.suppress(ValueError):
                value = json.loads(f'"{value}"')
            if instead := self._shown(found["name"], value, syntax):
                pieces += [text[done : found.end()], instead]
                done = found.end("value")
        return "".join([*pieces, text[done:]])

    def _shown(self, name: str, value: str, syntax: Syntax) -> str | None:
        """The placeholder for a value that the site sent, or None if it is only a label, an address or code."""
        value = value.removeprefix("Bearer ")
        if not is_secret(name, value):
            return None
        address = value.startswith(("/", "#", ".", "http:", "https:", "{", "$")) and not looks_random(value)
        word = value.isalpha() and (value.istitle() or not value.isascii())
        prose = re.search(r"\s", value) and not re.fullmatch(r"[\d ]+", value)
        if address or word or prose or value.lower() in _KEYWORDS:
            return None
        if (syntax == "markup" and len(value) < _SHORTEST) or (syntax == "code" and not looks_random(value)):
            return None
        spread = len(value) >= 16 or bool(re.search(r"\d", value))
        return self.hide(value, private=role_of(name) is Role.PRIVATE, spread=spread)

    def _tag(self, tag: str) -> str:
        found = {each["name"].lower(): each for each in _ATTRIBUTE.finditer(tag)}
        given = {name: html.unescape(each["a"] or each["b"] or each["c"] or "") for name, each in found.items()}
        holder, kind = "value" if "value" in given else "content", given.get("type", "").lower()
        name = "password" if kind == "password" else given.get("name") or given.get("id", "")
        value = given.get(holder, "")
        if not value or kind in ("submit", "button", "checkbox", "radio") or not is_secret(name, value):
            return tag
        start, end = found[holder].span()
        return f'{tag[:start]}{holder}="{self.field(name, value)}"{tag[end:]}'
