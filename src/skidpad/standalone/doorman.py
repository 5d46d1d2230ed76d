"""Who may use the gateway, and what may be said to a model through it."""

import base64
import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from skidpad.core.errors import BadInputError
from skidpad.core.http import READS
from skidpad.core.routes import host_matches
from skidpad.gateway import replies
from skidpad.gateway.traffic import Outgoing, Reply
from skidpad.guard.screening import Guard
from skidpad.standalone.audit import AuditLog
from skidpad.standalone.keys import Key, KeyFile

_CHALLENGE = {"Proxy-Authenticate": 'Basic realm="skidpad"'}
_THE_AGENTS_OWN = ("system", "instructions", "systemInstruction", "system_instruction", "tools", "response_format")
"""Parts of a request to a model that are meant to instruct it, and that no page wrote."""


@dataclass(frozen=True)
class KeysAndGuard:
    audit: AuditLog
    keys: KeyFile | None
    guard: Guard
    model_hosts: tuple[str, ...]

    def knows(self, credentials: str | None) -> bool:
        try:
            key = self._key(credentials)
        except BadInputError:
            key = None
        if self.keys and (key is None or key.expired):
            self.audit.write({"kind": "tunnel", "decision": "blocked", "reason": "it came with no valid key"})
            return False
        return True

    def admit(self, request: Outgoing, credentials: str | None) -> tuple[Outgoing, Reply | None]:
        key = self._key(credentials)
        request = dataclasses.replace(request, client=key.name if key else None)
        if self.keys and (key is None or key.expired):
            why = "its key has expired" if key else "it came with no valid key"
            return request, replies.notice(request, 407, "Key required", f"Not sent: {why}.", why, _CHALLENGE)
        refusal = self._refusal(request, key)
        return request, replies.blocked(request, refusal) if refusal else None

    def readmit(self, message: Outgoing) -> str | None:
        key = next((key for key in self.keys.read() if key.name == message.client), None) if self.keys else None
        if self.keys and (key is None or key.expired):
            return "its key has expired or been revoked"
        return (
            "the guard cannot read a socket to a model" if self._is_to_a_model(message) else self._refusal(message, key)
        )

    def inspects(self, request: Outgoing) -> bool:
        return request.method not in READS and self._is_to_a_model(request)

    def inspect(self, request: Outgoing, body: bytes | None) -> bytes | Reply:
        blocked_by: list[str] = []

        def screened(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(screened, value))
            if isinstance(value, dict):
                own = value.get("role") in ("system", "developer")
                return value if own else {name: screened(item) for name, item in value.items()}
            if not isinstance(value, str) or _is_an_image(value):
                return value
            result = self.guard.screen(value)
            for flag in result.flags:
                url = self.audit.redactor.url(request.url)
                found = {"rule": flag.rule, "excerpt": flag.excerpt, "url": url, "client": request.client}
                self.audit.write({"kind": "guard", **found})
                blocked_by.extend([flag.rule] * result.blocked)
            return result.text

        try:
            sent = dict(json.loads(body or b""))
            clean = {name: item if name in _THE_AGENTS_OWN else screened(item) for name, item in sent.items()}
        except (ValueError, TypeError, RecursionError):
            return replies.blocked(request, "the guard reads only a JSON object, uncompressed and under 32 MiB")
        if blocked_by:
            return replies.blocked(request, f"the guard found {', '.join(sorted(set(blocked_by)))} in it")
        if clean == sent:
            return body or b""
        request.headers.popall("Content-Length", None)
        return json.dumps(clean).encode()

    def _is_to_a_model(self, request: Outgoing) -> bool:
        return any(host_matches(host, request.url) for host in self.model_hosts)

    def _key(self, credentials: str | None) -> Key | None:
        """The key is a bearer token, or the password or else the name of Basic credentials."""
        scheme, _, secret = (credentials or "").partition(" ")
        if scheme.lower() == "basic":
            try:
                name, _, password = base64.b64decode(secret).decode().partition(":")
            except ValueError:
                return None
            secret = password or name
        return self.keys.find(secret.strip()) if self.keys and secret else None

    def _refusal(self, request: Outgoing, key: Key | None) -> str | None:
        if self.audit.broken:
            return "the audit log cannot be written"
        if key and key.scope and not any(host_matches(host, request.url) for host in key.scope):
            return "the host is outside its key's scope"
        if key and key.read_only and request.method not in READS and not self._is_to_a_model(request):
            return "its key is read-only"
        return None


def _is_an_image(text: str) -> bool:
    return text.startswith("data:image/") or (len(text) > 4096 and text.startswith(("/9j/", "iVBORw0KGgo", "UklGR")))
