"""Hand-made traffic, and mirrors of it."""

import json

from skidpad.mirror.captured import Answer, Captured, Sent
from skidpad.mirroring.keeping import keep

SITE = "https://shop.test"
FORM = "application/x-www-form-urlencoded"


def ask(call, body=None, *, kind=FORM, purpose="page", **headers):
    method, _, url = call.partition(" ")
    if isinstance(body, dict | list):
        body, kind = json.dumps(body), "application/json"
    pairs = [(name.replace("_", "-"), value) for name, value in headers.items()] + [("Content-Type", kind)] * bool(body)
    return Sent(method, url if "://" in url else SITE + url, purpose, pairs, (body or "").encode())


def got(sent, body="", status=200, kind="text/html", **headers):
    if isinstance(body, dict):
        body, kind = json.dumps(body), "application/json"
    pairs = [("Content-Type", kind), *((name.replace("_", "-"), value) for name, value in headers.items())]
    content = body if isinstance(body, bytes) else body.encode()
    return Captured(ask(sent) if isinstance(sent, str) else sent, Answer(status, pairs, content))


def mirror_of(folder, *visits):
    return keep(folder, f"{SITE}/", {str(n): visit for n, visit in enumerate(visits)}, lambda *_: "").mirror


def said(replay, sent):
    """The body of the answer, or None."""
    found = replay.answer(ask(sent) if isinstance(sent, str) else sent)
    return found and found.answer.body.decode()


def every_byte(folder):
    return b"\n".join(bytes(file) + file.read_bytes() for file in folder.rglob("*") if file.is_file())
