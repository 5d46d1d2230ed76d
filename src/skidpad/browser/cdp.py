"""A DevTools protocol client, over the pipe that Chromium was launched with."""

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import Any

from skidpad.core.errors import EnvError

Params = dict[str, Any]
Listener = Callable[[str, Params], None]


class CdpError(Exception):
    """Chromium refused a command, most often because its page has just navigated or closed."""


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._transport: asyncio.WriteTransport | None = None
        self._buffer = bytearray()
        self._ids = itertools.count(1)
        self._waiting: dict[int, tuple[str | None, asyncio.Future[Params]]] = {}
        self._listeners: dict[str | None, Listener] = {}
        self.lost = asyncio.Event()

    def send(self, method: str, params: Params | None = None, session: str | None = None) -> asyncio.Future[Params]:
        """Send a command at once, and return its reply. Send several before awaiting, and they share a round trip."""
        reply: asyncio.Future[Params] = asyncio.get_running_loop().create_future()
        # A caller that does not wait for the reply does not care how it ends.
        reply.add_done_callback(lambda done: done.cancelled() or done.exception())
        if self._transport is None or self._transport.is_closing():
            reply.set_exception(EnvError("The browser has exited."))
            return reply
        number = next(self._ids)
        self._waiting[number] = (session, reply)
        message = {"id": number, "method": method, "params": params or {}} | ({"sessionId": session} if session else {})
        self._transport.write(json.dumps(message).encode() + b"\0")
        return reply

    def listen(self, session: str | None, listener: Listener) -> None:
        self._listeners[session] = listener

    def abandon(self, session: str, error: Exception) -> None:
        """Stop listening to a session that has ended, and fail the commands that it will never answer."""
        self._listeners.pop(session, None)
        for number, (owner, reply) in list(self._waiting.items()):
            if owner == session:
                del self._waiting[number]
                if not reply.done():
                    reply.set_exception(error)

    def close(self) -> None:
        if self._transport is not None:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self.lost.set()
        for _, reply in self._waiting.values():
            if not reply.done():
                reply.set_exception(EnvError("The browser has exited."))
        self._waiting.clear()

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if b"\0" in data:
            *messages, self._buffer = self._buffer.split(b"\0")
            for message in messages:
                self._dispatch(json.loads(message))

    def _dispatch(self, message: Params) -> None:
        if "id" not in message:
            if listener := self._listeners.get(message.get("sessionId")):
                listener(message["method"], message.get("params", {}))
            return
        _, reply = self._waiting.pop(message["id"], (None, None))
        if reply is None or reply.done():
            return
        if "error" in message:
            reply.set_exception(CdpError(message["error"]["message"]))
        else:
            reply.set_result(message["result"])
