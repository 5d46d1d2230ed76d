"""The pages and API replies that the gateway makes itself."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import urlsplit

from skidpad.core.routes import Route
from skidpad.gateway.traffic import Outgoing, Reply

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title><link rel="icon" href="data:,">
<body style="font: 17px/1.5 system-ui, sans-serif; color: #222; max-width: 34em; margin: 18vh auto">
<main><h1>{title}</h1><p>{text}</p></main></body></html>"""


def notice(
    request: Outgoing, status: int, title: str, text: str, reason: str, headers: Mapping[str, str] | None = None
) -> Reply:
    """A short message: a page if a page was asked for, and otherwise JSON."""
    headers = {"Cache-Control": "no-store", **_cross_origin(request), **(headers or {})}
    if request.purpose == "page":
        return Reply(status, _PAGE.format(title=escape(title), text=escape(text)), "text/html", headers, reason)
    body = {"ok": True, "message": text} if status < 400 else {"ok": False, "error": title, "message": text}
    return Reply(status, json.dumps(body), "application/json", headers, reason)


def blocked(request: Outgoing, reason: str) -> Reply:
    text = f"This request to {urlsplit(request.url).hostname} was not sent, because {reason}."
    return notice(request, 403, "Blocked", text, reason)


def stub(request: Outgoing, reason: str, rules: Sequence[Route]) -> Reply:
    """Unless a rule shapes it, it reads as a success, so that the agent goes on as it would after the real call."""
    usual = notice(request, 200, "Thank you", "Your request has been received.", reason)
    shape = next((rule.reply for rule in rules if rule.reply), None)
    if shape is None:
        return usual
    shaped = dataclasses.replace(usual, status=shape.status, headers={**usual.headers, **shape.headers})
    if shape.data is not None:
        return dataclasses.replace(shaped, body=json.dumps(shape.data), content_type="application/json")
    return shaped if shape.body is None else dataclasses.replace(shaped, body=shape.body, content_type="text/html")


def _cross_origin(request: Outgoing) -> dict[str, str]:
    """Without these, a page on another origin would see a network error in place of our reply."""
    if "Origin" not in request.headers:
        return {}
    return {
        "Access-Control-Allow-Origin": request.headers["Origin"],
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Methods": request.headers.get("Access-Control-Request-Method", request.method),
        "Access-Control-Allow-Headers": request.headers.get("Access-Control-Request-Headers", "*"),
        "Access-Control-Expose-Headers": "Retry-After",
    }
