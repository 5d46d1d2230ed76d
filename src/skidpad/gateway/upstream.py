"""Passing a request on to its server, and the reply back, unchanged."""

import asyncio
from collections.abc import Callable, Mapping

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from skidpad.gateway.traffic import Outgoing

LONGEST_LINE = 2**17
_CONNECT_TIMEOUT = 15
_HOP_BY_HOP = frozenset(
    ["connection", "expect", "keep-alive", "proxy-authorization", "proxy-connection", "te", "trailer"]
) | {"transfer-encoding", "upgrade"}

OnResponse = Callable[[int, CIMultiDict[str]], None]


def end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    """The headers that are meant for the far end, not for this connection."""
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in _HOP_BY_HOP)


class Relayed(web.StreamResponse):
    """A reply from upstream, which remembers its own headers so that the server's defaults can be taken off."""

    def __init__(self, reply: aiohttp.ClientResponse, headers: CIMultiDict[str]) -> None:
        super().__init__(status=reply.status, reason=reply.reason, headers=headers)
        self.absent = [name for name in ("Content-Type", "Date", "Server") if name not in headers]


async def drop_default_headers(_: web.Request, response: web.StreamResponse) -> None:
    # An invented Content-Type would turn a page that the browser would have sniffed into a download.
    for name in response.absent if isinstance(response, Relayed) else ():
        response.headers.popall(name, None)


class Upstream:
    def __init__(self, aliases: Mapping[str, str], verify_tls: bool) -> None:
        """`aliases` maps a made-up host to the origin that really serves it."""
        self._aliases = aliases
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=verify_tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_TIMEOUT),
            max_line_size=LONGEST_LINE,
            max_field_size=LONGEST_LINE,
        )

    async def close(self) -> None:
        await self._session.close()

    async def forward(self, incoming: web.Request, request: Outgoing, on_response: OnResponse) -> web.StreamResponse:
        """Raises `aiohttp.ClientError` or `OSError` only while the browser can still be told so."""
        url = URL(request.url, encoded=True)
        if alias := self._aliases.get(url.raw_host or ""):
            url = URL(alias + url.raw_path_qs, encoded=True)
        if incoming.headers.get("Upgrade", "").lower() == "websocket":
            return await self._bridge(incoming, request, url, on_response)

        body = incoming.content if incoming.body_exists else None
        sending = self._session.request(request.method, url, headers=request.headers, data=body, allow_redirects=False)
        async with sending as reply:
            headers = end_to_end(reply.headers)
            on_response(reply.status, headers)
            response = Relayed(reply, headers)
            try:
                await response.prepare(incoming)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
            except (aiohttp.ClientError, OSError):
                if incoming.transport:  # a reply that broke off must not look whole
                    incoming.transport.abort()
            return response

    async def _bridge(
        self, incoming: web.Request, request: Outgoing, url: URL, on_response: OnResponse
    ) -> web.StreamResponse:
        offered = [name.strip() for name in request.headers.get("Sec-WebSocket-Protocol", "").split(",") if name]
        headers = [item for item in request.headers.items() if not item[0].lower().startswith("sec-websocket-")]
        async with self._session.ws_connect(url, headers=headers, protocols=offered, max_msg_size=0) as server:
            browser = web.WebSocketResponse(protocols=[server.protocol] if server.protocol else [], max_msg_size=0)
            on_response(101, CIMultiDict())
            await browser.prepare(incoming)
            await asyncio.gather(_pump(browser, server), _pump(server, browser), return_exceptions=True)
            return browser


_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


async def _pump(source: _Socket, sink: _Socket) -> None:
    try:
        async for message in source:
            if message.type is aiohttp.WSMsgType.TEXT:
                await sink.send_str(message.data)
            elif message.type is aiohttp.WSMsgType.BINARY:
                await sink.send_bytes(message.data)
    finally:
        await sink.close()
