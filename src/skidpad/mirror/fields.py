"""What a request says, as names and values, so that two spellings of one request can be compared."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from email import policy
from email.parser import BytesParser
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from skidpad.core.text import well_formed

Pairs = Sequence[tuple[str, str]]

XML_ELEMENT = re.compile(r"(?P<lead><(?P<name>[\w:.-]{1,80})(?:\s[^<>]{0,400})?>)(?P<value>[^<>]+)(?=</(?P=name)>)")
_UNREAD = "(digest)"
_GRAPHQL = re.compile(r"\s*+(?:#.*+\s*+)*+(?:\{|(?:query|mutation|subscription|fragment)\b[^{]*\{)")
_GRAPHQL_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|#.*|[\w$.+-]+|[^\s,]')


def query_fields(url: str) -> Pairs:
    return _form(urlsplit(url).query)


def body_fields(body: bytes, content_type: str) -> Pairs:
    """JSON is named by dotted paths. What has no fields is known by its digest alone, so it is never stored."""
    if not body:
        return ()
    kind = content_type.lower()
    if kind.startswith("multipart/") and (parts := _parts(body, content_type)):
        return parts
    text = body.decode(errors="replace").removeprefix("\ufeff")
    if found := _json("", text):
        return found
    if "graphql" in kind:
        return _expanded("query", text)
    if "urlencoded" in kind or re.fullmatch(r"[\w.%\[\]-]+=\S*", text):
        return _form(text)
    if text.lstrip().startswith("<"):
        rest = XML_ELEMENT.sub(r"\g<lead>", text).encode()
        return [*((each["name"], each["value"]) for each in XML_ELEMENT.finditer(text)), (_UNREAD, _digest(rest))]
    return [(_UNREAD, _digest(body))]


def is_graphql_read(fields: Pairs) -> bool:
    documents = [value for name, value in fields if _is_document(name, value)]
    return bool(documents) and not any(re.search(r"(?:^|\} )mutation\b", each) for each in documents)


def _is_document(name: str, value: str) -> bool:
    return name.rpartition(".")[2] == "query" and "variables" not in name and bool(_GRAPHQL.match(value))


def _form(text: str) -> Pairs:
    # With replacement characters, two Latin-1 search terms that differ in an accent would be one.
    pairs = parse_qsl(text, keep_blank_values=True, errors="backslashreplace")
    return [each for name, value in pairs for each in _expanded(name, value)]


def _expanded(name: str, value: str) -> Pairs:
    return _json(name, value) or [_field(name, value)]


def _field(name: str, value: str) -> tuple[str, str]:
    if _is_document(name, value):  # its layout and comments mean nothing
        value = " ".join(token for token in _GRAPHQL_TOKEN.findall(value) if not token.startswith("#"))
    return well_formed(name), well_formed(value)


def _json(name: str, text: str) -> Pairs:
    def walk(path: str, value: Any) -> Iterator[tuple[str, str]]:
        if value and isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(f"{path}.{key}" if path else str(key), item)
        else:
            yield _field(path, value if isinstance(value, str) else json.dumps(value))

    try:
        return list(walk(name, json.loads(text))) if text.lstrip().startswith(("{", "[")) else ()
    except (ValueError, RecursionError):
        return ()


def _parts(body: bytes, content_type: str) -> Pairs:
    head = f"Content-Type: {content_type}\r\n\r\n".encode(errors="replace")
    pairs: list[tuple[str, str]] = []
    for part in BytesParser(policy=policy.HTTP).parsebytes(head + body).walk():
        name, payload = part.get_param("name", "", "content-disposition"), part.get_payload(decode=True)
        if name and isinstance(payload, bytes):
            # A file goes by its name, because browsers leave its content out of a HAR.
            file = part.get_filename()
            pairs += _expanded(str(name), payload.decode(errors="backslashreplace") if file is None else file)
    return pairs


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
