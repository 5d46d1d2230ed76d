"""The gateway's port. A CONNECT tunnel is never passed on: it ends here, and what it carries is read as HTTP."""

import asyncio
import contextlib
import re
import socket
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from skidpad.gateway.authority import Authority
from skidpad.gateway.traffic import Doorman

_TLS_HANDSHAKE = b"\x16"
_LONGEST_HEAD = 16384
_WHO_ARE_YOU = (
    b'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="skidpad"\r\n'
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)


class Tunnel(NamedTuple):
    origin: str
    credentials: str | None


class Listener:
    def __init__(
        self,
        serve_http: Callable[[], asyncio.Protocol],
        authority: Authority,
        address: tuple[str, int],
        doorman: Doorman | None,
    ) -> None:
        self._doorman = doorman
        self._serve_http = serve_http
        self._authority = authority
        self._socket = socket.create_server(
            address, family=socket.AF_INET6 if ":" in address[0] else socket.AF_INET, backlog=256
        )
        self._socket.setblocking(False)
        self._tasks: set[asyncio.Task[None]] = set()
        self.port: int = self._socket.getsockname()[1]
        self.tunnels: dict[tuple[str, int], Tunnel] = {}
        """The connections that are tunnels, by their client's address."""
        asyncio.get_running_loop().add_reader(self._socket, self._accept)

    async def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._socket)
        self._socket.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            client, _ = self._socket.accept()
            client.setblocking(False)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            task = asyncio.create_task(self._greet(client))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _greet(self, client: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        tls = None
        try:
            self.tunnels.pop(peer := client.getpeername(), None)
            if await _peek(client) == b"C":  # of the methods that we serve, only CONNECT begins so
                authority, credentials = await _read_connect(client)
                if self._doorman and not self._doorman.knows(credentials):
                    await loop.sock_sendall(client, _WHO_ARE_YOU)
                    raise PermissionError
                await loop.sock_sendall(client, b"HTTP/1.1 200 Connection established\r\n\r\n")
                if await _peek(client) == _TLS_HANDSHAKE:
                    tls = self._authority.context_for(urlsplit(f"//{authority}").hostname or "")
                scheme, usual_port = ("https", ":443") if tls else ("http", ":80")
                self.tunnels[peer] = Tunnel(f"{scheme}://{authority.removesuffix(usual_port)}", credentials)
            await loop.connect_accepted_socket(self._serve_http, client, ssl=tls)
        except (OSError, ValueError):
            client.close()
        except asyncio.CancelledError:
            client.close()
            raise


async def _peek(client: socket.socket) -> bytes:
    """The next byte, left unread for whoever takes the socket over."""
    loop = asyncio.get_running_loop()
    readable = asyncio.Event()
    loop.add_reader(client, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(client)
    if first := client.recv(1, socket.MSG_PEEK):
        return first
    raise ConnectionResetError


async def _read_connect(client: socket.socket) -> tuple[str, str | None]:
    """Where the tunnel leads, and the credentials that came with it."""
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        more = await asyncio.get_running_loop().sock_recv(client, _LONGEST_HEAD)
        head += more
        if not more or len(head) > _LONGEST_HEAD:
            raise ValueError("the request does not end")
    method, authority, _ = head.decode("ascii", "replace").split(" ", 2)
    if method != "CONNECT" or any(character in authority for character in "/@?#\\"):
        raise ValueError("not a CONNECT to a host and port")
    credentials = re.search(rb"(?im)^proxy-authorization:(.*)$", head)
    return authority, credentials[1].decode("ascii", "replace").strip() if credentials else None
